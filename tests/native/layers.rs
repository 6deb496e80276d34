//! Maps and layers: their plans are proved, and their values are those of the textbook formulas.

use crate::generate::{for_all, layer, map};
use crate::pictures::exported;
use crate::support::{planned, simulated};
use itertools::Itertools;
use json::{Value, json};
use tilescope::internals::advise::findings;
use tilescope::internals::check::check;
use tilescope::internals::explain;
use tilescope::internals::export::Format;
use tilescope::internals::index::{OperationIndex, StepNumber};
use tilescope::internals::ipu::Bytes;
use tilescope::internals::study::Study;

fn last_result(study: &Study) -> Vec<f64> {
    let last = OperationIndex(study.workload.operation_count() - 1);
    study.outcomes(last).remove(0).values.unwrap().iter().collect()
}

fn on_tiles(tiles: usize, tensors: Value, calls: Value) -> Study {
    planned(&json!({"version": 1, "target": {"tiles": tiles}, "tensors": tensors, "calls": calls}))
}

fn assert_near(values: &[f64], expected: &[f64], tolerance: f64) {
    for (value, expected) in values.iter().zip_eq(expected) {
        assert!((value - expected).abs() <= tolerance, "{values:?} for {expected:?}");
    }
}

fn is_sound(scenario: Value) {
    let study = simulated(planned(&scenario));
    assert_eq!(check(&study.program), Ok(()));
    let error = study.error().unwrap();
    assert!(error.absolute < 0.1 || error.relative() < 0.05, "{error:?}");
    for step in StepNumber::each(StepNumber::START..study.last_step() + 1) {
        assert!(!explain::narrate(&study, step).what.is_empty());
    }
    assert!(exported(&study, Format::Dot).starts_with("digraph"));
    findings(&study);
}

#[test]
fn any_map_is_proved_and_near_its_reference() {
    for_all(200, map(), is_sound);
}

#[test]
fn any_layer_is_proved_and_near_its_reference() {
    for_all(200, layer(), is_sound);
}

#[test]
fn each_layer_gives_the_values_of_its_formula() {
    let x = json!({"x": {"shape": [2, 3], "data": [1, 2, 3, 0, 0, 3],
        "mapping": {"kind": "cyclic", "grain": 2}}});
    let of = |kind: &str| {
        last_result(&simulated(on_tiles(3, x.clone(), json!([{kind: {"input": "x"}}]))))
    };
    let softmax = [0.090_030_57, 0.244_728_47, 0.665_240_96, 0.045_278_5, 0.045_278_5, 0.909_443];
    assert_near(&of("softmax"), &softmax, 1e-6);
    assert_near(&of("log_softmax"), &softmax.map(f64::ln), 1e-5);
    let [third, half] = [1.5_f64.sqrt(), 0.5_f64.sqrt()];
    assert_near(&of("layer_norm"), &[-third, 0.0, third, -half, -half, 2.0 * half], 1e-4);
    assert_near(&of("batch_norm"), &[1.0, 1.0, 0.0, -1.0, -1.0, 0.0], 1e-4);
}

#[test]
fn an_unstable_softmax_overflows_where_the_stable_one_does_not() {
    let x = json!({"x": {"shape": [3], "type": "half", "data": [12, 11, 10]}});
    let of = |stable| {
        simulated(on_tiles(2, x.clone(), json!([{"softmax": {"input": "x", "stable": stable}}])))
    };
    assert_eq!(explain::overflow(&of(true)), None);
    let overflow = explain::overflow(&of(false)).unwrap().label;
    assert!(overflow.contains("does not fit half"), "{overflow}");
    assert!(!of(false).error().unwrap().absolute.is_finite());
}

#[test]
fn the_sender_of_a_value_that_every_tile_reads_pays_once() {
    let tensors = json!({"x": {"shape": [64, 64]}, "m": {"shape": [64], "mapping": {"kind": "single", "tile": 0}}});
    let study = on_tiles(64, tensors, json!([{"map": {"op": "sub", "inputs": ["x", "m"]}}]));
    let traffic = &study.cost.steps[0].traffic;
    assert_eq!(traffic.sent(Default::default()), Bytes(256));
    assert_eq!(traffic.total, Bytes(63 * 256));
}

#[test]
fn findings_tell_of_a_norms_rotation_and_of_a_broadcast_first_input() {
    let kinds = |tensors: &Value, call: Value| {
        let study = on_tiles(64, tensors.clone(), json!([call]));
        findings(&study).into_iter().map(|finding| finding.kind).collect_vec()
    };
    let has = |kinds: Vec<String>, kind: &str| kinds.iter().any(|it| it == kind);
    let tensors = json!({"x": {"shape": [64, 768], "type": "half"}});
    assert!(has(kinds(&tensors, json!({"layer_norm": {"input": "x"}})), "statistics moved away"));
    let tensors = json!({"x": {"shape": [64, 768]}, "m": {"shape": [64, 1]}});
    let product =
        |inputs: [&str; 2]| kinds(&tensors, json!({"map": {"op": "mul", "inputs": inputs}}));
    assert!(has(product(["m", "x"]), "broadcast input first"));
    assert!(!has(product(["x", "m"]), "broadcast input first"));
}
