//! What is said of results, and the memory verdict.

use crate::generate::{any_scenario, for_all};
use crate::pictures::exported;
use crate::support::Lone;
use crate::support::{advised, example, on_one_tile, planned, result_json, simulated};
use itertools::Itertools;
use json::{Value, json};
use std::collections::HashSet;
use std::rc::Rc;
use tilescope::internals::cost::{MemoryUse, Shortage, Verdict};
use tilescope::internals::explain;
use tilescope::internals::export::Format;
use tilescope::internals::index::StepNumber;
use tilescope::internals::ipu::{Bytes, ElementType, Tile};
use tilescope::internals::program::{Action, Cell, Routine};
use tilescope::internals::scenario::Workload;
use tilescope::internals::sim::Simulation;
use tilescope::internals::study::Study;

#[test]
fn text_exports_read_as_they_did() {
    let mut scenario = example("two-stage");
    scenario["reduce"]["scale"] = 0.125.into();
    let study = planned(&scenario);
    insta::assert_snapshot!(
        [Format::Dot, Format::Csv, Format::Cpp].map(|format| exported(&study, format)).join("\n")
    );
}

#[test]
fn exported_cpp_names_its_return_type_and_includes_what_it_uses() {
    let cpp = |name| exported(&planned(&example(name)), Format::Cpp);
    assert!(cpp("conv-small").contains("#include \"ConvOptions.hpp\""));
    assert!(cpp("cast").contains("#include <algorithm>"));
    assert!(cpp("sort-8").contains("\npoplar::Tensor build("));
    assert!(cpp("top-3").contains("\nstd::pair<poplar::Tensor, poplar::Tensor> build("));
}

/// Every cell that a step writes, by its own transfers and vertices.
fn written_by(action: &Action) -> Vec<Cell> {
    let mut cells = Vec::new();
    for work in action.works() {
        for transfer in &work.transfers {
            for &lane in &transfer.lanes {
                transfer.moves.for_each(|moved| cells.extend(moved.cells(lane).map(|(_, to)| to)));
            }
        }
        for vertex in &work.vertices {
            cells.extend(vertex.jobs.iter().flat_map(|job| job.output_cells(vertex.tile)));
        }
    }
    cells
}

#[test]
fn a_cell_has_a_value_from_the_step_that_writes_it_until_it_is_freed() {
    for_all(250, any_scenario(), |scenario| {
        let study = simulated(planned(&scenario));
        let routine = &study.only().routine;
        let mut written = HashSet::new();
        for step in StepNumber::each(StepNumber::START..routine.last_step() + 1) {
            written.extend(routine.step(step).into_iter().flat_map(|own| written_by(&own.action)));
            let snapshot = study.only().simulation.as_ref().unwrap().snapshot(step);
            for (var, variable) in routine.each_variable() {
                let is_input = routine.inputs.iter().any(|port| port.var == var);
                for cell in (0..variable.elements()).map(|index| variable.cell(var, index)) {
                    let is_there =
                        (is_input || written.contains(&cell)) && step <= *variable.live.end();
                    assert_eq!(snapshot.value(cell).is_some(), is_there, "{cell:?} at step {step}");
                }
            }
        }
    });
}

#[test]
fn a_program_that_reads_missing_data_is_reported_as_our_fault() {
    for (name, exchange) in [("two-stage", 1), ("sort-8", 2)] {
        let study = simulated(planned(&example(name)));
        let mut routine = Routine::clone(&study.only().routine);
        routine.steps[exchange].action = Action::Compute(Rc::default());
        let inputs = study.only().simulation.as_ref().unwrap().inputs.clone();
        let broken = Simulation::run(Rc::new(routine), inputs, 1, &mut |_| {});
        let cause = broken.fault.unwrap().to_string();
        assert!(cause.contains("a fault in tilescope"), "{cause}");
        assert!(cause.contains(&format!("step {} needs", exchange + 2)), "{cause}");
    }
}

/// A list, reduced to one value on one tile.
fn folded(op: &str, element: &str, data: Value) -> Study {
    let input = json!({"shape": [data.as_array().unwrap().len()], "type": element, "data": data});
    simulated(planned(&on_one_tile("reduce", json!({"input": input, "dims": [0], "op": op}))))
}

fn said(study: &Study) -> String {
    explain::result(study, tilescope::internals::index::OperationIndex(0)).to_string()
}

#[test]
fn a_result_is_not_called_equal_to_a_reference_that_is_not_finite() {
    let wrapped = folded("mul", "int", vec![1000; 120].into());
    assert!(said(&wrapped).contains("A result is 0 where the 64-bit reference has ∞"));
    assert_eq!(result_json(&wrapped).unwrap()["max_error"], "inf");

    let undefined = folded("mul", "float", json!([1e-30, 1e-30, "inf"]));
    assert!(said(&undefined).contains("A result is NaN where the 64-bit reference has ∞"));
    assert_eq!(undefined.only().overflow(), None);

    for data in [json!([1, "inf"]), json!([1, "nan"])] {
        assert!(said(&folded("add", "float", data)).contains("equal to the 64-bit reference"));
    }
}

#[test]
fn an_overflow_names_the_running_value() {
    let overflow = |op, element, data| {
        let found = folded(op, element, data).only().overflow().unwrap();
        (found.value, found.element)
    };
    let shrinking = json!([300, 300, 0.001, 0.001]);
    assert_eq!(overflow("mul", "half", shrinking.clone()), (90_000.0, ElementType::Half));
    let cancelling = json!([3e38, 3e38, -3e38, -3e38]);
    let twice = 2.0 * f64::from(3e38_f32);
    assert_eq!(overflow("add", "float", cancelling), (twice, ElementType::Float));
    assert_eq!(overflow("mul", "int", vec![1000; 120].into()), (1e12, ElementType::Int));
    assert_eq!(
        overflow("square_add", "int", json!([1, 65_536])),
        (2_f64.powi(32), ElementType::Int)
    );

    let label = explain::overflow(&folded("mul", "half", shrinking)).unwrap().label;
    assert!(label.contains(": 90,000 does not fit half"), "{label}");
}

#[test]
fn an_overflow_is_among_the_notices_of_the_json() {
    let result = result_json(&folded("add", "int", json!([2_147_483_647, 1]))).unwrap();
    let notice = result["notices"][0].as_str().unwrap();
    assert!(notice.contains("2,147,483,648 does not fit int"), "{notice}");
}

#[test]
fn a_notice_names_its_tensor_in_words() {
    let keys = json!({"shape": [2], "type": "half", "data": [1, 2049.0000001]});
    let study = simulated(planned(&on_one_tile("top_k", json!({"keys": keys}))));
    assert_eq!(
        explain::notices(&study).iter().map(ToString::to_string).collect::<Vec<_>>(),
        ["1 key lost accuracy as half: element [1] went from 2,049 to 2,050."]
    );
}

#[test]
fn keeping_every_key_in_no_order_is_called_a_copy() {
    let mut scenario = example("sort-8");
    scenario["top_k"]["order"] = "none".into();
    let study = simulated(planned(&scenario));
    assert!(study.workload.describe().starts_with("Unordered copy of a float [8]"));
    assert!(said(&study).contains("a copy of the input") && !said(&study).contains("sort"));
}

#[test]
fn the_reference_agrees_where_there_is_one_value_or_none_to_reduce() {
    let error = |reduce: Value| {
        simulated(planned(&on_one_tile("reduce", reduce))).error().unwrap().absolute
    };
    for op in ["add", "mul", "min", "max", "logical_and", "logical_or"] {
        for output_type in ["float", "bool"] {
            let input = json!({"shape": [4], "data": [5, -2, 0, "nan"]});
            let reduce = json!({"input": input, "dims": [], "op": op, "output_type": output_type});
            assert_eq!(error(reduce), 0.0, "{op} into {output_type}");
        }
        for element in ["half", "int", "unsigned", "bool"] {
            let reduce =
                json!({"input": {"shape": [0, 2], "type": element}, "dims": [0], "op": op});
            assert_eq!(error(reduce), 0.0, "{op} of no {element}");
        }
    }
}

#[test]
fn no_keys_take_no_room_however_long_the_other_dimension() {
    for shape in [[0, 1 << 30], [1 << 30, 0]] {
        for carry in ["indices", "values"] {
            let top_k = json!({"keys": {"shape": shape}, "carry": carry});
            let study = simulated(planned(&json!({"version": 1, "top_k": top_k})));
            assert!(said(&study).contains("no elements"));
        }
    }
}

#[test]
fn seeded_keys_are_as_distinct_as_their_type_allows() {
    const FINITE_HALVES: usize = 63_487;
    for n in [2048, 2049, 20_000, 50_257, 128_256] {
        let top_k = json!({"keys": {"shape": [n], "type": "half"}});
        let workload = planned(&json!({"version": 1, "top_k": top_k})).workload;
        let reader = workload.operation(Default::default());
        let inputs = workload.given_values(reader.input(), None).unwrap();
        let keys: Vec<_> = inputs.tensors[0].iter().sorted_by(f64::total_cmp).collect();
        assert_eq!(keys.iter().dedup().count(), n.min(FINITE_HALVES));
        assert!(keys[..1000].iter().chain(&keys[n - 1000..]).tuple_windows().all(|(a, b)| a < b));
        assert!(keys[0].is_finite() && keys[n - 1].is_finite());
    }
}

fn verdict(scenario: &Value) -> Verdict {
    let study = planned(scenario);
    study.footprint.verdict()
}

fn floats_on_one_tile(elements: usize) -> Value {
    on_one_tile("reduce", json!({"input": {"shape": [elements]}, "dims": [0]}))
}

#[test]
fn the_last_of_a_tile_is_tight_and_the_very_last_is_not_there() {
    assert_eq!(verdict(&floats_on_one_tile(147_000)), Verdict::Fits);
    assert_eq!(verdict(&floats_on_one_tile(148_000)), Verdict::Tight);
    assert_eq!(verdict(&floats_on_one_tile(158_000)), Verdict::Tight);
    assert_eq!(verdict(&floats_on_one_tile(159_680)), Verdict::Over);
    let (line, _) = explain::memory_verdict(&planned(&floats_on_one_tile(158_000)));
    assert!(line.starts_with("Tight: tile 0 has only ≈"), "{line}");
}

#[test]
fn reserved_bytes_count_against_every_tile_and_must_fit_one() {
    let reserving = |bytes: u64| {
        let mut scenario = floats_on_one_tile(100_000);
        scenario["target"]["reserved_bytes"] = bytes.into();
        scenario
    };
    let verdicts = [100_000, 200_000, 300_000].map(|bytes| verdict(&reserving(bytes)));
    assert_eq!(verdicts, [Verdict::Fits, Verdict::Tight, Verdict::Over]);
    let refusal = Workload::parse(&reserving(638_977).to_string()).unwrap_err();
    assert_eq!(refusal.place, "target.reserved_bytes");
}

#[test]
fn the_verdict_says_how_many_tiles_are_over_from_when_and_the_worst() {
    let input = json!({"shape": [8, 100_000], "mapping": {"kind": "grid", "split": [8, 1]}});
    let reduce = json!({"input": input, "dims": [0]});
    let study = planned(&json!({"version": 1, "target": {"tiles": 8}, "reduce": reduce}));
    let first_step = StepNumber::FIRST;
    assert_eq!(
        study.footprint.shortage,
        Some(Shortage { tiles: 8, first_step, all_by: first_step })
    );
    let (line, _) = explain::memory_verdict(&study);
    let excess = study.footprint.excess().unwrap().short();
    assert_eq!(
        line,
        format!(
            "Does not fit: 8 tiles are over from step 1; the worst, tile 0, is over by ≈{excess} \
             at step 2, chiefly inputs"
        )
    );
}

#[test]
fn a_sort_has_less_room_when_its_caller_keeps_the_keys() {
    let sort = |freed: bool| {
        let top_k = json!({"keys": {"shape": [1_000_000], "freed": freed}});
        planned(&json!({"version": 1, "target": {"tiles": 16}, "top_k": top_k}))
    };
    let peak = |freed| sort(freed).footprint.worst.bytes;
    assert_eq!(peak(false), peak(true) + Bytes(250_000));
    assert!(explain::memory_verdict(&sort(false)).1.contains("mark it as freed"));
}

#[test]
fn the_callers_values_are_kept_but_the_indices_that_poplibs_makes_are_not() {
    let inputs_at_the_end = |carry: &str, freed: bool| {
        let top_k = json!({"keys": {"shape": [8], "freed": freed}, "carry": carry});
        let Study { program, footprint, .. } = planned(&on_one_tile("top_k", top_k));
        let parts = footprint.breakdown(Tile::new(0), program.last_step());
        parts.into_iter().find(|&(part, _)| part == MemoryUse::Inputs).unwrap().1
    };
    assert_eq!(inputs_at_the_end("values", false), Bytes(64));
    assert_eq!(inputs_at_the_end("indices", false), Bytes(32));
    assert_eq!(inputs_at_the_end("values", true), Bytes(0));
}

#[test]
fn the_parts_add_up_to_the_totals_and_none_passes_the_peak() {
    for_all(150, any_scenario(), |scenario| {
        let Study { program, footprint, .. } = planned(&scenario);
        for step in StepNumber::each(StepNumber::START..program.last_step() + 1) {
            let totals = footprint.at(step);
            for (peak, total) in footprint.peaks.iter().zip(totals).take(8) {
                let parts = footprint.breakdown(peak.tile, step);
                assert_eq!(parts.into_iter().map(|(_, bytes)| bytes).sum::<Bytes>(), total);
                assert!(total <= peak.bytes);
            }
        }
    });
}

#[test]
fn advice_leaves_room_for_what_is_reserved() {
    let worst_suggested = |scenario: &Value| {
        let suggestions = advised(&planned(scenario)).created;
        suggestions.iter().map(|suggestion| suggestion.worst_tile_bytes).max()
    };
    let mut scenario = example("one-tile");
    let unhindered = worst_suggested(&scenario).unwrap();
    let room = planned(&scenario).footprint.safe();
    scenario["target"]["reserved_bytes"] = (room.0 - unhindered.0 + 1).into();
    assert!(worst_suggested(&scenario) < Some(unhindered));
}
