//! Errors are measured from the values as given, for every operation.

use crate::support::{on_one_tile, planned, result_json, simulated};
use json::{Value, json};
use tilescope::internals::explain;
use tilescope::internals::index::OperationIndex;
use tilescope::internals::study::Study;

fn halves(data: Value) -> Value {
    json!({"shape": [data.as_array().unwrap().len()], "type": "half", "data": data})
}

fn reduced(op: &str, data: Value) -> Study {
    let reduce = json!({"input": halves(data), "dims": [0], "op": op});
    simulated(planned(&on_one_tile("reduce", reduce)))
}

fn first_output(study: &Study) -> Value {
    result_json(study).unwrap()["outputs"][0].clone()
}

fn notices(study: &Study) -> String {
    result_json(study).unwrap()["notices"].to_string()
}

fn said(study: &Study) -> String {
    explain::result(study, OperationIndex(0)).to_string()
}

#[test]
fn every_operation_reports_its_own_overflows_and_error() {
    let tensor = |data: [u32; 4]| json!({"shape": [2, 2], "type": "half", "data": data});
    let tensors = json!({"a": tensor([1, 1, 300, 1]), "b": tensor([2, 2, 400, 1]), "c": tensor([3, 3, 4, 1])});
    let squares =
        ["a", "b", "c"].map(|name| json!({"input": name, "dims": [1], "op": "square_add"}));
    let separate = json!(squares.clone().map(|reduce| json!({"reduce": reduce})));
    for calls in [separate, json!([{"reduce_many": squares}])] {
        let study = simulated(planned(&json!({"version": 1, "tensors": tensors, "calls": calls})));
        let result = result_json(&study).unwrap();
        let each = |key| json!([0, 1, 2].map(|at| &result["outputs"][at][key]));
        assert_eq!(each("overflows"), json!([1, 1, 0]));
        assert_eq!(each("max_error"), json!(["inf", "inf", 0]));
        assert_eq!(each("name")[1], "square_add of b over [1]");
        let banner = explain::overflow(&study).unwrap().label;
        let named = "2 operations overflowed: square_add of a over [1] (1 of 2 outputs); \
                     square_add of b over [1] (1 of 2 outputs).";
        assert!(banner.ends_with(named), "{banner}");
    }
}

#[test]
fn values_that_round_to_zero_are_an_error_of_the_input() {
    let study = reduced("add", vec![2e-8; 1024].into());
    let output = first_output(&study);
    assert!((output["max_error"].as_f64().unwrap() - 2.048e-5).abs() < 1e-15);
    assert_eq!(output["input_error"], output["max_error"]);
    assert_eq!(output["arithmetic_error"], 0);
    let sources = "to half causes an error of up to 2.05e-5, and the arithmetic causes no error";
    assert!(said(&study).contains(sources), "{}", said(&study));
}

#[test]
fn an_error_is_split_between_the_input_and_the_arithmetic() {
    // 2048.5 is held as 2048, and the sum 2049 is stored as 2048.
    let output = first_output(&reduced("add", json!([2048.5, 1])));
    assert_eq!(output["max_error"], 1.5);
    assert_eq!(output["input_error"], 0.5);
    assert_eq!(output["arithmetic_error"], 1);
}

#[test]
fn each_reader_of_a_tensor_is_measured_from_the_given_values() {
    let calls = ["max", "add"].map(|op| json!({"reduce": {"input": "x", "dims": [0], "op": op}}));
    let scenario =
        json!({"version": 1, "tensors": {"x": halves(json!([2048.5, 0]))}, "calls": calls});
    let result = result_json(&simulated(planned(&scenario))).unwrap();
    assert_eq!([0, 1].map(|at| &result["outputs"][at]["input_error"]), [0.5, 0.5]);
    assert_eq!(result["notices"].as_array().unwrap().len(), 1);
}

#[test]
fn an_index_that_rounding_made_wrong_is_reported() {
    let argmax = |data: Value| {
        let top_k = json!({"keys": halves(data), "k": 1, "carry": "indices", "stable": true});
        simulated(planned(&on_one_tile("top_k", top_k)))
    };
    let merged = argmax(json!([10.001, 10.002, 3]));
    assert_eq!(result_json(&merged).unwrap()["carried"]["values"], json!([0]));
    assert!(said(&merged).contains("wrong in 1 of 1 place"), "{}", said(&merged));
    assert!(notices(&merged).contains("made different keys equal"));
    for harmless in [json!([10.002, 10.001, 3]), json!([10.001, 10.001, 3])] {
        assert!(said(&argmax(harmless)).contains("Apart from rounding, it equals a stable sort's"));
    }
}

#[test]
fn a_value_too_large_for_half_becomes_infinite() {
    let masked = reduced("max", json!([1.5, -1e9]));
    assert_eq!(first_output(&masked)["values"], json!([1.5]));
    assert_eq!(first_output(&masked)["overflows"], 0);
    assert!(notices(&masked).contains("element [1] went from -1,000,000,000 to -∞"));

    let spoiled = reduced("add", json!([70_000, -60_000]));
    assert_eq!(first_output(&spoiled)["overflows"], 1);
    assert!(notices(&spoiled).contains("Overflow in the input"));
}

#[test]
fn an_infinity_in_the_data_is_no_overflow_but_a_product_past_64_bits_is() {
    assert_eq!(first_output(&reduced("add", json!([1, "inf"])))["overflows"], 0);
    assert_eq!(first_output(&reduced("log_add", json!(["inf", "inf"])))["overflows"], 0);
    assert_eq!(first_output(&reduced("mul", vec![60_000; 100].into()))["overflows"], 1);
}
