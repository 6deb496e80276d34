//! The page around the picture: the clock, the bar and the drawer.

use super::browser::{Tab, typing};
use tilescope::internals::draw::{Panel, Pick, ViewOption};
use tilescope::internals::engine::SideTab;
use tilescope::internals::explain::{Jump, JumpLink, SectionBlock};
use tilescope::internals::index::{OperationIndex, SeenIndex, StepNumber};
use tilescope::internals::ipu::Tile;
use tilescope::internals::store::{Go, Message, Track};
use tilescope::internals::study::Selection;

fn step(tab: &Tab) -> usize {
    tab.store.picture.as_ref().unwrap().frame.step.0
}

fn drawer(tab: &Tab) -> String {
    let sections = &tab.store.picture.as_ref().unwrap().frame.sections;
    sections.iter().map(ToString::to_string).collect()
}

fn select(tab: &mut Tab, selection: Selection) {
    tab.act(Message::Pick(Pick::Jump(Jump::select(selection))));
}

#[test]
fn retyping_a_value_keeps_the_step_though_a_plan_on_the_way_is_shorter() {
    let mut tab = Tab::of_example("sort-8");
    tab.act(Message::Go(Go::To(StepNumber(8))));
    for (text, expected) in [("2", 2), ("20", 8)] {
        tab.act(typing("tensor.shape", text));
        assert_eq!(step(&tab), expected, "at {text}");
    }

    tab.act(Message::Go(Go::End));
    tab.act(typing("tensor.shape", "200"));
    assert_eq!(step(&tab), tab.store.last_step().0, "the end stays the end");
}

#[test]
fn pressing_the_scrubber_on_a_step_goes_to_that_step() {
    for example in ["two-stage", "batch-norm-nhwc", "top-3"] {
        let tab = Tab::of_example(example);
        let track = Track::of(tab.store.picture.as_ref().unwrap());
        assert_eq!(track.last_step(), tab.store.last_step(), "{example}");
        assert_eq!(track.step_at(track.reach().start), StepNumber::START);
        for step in StepNumber::each(StepNumber(1)..track.last_step() + 1) {
            let extent = track.extent(step).unwrap();
            assert_eq!(track.step_at(extent.start.midpoint(extent.end)), step, "{example}");
        }
    }
}

#[test]
fn a_shortage_names_its_worst_tile_and_leads_to_a_panel_that_says_so() {
    let mut tab = Tab::new();
    tab.set("tensor.shape", vec![400_000, 4]);
    let link = tab.store.outline().unwrap().memory.clone();
    assert_eq!(link.label, "Does not fit on tile 0 and 3 more");
    tab.act(Message::Pick(Pick::Jump(link.jump)));
    assert!(drawer(&tab).starts_with("Tile 0\n  Does not fit: 4 tiles"), "{}", drawer(&tab));
}

#[test]
fn suggestions_outlast_following_a_finding_to_another_operation() {
    let mut tab = Tab::of_example("max-and-sum");
    tab.act(Message::Advise);
    let advice = tab.store.advisor.advice.clone();
    assert!(advice.is_some() && tab.store.has_advice_for_chosen());

    let output = Selection::Output(SeenIndex(0));
    tab.act(Message::Follow(Jump::select(output).choosing(OperationIndex(1))));
    assert_eq!(tab.store.screen.view.selection, Some(output));
    assert_eq!(tab.store.screen.tab, Some(SideTab::Advice));
    assert!(tab.store.advisor.advice == advice && !tab.store.has_advice_for_chosen());
}

#[test]
fn paging_through_the_result_stays_on_the_result() {
    let mut tab = Tab::new();
    tab.set("tensor.shape", vec![8, 100]);
    tab.act(Message::Tab(Some(SideTab::Result)));
    let frame = tab.store.picture.as_ref().unwrap().frame.clone();
    let mut blocks = frame.sections.iter().flat_map(|section| &section.blocks);
    let Some(SectionBlock::Pages(links)) = blocks.next_back() else {
        panic!("there is only one page")
    };
    tab.act(Message::Follow(links[0].jump));
    assert!(drawer(&tab).contains("[99]") && !drawer(&tab).contains("[0]"), "{}", drawer(&tab));
}

#[test]
fn a_presenter_can_neither_edit_unseen_nor_give_the_winner_away() {
    let mut tab = Tab::of_example("top-3");
    tab.set("top_k.k", 2);
    tab.act(Message::Present(true));
    tab.act(Message::Undo);
    assert_eq!(tab.get("top_k.k"), 2);

    let scene = |tab: &Tab| tab.store.picture.as_ref().unwrap().frame.scene.clone();
    let unselected = scene(&tab);
    select(&mut tab, Selection::Output(SeenIndex(0)));
    assert!(scene(&tab) == unselected);
}

fn links(tab: &Tab) -> Vec<JumpLink> {
    let sections = &tab.store.picture.as_ref().unwrap().frame.sections;
    let links = |block: &SectionBlock| match block {
        SectionBlock::Links(links) => links.clone(),
        _ => Vec::new(),
    };
    sections.iter().flat_map(|section| &section.blocks).flat_map(links).collect()
}

#[test]
fn tracing_back_through_a_merged_group_ends_at_a_named_input() {
    for operation in [0, 1].map(OperationIndex) {
        let mut tab = Tab::of_example("mean-and-square");
        tab.act(Message::Choose(operation));
        let first = tab.store.picture.as_ref().unwrap().frame.outputs.start;
        select(&mut tab, Selection::Output(SeenIndex(first)));
        while drawer(&tab).contains("Made at") {
            let last_term = links(&tab).pop().unwrap();
            tab.act(Message::Pick(Pick::Jump(last_term.jump)));
        }
        assert!(drawer(&tab).starts_with("Input x["), "{}", drawer(&tab));
    }
}

#[test]
fn a_received_copy_of_an_input_is_named_as_that_input() {
    let mut tab = Tab::new();
    tab.set("tensor.shape", vec![4, 4]);
    select(&mut tab, Selection::Output(SeenIndex(2)));
    let last_term = links(&tab).pop().unwrap();
    tab.act(Message::Pick(Pick::Jump(last_term.jump)));
    assert!(drawer(&tab).starts_with("Input [3, 2]"), "{}", drawer(&tab));
}

#[test]
fn a_key_is_given_its_rank() {
    let mut tab = Tab::of_example("sort-8");
    tab.set("tensor.data", vec![5, 9, 5, 1, 7, 2, 3, 4]);
    tab.set("top_k.largest", true);
    select(&mut tab, Selection::Input(SeenIndex(0)));
    let rank = "Its rank is 3 of 8, counting from the largest, shared with 1 equal key.";
    assert!(drawer(&tab).contains(rank), "{}", drawer(&tab));
}

#[test]
fn a_tile_lists_all_of_its_values() {
    let mut tab = Tab::new();
    tab.set("tensor.shape", vec![800, 4]);
    select(&mut tab, Selection::Tile(Tile::new(1)));
    assert_eq!(links(&tab).len(), 800);
}

#[test]
fn a_sum_that_overflows_only_when_it_is_stored_says_so() {
    let mut tab = Tab::new();
    let input = json::json!({"shape": [2], "type": "half", "data": [40_000, 30_000]});
    let scenario = json::json!({"version": 1, "reduce": {"input": input, "dims": [0]}});
    tab.open_file(scenario.to_string());
    select(&mut tab, Selection::Output(SeenIndex(0)));
    let words = "40,000 + 30,000 = ∞\n    The result is too large for half, so storing it as half";
    assert!(drawer(&tab).contains(words), "{}", drawer(&tab));
}

#[test]
fn a_saved_comparison_opens_with_both_halves_and_their_data() {
    let mut author = Tab::new();
    author.open_file("1,2\n3,4");
    author.act(Message::ToggleComparison);
    author.open_file("10,20\n30,40\n50,60");
    let saved = author.save().unwrap();
    let data = |scenario: &json::Value| scenario["reduce"]["input"]["data"].to_string();
    assert_eq!(data(&saved["compared_with"]), "[1,2,3,4]");

    let mut reader = Tab::new();
    reader.open_file(saved.to_string());
    assert_eq!(reader.result(), [90.0, 120.0]);
    assert_eq!(reader.save().unwrap(), saved);
    reader.act(Message::ToggleComparison);
    assert!(reader.save().unwrap().get("compared_with").is_none());

    let mut wrong = saved.clone();
    wrong["compared_with"]["target"]["tiles"] = 9999.into();
    reader.open_file(wrong.to_string());
    assert!(reader.alert().contains("compared_with.target.tiles"), "{}", reader.alert());
}

#[test]
fn each_part_that_has_no_room_can_be_asked_for() {
    let mut tab = Tab::of_example("multi-stage");
    tab.act(Message::Go(Go::To(StepNumber(2))));
    tab.view(ViewOption::Size([844.0, 240.0]));
    let scene = |tab: &Tab| tab.store.picture.as_ref().unwrap().frame.scene.clone();
    assert!(scene(&tab).is_cramped);
    for panel in [Panel::Plan, Panel::Chip, Panel::CloseUp] {
        tab.view(ViewOption::Panel(Some(panel)));
        let scene = scene(&tab);
        assert!(scene.panels.contains(&panel) && !scene.is_cramped, "{panel}");
        assert!(scene.layers.iter().any(|layer| !layer.shapes.is_empty()), "{panel}");
    }
}
