//! Presenting and embedding.

use super::browser::{Profile, Tab, set};
use kurbo::Size;
use tilescope::internals::draw::{Pick, Scene, Shape, ViewKind, ViewOption};
use tilescope::internals::explain::Jump;
use tilescope::internals::index::{SeenIndex, StepNumber};
use tilescope::internals::store::{Go, Message, Mode, WorkerRole};
use tilescope::internals::study::Selection;

fn scene(tab: &Tab) -> &Scene {
    &tab.store.picture.as_ref().unwrap().frame.scene
}

fn shapes(tab: &Tab) -> impl Iterator<Item = &Shape> {
    scene(tab).layers.iter().flat_map(|layer| {
        layer.shapes.iter().chain(layer.actors.iter().flat_map(|actor| &actor.shapes))
    })
}

fn says(tab: &Tab, words: &str) -> bool {
    shapes(tab).any(|shape| matches!(shape, Shape::Text { text, .. } if text.contains(words)))
}

#[test]
fn a_presented_sum_shows_no_result_before_its_last_step() {
    let mut tab = Tab::new();
    tab.set("tensor.data", vec![1111; 32]);
    tab.act(Message::Present(true));
    for view in [ViewKind::Chip, ViewKind::Partials] {
        tab.view(ViewOption::Kind(view));
        for step in 0..=3 {
            tab.act(Message::Go(Go::To(StepNumber(step))));
            assert_eq!(says(&tab, "8888") || says(&tab, "8,888"), step == 3, "{view} at {step}");
        }
    }
}

#[test]
fn a_presented_network_names_its_winner_only_at_the_end() {
    let names_winner = |tab: &Tab| scene(tab).caption.why.contains(", the largest");
    for example in ["top-3", "gpt2-top-50"] {
        let mut tab = Tab::of_example(example);
        assert!(names_winner(&tab));
        tab.act(Message::Present(true));
        for step in [0, 1, 8, tab.store.last_step().0 - 1] {
            tab.act(Message::Go(Go::To(StepNumber(step))));
            assert!(!names_winner(&tab), "{example} at {step}");
        }
        tab.act(Message::Go(Go::End));
        assert!(names_winner(&tab));
    }
}

#[test]
fn a_presented_close_up_tells_the_truth_of_the_key_at_the_first_place() {
    let mut tab = Tab::of_example("top-3");
    tab.act(Message::Present(true));
    tab.act(Message::Go(Go::To(StepNumber(8))));
    let why = &scene(&tab).caption.why;
    assert!(why.contains("Follow 2, which loses to 12"), "{why:?}");
    assert!(says(&tab, ": swap"));
}

#[test]
fn a_presented_key_is_followed_only_as_far_as_the_step() {
    let end_of_path = |tab: &Tab| {
        let is_broad = |shape: &&Shape| matches!(shape, Shape::Path { stroke: Some(stroke), .. } if stroke.width == 5.0);
        let Some(Shape::Path { path, .. }) = shapes(tab).find(is_broad) else { panic!("no path") };
        kurbo::Shape::bounding_box(path).x1 / scene(tab).size.width
    };
    let mut tab = Tab::of_example("sort-8");
    tab.act(Message::Pick(Pick::Jump(Jump::to(StepNumber(2), Selection::Input(SeenIndex(3))))));
    tab.act(Message::Present(true));
    assert!(end_of_path(&tab) < 0.4);
    tab.act(Message::Go(Go::End));
    assert!(end_of_path(&tab) > 0.8);

    tab.act(Message::Escape);
    assert_eq!(tab.store.mode(), Mode::Presenting, "the selection goes first");
    tab.act(Message::Escape);
    assert_eq!(tab.store.mode(), Mode::Workbench);
}

#[test]
fn a_room_gets_the_same_layout_at_any_resolution() {
    let laid_out = |room: Size| (room / Mode::Presenting.magnification(room)).round();
    assert_eq!(laid_out(Size::new(1920.0, 910.0)), laid_out(Size::new(3840.0, 1820.0)));
    assert_eq!(laid_out(Size::new(390.0, 600.0)), Size::new(390.0, 600.0));
}

#[test]
fn an_embedded_figure_plays_but_keeps_and_edits_nothing() {
    let mut author = Tab::of_example("sort-8");
    author.act(Message::Go(Go::To(StepNumber(4))));
    let link = author.share().unwrap();

    let mut figure = Tab::in_mode(Mode::Embedded, Profile::default(), Some(&link));
    assert_eq!(figure.store.screen.view.step, StepNumber(4));
    figure.act(set("target.tiles", 2));
    figure.act(Message::Present(true));
    figure.act(Message::Go(Go::End));
    figure.fire_timers();

    assert_eq!(figure.description(), author.description());
    assert_eq!(figure.store.mode(), Mode::Embedded);
    assert_eq!(figure.store.screen.view.step, StepNumber(12));
    assert!(!figure.asked.contains_key(&WorkerRole::Proof));
    assert!(figure.profile.records.is_empty() && figure.profile.screens.is_empty());
    assert!(!figure.has_touched_history() && author.has_touched_history());
}

#[test]
fn an_embedded_figure_never_shows_the_readers_own_work() {
    let reader = Tab::of_example("sort-8");
    let figure = Tab::in_mode(Mode::Embedded, reader.profile.clone(), None);
    assert_eq!(figure.description(), Tab::new().description());
}
