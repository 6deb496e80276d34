//! Thresholds other than PopLibs'.

use crate::generate::{any_scenario, for_all, workload};
use crate::pictures::exported;
use crate::support::Lone;
use crate::support::{example, planned, simulated};
use itertools::Itertools;
use json::{Value, json};
use proptest::prelude::*;
use tilescope::internals::check::check;
use tilescope::internals::draw::{ViewKind, ViewState};
use tilescope::internals::explain::{self, SectionBlock, Starved};
use tilescope::internals::export::{Export, Format};
use tilescope::internals::scenario::Workload;
use tilescope::internals::study::Study;
use tilescope::internals::thresholds::Threshold;

fn with(mut scenario: Value, planner: Value) -> Value {
    scenario["planner"] = planner;
    scenario
}

/// The most partials of a column before each stage.
fn depths(study: &Study) -> Vec<usize> {
    study
        .only()
        .routine
        .stages
        .iter()
        .flat_map(|stage| stage.depths)
        .map(|it| it.before.most)
        .collect()
}

fn sum(tiles: usize, shape: [usize; 2]) -> Value {
    let input = json!({"shape": shape, "mapping": {"kind": "grid", "split": [tiles, 1]}});
    json!({"version": 1, "target": {"tiles": tiles}, "reduce": {"input": input, "dims": [0]}})
}

fn any_thresholds() -> impl Strategy<Value = Value> {
    let low = |threshold: &Threshold| {
        let (least, most) = threshold.range().into_inner();
        proptest::option::of(prop_oneof![4 => least..=most.min(least + 6), 1 => least..=most])
    };
    let values = Threshold::ALL.iter().map(low).collect_vec();
    values.prop_map(|values| Threshold::NAMES.iter().copied().zip(values).collect())
}

#[test]
fn any_thresholds_give_a_plan_that_is_proved() {
    let scenarios = prop_oneof![4 => any_scenario(), 1 => workload()];
    for_all(500, (scenarios, any_thresholds()), |(scenario, planner)| {
        assert_eq!(check(&planned(&with(scenario, planner)).program), Ok(()));
    });
}

#[test]
fn sixteen_tiles_get_three_stages_and_the_same_sums() {
    let what_if = simulated(planned(&example("three-stages")));
    let usual = simulated(planned(&with(example("three-stages"), json!({}))));
    assert_eq!(depths(&what_if), [32, 16, 4]);
    assert_eq!(depths(&usual), [32, 16]);
    let words = |study: &Study| study.only().simulation.as_ref().unwrap().outputs[0].words.clone();
    assert_eq!(words(&what_if), words(&usual));
}

#[test]
fn each_threshold_moves_the_choice_that_it_names() {
    let plan = |scenario: &Value, planner| planned(&with(scenario.clone(), planner));
    let deep = sum(100, [200, 64]);
    assert_eq!(plan(&deep, json!({})).only().routine.stages.len(), 3);
    assert_eq!(plan(&deep, json!({"max_partials_per_column": 100})).only().routine.stages.len(), 2);
    // 100 partials on 100 tiles are under 11√100, but not under 10√100.
    assert_eq!(plan(&deep, json!({"shortcut_depth_factor": 10})).only().routine.stages.len(), 3);
    assert_eq!(plan(&deep, json!({"shortcut_depth_factor": 11})).only().routine.stages.len(), 2);
    let all_tiles = json!({"shortcut_depth_factor": 11, "shortcut_tiles_percent": 100});
    assert_eq!(plan(&deep, all_tiles).only().routine.stages.len(), 3);

    let figure = |study: &Study, name| {
        let stages =
            tilescope::internals::index::StageIndex::each(study.only().routine.all_stages());
        let choices = stages.flat_map(|stage| explain::choices(&study.only().routine, stage));
        choices.flat_map(|it| it.figures).find(|it| it.name == name).unwrap().value
    };
    assert_eq!(figure(&plan(&deep, json!({})), "grain"), 4.0);
    assert_eq!(figure(&plan(&deep, json!({"grain_vectors": 8})), "grain"), 16.0);
    assert_eq!(figure(&plan(&deep, json!({})), "tiles used"), 8.0);
    assert_eq!(figure(&plan(&deep, json!({"min_output_vectors": 1})), "tiles used"), 32.0);

    let conv = json!({"version": 1, "conv_reduce": {"partials": {"shape": [9, 4, 8]}}});
    assert_eq!(depths(&plan(&conv, json!({}))), [9]);
    assert_eq!(depths(&plan(&conv, json!({"conv_two_stage_depth": 9}))), [9, 3]);
    let three = json!({"conv_two_stage_depth": 4, "conv_three_stage_depth": 9});
    assert_eq!(depths(&plan(&conv, three)).len(), 3);

    let usual = plan(&example("bert-norms"), json!({}));
    let fed = plan(&example("bert-norms"), json!({"min_workers_per_group": 6}));
    assert!(Starved::worst(&usual).is_some() && Starved::worst(&fed).is_none());
    assert!(fed.cost.cycles() < usual.cost.cycles());
}

#[test]
fn a_changed_plan_is_marked_and_one_with_the_usual_values_is_not() {
    let changed = simulated(planned(&example("three-stages")));
    let usual = with(example("three-stages"), json!({"max_partials_per_column": 64}));
    let usual = simulated(planned(&usual));
    let views = [ViewKind::Dataflow, ViewKind::Chip, ViewKind::Storyboard];
    let pictures = views.map(|view| Export::svg(ViewState { view, ..ViewState::default() }));
    let data = [Format::Json, Format::Dot, Format::Trace, Format::Cpp].map(Export::from);
    for export in pictures.into_iter().chain(data) {
        let is_marked = |study| exported(study, export.clone()).contains("not PopLibs");
        assert!(is_marked(&changed) && !is_marked(&usual), "{export:?}");
    }
    assert_eq!(
        explain::caveats(&changed.program)[0].to_string(),
        "This is not PopLibs' plan: max_partials_per_column is 8, not 64."
    );
    let choices = explain::decisions(changed.only(), changed.only().routine.all_stages());
    let offered = SectionBlock::Thresholds(vec![(Threshold::MaxPartialsPerColumn, 8)]);
    assert!(choices.blocks.contains(&offered), "{choices}");
}

#[test]
fn a_threshold_out_of_range_is_refused_by_name() {
    let scenario = with(example("two-stage"), json!({"max_partials_per_column": 1}));
    let problem = Workload::parse(&scenario.to_string()).unwrap_err();
    assert_eq!(problem.to_string(), "planner.max_partials_per_column: must be from 2 to 32,768");
}
