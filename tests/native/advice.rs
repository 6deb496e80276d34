//! Findings and sweeps.

use crate::support::Lone;
use crate::support::{assert_numbers, example, planned, simulated};
use json::{Value, json};
use tilescope::internals::advise::{Axis, findings, sweep};
use tilescope::internals::study::Study;

fn kinds(study: &Study) -> Vec<String> {
    findings(study).into_iter().map(|finding| finding.kind).collect()
}

#[test]
fn each_kind_of_finding_is_found() {
    let mut overflowing = example("gpt2-squares");
    overflowing["reduce"]["output_type"] = "half".into();
    let cases = [
        (example("one-tile"), "memory"),
        (example("one-tile"), "idle tiles"),
        (example("long-rows"), "slow vertices"),
        (example("long-rows"), "imbalance"),
        (example("batch-norm-nhwc"), "avoidable stage"),
        (example("cast"), "cast"),
        (example("ties-stable"), "stable order"),
        (overflowing, "overflow"),
    ];
    for (scenario, kind) in cases {
        let found = kinds(&simulated(planned(&scenario)));
        assert!(found.iter().any(|found| found == kind), "{kind} is not in {found:?}");
    }
    assert_eq!(kinds(&planned(&example("tile-local"))), [""; 0]);
}

fn finding(scenario: &Value, kind: &str) -> String {
    let found = findings(&planned(scenario)).into_iter().find(|finding| finding.kind == kind);
    found.unwrap_or_else(|| panic!("{scenario} has no {kind} finding")).text.to_string()
}

#[test]
fn a_cast_is_put_down_to_what_is_half() {
    let conv = json!({"partials": {"shape": [1, 4096]}, "output_type": "half"});
    let text = finding(&json!({"version": 1, "conv_reduce": conv}), "cast");
    assert!(text.ends_with("the partials are float while the output is half."), "{text}");

    let top_k = json!({"keys": {"shape": [4]}, "carry": "values", "value_type": "half"});
    let text = finding(&json!({"version": 1, "top_k": top_k}), "cast");
    assert!(text.contains("Float values would need no cast"), "{text}");
}

#[test]
fn the_advice_against_a_cast_of_partials_removes_it() {
    let input = json!({"shape": [32], "mapping": {"kind": "cyclic", "grain": 8}});
    let reduce =
        json!({"input": input, "dims": [0], "output_type": "half", "in_vertex_type": "half"});
    let mut scenario = json!({"version": 1, "reduce": reduce});
    assert!(finding(&scenario, "cast").ends_with("A float in_vertex_type would avoid this cast."));
    scenario["reduce"]["in_vertex_type"] = "float".into();
    assert!(planned(&scenario).only().routine.steps.iter().all(|step| !step.action.is_cast()));
}

#[test]
fn the_memory_finding_counts_the_tiles_that_are_over() {
    let input = json!({"shape": [8, 100_000], "mapping": {"kind": "grid", "split": [8, 1]}});
    let reduce = json!({"input": input, "dims": [0]});
    let text = finding(&json!({"version": 1, "target": {"tiles": 8}, "reduce": reduce}), "memory");
    assert!(text.contains("8 tiles"), "{text}");
}

fn top(k: usize, carry: &str) -> Value {
    let top_k = json!({"keys": {"shape": [50257]}, "k": k, "carry": carry});
    json!({"version": 1, "top_k": top_k})
}

fn stake(scenario: &Value, kind: &str) -> Option<u64> {
    let found = findings(&planned(scenario)).into_iter().find(|finding| finding.kind == kind)?;
    Some(found.cycles?.0)
}

#[test]
fn a_k_past_a_power_of_two_is_priced_against_that_power() {
    const KIND: &str = "k past a power of two";
    let cycles = |k| planned(&top(k, "indices")).cost.cycles().0;
    assert_eq!(stake(&top(32, "indices"), KIND), None);
    for k in [33, 40] {
        assert_eq!(stake(&top(k, "indices"), KIND), Some(cycles(k) - cycles(32)));
    }
    assert!(finding(&top(40, "indices"), KIND).contains("runs of 64"));
}

#[test]
fn the_last_rounds_of_one_row_are_nearly_idle() {
    let study = planned(&top(40, "indices"));
    let is_idle = |pairs| 10 * pairs < 6 * 1472;
    let idle = study
        .only()
        .routine
        .swaps()
        .filter(|(_, swap)| is_idle(swap.round.arrangement.comparisons()));
    let text = finding(&top(40, "indices"), "idle rounds");
    assert!(
        text.contains(&format!(
            ": {} of {} rounds",
            idle.count(),
            study.only().routine.swaps().count()
        )),
        "{text}"
    );

    let mut batch = top(40, "indices");
    batch["top_k"]["keys"]["shape"] = json!([64, 4096]);
    assert_eq!(stake(&batch, "idle rounds"), None);
}

#[test]
fn the_top_1_is_set_against_a_max() {
    let net = |scenario: &Value| {
        let cost = planned(scenario).cost;
        cost.cycles().0 - cost.start_up().0
    };
    let max =
        json!({"version": 1, "reduce": {"input": {"shape": [50257]}, "dims": [0], "op": "max"}});
    assert_eq!(stake(&top(1, "nothing"), "k of 1"), Some(net(&top(1, "nothing")) - net(&max)));
    assert!(finding(&top(1, "indices"), "k of 1").ends_with("though not its index."));
    assert_eq!(stake(&top(2, "nothing"), "k of 1"), None);
}

#[test]
fn a_swept_point_costs_what_its_scenario_does() {
    let mut scenario = example("top-3");
    scenario["top_k"]["keys"]["mapping"] = json!({"kind": "linear"});
    let scenario = planned(&scenario).workload;
    for axis in [Axis::Tiles, Axis::Grain, Axis::Dimension(0), Axis::K] {
        let points = sweep(
            &scenario,
            tilescope::internals::index::OperationIndex(0),
            axis,
            Default::default(),
            &mut |_| {},
        )
        .unwrap()
        .points;
        assert!(points.len() > 5, "{axis:?}");
        for point in points {
            assert_eq!(
                Study::plan(axis.set(&scenario, Default::default(), point.value).unwrap())
                    .unwrap()
                    .cost
                    .cycles(),
                point.figures.cycles
            );
        }
    }
}

#[test]
fn a_call_that_takes_most_of_the_cycles_is_named() {
    let sum = json!({"reduce": {"input": {"shape": [64, 8]}, "dims": [1]}});
    let mut calls = vec![sum; 8];
    let even = json!({"version": 1, "target": {"tiles": 16}, "calls": calls});
    assert_eq!(stake(&even, "longest call"), None);
    calls.push(json!({"top_k": {"keys": {"shape": [4, 1024]}, "k": 32}}));
    let text =
        finding(&json!({"version": 1, "target": {"tiles": 16}, "calls": calls}), "longest call");
    assert!(text.starts_with("One call, top 32 of tensor 9, takes"), "{text}");
}

#[test]
fn a_batch_that_does_not_fit_is_tried_in_parts() {
    let top_k =
        json!({"keys": {"shape": [100, 600_000]}, "k": 5, "largest": false, "carry": "indices"});
    let text = finding(&json!({"version": 1, "top_k": top_k}), "memory");
    assert!(text.contains("Half of the batch at a time fits: 2 calls"), "{text}");
    assert!(!text.contains("mark it as freed"), "{text}");
}

#[test]
fn messages_of_less_than_a_word_are_named_as_a_cost() {
    let many = ["mean", "square_add"].map(|op| json!({"input": "x", "dims": [1], "op": op}));
    let tensors = json!({"x": {"shape": [64, 768], "type": "half"}});
    let text = finding(
        &json!({"version": 1, "tensors": tensors, "reduce_many": many}),
        "crowded exchange",
    );
    assert_numbers(&text, "128 messages of less than a word take ≈2,690 cycles");
}

#[test]
fn a_stable_order_is_explained_wherever_its_call_stands() {
    let top_k = json!({"keys": {"shape": [4, 512]}, "k": 8, "carry": "indices", "stable": true});
    let sum = json!({"reduce": {"input": {"shape": [64, 8]}, "dims": [0]}});
    let scenario = json!({"version": 1, "target": {"tiles": 16}, "calls": [sum, {"top_k": top_k}]});
    assert!(finding(&scenario, "stable order").contains(": breaking ties takes a slower vertex"));
}
