//! The pictures of a network.

use crate::generate::{for_all, top_k};
use crate::pictures::{assert_readable, assert_readable_everywhere, text_faults};
use crate::support::{example, planned, simulated};
use itertools::Itertools;
use json::json;
use tilescope::internals::draw::{
    Alternatives, Colour, Panel, Paper, Scene, Shape, ViewKind, ViewState, figure, screen,
};
use tilescope::internals::index::{BatchRow, SeenIndex, StepNumber};
use tilescope::internals::study::{Selection, Study};

fn look(step: usize) -> ViewState {
    let step = StepNumber(step);
    ViewState { view: ViewKind::Network, step, size: [1440.0, 690.0], ..ViewState::default() }
}

fn draw(study: &Study, look: &ViewState) -> Scene {
    screen(study, Alternatives::default(), look)
}

fn of_keys(data: &[f64], k: usize) -> Study {
    let keys = json!({"shape": [data.len()], "type": "float", "data": data});
    let top_k = json!({"keys": keys, "k": k, "carry": "indices"});
    simulated(planned(&json!({"version": 1, "target": {"tiles": 4}, "top_k": top_k})))
}

fn shapes(scene: &Scene) -> impl Iterator<Item = &Shape> {
    let actors = scene.layers.iter().flat_map(|layer| &layer.actors);
    let still = scene.layers.iter().flat_map(|layer| &layer.shapes);
    still.chain(actors.flat_map(|actor| &actor.shapes))
}

fn texts(scene: &Scene) -> Vec<&str> {
    let mut texts = Vec::new();
    for shape in shapes(scene) {
        if let Shape::Text { text, .. } = shape {
            texts.push(text.as_str());
        }
    }
    texts
}

#[test]
fn no_text_overlaps_other_text_or_leaves_its_pane() {
    let is_ranking = |study: &Study| study.workload.is_ranking(Default::default());
    assert_readable_everywhere(ViewKind::Network, is_ranking);
}

#[test]
fn text_is_as_clear_without_values_with_a_key_selected_and_as_bars() {
    for_all(25, top_k(), |scenario| {
        assert_readable("a plan without values", &planned(&scenario), &look(0));
        let study = simulated(planned(&scenario));
        let selected = ViewState { selection: Some(Selection::Input(SeenIndex(1))), ..look(0) };
        assert_readable("a selected key", &study, &selected);
        assert_readable("the runs", &study, &ViewState { panel: Some(Panel::Runs), ..look(0) });
    });
}

#[test]
fn every_key_of_a_small_network_is_written_on_a_phone() {
    let keys = [969, 21, 984, 1, 999, 12, 977, 20, 970, 995, 8, 988, 16];
    let study = of_keys(&keys.map(f64::from), 13);
    let phone = ViewState { size: [390.0, 420.0], panel: Some(Panel::Plan), ..look(6) };
    let scene = draw(&study, &phone);
    let written = texts(&scene).into_iter().counts();
    for key in keys {
        assert_eq!(written.get(key.to_string().as_str()), Some(&2), "{key} as it came, and now");
    }
}

#[test]
fn bars_show_fractions_as_they_are() {
    let study = of_keys(&[-0.5, 12.5, 12.75, 3.0], 1);
    let scene = draw(&study, &ViewState { panel: Some(Panel::Runs), ..look(2) });
    for key in ["−0.5", "12.5", "12.75"] {
        assert!(texts(&scene).contains(&key), "{key}");
    }
}

#[test]
fn a_key_is_told_whom_it_meets_and_when_it_is_dropped() {
    let study = of_keys(&[3.0, 9.0, 7.0, 5.0], 1);
    let why = |element, step| {
        let selection = Some(Selection::Input(SeenIndex(element)));
        draw(&study, &ViewState { selection, ..look(step) }).caption.why.to_string()
    };
    assert!(why(2, 2).ends_with("Follow 7, which beats 5 on tile 1."));
    assert!(why(2, 3).ends_with("Follow 7, which is sent to tile 0 to meet 9."));
    assert!(why(2, 4).ends_with("Follow 7, which loses to 9 on tile 0 and is dropped."));
    assert_eq!(
        why(0, 4),
        "Your selection, 3, was dropped in round 1, after meeting 9. \
         Follow 9, the largest, which beats 7 on tile 0."
    );
}

#[test]
fn the_close_up_spells_out_a_pair_that_swaps_and_one_that_does_not() {
    let study = of_keys(&[3.0, 9.0, 1.0, 2.0, 4.0, 6.0, 7.0, 5.0], 1);
    let scene = draw(&study, &look(2));
    let verdicts = texts(&scene).into_iter().filter(|text| text.ends_with("swap")).collect_vec();
    let expected =
        ["3 < 9, and the larger goes on top: swap", "7 > 5, and the larger goes on top: no swap"];
    assert_eq!(verdicts, expected);
}

#[test]
fn the_winning_token_is_followed_through_every_round() {
    let study = simulated(planned(&example("gpt2-top-50")));
    for round in 1..=91 {
        // A cast comes before the first round.
        for step in [2 * round, 2 * round + 1] {
            let scene = draw(&study, &look(step));
            assert!(texts(&scene).contains(&"This round"));
            let mut links = scene.caption.why.phrases().into_iter().filter_map(|it| it.jump);
            assert_eq!(links.next().unwrap().selection, Some(Selection::Input(SeenIndex(2472))));
            assert_eq!(text_faults(&scene), [""; 0]);
        }
    }
    assert_eq!(
        draw(&study, &look(75)).caption.headline,
        "Finding the top 50: 50,257 keys are down to 6,322"
    );
}

#[test]
fn the_row_in_hand_is_the_one_whose_winner_is_followed() {
    let keys = json!({"shape": [2, 3], "type": "float", "data": [1, 2, 3, 6, 5, 4]});
    let study = simulated(planned(&json!({"version": 1, "top_k": {"keys": keys, "k": 1}})));
    for (row, winner) in [(0, "Follow 3, the largest"), (1, "Follow 6, the largest")] {
        let scene = draw(&study, &ViewState { row: BatchRow(row), ..look(0) });
        assert!(scene.caption.why.contains(winner));
    }
}

/// Until a comparison tells two inputs apart, nothing but their own values may.
#[test]
fn a_hidden_outcome_is_not_given_away() {
    for step in [0, 1] {
        let hidden = ViewState { hides_outcome: true, ..look(step) };
        let [one, other] = [[3.0, 9.0, 7.0, 5.0], [3.0, 9.0, 17.0, 5.0]]
            .map(|keys| draw(&of_keys(&keys, 1), &hidden));
        assert_eq!(one.caption, other.caption);
        assert!(one.caption.why.contains("Follow 3, which"));
        assert!(!texts(&one).iter().any(|text| text.contains("swap")));
    }
}

#[test]
fn with_all_else_left_out_a_figure_is_the_black_textbook_network() {
    let study = simulated(planned(&example("sort-8")));
    let omits = "legend,reasons,path".parse().unwrap();
    let paper = Paper { is_bare: true, omits, ..Paper::default() };
    let scene = figure(&study, Alternatives::default(), &look(12), &paper);
    let mut colours = Vec::<Colour>::new();
    for shape in shapes(&scene) {
        match shape {
            Shape::Rects { fill, .. } => colours.push(*fill),
            Shape::Path { fill, stroke, .. } | Shape::Box { fill, stroke, .. } => {
                colours.extend(fill.iter().chain(stroke.as_ref().map(|it| &it.colour)));
            }
            Shape::Text { .. } | Shape::Raster { .. } => {}
        }
    }
    assert_eq!(colours.into_iter().sorted().dedup().count(), 2, "only ink and paper");
    assert_eq!(texts(&scene).len(), 2 * 8, "the keys as they come in, and as they leave");
}

#[test]
fn keys_that_have_labels_are_called_by_them() {
    let labels = ["cat", " dog", "\n", "owl"];
    let keys = json!({"shape": [4], "type": "float", "data": [3, 9, 7, 5], "labels": labels});
    let scenario = json!({"version": 1, "target": {"tiles": 4}, "top_k": {"keys": keys, "k": 1}});
    let scene = draw(&simulated(planned(&scenario)), &look(4));
    assert!(
        scene
            .caption
            .why
            .ends_with("Follow the word “dog”, the largest, which beats “\\n” on tile 0.")
    );
    assert!(texts(&scene).contains(&"owl"));
    assert_eq!(text_faults(&scene), [""; 0]);
}
