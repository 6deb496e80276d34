//! The search for faster calls and layouts.

use crate::generate::{any_scenario, for_all};
use crate::support::Lone;
use crate::support::{advised, example, output, planned, simulated, taken};
use json::{Value, json};
use tilescope::internals::advise::{Advice, Freedom, News, search};
use tilescope::internals::check::check;
use tilescope::internals::index::SeenIndex;
use tilescope::internals::program::Port;
use tilescope::internals::scenario::Workload;
use tilescope::internals::study::Study;

fn layer(shape: &[usize], dims: &[usize]) -> Value {
    json!({"version": 1, "reduce": {"input": {"shape": shape, "type": "half"}, "dims": dims}})
}

fn net(study: &Study) -> u64 {
    study.cost.cycles().0 - study.cost.start_up().0
}

fn descriptions(advice: &Advice) -> Vec<String> {
    advice.all().map(|suggestion| suggestion.description()).collect()
}

fn homes(port: &Port) -> Vec<(usize, usize)> {
    let cells = (0..port.elements()).map(|index| port.cell(SeenIndex(index)));
    cells.map(|cell| (cell.tile.index(), cell.offset.0)).collect()
}

#[test]
fn any_suggestion_plans_as_promised_and_changes_only_what_it_names() {
    for_all(250, any_scenario(), |scenario| {
        let present = simulated(planned(&scenario));
        let advice = advised(&present);
        assert!(advice.drop_in.is_sorted_by_key(|suggestion| suggestion.cycles_high));
        assert!(advice.created.is_sorted_by_key(|suggestion| suggestion.cycles_high));
        for (index, suggestion) in advice.all().enumerate() {
            let study = taken(&present, suggestion);
            check(&study.program).unwrap();
            assert_eq!(study.cost.cycles(), suggestion.cycles);
            assert!(16 * (advice.cycles.0 - suggestion.cycles.0) > net(&present));
            let saved: i64 = suggestion.shares.iter().filter_map(|share| share.saves).sum();
            assert_eq!(saved, (advice.cycles.0 - suggestion.cycles.0) as i64);
            if let Some(cycles) = suggestion.cycles_with_copy {
                let copying = suggestion.changes.by_copying(&present.workload);
                assert_eq!(
                    planned(&copying.applied_to(&present.workload).to_value()).cost.cycles(),
                    cycles
                );
            }
            if index < advice.drop_in.len() {
                assert_eq!(
                    homes(&study.only().routine.inputs[0]),
                    homes(&present.only().routine.inputs[0])
                );
                assert_eq!(suggestion.cycles_with_copy, Some(suggestion.cycles));
            }
            let is_given = !scenario["reduce"]["output_mapping"].is_null();
            if is_given && !suggestion.description().contains("output") {
                assert_eq!(
                    homes(&study.only().routine.outputs[0]),
                    homes(&present.only().routine.outputs[0])
                );
            }
            let is_smaller = study.program.target.tiles < present.program.target.tiles;
            assert_eq!(is_smaller, suggestion.description().contains("virtual graph"));
            if present.only().routine.is_ranking() {
                assert_eq!(output(&simulated(study), 0), output(&present, 0));
            }
        }
    });
}

#[test]
fn no_given_output_beats_the_best_drop_in() {
    let layers = [
        layer(&[512, 768], &[1]),
        layer(&[8, 50257], &[1]),
        layer(&[8, 64, 28, 28], &[0, 2, 3]),
        layer(&[100, 300], &[0]),
    ];
    for mut scenario in layers {
        let best = advised(&planned(&scenario)).drop_in[0].cycles;
        for (kind, grain) in itertools::iproduct!(["linear", "cyclic"], (1..=17).chain([32, 64])) {
            let least = (kind == "linear").then_some(0);
            scenario["reduce"]["output_mapping"] =
                json!({"kind": kind, "grain": grain, "min_per_tile": least});
            assert!(best <= planned(&scenario).cost.cycles(), "{scenario}");
        }
    }
}

#[test]
fn a_bias_gradient_is_copied_into_groups_of_columns() {
    let present = planned(&layer(&[1576, 768], &[0]));
    let study = taken(&present, &advised(&present).drop_in[0]);
    assert!(study.only().routine.relocation().is_some());
    assert!(2 * net(&study) < net(&present));
}

#[test]
fn a_given_output_is_offered_beside_a_copy_that_is_faster() {
    let present = planned(&layer(&[1576, 768], &[0]));
    let advice = advised(&present);
    let copies = |suggestion| taken(&present, suggestion).only().routine.relocation().is_some();
    assert_eq!(advice.drop_in.iter().map(copies).collect::<Vec<_>>(), [true, false]);
}

#[test]
fn created_layouts_beat_good_grids() {
    for (mut scenario, split) in
        [(example("long-rows"), [4, 64]), (layer(&[512, 768], &[0]), [1, 192])]
    {
        let best = advised(&planned(&scenario)).created[0].cycles;
        scenario["reduce"]["input"]["mapping"] = json!({"kind": "grid", "split": split});
        assert!(best <= planned(&scenario).cost.cycles());
    }
}

#[test]
fn the_layout_for_attention_holds_when_the_batch_changes() {
    let advice = advised(&planned(&layer(&[12, 128, 128], &[2])));
    assert_eq!(
        advice.created[0].description(),
        "create the input with this layout: linear, grain 128"
    );
    for batch in [12, 24, 48] {
        let present = planned(&layer(&[batch, 128, 128], &[2]));
        assert_eq!(taken(&present, &advice.created[0]).cost.cycles().0, 966);
    }
}

#[test]
fn the_layout_for_a_bias_gradient_keeps_one_stage_when_the_batch_changes() {
    let present = planned(&layer(&[512, 768], &[0]));
    let mut scenario = Workload::clone(&taken(&present, &advised(&present).created[0]).workload);
    for batch in [300, 1000] {
        scenario.tensors[0].reshape(&[batch, 768]);
        assert_eq!(Study::plan(scenario.clone()).unwrap().cost.exchanged().0, 0);
    }
}

#[test]
fn a_virtual_graph_is_offered_only_if_it_moves_nothing() {
    let sort = |mapping: Value| {
        let keys = json!({"shape": [32], "mapping": mapping});
        advised(&planned(&json!({"version": 1, "top_k": {"keys": keys, "carry": "indices"}})))
    };
    let on_one_tile = sort(json!({"kind": "linear"}));
    assert_eq!(on_one_tile.drop_in[0].description(), "run on 4 tiles, as a virtual graph");
    assert!(on_one_tile.notes.iter().any(|note| note.contains("top-k")));
    assert_eq!(sort(Value::Null).drop_in, []);
}

#[test]
fn a_result_changes_only_if_that_is_allowed() {
    let top_k = json!({"keys": {"shape": [4, 4096]}, "k": 8, "carry": "indices", "stable": true});
    let study = planned(&json!({"version": 1, "top_k": top_k}));
    assert!(advised(&study).all().all(|suggestion| !suggestion.changes_result));
    let advice =
        search(&study, Freedom { may_change_result: true, ..Freedom::default() }, &mut |_| {});
    let best = &advice.drop_in[0];
    assert!(best.description().contains("stable off"), "{:?}", descriptions(&advice));
    assert!(advice.gain_in_words(best).ends_with("The result may differ."));
}

#[test]
fn a_copy_that_does_not_pay_is_dropped() {
    let mut scenario = layer(&[1472, 256], &[1]);
    scenario["reduce"]["output_type"] = "float".into();
    scenario["reduce"]["input"]["copy_to"] = json!({"mapping": {"kind": "single", "tile": 0}});
    scenario["reduce"]["input"]["shape"] = json!([1472, 64]);
    assert_eq!(advised(&planned(&scenario)).drop_in[0].description(), "leave out the copy");
}

#[test]
fn small_reductions_are_fused_and_their_sum_is_judged() {
    let call = |size: usize| json!({"reduce": {"input": {"shape": [size, 4]}, "dims": [0]}});
    let calls: Vec<_> = [64, 96, 128].map(call).into();
    let present = planned(&json!({"version": 1, "calls": calls}));
    let independent = Freedom { are_calls_independent: true, ..Freedom::default() };
    let best = &search(&present, independent, &mut |_| {}).drop_in[0];
    let fused = simulated(taken(&present, best));
    assert_eq!((fused.workload.calls.len(), fused.cost.cycles()), (1, best.cycles));
    let present = simulated(present);
    for (operation, _) in present.workload.operations() {
        let words = |study: &Study| study.outcomes(operation).remove(0).values.unwrap().words;
        assert_eq!(words(&fused), words(&present));
    }
}

#[test]
fn a_reduce_many_that_starves_its_heavy_member_is_split() {
    let heavy = json!({"input": {"shape": [4, 60000], "mapping": {"kind": "grid", "split": [4, 1]}}, "dims": [1]});
    let light = |op| json!({"input": {"shape": [8]}, "dims": [0], "op": op});
    let many = json!([heavy, light("max"), light("min")]);
    let present = planned(&json!({"version": 1, "target": {"tiles": 4}, "reduce_many": many}));
    let advice = advised(&present);
    assert!(
        advice.drop_in[0].description().contains("split the reduceMany"),
        "{:?}",
        descriptions(&advice)
    );
}

#[test]
fn suggestions_are_told_before_the_search_ends_and_are_the_same_on_one_core() {
    let study = planned(&layer(&[512, 768], &[0]));
    let mut fraction = 0.0;
    let mut first_found_at = None;
    let advice = search(&study, Freedom::default(), &mut |news| match news {
        News::Progress(done) => fraction = done,
        News::Found(_) => first_found_at = first_found_at.or(Some(fraction)),
    });
    assert!(first_found_at.unwrap() < 0.5);
    let one_core = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    assert_eq!(one_core.install(|| advised(&planned(&layer(&[512, 768], &[0])))), advice);
}
