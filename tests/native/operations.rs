//! The table of operations: its rows, its runs in half, and how it is arranged and written.

use crate::command_line::{printed, printed_json};
use crate::support::{example, fixture, planned};
use itertools::Itertools;
use json::{Value, json};
use std::collections::HashMap;
use tilescope::internals::explain::{
    HalfRuns, OperationTable, Rearrangement, TableColumn, TableOptions,
};
use tilescope::internals::index::{OperationIndex, StepNumber};
use tilescope::internals::ipu::{Bytes, Cycles};
use tilescope::internals::scenario::Files;
use tilescope::internals::study::HalfRun;

const TINY: &str = "tests/fixtures/model/tiny.json --data tests/fixtures/model/tiny.npz";

/// Float layers on 4 tiles. Each is its name, its key, its other settings and one row of values.
pub fn model(layers: &[(&str, &str, Value, &[f64])]) -> Value {
    let mut scenario = json!({"version": 1, "target": {"tiles": 4}, "tensors": {}});
    let mut calls = Vec::new();
    for (name, key, settings, data) in layers {
        let input = format!("{name}:input");
        scenario["tensors"][&input] =
            json!({"shape": [1, data.len()], "data": data, "temporary": true});
        let mut settings = settings.clone();
        settings[if *key == "top_k" { "keys" } else { "input" }] = input.into();
        settings["result"] = json!(name);
        calls.push(json!({*key: settings}));
    }
    scenario["calls"] = calls.into();
    scenario
}

fn tried(scenario: &Value) -> (OperationTable, HalfRuns) {
    let study = planned(scenario);
    let workload = &study.workload;
    let mut runs = HalfRuns::new();
    for part in workload.parts() {
        runs.extend(HalfRun::of_part(&part, workload.only(&part), Ok(Files::new())));
    }
    (OperationTable::of(&study), runs)
}

fn run_of(key: &str, settings: Value, data: &[f64]) -> HalfRun {
    tried(&model(&[("only", key, settings, data)])).1[&OperationIndex(0)].clone().unwrap()
}

#[test]
fn the_rows_add_up_to_the_plan() {
    for name in ["gpt2-model", "bert-norms", "gpt2-sampling", "norm-and-bias", "max-and-sum"] {
        let mut scenario = example(name);
        scenario["target"]["tiles"] = 16.into();
        let study = planned(&scenario);
        let table = OperationTable::of(&study);
        let tiles = study.program.target.each_tile().collect_vec();
        let cycles: Cycles = table.rows.iter().map(|row| row.cycles).sum();
        assert_eq!(cycles + study.cost.start_up(), study.cost.cycles(), "{name}");
        for (row, index) in table.rows.iter().zip((0..).map(OperationIndex)) {
            let steps = study.steps_of(index);
            let steps = StepNumber::each(steps);
            let data = |step, tile| -> Bytes {
                let uses = study.footprint.breakdown(tile, step).into_iter();
                uses.filter(|(it, _)| !it.is_estimate()).map(|(_, bytes)| bytes).sum()
            };
            let held = steps.cartesian_product(&tiles).map(|(step, &tile)| data(step, tile)).max();
            assert_eq!(Some(row.peak), held, "{name}: {}", row.name);
            if !table.has_reduce_many {
                assert_eq!(row.cycles, study.cycles_of(index), "{name}: {}", row.name);
            }
        }
    }
}

#[test]
fn a_float_layer_is_tried_in_half_against_the_data_as_given() {
    let sum = run_of("reduce", json!({}), &[2049.0, 0.0]);
    assert_eq!((sum.error, sum.relative_error, sum.overflows), (1.0, 1.0 / 2049.0, 0));
    assert_eq!(sum.headroom(), Some(65504.0 / 2048.0));

    let squares = run_of("reduce", json!({"op": "square_add"}), &[300.0, 1.0]);
    assert_eq!((squares.overflows, squares.headroom()), (1, Some(0.0)));
    assert_eq!(run_of("layer_norm", json!({}), &[1e5, 1.0, 2.0]).overflows, 3);

    let argmax = json!({"k": 1, "carry": "indices", "stable": true});
    assert_eq!(run_of("top_k", argmax, &[1000.1, 1000.2]).misplaced, 1);
}

#[test]
fn headroom_counts_half_partials_but_not_a_softmaxs_masks() {
    let mut mean = model(&[("mean", "reduce", json!({"op": "mean"}), &[100.0; 256])]);
    assert_eq!(tried(&mean).1[&OperationIndex(0)].as_ref().unwrap().largest, 100.0);
    mean["calls"][0]["reduce"]["in_vertex_type"] = "half".into();
    assert_eq!(tried(&mean).1[&OperationIndex(0)].as_ref().unwrap().largest, 6400.0);

    let masked = run_of("softmax", json!({}), &[-100.0, -101.0, -65504.0, -3.4e38]);
    assert_eq!((masked.overflows, masked.largest), (0, 100.0));
}

#[test]
fn calls_that_feed_each_other_are_tried_together() {
    let (table, runs) = tried(&json!({
        "version": 1,
        "target": {"tiles": 2},
        "tensors": {"x": {"shape": [2], "data": [200, 200]}, "y": {"shape": [2], "data": [1, 2]}},
        "calls": [
            {"map": {"op": "square", "inputs": ["x"], "result": "squares"}},
            {"reduce": {"input": "y"}},
            {"reduce": {"input": "squares", "output_type": "float", "result": "total"}},
        ],
    }));
    let overflows = runs.values().map(|run| run.as_ref().unwrap().overflows).collect_vec();
    assert_eq!(overflows, [0, 0, 1]);
    assert_eq!(table.headline(&runs), "1 of 3 operations overflows in half precision");
    assert!(table.other_findings(&runs).starts_with("It is the sum named total."));
}

#[test]
fn the_findings_claim_no_more_than_has_been_tried() {
    let sum = |name, data| (name, "reduce", json!({}), data);
    let (table, mut runs) = tried(&model(&[sum("a", &[1.0, 2.0][..]), sum("b", &[3.0, 4.0])]));
    assert!(table.other_findings(&runs).starts_with("Nothing overflows"));
    runs.pop_last();
    assert!(!table.other_findings(&runs).contains("Nothing"));

    let table = OperationTable::of(&planned(&example("gpt2-model")));
    assert_eq!(table.with_values().count(), 0);
    assert!(table.other_findings(&HalfRuns::new()).starts_with("No values are given"));
}

#[test]
fn lines_are_filtered_and_then_folded_and_sorted() {
    let squares = |name, data| (name, "reduce", json!({"op": "square_add"}), data);
    let (table, runs) = tried(&model(&[
        squares("h.0.energy", &[1.0, 2.0][..]),
        ("h.0.Softmax", "softmax", json!({}), &[1.0, 2.0]),
        squares("h.1.energy", &[300.0, 2.0]),
        squares("h.2.energy", &[30.0, 2.0]),
    ]));
    let names = |arrangement: &TableOptions| {
        let lines = table.lines(&runs, arrangement);
        lines.iter().map(|line| table.cell(line, TableColumn::Name)).join(", ")
    };
    let mut arrangement = TableOptions { folds: Some(true), ..TableOptions::default() };
    assert_eq!(names(&arrangement), "3 × sum of squares, h.0.Softmax");
    let fold = &table.lines(&runs, &arrangement)[0];
    assert_eq!(fold.cycles.0, 3 * table.rows[0].cycles.0);
    assert_eq!(table.cell(fold, TableColumn::Overflows), "in 1 of 3");

    arrangement.change(Rearrangement::Toggle(OperationIndex(0)));
    arrangement.change(Rearrangement::Sort(TableColumn::Headroom));
    assert_eq!(
        names(&arrangement),
        "3 × sum of squares, h.1.energy, h.2.energy, h.0.energy, h.0.Softmax"
    );
    arrangement.only_overflows = true;
    assert_eq!(names(&arrangement), "h.1.energy");

    let filtered = TableOptions { filter: " H.0 softmax".into(), ..TableOptions::default() };
    assert_eq!(names(&filtered), "h.0.Softmax");
    let mut cheapest = TableOptions::default();
    cheapest.change(Rearrangement::Sort(TableColumn::Cycles));
    assert!(names(&cheapest).starts_with("h.0.Softmax"));
    cheapest.change(Rearrangement::Sort(TableColumn::Cycles));
    assert_eq!(names(&cheapest), "h.0.energy, h.1.energy, h.2.energy, h.0.Softmax");
}

fn csv_rows(text: &str) -> Vec<HashMap<String, String>> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

#[test]
fn the_csv_agrees_with_the_plan_and_the_run() {
    let rows = csv_rows(&printed(&format!("export {TINY} --format operations"), ""));
    let plan = printed_json(&format!("plan {TINY} --json"), "");
    let run = printed_json(&format!("run {TINY} --json"), "");
    let recording: Value = json::from_slice(&fixture("model/tiny.json")).unwrap();
    assert_eq!(rows.len(), recording["calls"].as_array().unwrap().len());
    for (index, row) in rows.iter().enumerate() {
        let (planned, ran) = (&plan["operations"][index], &run["outputs"][index]);
        assert_eq!([&planned["name"], &ran["name"]], [&row["name"]; 2].map(String::as_str));
        assert_eq!(row["estimated_cycles"], planned["cycles"].to_string());
        assert_eq!(row["half_overflows"], ran["overflows"].to_string());
        let error: f64 = row["half_error"].parse().unwrap();
        let expected = ran["max_error"].as_f64().unwrap_or(f64::INFINITY);
        assert_eq!(error as f32, expected as f32);
    }
}

#[test]
fn a_name_is_never_a_formula_in_the_csv() {
    let names = ["=SUM(A1)", " +cmd|x", "@a,\"b\"", "plain"];
    let scenario = model(&names.map(|name| (name, "reduce", json!({}), &[1.0][..])));
    let rows = csv_rows(&printed("export - --format operations", scenario));
    let written = rows.iter().map(|row| row["name"].as_str()).collect_vec();
    assert_eq!(written, ["'=SUM(A1)", "' +cmd|x", "'@a,\"b\"", "plain"]);
}

#[test]
fn run_prints_the_table() {
    let text = printed(&format!("run {TINY}"), "");
    let table = text.split("\n\n").find(|section| section.starts_with("Operations"));
    insta::assert_snapshot!(table.unwrap());
}

#[test]
fn a_later_call_blames_the_rounding_on_the_given_tensors_type() {
    let scenario = json!({
        "version": 1,
        "tensors": {"x": {"shape": [2], "type": "half", "data": [2049, 1]}},
        "calls": [
            {"map": {"op": "cast", "inputs": ["x"], "output_type": "float", "result": "wide"}},
            {"reduce": {"input": "wide"}},
        ],
    });
    let text = printed("run -", scenario);
    assert!(text.contains("Rounding the input to half causes an error of up to 1,"), "{text}");
}
