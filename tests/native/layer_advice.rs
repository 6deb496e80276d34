//! Advice on layers, and on calls that feed each other.

use crate::support::{advised, planned, simulated, taken};
use json::{Value, json};
use tilescope::internals::advise::{Freedom, search};
use tilescope::internals::index::OperationIndex;
use tilescope::internals::study::Study;

fn last_result(study: Study) -> Vec<f64> {
    let study = simulated(study);
    let last = OperationIndex(study.workload.operation_count() - 1);
    study.outcomes(last).remove(0).values.unwrap().iter().collect()
}

fn on_256_tiles(tensors: Value, calls: Value) -> Value {
    json!({"version": 1, "target": {"tiles": 256}, "tensors": tensors, "calls": calls})
}

#[test]
fn every_suggestion_for_a_layer_takes_its_cycles_and_gives_the_same_values() {
    let layers = [
        ("softmax", &[3, 20, 50][..]),
        ("log_softmax", &[3, 20, 50]),
        ("layer_norm", &[300, 100]),
        ("batch_norm", &[4, 24, 7, 7]),
    ];
    for (layer, shape) in layers {
        let scenario = on_256_tiles(
            json!({"x": {"shape": shape, "type": "half"}}),
            json!([{layer: {"input": "x"}}]),
        );
        let present = planned(&scenario);
        let advice = advised(&present);
        assert!(!advice.drop_in.is_empty(), "{layer}");
        let before = last_result(planned(&scenario));
        let largest = before.iter().fold(0.0, |largest, value| value.abs().max(largest));
        for suggestion in advice.all() {
            let study = taken(&present, suggestion);
            assert_eq!(study.cost.cycles(), suggestion.cycles, "{suggestion:?}");
            let is_opened = study.workload.calls.len() > 1;
            assert_eq!(is_opened, suggestion.title.starts_with("Write the layer out"));
            let after = last_result(study);
            assert!(
                before.iter().zip(after).all(|(a, b)| (a - b).abs() <= largest / 250.0),
                "{suggestion:?}"
            );
        }
    }
}

#[test]
fn a_call_is_never_fused_with_the_one_that_feeds_it() {
    let calls = json!([
        {"reduce": {"input": "x", "dims": [1], "result": "rows"}},
        {"reduce": {"input": "rows", "dims": [0], "op": "max"}},
    ]);
    let present = planned(&on_256_tiles(json!({"x": {"shape": [300, 100]}}), calls));
    let independent = Freedom { are_calls_independent: true, ..Freedom::default() };
    let advice = search(&present, independent, &mut |_| {});
    assert!(advice.all().next().is_some());
    assert!(advice.all().all(|it| taken(&present, it).workload.calls.len() == 2));
}

#[test]
fn a_broadcast_input_is_put_second() {
    let tensors = json!({"scale": {"shape": [256, 1], "type": "half"}, "x": {"shape": [256, 4096], "type": "half"}});
    let present =
        planned(&on_256_tiles(tensors, json!([{"map": {"op": "mul", "inputs": ["scale", "x"]}}])));
    assert_eq!(advised(&present).drop_in[0].description(), "inputs swapped");
}

#[test]
fn like_layers_are_all_improved() {
    let half = json!({"shape": [3, 20, 50], "type": "half"});
    let calls = json!([{"softmax": {"input": "x"}}, {"softmax": {"input": "y"}}]);
    let both = advised(&planned(&on_256_tiles(json!({"x": half, "y": half}), calls)));
    let one =
        advised(&planned(&on_256_tiles(json!({"x": half}), json!([{"softmax": {"input": "x"}}]))));
    let [both, one] = [both, one].map(|advice| advice.cycles.0 - advice.drop_in[0].cycles.0);
    assert!(10 * both >= 19 * one, "{both} against {one}");
}
