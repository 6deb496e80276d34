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
    assert_eq!(advised(&present).drop_in[0].description(), "swap the two inputs");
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

#[test]
fn a_tensor_that_the_caller_expects_to_change_is_still_overwritten() {
    let calls = json!([{"softmax": {"input": "x", "in_place": true}}]);
    let present = planned(&on_256_tiles(json!({"x": {"shape": [3, 20, 50]}}), calls));
    let advice = advised(&present);
    assert!(advice.all().any(|it| it.description().contains("inv of sum: write a new tensor")));
    for suggestion in advice.all() {
        let workload = taken(&present, suggestion).workload;
        let maps = workload.operations().filter(|(_, operation)| operation.key() == "map");
        let mut whole = maps.filter(|(index, _)| workload.input(*index).elements() == 3000);
        assert!(whole.all(|(_, map)| map.overwrites().is_some()), "{suggestion:?}");
    }
}

/// Softmaxes of one shape, each followed by a norm that nothing improves.
fn model(blocks: usize) -> Value {
    let (mut tensors, mut calls) = (json!({}), Vec::new());
    for block in 0..blocks {
        for (layer, shape) in [("softmax", [30, 100]), ("layer_norm", [4, 256])] {
            let name = format!("{layer}{block}");
            tensors[&name] = json!({"shape": shape, "type": "half", "temporary": true});
            calls.push(json!({layer: {"input": name}}));
        }
    }
    json!({"version": 1, "target": {"tiles": 32}, "tensors": tensors, "calls": calls})
}

#[test]
fn a_model_gets_one_line_for_each_kind_of_layer_and_keeps_its_other_layers() {
    let present = planned(&model(6));
    let advice = advised(&present);
    let best = &advice.drop_in[0];
    let [line] = &best.shares[..] else { panic!("{best:?}") };
    assert!(
        line.change.starts_with("softmax0 and 5 more (softmax of a half [30, 100] tensor): "),
        "{line}"
    );
    assert_eq!(line.saves, Some((advice.cycles.0 - best.cycles.0) as i64));

    let changed = taken(&present, best);
    assert_eq!(changed.cost.cycles(), best.cycles);
    assert!(changed.workload.tensor_named("softmax5:max").is_some());
    let layers = changed.workload.operations().filter(|(_, it)| it.layer().is_some());
    assert!(layers.map(|(_, layer)| layer.key()).eq(["layer_norm"; 6]));
    for (index, operation) in present.workload.operations() {
        let successor = best.changes.successor(&present.workload, index);
        assert_eq!(changed.workload.origin(successor), operation.input());
    }
}

#[test]
fn advice_for_a_model_at_the_limit_of_operations_can_be_opened() {
    let present = planned(&model(1024));
    let advice = advised(&present);
    assert!(advice.notes.iter().any(|note| note.contains("limit of 2,048 operations")));
    let best = advice.all().next().unwrap();
    assert!(best.description().starts_with("softmax0 and 1,023 more"), "{}", best.description());
    assert_eq!(taken(&present, best).cost.cycles(), best.cycles);
}
