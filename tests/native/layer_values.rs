//! The values of whole layers, held against NumPy's, and the words that go with them.

use crate::command_line::tilescope;
use crate::support::{example, fixture, plan_json, planned, simulated};
use itertools::Itertools;
use json::{Value, json};
use tilescope::internals::index::{OperationIndex, SeenIndex};
use tilescope::internals::scenario::CallEdit;
use tilescope::internals::study::Study;

/// What `tests/fixtures/layers/make.py` computed in 64 bits.
fn numpy() -> Value {
    json::from_slice(&fixture("layers/numpy.json")).unwrap()
}

fn last(study: &Study) -> OperationIndex {
    OperationIndex(study.workload.operation_count() - 1)
}

fn result(study: &Study) -> Vec<f64> {
    study.outcomes(last(study))[0].values.as_ref().unwrap().iter().collect()
}

/// The tolerance is relative to the largest of the expected values.
fn assert_close(found: &[f64], expected: &Value, tolerance: f64, what: &str) {
    let expected: Vec<f64> = json::from_value(expected.clone()).unwrap();
    let largest = expected.iter().fold(0.0, |largest, value| value.abs().max(largest));
    for (found, expected) in found.iter().zip_eq(expected) {
        assert!((found - expected).abs() <= tolerance * largest, "{what}: {found}, not {expected}");
    }
}

#[test]
fn each_layer_gives_what_numpy_does_whether_or_not_it_is_opened() {
    let numpy = numpy();
    for case in numpy["cases"].as_array().unwrap() {
        for (element, tolerance) in [("float", 1e-6), ("half", 2e-3)] {
            let mut keys = case["keys"].clone();
            keys["input"] = json!({
                "shape": numpy["shape"], "type": element, "data": numpy["data"],
                "mapping": {"kind": "cyclic", "grain": 4},
            });
            let call = case["call"].as_str().unwrap();
            let layer =
                simulated(planned(&json!({"version": 1, "target": {"tiles": 7}, call: keys})));
            assert_close(&result(&layer), &case["result"], tolerance, &layer.workload.describe());

            let mut opened = (*layer.workload).clone();
            opened.edit_calls(CallEdit::Open, OperationIndex(0));
            let opened = simulated(planned(&opened.to_value()));
            assert!(opened.workload.operation_count() > 1);
            assert_eq!(result(&opened), result(&layer));
        }
    }
}

#[test]
fn the_examples_give_what_numpy_does_with_the_real_data() {
    for case in numpy()["examples"].as_array().unwrap() {
        let name = case["name"].as_str().unwrap();
        let found = result(&simulated(planned(&example(name))));
        let found = found.into_iter().step_by(case["stride"].as_u64().unwrap() as usize);
        let tolerance = if name == "gpt2-sampling" { 1e-4 } else { 2e-3 };
        assert_close(&found.collect_vec(), &case["result"], tolerance, name);
    }
}

#[test]
fn a_plan_lists_the_shape_that_later_calls_see() {
    let plan = plan_json(&planned(&example("rms-norm")));
    assert_eq!([&plan["output_shape"], &plan["outputs"][0]["shape"]], [&json!([64, 1]); 2]);
}

#[test]
fn the_unstable_softmax_fails_on_real_logits() {
    let found = result(&simulated(planned(&example("softmax-unstable"))));
    assert!(found.len() == 50_257 && found.iter().all(|value| value.is_nan()));
}

#[test]
fn sampling_ends_in_words() {
    let printed = tilescope("run - --json", example("gpt2-sampling")).stdout;
    let printed: Value = json::from_slice(&printed).unwrap();
    let labels = printed["outputs"][2]["labels"].as_array().unwrap();
    assert_eq!(labels[..3], [" total", " sum", " number"]);

    let text = String::from_utf8(tilescope("run -", example("gpt2-sampling")).stdout).unwrap();
    let line = text.lines().find(|line| line.contains(r#"" total""#)).unwrap();
    assert!(line.contains("0.1822"), "{text}");
}

#[test]
fn labels_follow_each_row_of_a_top_k_and_end_where_their_dimension_does() {
    let x = json!({"shape": [2, 3], "data": [1, 3, 2, 9, 7, 8], "labels": ["a", "b", "c"]});
    let calls = json!([
        {"top_k": {"keys": "x", "k": 2, "result": "best"}},
        {"map": {"op": "add", "inputs": [{"shape": [2, 1, 1]}, "best"]}},
        {"reduce": {"input": "x", "dims": [0]}},
        {"reduce": {"input": "x", "dims": [1]}},
        {"reduce": {"input": "best", "dims": [0]}},
    ]);
    let scenario =
        json!({"version": 1, "target": {"tiles": 3}, "tensors": {"x": x}, "calls": calls});
    let study = simulated(planned(&scenario));
    let labels = study.workload.operations().map(|(index, operation)| {
        let elements = (0..operation.result(study.workload.as_ref()).elements()).map(SeenIndex);
        elements.map(|element| study.result_label(index, element).unwrap_or("-")).join("")
    });
    assert_eq!(labels.collect_vec(), ["bcac", "bcacbcac", "abc", "--", "--"]);
}

#[test]
fn an_archive_fills_every_tensor_that_an_array_is_named_after() {
    let tensors = json!({"x": {"shape": [4, 4]}, "gain": {"shape": [4]}, "bias": {"shape": [1]}});
    let calls = json!([
        {"map": {"op": "mul", "inputs": ["x", "gain"], "result": "y"}},
        {"map": {"op": "add", "inputs": ["y", "bias"]}},
    ]);
    let mut scenario = json!({"version": 1, "tensors": tensors, "calls": calls});
    let run = |options: &str, scenario: &Value| {
        tilescope(
            &format!("run - --json --data tests/fixtures/layers/named.npz{options}"),
            scenario,
        )
    };
    let output = run("", &scenario);
    let printed: Value = json::from_slice(&output.stdout).unwrap();
    assert_eq!(printed["outputs"][0]["values"], json!([1, 20, 300, 4, 50, 600]));
    let note = String::from_utf8(output.stderr).unwrap();
    for part in ["gain [3], x [2, 3]", "its 1 other array", "no array for bias"] {
        assert!(note.contains(part), "{note}");
    }

    scenario["tensors"]["gain"]["shape"] = json!([3]);
    let one = String::from_utf8(run(" --array x", &scenario).stderr).unwrap();
    assert!(one.contains("choose one with --operation"), "{one}");
}
