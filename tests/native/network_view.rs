//! The pictures of a network.

use crate::generate::{for_all, top_k};
use crate::pictures::{assert_readable, assert_readable_everywhere, text_faults};
use crate::support::Lone;
use crate::support::{example, planned, simulated};
use json::json;
use kurbo::Point;
use tilescope::internals::draw::{
    Camera, Company, Layer, PaneId, Scene, Shape, ViewKind, ViewState, screen,
};
use tilescope::internals::index::{BatchRow, SeenIndex, StepNumber};
use tilescope::internals::study::{Selection, Study};

fn look(step: StepNumber) -> ViewState {
    ViewState { view: ViewKind::Network, step, size: [1208.0, 690.0], ..ViewState::default() }
}

fn draw(study: &Study, look: &ViewState) -> Scene {
    screen(study, Company::default(), look)
}

fn of_keys(data: &[f64], k: usize, carry: &str) -> Study {
    let keys = json!({"shape": [data.len()], "type": "float", "data": data});
    let top_k = json!({"keys": keys, "k": k, "carry": carry});
    simulated(planned(&json!({"version": 1, "target": {"tiles": 4}, "top_k": top_k})))
}

fn shapes(layer: &Layer) -> impl Iterator<Item = &Shape> {
    layer.shapes.iter().chain(layer.actors.iter().flat_map(|actor| &actor.shapes))
}

fn texts(layer: &Layer) -> Vec<&str> {
    let mut texts = Vec::new();
    for shape in shapes(layer) {
        if let Shape::Text { text, .. } = shape {
            texts.push(text.as_str());
        }
    }
    texts
}

/// All that a scene says, with its wrapped lines joined again.
fn words(scene: &Scene) -> String {
    scene.layers.iter().flat_map(texts).collect::<Vec<_>>().join(" ")
}

fn network_layer(scene: &Scene) -> &Layer {
    let is_network = |layer: &&Layer| layer.pane.is_some_and(|pane| pane.id == PaneId::Network);
    scene.layers.iter().find(is_network).unwrap()
}

#[test]
fn no_text_overlaps_other_text_or_leaves_its_pane() {
    assert_readable_everywhere(ViewKind::Network, |study| study.only().routine.is_ranking());
}

#[test]
fn text_is_as_clear_without_values_and_with_a_key_selected() {
    for_all(25, top_k(), |scenario| {
        let plain = look(StepNumber::START);
        assert_readable("a plan without values", &planned(&scenario), &plain);
        let selected = ViewState { selection: Some(Selection::Input(SeenIndex(1))), ..plain };
        assert_readable("a selected key", &simulated(planned(&scenario)), &selected);
    });
}

#[test]
fn close_keys_are_written_exactly_and_indices_are_not_ranks() {
    let years = [1969, 2021, 1984, 2001, 1999, 2012, 1977, 2020, 1970, 1995, 2008, 1988, 2016];
    let study = of_keys(&years.map(f64::from), 3, "indices");
    let scene = draw(&study, &look(StepNumber::START));
    let on_wires = texts(network_layer(&scene));
    for (index, year) in years.iter().enumerate() {
        let badge = [year.to_string(), format!("[{index}]")];
        assert!(on_wires.windows(2).any(|pair| pair == badge), "{badge:?} in {on_wires:?}");
    }
    assert!(words(&scene).contains("[…] index in the input"));

    let scene = draw(&of_keys(&[12.5, 12.7], 1, "nothing"), &look(StepNumber::START));
    assert_eq!(texts(network_layer(&scene)), ["12.5", "12.7"]);
}

#[test]
fn a_key_is_told_whom_it_meets_and_when_it_is_knocked_out() {
    let study = of_keys(&[3.0, 9.0, 7.0, 5.0], 1, "indices");
    let selection = Some(Selection::Input(SeenIndex(2)));
    let at = |step| words(&draw(&study, &ViewState { selection, ..look(StepNumber(step)) }));
    assert!(at(2).contains("Key 7 (index 2) meets 5 (index 3) on tile 1, and wins as the larger."));
    assert!(at(3).contains("Key 7 (index 2) is sent from tile 1 to tile 0 to meet 9 (index 1)"));
    assert!(at(4).contains("loses as the smaller") && at(4).contains("Then it is discarded."));

    let selection = Some(Selection::Input(SeenIndex(0)));
    let later = words(&draw(&study, &ViewState { selection, ..look(StepNumber(4)) }));
    assert!(later.contains("3 (index 0), was knocked out in round 1, after meeting 9 (index 1)."));
    assert!(later.contains("The winner, 9 (index 1), meets 7 (index 2)"));
    assert!(later.contains("paths of the winner and the selected key"));
}

#[test]
fn the_winning_token_is_followed_through_every_round_without_zooming() {
    let study = simulated(planned(&example("gpt2-sampling")));
    let token = study.only().simulation.as_ref().unwrap().outputs[1].at(0);
    assert_eq!(study.only().routine.swaps().count(), 91);
    for (round, (step, _)) in study.only().routine.swaps().enumerate() {
        for step in [step.previous(), step] {
            let scene = draw(&study, &look(step));
            let said = words(&scene);
            assert!(said.contains(&format!("the winner in round {}:", round + 1)), "{said}");
            assert!(said.contains(&format!(" index {token} ")), "{said}");
            assert_eq!(text_faults(&scene), [""; 0]);
        }
    }
}

#[test]
fn survivors_fill_the_height_of_the_map() {
    let study = simulated(planned(&example("gpt2-sampling")));
    let scene = draw(&study, &look(study.last_step()));
    let layer = network_layer(&scene);
    let pane = layer.pane.unwrap().rect;
    let mut covered = 0.0;
    for shape in &layer.shapes {
        if let Shape::Raster { rect, samples, .. } = shape {
            assert!(samples.iter().all(|sample| sample.opacity() == 1.0));
            covered += rect.area();
        }
    }
    assert!((covered / pane.area() - 1.0).abs() < 0.01);
}

#[test]
fn zooming_heads_for_the_present_round_and_then_follows_the_step() {
    let study = simulated(planned(&example("gpt2-sampling")));
    let steps: Vec<_> = study.only().routine.swaps().map(|(step, _)| step).collect();
    let mut look = look(steps[40]);
    for _ in 0..20 {
        look.steer(&draw(&study, &look), 0.0, 0.0, 1.6);
    }
    for step in [steps[40], steps[3], steps[70], steps[90]] {
        let scene = draw(&study, &ViewState { step, ..look.clone() });
        let layer = network_layer(&scene);
        let pane = layer.pane.unwrap();
        assert!(pane.is_zoomed() && pane.view().contains(layer.aim.unwrap()));
        let is_winner = |badge: &[&str]| badge[0] == "−124.44" && badge[1].contains("2472");
        assert!(texts(layer).windows(2).any(is_winner), "the winner and its index, at step {step}");
    }
}

#[test]
fn no_corner_of_a_zoomed_network_is_blank() {
    let study = simulated(planned(&example("gpt2-sampling")));
    for corner in [Point::new(1.0, 1.0), Point::new(1.0, 0.0), Point::new(0.8, 0.51)] {
        let mut look = look(StepNumber::START);
        look.cameras.network = Camera { level: 1.0, corner };
        let scene = draw(&study, &look);
        let layer = network_layer(&scene);
        let pane = layer.pane.unwrap().rect;
        let is_dot =
            |shape: &&Shape| matches!(shape, Shape::Box { rect, .. } if pane.contains_rect(*rect));
        assert!(shapes(layer).filter(is_dot).count() >= 8, "comparators are seen at {corner}");
    }
}

#[test]
fn the_row_in_hand_is_the_one_whose_winner_is_followed() {
    let study = simulated(planned(&example("experts")));
    let indices = &study.only().simulation.as_ref().unwrap().outputs[1];
    for row in [0, 517, 1023] {
        let scene = draw(&study, &ViewState { row: BatchRow(row), ..look(StepNumber::START) });
        assert!(words(&scene).contains(&format!("(index {}) is on tile", indices.at(2 * row))));
    }
}

#[test]
fn no_key_is_written_on_a_round_that_has_not_run() {
    let study = simulated(planned(&example("sort-8")));
    for (round, (step, _)) in study.only().routine.swaps().enumerate() {
        let scene = draw(&study, &look(step));
        let columns_with_keys = 1 + round + 1;
        assert_eq!(texts(network_layer(&scene)).len(), 8 * columns_with_keys);
    }
}
