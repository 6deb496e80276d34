//! Findings, the search and sweeps.

use crate::support::{example, planned, simulated};
use json::{Value, json};
use tilescope::advise::{Axis, findings, search, sweep};
use tilescope::scenario::Scenario;
use tilescope::study::Study;

fn kinds(study: &Study) -> Vec<String> {
    findings(study).into_iter().map(|finding| finding.kind).collect()
}

#[test]
fn each_kind_of_finding_is_found() {
    let mut overflowing = example("gpt2-layer-norm");
    overflowing["reduce"]["output_type"] = "half".into();
    let cases = [
        (example("one-tile"), "memory"),
        (example("one-tile"), "idle tiles"),
        (example("softmax"), "slow vertices"),
        (example("softmax"), "imbalance"),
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
    assert!(planned(&scenario).program.steps.iter().all(|step| !step.action.is_cast()));
}

#[test]
fn the_memory_finding_counts_the_tiles_that_are_over() {
    let input = json!({"shape": [8, 100_000], "mapping": {"kind": "grid", "split": [8, 1]}});
    let reduce = json!({"input": input, "dims": [0]});
    let text = finding(&json!({"version": 1, "target": {"tiles": 8}, "reduce": reduce}), "memory");
    assert!(text.contains("8 tiles"), "{text}");
}

fn assert_search_beats(mut scenario: Value, split: [usize; 2]) {
    let present = planned(&scenario);
    let suggestions = search(&present.scenario, &mut |_| {}).unwrap();
    for suggestion in &suggestions {
        let study = Study::plan(Scenario::parse(&suggestion.scenario).unwrap()).unwrap();
        assert_eq!(
            (study.cost.cycles(), study.cost.footprint.excess(&study.program)),
            (suggestion.cycles, None)
        );
        assert!(
            suggestion.cycles < present.cost.cycles()
                && suggestion.cycles <= suggestion.cycles_with_copy
        );
    }
    assert!(suggestions.is_sorted_by_key(|suggestion| suggestion.cycles));
    scenario["reduce"]["input"]["mapping"] = json!({"kind": "grid", "split": split});
    assert!(suggestions[0].cycles <= planned(&scenario).cost.cycles());
}

#[test]
fn the_search_beats_a_good_grid_for_softmax() {
    assert_search_beats(example("softmax"), [4, 64]);
}

#[test]
fn the_search_beats_a_good_grid_for_a_bias_gradient() {
    let reduce = json!({"input": {"shape": [512, 768], "type": "half"}, "dims": [0]});
    assert_search_beats(json!({"version": 1, "reduce": reduce}), [1, 192]);
}

#[test]
fn a_swept_point_costs_what_its_scenario_does() {
    let mut scenario = example("top-3");
    scenario["top_k"]["keys"]["mapping"] = json!({"kind": "linear"});
    let scenario = planned(&scenario).scenario;
    for axis in [Axis::Tiles, Axis::Grain, Axis::Dimension(0), Axis::K] {
        let points = sweep(
            &scenario.clone().into(),
            tilescope::index::OperationIndex(0),
            axis,
            None,
            &mut |_| {},
        )
        .unwrap()
        .points;
        assert!(points.len() > 5, "{axis:?}");
        for point in points {
            assert_eq!(
                Study::plan(axis.set(&scenario, point.value).unwrap()).unwrap().cost.cycles(),
                point.cycles
            );
        }
    }
}
