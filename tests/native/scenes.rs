//! Snapshots of each view's scene, as SVG files in `snapshots/scenes` that open in any browser.
//!
//! After a change that is meant to alter a picture, rewrite them with
//! `INSTA_UPDATE=always cargo test --test native scenes`, and compare the old files with the new.

use crate::support::{example, planned, simulated};
use json::{Value, json};
use tilescope::internals::draw::{Alternatives, Length, ViewKind, ViewState, screen};
use tilescope::internals::export::svg;
use tilescope::internals::index::StepNumber;

const DESKTOP: (&str, [f32; 2]) = ("desktop", [1280.0, 640.0]);
const PHONE: (&str, [f32; 2]) = ("phone", [390.0, 560.0]);
/// Scenes are frozen this far through their step, so that what moves is in the snapshot too.
const PART_WAY: f64 = 0.6;

/// Compares each view at each of its steps on a desktop, and at the last of them on a phone.
fn assert_scenes(name: &str, scenario: &Value, views: &[(ViewKind, &[usize])]) {
    let study = simulated(planned(scenario));
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path("snapshots/scenes");
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let _bound = settings.bind_to_scope();

    for &(view, steps) in views {
        let on_desktop = steps.iter().map(|&step| (DESKTOP, step));
        let on_phone = steps.last().map(|&step| (PHONE, step));
        for ((device, size), step) in on_desktop.chain(on_phone) {
            let state = ViewState { view, size, step: StepNumber(step), ..ViewState::default() };
            let scene = screen(&study, Alternatives::default(), &state).frozen_at(PART_WAY);
            let file = format!("{name}-{view}-{step}-{device}.svg");
            insta::assert_binary_snapshot!(&file, svg(&scene, Length::pixels(1.0), name).into());
        }
    }
}

#[test]
fn a_small_reduction() {
    let views: &[(_, &[_])] = &[
        (ViewKind::Chip, &[0, 1, 2]),
        (ViewKind::Partials, &[0, 3, 2]),
        (ViewKind::Dataflow, &[0]),
        (ViewKind::Timeline, &[2]),
        (ViewKind::Memory, &[2]),
    ];
    assert_scenes("two-stage", &example("two-stage"), views);
}

#[test]
fn a_small_convolution() {
    let views: &[(_, &[_])] = &[(ViewKind::Chip, &[1]), (ViewKind::Partials, &[2, 1])];
    assert_scenes("conv-small", &example("conv-small"), views);
}

#[test]
fn a_small_top_k() {
    let views: &[(_, &[_])] = &[
        (ViewKind::Network, &[0, 4]),
        (ViewKind::Chip, &[4]),
        (ViewKind::Dataflow, &[0]),
        (ViewKind::Timeline, &[4]),
    ];
    assert_scenes("top-3", &example("top-3"), views);
}

#[test]
fn a_reduction_on_256_tiles() {
    let views: &[(_, &[_])] =
        &[(ViewKind::Partials, &[3, 2]), (ViewKind::Chip, &[2]), (ViewKind::Timeline, &[2])];
    assert_scenes("multi-stage", &example("multi-stage"), views);
}

#[test]
fn several_calls() {
    let scenario = json!({
        "version": 1,
        "target": {"tiles": 4},
        "tensors": {"x": {"shape": [8, 4], "type": "float", "mapping": {"kind": "grid", "split": [4, 1]}}},
        "calls": [
            {"reduce": {"input": "x", "dims": [0], "op": "max"}},
            {"reduce": {"input": "x", "dims": [0], "op": "add"}},
        ],
    });
    let views: &[(_, &[_])] =
        &[(ViewKind::Groups, &[2]), (ViewKind::Partials, &[2]), (ViewKind::Timeline, &[5])];
    assert_scenes("two-calls", &scenario, views);
}
