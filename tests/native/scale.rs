//! The short cuts that let huge tensors be planned must change nothing.

use crate::generate::{any_scenario, for_all};
use crate::support::Lone;
use crate::support::{output, plan_json, planned, result_json, simulated};
use json::{Value, json};
use tilescope::internals::check::check;
use tilescope::internals::index::TensorIndex;
use tilescope::internals::ipu::Bytes;
use tilescope::internals::plan::USUAL_ALLOWANCE;
use tilescope::internals::program::{Allowance, Detail, VertexStats};
use tilescope::internals::scenario::{Owner, Workload};
use tilescope::internals::sim::REFERENCE_BLOCK;
use tilescope::internals::study::Study;

fn parsed(scenario: &Value) -> Workload {
    Workload::parse(&scenario.to_string()).unwrap()
}

/// Every step's vertices and moves on every tile, and the values that they make.
fn whole(study: Study) -> (Vec<String>, Value, Option<Value>) {
    let study = simulated(study);
    let works = study
        .only()
        .routine
        .steps
        .iter()
        .filter(|_| !study.only().routine.is_ranking())
        .flat_map(|step| step.action.works());
    let mut plan = plan_json(&study);
    plan["description"].take();
    (works.map(|work| format!("{work:?}")).collect(), plan, result_json(&study))
}

#[test]
fn detail_that_is_made_again_is_the_same() {
    for_all(300, any_scenario(), |scenario| {
        let keeping_nothing = Allowance { kept_entries: 0, ..USUAL_ALLOWANCE };
        let study = Study::plan_within(parsed(&scenario), keeping_nothing, &mut |_| {}).unwrap();
        let routine = &study.only().routine;
        let reducing =
            routine.steps.iter().filter(|step| !step.action.is_cast() && !routine.is_ranking());
        assert!(
            reducing
                .flat_map(|step| step.action.tile_steps())
                .all(|tile_step| matches!(tile_step.detail, Detail::Remade(..)))
        );
        assert_eq!(check(&study.program), Ok(()));
        assert_eq!(whole(study), whole(planned(&scenario)));
    });
}

/// The tile of a stored element, straight from the definitions in `docs/formats.md`.
fn tile_by_definition(tensor: &Value, tiles: usize, element: usize) -> usize {
    let numbers = |list: &Value| json::from_value::<Vec<usize>>(list.clone()).unwrap();
    let mapping = &tensor["mapping"];
    if mapping["kind"] == "cyclic" {
        return element / mapping["grain"].as_u64().unwrap() as usize % tiles;
    }
    let (shape, split) = (numbers(&tensor["view"]["stored_shape"]), numbers(&mapping["split"]));
    let index = tilescope::internals::layout::shape::unflatten_index(&shape, element);
    let part = |dim: usize| {
        (0..split[dim]).rfind(|part| part * shape[dim] / split[dim] <= index[dim]).unwrap()
    };
    (0..shape.len()).fold(0, |block, dim| block * split[dim] + part(dim)) % tiles
}

/// Listed ranges are walked one by one, and tiles with several are never taken to be alike.
#[test]
fn a_rule_plans_as_its_listed_ranges_do() {
    for_all(1500, any_scenario(), |scenario| {
        let (study, mut listed) = (planned(&scenario), scenario.clone());
        let tensor = listed
            .pointer_mut(&format!(
                "/{}",
                study.workload.path(Owner::Tensor(TensorIndex(0))).replace('.', "/")
            ))
            .unwrap();
        if !matches!(tensor["mapping"]["kind"].as_str(), Some("cyclic" | "grid")) {
            return;
        }
        let mut tiles = vec![Vec::new(); study.program.target.tiles];
        for element in 0..study.only().input().stored_shape().iter().product() {
            let tile = tile_by_definition(tensor, tiles.len(), element);
            tiles[tile].push([element, element + 1]);
        }
        tensor["mapping"] = json!({"kind": "explicit", "tiles": tiles});
        assert_eq!(whole(study), whole(planned(&listed)));
    });
}

fn half_sum(shape: &[usize], dims: &[usize], mapping: Value) -> Value {
    let input = json!({"shape": shape, "type": "half", "mapping": mapping});
    json!({"version": 1, "reduce": {"input": input, "dims": dims}})
}

#[test]
fn tensors_that_fill_the_chip_are_planned() {
    let cases = [
        half_sum(&[5_000_000, 8, 8], &[1], json!({"kind": "linear"})),
        half_sum(&[20_000, 20_000], &[0], json!({"kind": "grid", "split": [1, 1472]})),
        half_sum(&[20_000, 20_000], &[1], json!({"kind": "grid", "split": [1, 1472]})),
        half_sum(&[60_000, 5888], &[0], json!({"kind": "cyclic", "grain": 5888})),
    ];
    for scenario in cases {
        let study = planned(&scenario);
        let (routine, elements) = (&study.only().routine, study.only().input().elements());
        let vertex_stats = || routine.steps.iter().flat_map(|step| step.action.vertex_stats());
        let folded: usize = vertex_stats()
            .map(|stats: &VertexStats| stats.all_inputs() - stats.all_outputs())
            .sum();
        assert_eq!(folded, elements - routine.outputs[0].elements(), "{scenario}");
        assert!(study.footprint.worst.bytes > Bytes(2 * elements as u64 / 1472));
    }
}

#[test]
fn an_output_in_too_many_ranges_is_refused_at_the_first_tile() {
    let scenario =
        parsed(&half_sum(&[100_000_000, 4], &[1], json!({"kind": "cyclic", "grain": 4})));
    let problem =
        Study::plan_within(scenario, USUAL_ALLOWANCE, &mut |fraction| assert!(fraction < 0.01))
            .err()
            .unwrap();
    assert!(problem.to_string().contains("64,000,000"), "{problem}");
}

#[test]
fn a_plan_in_very_many_ranges_is_made_without_values() {
    let mut study =
        planned(&half_sum(&[7_500_000, 4], &[1], json!({"kind": "cyclic", "grain": 4})));
    assert_eq!(study.footprint.excess(), None);
    assert!(
        tilescope::internals::explain::notices(&study)[0]
            .contains("without values: its 7,500,000 separate ranges"),
    );
    assert!(
        study.simulate(None, &mut |_| {}).unwrap_err().to_string().contains("limit of 7,000,000")
    );
}

#[test]
fn a_slow_plan_tells_its_progress() {
    let scenario = parsed(&half_sum(&[3001, 3001], &[1], json!({"kind": "cyclic", "grain": 8})));
    let mut fractions = Vec::new();
    Study::plan_within(scenario, USUAL_ALLOWANCE, &mut |fraction| fractions.push(fraction))
        .unwrap();
    assert!(
        fractions.len() > 2
            && fractions.is_sorted()
            && fractions.iter().all(|fraction| (0.0..1.0).contains(fraction)),
        "{fractions:?}"
    );
}

#[test]
fn the_reference_is_right_across_its_blocks() {
    let columns = REFERENCE_BLOCK + 5;
    for (shape, dim) in [([2, columns], 0), ([columns, 2], 1)] {
        let mut scenario = half_sum(&shape, &[dim], json!({"kind": "linear"}));
        scenario["reduce"]["output_type"] = "float".into();
        let study = simulated(planned(&scenario));
        assert_eq!(study.error().unwrap().absolute, 0.0);
        assert_eq!(
            study.only().reference(columns - 1).unwrap().values[0],
            output(&study, 0)[REFERENCE_BLOCK..]
        );
    }
}

/// The refusal of a scenario, which must come before any planning that is slow enough to report.
fn refusal(scenario: &Value) -> String {
    let plan =
        |workload| Study::plan_within(workload, USUAL_ALLOWANCE, &mut |_| panic!("it planned"));
    Workload::parse(&scenario.to_string()).and_then(plan).err().unwrap().to_string()
}

#[test]
fn too_many_ranges_of_any_kind_are_refused_before_planning() {
    let side = 32_768;
    let cyclic = json!({"kind": "cyclic", "grain": 1});
    let linear = half_sum(&[side, side], &[0], json!({"kind": "linear"}));
    let with = |pointer: &str, key: &str, value: &Value| {
        let mut scenario = linear.clone();
        scenario.pointer_mut(pointer).unwrap()[key] = value.clone();
        scenario
    };
    let transposed = json!({"stored_shape": [side, side], "shuffle": [1, 0]});
    let mut given_output = with("/reduce", "output_mapping", &cyclic);
    given_output["reduce"]["dims"] = json!([]);
    let mut across_dimensions = half_sum(&[30_000, 30_001], &[0], json!({"kind": "linear"}));
    across_dimensions["reduce"]["input"]["view"] =
        json!({"stored_shape": [30_000, 30_001], "shuffle": [1, 0]});
    let cases = [
        with("/reduce/input", "mapping", &cyclic),
        half_sum(&[1 << 27, 8], &[1], json!({"kind": "grid", "split": [184, 8]})),
        with("/reduce/input", "copy_to", &json!({"mapping": cyclic})),
        with("/reduce/input", "copy_to", &json!({"view": transposed})),
        given_output,
        across_dimensions,
        json!({"version": 1, "top_k": {"keys": {"shape": [side, side], "mapping": cyclic}}}),
        json!({"version": 1,
            "conv_reduce": {"partials": {"shape": [side, side], "view": transposed}}}),
    ];
    for scenario in cases {
        let refusal = refusal(&scenario);
        assert!(refusal.contains("separate ranges; the limit is 400,000,000"), "{refusal}");
    }
}

#[test]
fn the_limits_on_ranges_are_on_all_operations_together() {
    let read_often = |shape: [usize; 2], mapping: Value| {
        let calls = vec![json!({"reduce": {"input": "x", "dims": [0]}}); 2000];
        let tensors = json!({"x": {"shape": shape, "mapping": mapping}});
        refusal(&json!({"version": 1, "tensors": tensors, "calls": calls}))
    };
    let by_rule = read_often([1000, 1000], json!({"kind": "cyclic", "grain": 1}));
    assert!(by_rule.starts_with("tensors.x: this brings the scenario to 401,000,000"), "{by_rule}");
    let in_grid = read_often([1000, 1000], json!({"kind": "grid", "split": [1000, 1000]}));
    assert!(in_grid.contains("16,000,000 listed ranges; the limit is 15,000,000"), "{in_grid}");
    let ranges: Vec<_> = (0..10_000).map(|start| [start, start + 1]).collect();
    let written = read_often([100, 100], json!({"kind": "explicit", "tiles": [ranges]}));
    assert!(written.contains("15,010,000 listed ranges"), "{written}");
}

#[test]
fn the_finest_mappings_in_the_manual_are_within_the_limits() {
    for scenario in [
        half_sum(&[20_000, 20_000], &[1], json!({"kind": "cyclic", "grain": 4})),
        half_sum(&[43_792_098, 8], &[1], json!({"kind": "grid", "split": [184, 8]})),
        half_sum(&[60_000_000, 2], &[1], json!({"kind": "cyclic", "grain": 2})),
        half_sum(&[1000, 25_000, 2, 2], &[0, 2], json!({"kind": "linear"})),
    ] {
        assert_eq!(parsed(&scenario).check_range_limits(), Ok(()));
    }
}

#[test]
fn a_vertex_that_no_plan_could_do_without_is_missed_before_planning() {
    let mut scenario = half_sum(&[10_000, 10_000], &[1], json!({"kind": "cyclic", "grain": 1}));
    scenario["reduce"]["input"]["type"] = "unsigned".into();
    assert!(refusal(&scenario).contains("has no add vertex from unsigned"));
}

#[test]
fn a_batch_for_sampling_has_values() {
    let top_40 = |rows: usize| {
        planned(&json!({"version": 1, "top_k": {"keys": {"shape": [rows, 32_768]}, "k": 40}}))
    };
    assert_eq!(top_40(256).too_large(), None);
    assert!(top_40(257).too_large().is_some());
    assert_eq!(simulated(top_40(65)).error().unwrap().absolute, 0.0);
}

#[test]
fn a_ranking_with_more_outputs_than_a_block_has_its_reference() {
    let rows = REFERENCE_BLOCK / 2 + 1;
    let sort = json!({"version": 1, "top_k": {"keys": {"shape": [rows, 2]}}});
    let study = simulated(planned(&sort));
    let last = 2 * rows - 1;
    assert_eq!(study.error().unwrap().absolute, 0.0);
    assert_eq!(study.only().reference(last).unwrap().at(last), output(&study, 0)[last]);
}
