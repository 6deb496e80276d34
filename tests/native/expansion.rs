//! Layers as the calls that PopLibs makes for them.

use crate::chains::{listing, on_x};
use itertools::Itertools;
use json::{Value, json};
use tilescope::internals::index::OperationIndex;
use tilescope::internals::scenario::{CallEdit, Workload, limits};

const FIRST: OperationIndex = OperationIndex(0);

fn alone(kind: &str, settings: Value) -> Workload {
    Workload::parse(&json!({"version": 1, kind: settings}).to_string()).unwrap()
}

fn opened(layer: &Workload) -> Workload {
    let mut opened = layer.clone();
    opened.edit_calls(CallEdit::Open, FIRST);
    Workload::parse(&opened.to_json()).unwrap()
}

fn seeded(workload: &Workload, input: usize) -> Vec<f64> {
    let reader = workload.operation(FIRST);
    let values = workload.given_values(reader.inputs()[input], None).unwrap();
    values.tensors[0].iter().collect()
}

#[test]
fn each_layer_opens_into_the_calls_that_are_planned_and_keeps_its_values() {
    let half = json!({"shape": [64, 768], "type": "half"});
    let layers = [
        alone("softmax", json!({"input": half, "result": "total"})),
        alone("softmax", json!({"input": {"shape": [2, 3, 4]}, "stable": false, "in_place": true})),
        alone("log_softmax", json!({"input": half, "dim": 0})),
        alone("layer_norm", json!({"input": half, "eps": 0.001})),
        alone("batch_norm", json!({"input": {"shape": [2, 3, 4]}, "stable": true})),
    ];
    let mut text = String::new();
    for layer in layers {
        let opened = opened(&layer);
        assert_eq!(opened.to_json(), layer.expanded().workload.to_json());
        assert_eq!(opened.check_mappings(), Ok(()));
        assert_eq!(seeded(&opened, 0), seeded(&layer, 0));
        let calls = opened.to_value()["calls"].as_array().unwrap().iter().join("\n");
        text += &format!("{}\n{calls}\n\n", layer.describe());
    }
    insta::assert_snapshot!(text);
}

#[test]
fn a_layer_norm_rotates_its_statistics_as_poplibs_does() {
    for shape in [json!([64, 768]), json!([4, 16, 768])] {
        let opened = opened(&alone("layer_norm", json!({"input": {"shape": shape}})));
        assert_eq!(opened.operation(FIRST).output_mapping().unwrap().offset, Some(1315));
    }
}

#[test]
fn a_name_stands_for_the_new_values_once_it_is_overwritten_in_place() {
    let workload = on_x(json!([
        {"map": {"op": "mul", "inputs": ["x", 2], "in_place": true}},
        {"map": {"op": "exp", "inputs": ["x"], "in_place": true, "result": "x"}},
        {"reduce": {"input": "x"}},
    ]));
    assert_eq!(listing(&workload), ["x * 2", "exp of x", "add of x"]);
    let expected = ["x_2 = x * 2", "x_3 = exp of x_2", "add of x_3"];
    assert_eq!(listing(&workload.expanded().workload), expected);
}

#[test]
fn each_primitive_operation_knows_the_one_that_it_came_from() {
    let sum = json!({"input": "x"});
    let calls = json!([{"reduce_many": [sum, sum]}, {"layer_norm": sum}, {"reduce": sum}]);
    let expansion = on_x(calls).expanded();
    let origins = expansion.operations().map(|(index, _)| expansion.origin(index).0);
    assert_eq!(origins.collect_vec(), [0, 1, 2, 2, 2, 2, 2, 3]);
    assert!(expansion.operations().all(|(index, it)| expansion.operation(index) == it));
}

#[test]
fn the_most_layers_expand_with_distinct_names_but_cannot_be_opened() {
    let workload = on_x(vec![json!({"softmax": {"input": "x"}}); limits::OPERATIONS].into());
    let expanded = workload.expanded().workload;
    assert_eq!(expanded.operation_count(), 7 * limits::OPERATIONS);
    assert!(expanded.tensors.iter().map(|tensor| &tensor.name).all_unique());
    assert!(!workload.allows(CallEdit::Open, FIRST));
}

#[test]
fn seeded_values_suit_the_function_that_reads_them() {
    for size in [8, 5000] {
        let tensor = json!({"shape": [size], "type": "half"});
        let map = |op: &str, inputs: Value| alone("map", json!({"op": op, "inputs": inputs}));
        let quotient = map("div", json!([tensor, tensor]));
        assert_ne!(seeded(&quotient, 0), seeded(&quotient, 1));
        for positive in [seeded(&quotient, 1), seeded(&map("log", json!([tensor])), 0)] {
            assert!(positive.iter().all(|&value| value > 0.0));
        }
        let exponents = seeded(&map("exp", json!([tensor])), 0);
        assert!(exponents.iter().all(|value| value.abs() <= 4.0) && !exponents.iter().all_equal());
    }
}

#[test]
fn a_layer_counts_twice_against_the_limit_on_values() {
    let of = |elements: usize| alone("softmax", json!({"input": {"shape": [elements]}}));
    let most = limits::SIMULATED_REDUCTION_ELEMENTS / 2;
    assert!(
        of(most).require_room_for_values().is_ok()
            && of(most + 1).require_room_for_values().is_err()
    );
}
