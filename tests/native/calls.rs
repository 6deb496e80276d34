//! `reduceMany`, and several calls on named tensors.

use crate::generate::{for_all, workload};
use crate::pictures::drawn;
use crate::pictures::{assert_readable, exported};
use crate::support::Lone;
use crate::support::plan_json;
use crate::support::{assert_numbers, example, fixture, json_lines, planned, simulated};
use itertools::Itertools;
use json::{Value, json};
use tilescope::internals::advise::findings;
use tilescope::internals::check::check;
use tilescope::internals::cost::{MemoryUse, START};
use tilescope::internals::draw::{Alternatives, ViewKind, ViewState, screen};
use tilescope::internals::explain::{self, Starved};
use tilescope::internals::export::Format;
use tilescope::internals::index::{GroupIndex, OperationIndex, SeenIndex, StepNumber};
use tilescope::internals::ipu::{Bytes, Cycles, Tile};
use tilescope::internals::plan::USUAL_ALLOWANCE;
use tilescope::internals::program::Difference;
use tilescope::internals::scenario::examples::{self, Example};
use tilescope::internals::scenario::{Workload, limits};
use tilescope::internals::study::{Focus, Selection, Study};

fn on(tiles: usize, mut rest: Value) -> Value {
    rest["version"] = 1.into();
    rest["target"] = json!({"tiles": tiles});
    rest
}

fn result(study: &Study, operation: usize) -> Vec<f64> {
    study.outcomes(OperationIndex(operation)).remove(0).values.unwrap().iter().collect()
}

fn refusal(scenario: Value) -> String {
    Workload::parse(&scenario.to_string()).and_then(Study::plan).err().unwrap().to_string()
}

fn one_by_one(study: &Study) -> Study {
    Study::plan(study.workload.one_by_one()).unwrap()
}

#[test]
fn merged_reductions_keep_their_own_results() {
    let rows = json!({"kind": "grid", "split": [2, 1]});
    let transposed = json!({"stored_shape": [3, 2], "shuffle": [1, 0]});
    let study = simulated(planned(&on(
        2,
        json!({"reduce_many": [
            {"input": {"shape": [2, 2], "data": [1, 2, 10, 20], "mapping": rows}, "dims": [0]},
            {"input": {"shape": [2], "data": [5, 7]}, "dims": [0], "op": "max"},
            {"input": {"shape": [2, 3], "data": [1, 2, 3, 100, 200, 300], "view": transposed}, "dims": [0]},
        ]}),
    )));
    assert_eq!(study.groups().map(|it| it.routine.members.len()).collect_vec(), [2, 1]);
    assert_eq!(result(&study, 0), [11.0, 22.0]);
    assert_eq!(result(&study, 1), [7.0]);
    assert_eq!(result(&study, 2), [101.0, 202.0, 303.0]);
    assert_eq!(
        study.program.nearest_miss(GroupIndex(0)),
        Some((GroupIndex(1), vec![Difference::Op]))
    );

    // The last output of the merged group is traced to the third tensor alone.
    let part = study.part(OperationIndex(2));
    let Focus::Value { elements: [inputs, _], .. } =
        &*part.focus(Some(Selection::Output(SeenIndex(4))))
    else {
        panic!("it is not traced")
    };
    let name = |&input: &usize| {
        explain::element_name(part, tilescope::internals::scenario::Side::Input, SeenIndex(input))
    };
    assert_eq!(inputs.iter().map(name).collect_vec(), ["tensor 3[0, 2]", "tensor 3[1, 2]"]);
}

#[test]
fn any_workload_is_proved_and_gives_what_its_operations_give_one_by_one() {
    for_all(150, workload(), |scenario| {
        let study = simulated(planned(&scenario));
        assert_eq!(check(&study.program), Ok(()));
        let separate = simulated(one_by_one(&study));
        for (operation, _) in study.workload.operations() {
            let [together, alone] = [&study, &separate].map(|it| {
                let outputs = it.member(operation).output.range();
                it.part(operation).reference(0).unwrap().values[0][outputs].to_vec()
            });
            for (&a, &b) in together.iter().zip_eq(&alone) {
                assert!(
                    a == b || (a - b).abs() <= 1e-6 * b.abs() || (a.is_nan() && b.is_nan()),
                    "{a} for {b}"
                );
            }
        }
        for part in study.groups().filter(|part| part.overflow().is_none()) {
            for error in part.member_errors().unwrap().iter().map(|errors| errors.total) {
                assert!(error.relative() < 0.05 || error.absolute < 0.05);
            }
        }
    });
}

#[test]
fn the_whole_holds_exactly_its_groups_work() {
    for_all(100, workload(), |scenario| {
        let study = planned(&scenario);
        for number in StepNumber::each(study.program.all_steps()) {
            let working = study.groups().filter(|part| part.routine.step(number).is_some());
            let working = working.collect_vec();
            assert!(working.iter().map(|part| part.index).eq(study.program.groups_at(number)));
            let own_costs = || working.iter().filter_map(|part| part.cost.step(number));
            let cost = study.cost.step(number).unwrap();
            assert_eq!(cost.traffic.total, own_costs().map(|own| own.traffic.total).sum::<Bytes>());
            assert!(own_costs().all(|own| own.cycles() <= cost.cycles()));
            assert!(explain::narrate(&study, number).what.ends_with('.'));
        }
        let peak = |tile: Tile| {
            let held = |step| study.footprint.at(step)[tile.index()];
            StepNumber::each(StepNumber::START..study.last_step() + 1).map(held).max().unwrap()
        };
        assert_eq!(study.footprint.worst.bytes, peak(study.footprint.worst.tile));
        assert_eq!(
            Workload::parse(&study.workload.to_readable_json()).unwrap().to_json(),
            study.workload.to_json()
        );
    });
}

#[test]
fn calls_pay_one_start_up_and_otherwise_cost_what_they_do_alone() {
    let x = json!({"shape": [64, 48], "type": "half", "mapping": {"kind": "linear"}});
    let calls = json!([
        {"reduce": {"input": "x", "dims": [0]}},
        {"top_k": {"keys": "x", "k": 3, "carry": "indices"}},
        {"conv_reduce": {"partials": "x"}},
    ]);
    let study = simulated(planned(&on(16, json!({"tensors": {"x": x}, "calls": calls}))));
    let alone = |(operation, _)| simulated(Study::plan(study.workload.alone(operation)).unwrap());
    let each = study.workload.operations().map(alone).collect_vec();
    let net: Cycles = each.iter().map(|it| it.cost.cycles().beyond(START)).sum();
    assert_eq!(study.cost.cycles(), START + net);
    assert_eq!(
        study.last_step().0,
        each.iter().map(|it| it.only().routine.steps.len()).sum::<usize>()
    );

    // Every call reads the same values, so the two sums agree, and the top key is its row's largest.
    assert_eq!(result(&study, 0), result(&study, 2));
    let keys = &study.kept_group(GroupIndex(0)).simulation.as_ref().unwrap().inputs[0];
    assert_eq!(result(&study, 1)[0], keys.iter().take(48).fold(f64::MIN, f64::max));
}

#[test]
fn memory_holds_each_tensor_once_and_every_result_to_the_end() {
    let held = |freed: bool, part: MemoryUse, step: fn(&Study) -> StepNumber| {
        let tensors = json!({"x": {"shape": [10, 100], "freed": freed}, "y": {"shape": [50]}, "unread": {"shape": [7]}});
        let sum = |name, dim| json!({"reduce": {"input": name, "dims": [dim]}});
        let calls = json!([sum("x", 0), sum("x", 1), sum("y", 0)]);
        let study = planned(&on(1, json!({"tensors": tensors, "calls": calls})));
        let parts = study.footprint.breakdown(Tile::new(0), step(&study));
        parts.into_iter().find(|own| own.0 == part).unwrap().1.0
    };
    assert_eq!(held(false, MemoryUse::Inputs, |_| StepNumber::START), 4 * (1000 + 50 + 7));
    assert_eq!(held(false, MemoryUse::Inputs, Study::last_step), 4 * (1000 + 50 + 7));
    assert_eq!(
        held(true, MemoryUse::Inputs, |it| it.program.groups[1].steps[0]),
        4 * (1000 + 50 + 7)
    );
    assert_eq!(held(true, MemoryUse::Inputs, Study::last_step), 4 * (50 + 7));
    assert_eq!(held(false, MemoryUse::Outputs, Study::last_step), 4 * (100 + 10 + 1));
}

#[test]
fn berts_norms_share_compute_sets_and_starve_the_largest_matrices() {
    let study = planned(&example("bert-norms"));
    assert_eq!(study.program.compute_sets(), 4);
    assert_eq!(one_by_one(&study).program.compute_sets(), 44);
    let starved = Starved::worst(&study).unwrap();
    assert_eq!((starved.group.values, starved.group.workers), (2 * 768 * 3072, 1));
    assert_eq!((starved.favoured.values, starved.favoured.workers), (9 * 768, 4));
    let finding = findings(&study).into_iter().find(|it| it.kind == "few workers").unwrap();
    assert_numbers(&finding.text, "w_up, w_down) has 1 worker per tile for 4,718,592 values");
    assert_eq!(Starved::worst(&planned(&example("mean-and-square"))), None);
}

#[test]
fn faults_of_reduce_many_give_the_right_values_and_a_caveat() {
    let mut cases = json_lines(&fixture("faults/reduce_many.jsonl"));
    let empty = cases.pop().unwrap();
    assert!(refusal(empty["scenario"].clone()).starts_with("reduce_many: the list is empty"));
    for (case, cause) in cases.iter().zip_eq(["writes 3 types", "unset number", "16-bit field"]) {
        let study = simulated(planned(&case["scenario"]));
        assert_eq!(check(&study.program), Ok(()));
        assert!(
            study.workload.operations().all(|(it, _)| study
                .errors_of(it)
                .unwrap()
                .total
                .relative()
                < 2e-3),
            "{}",
            case["name"]
        );
        let caveats = explain::caveats(&study.program);
        assert!(matches!(&caveats[..], [only] if only.contains(cause)), "{caveats:?}");
    }
}

#[test]
fn mistakes_name_their_cause_and_place() {
    let tensors = json!({"x": {"shape": [4, 4]}});
    let sum = json!({"input": "x", "dims": [0]});
    let with = |key: &str, value: Value| {
        let mut changed = sum.clone();
        changed[key] = value;
        changed
    };
    let calls = |calls: Value| refusal(on(4, json!({"tensors": tensors, "calls": calls})));
    let beside_sum = |other: Value| calls(json!([{"reduce": sum}, {"reduce_many": [sum, other]}]));
    let all = [
        calls(json!([])),
        calls(json!([{}])),
        calls(json!([{"reduce": sum, "top_k": {"keys": "x"}}])),
        calls(
            json!([{"reduce": with("output", json!("y"))}, {"reduce": with("input", json!("y"))}]),
        ),
        calls(json!([{"reduce": sum}, {"top_k": {"keys": "calls[0]"}}])),
        calls(vec![json!({"reduce": sum}); limits::OPERATIONS + 1].into()),
        beside_sum(with("output_mapping", json!({"kind": "linear"}))),
        beside_sum(with("in_vertex_type", json!("half"))),
        beside_sum(with("dims", json!([2]))),
        beside_sum(with("op", json!("logical_or"))),
        beside_sum(with("input", json!({"shape": [4], "mapping": {"kind": "single", "tile": 9}}))),
        beside_sum(with("input", json!(0))),
        refusal(on(4, json!({"tensors": {"x": {"shape": [2], "data": [1]}}, "reduce": sum}))),
        refusal(on(4, json!({"tensors": tensors, "reduce": sum, "calls": [{"reduce": sum}]}))),
        Workload::parse(r#"{"version":1,"tensors":{"x":{"shape":[1]},"x":{"shape":[2]}}}"#)
            .unwrap_err()
            .to_string(),
    ];
    insta::assert_snapshot!(all.join("\n"));
}

#[test]
fn every_view_of_every_group_is_readable() {
    let views = [
        ViewKind::Groups,
        ViewKind::Partials,
        ViewKind::Chip,
        ViewKind::Network,
        ViewKind::Timeline,
        ViewKind::Memory,
        ViewKind::Dataflow,
    ];
    let check = |name: &str, study: Study, views: &[ViewKind]| {
        let operations = [0, study.workload.operation_count() - 1].map(OperationIndex);
        for (&view, operation) in views.iter().cartesian_product(operations) {
            assert_readable(name, &study, &ViewState { view, operation, ..ViewState::default() });
        }
    };
    for name in ["mean-and-square", "bert-norms", "norm-and-bias", "max-and-sum"] {
        check(name, planned(&example(name)), &views[..1]);
    }
    check("separate norms", one_by_one(&planned(&example("bert-norms"))), &views[..1]);
    for_all(12, workload(), |scenario| {
        check("a seeded plan", simulated(planned(&scenario)), &views)
    });
}

#[test]
fn exports_cover_every_call_and_keep_names_as_text() {
    let name = "a\"<b>\\";
    let study = simulated(planned(&on(
        2,
        json!({
            "tensors": {name: {"shape": [4, 4]}},
            "calls": [
                {"reduce_many": [{"input": name, "dims": [0], "op": "mean"}, {"input": {"shape": [4]}, "dims": [0], "output_type": "half"}]},
                {"top_k": {"keys": name, "k": 2, "carry": "indices"}},
            ],
        }),
    )));
    assert!(
        drawn(&study, ViewKind::Dataflow).contains("a&quot;&lt;b&gt;")
            || drawn(&study, ViewKind::Dataflow).contains("a\"&lt;b&gt;")
    );
    let plan: Value = json::from_str(&exported(&study, Format::Json)).unwrap();
    assert_eq!(plan["groups"].as_array().unwrap().len(), 3);
    let shapes = |outputs: &Value| {
        outputs.as_array().unwrap().iter().map(|it| it["shape"].clone()).collect::<Value>()
    };
    assert_eq!(shapes(&plan["outputs"]), json!([[4], [], [4, 2]]));
    let results = crate::support::result_json(&study).unwrap();
    assert_eq!(shapes(&results["outputs"]), json!([[4], [], [4, 2]]));
    assert_eq!(results["outputs"][2]["carried"]["type"], "unsigned");
    assert_eq!(exported(&study, Format::Dot).matches("subgraph cluster_group").count(), 3 + 2);
    insta::assert_snapshot!(exported(&study, Format::Cpp));
}

#[test]
fn a_named_tensor_is_copied_once_and_the_copy_lives_until_its_last_reader() {
    let copy_to = json!({"view": {"stored_shape": [2, 4, 4], "shuffle": [1, 0, 2]}, "mapping": {"kind": "grid", "split": [2, 1, 1]}});
    let x = json!({"shape": [4, 8], "data": (0..32).collect_vec(), "copy_to": copy_to,
        "mapping": {"kind": "grid", "split": [4, 1]}});
    let study = simulated(planned(&on(
        4,
        json!({"tensors": {"x": x}, "calls": [
            {"reduce_many": [{"input": "x", "dims": [0], "op": "max"}, {"input": "x", "dims": [0]}]},
            {"reduce": {"input": "x", "dims": [1], "op": "min"}},
        ]}),
    )));
    assert_eq!(check(&study.program), Ok(()));
    assert_eq!(result(&study, 0), (24..32).map(f64::from).collect_vec());
    assert_eq!(result(&study, 1), (0..8).map(|column| f64::from(48 + 4 * column)).collect_vec());
    assert_eq!(result(&study, 2), [0.0, 8.0, 16.0, 24.0]);

    let copies_held = |step| {
        let parts = study.footprint.breakdown(Tile::new(0), step);
        parts.into_iter().find(|own| own.0 == MemoryUse::Received).unwrap().1
    };
    assert_eq!(study.groups().filter(|it| it.routine.relocation().is_some()).count(), 1);
    assert!(copies_held(study.program.calls[1].steps.start) >= Bytes(4 * 16));
    assert_eq!(tilescope::internals::export::cpp(&study).matches("program::Copy").count(), 1);

    // A group may have one input that is copied and one that is not.
    let plain = json!({"shape": [4, 8], "data": vec![1; 32]});
    let partly = json!({"reduce_many": [{"input": x, "dims": [0]}, {"input": plain, "dims": [0]}]});
    let partly = simulated(planned(&on(4, partly)));
    assert_eq!(check(&partly.program), Ok(()));
    assert_eq!(result(&partly, 0), result(&study, 1));
    assert_eq!(result(&partly, 1), [4.0; 8]);
}

fn caveats(study: &Study) -> String {
    explain::caveats(&study.program).iter().join(" ")
}

#[test]
fn a_tensor_that_merges_with_itself_has_a_caveat_and_is_copied_once() {
    let on_tile = |tile| json!({"kind": "single", "tile": tile});
    let x = json!({"shape": [4, 4], "mapping": on_tile(0), "copy_to": {"mapping": on_tile(1)}});
    let sum = |input: &Value| json!({"input": input, "dims": [0], "output_mapping": on_tile(1)});
    let twice = |input| json!({"tensors": {"x": x}, "reduce_many": [sum(&input), sum(&input)]});
    let study = planned(&on(2, twice(json!("x"))));
    assert_eq!(study.cost.exchanged(), Bytes(64));
    assert!(caveats(&study).contains("two reductions of the same tensor"));

    let distinct = planned(&on(2, twice(x.clone())));
    assert_eq!(distinct.cost.exchanged(), Bytes(128));
    assert_eq!(caveats(&distinct), "");
}

#[test]
fn a_copy_neither_hides_mixed_types_nor_counts_as_a_compute_set() {
    let rows = json!({"mapping": {"kind": "grid", "split": [2, 1]}});
    let copied = |element| json!({"shape": [4, 4], "type": element, "copy_to": rows});
    let of = |input: Value, op| json!({"input": input, "dims": [0], "op": op});
    let plain = |element| json!({"shape": [4, 4], "type": element});
    let two_sets = json!({"reduce_many": [of(copied("half"), "add"), of(plain("int"), "add")]});
    assert!(caveats(&planned(&on(2, two_sets))).contains("writes 3 types"));

    let local = json!({"shape": [4, 4], "copy_to": {"mapping": {"kind": "single", "tile": 1}}});
    let maxima = ["half", "float", "int"].map(|element| of(plain(element), "max"));
    let one_set = json!({"reduce_many": [maxima[0], maxima[1], maxima[2], of(local, "add")]});
    assert_eq!(caveats(&planned(&on(2, one_set))), "");
}

#[test]
fn like_calls_share_a_plan_and_a_released_plan_is_made_again_the_same() {
    let sum = |columns: usize| json!({"reduce": {"input": {"shape": [64, columns]}, "dims": [0]}});
    let study = planned(&on(16, json!({"calls": [sum(48), sum(40), sum(48)]})));
    let [first, other, like] = [0, 1, 2].map(|call| &study.program.calls[call].plan);
    assert!(std::rc::Rc::ptr_eq(first, like) && !std::rc::Rc::ptr_eq(first, other));

    let before = plan_json(&study);
    first.release();
    other.release();
    assert_eq!(plan_json(&study), before);
    assert_eq!(check(&study.program), Ok(()));
}

#[test]
fn too_many_different_tensors_for_the_tiles_are_refused_before_any_is_planned() {
    let sum = |rows: usize| json!({"reduce": {"input": {"shape": [rows, 3072]}, "dims": [0]}});
    let calls = (2000..2200).map(sum).collect_vec();
    let text = json!({"version": 1, "target": {"ipus": 16}, "calls": calls}).to_string();
    let workload = Workload::parse(&text).unwrap();
    let refused = Study::plan_within(workload, USUAL_ALLOWANCE, &mut |_| panic!("it planned"));
    let problem = refused.err().unwrap();
    assert_eq!(problem.place, "calls[128].reduce.input");
    assert!(problem.cause.contains("200 different"), "{problem}");
}

#[test]
fn the_call_that_copies_its_keys_lays_their_values_out_like_the_original() {
    let ranking = json!({"top_k": {"keys": "x", "k": 2, "carry": "values"}});
    let tensors =
        json!({"x": {"shape": [8], "mapping": {"kind": "single", "tile": 1}, "copy_to": {}}});
    let cpp = tilescope::internals::export::cpp(&planned(&on(
        4,
        json!({"tensors": tensors, "calls": [ranking, ranking]}),
    )));
    let models =
        cpp.lines().filter_map(|line| line.split("graph.clone(").nth(1)?.split(", ").nth(1));
    assert_eq!(models.collect_vec(), ["tensor1", "input"]);
}

#[test]
fn a_later_call_changes_no_seeded_value_and_seeded_for_keeps_it_in_range() {
    let run = |x: &Value, calls: Value| {
        simulated(planned(&on(8, json!({"tensors": {"x": x}, "calls": calls}))))
    };
    let reduce = |op| json!({"reduce": {"input": "x", "dims": [1], "op": op}});
    let plain = json!({"shape": [2, 3000], "type": "half"});
    let mut for_sum = plain.clone();
    for_sum["seeded_for"] = json!({"reduce": {"op": "add", "dims": [1]}});
    for first in [reduce("max"), reduce("add"), json!({"top_k": {"keys": "x", "k": 5}})] {
        let alone = result(&run(&plain, json!([first])), 0);
        for later in [reduce("add"), reduce("mul")] {
            assert_eq!(result(&run(&plain, json!([first, later])), 0), alone, "{first}");
        }
        let study = run(&for_sum, json!([first, reduce("add")]));
        assert!([0, 1].iter().flat_map(|&it| result(&study, it)).all(f64::is_finite), "{first}");
    }
}

#[test]
fn no_example_overflows_but_the_one_that_is_meant_to_fail() {
    for Example { name, .. } in examples::ALL {
        let overflows = explain::overflow(&simulated(planned(&example(name)))).is_some();
        assert_eq!(overflows, *name == "softmax-unstable", "{name}");
    }
}

#[test]
fn the_lanes_state_what_costs_most() {
    let headline = |study: &Study| {
        let state =
            ViewState { view: ViewKind::Groups, size: [1280.0, 440.0], ..Default::default() };
        screen(study, Alternatives::default(), &state).caption.headline
    };
    let norms = planned(&example("bert-norms"));
    assert_eq!(headline(&norms), "The largest matrices get one worker of six");
    assert!(headline(&one_by_one(&norms)).starts_with("The slowest call, "));
}

#[test]
fn the_clock_under_one_group_reaches_every_step_in_order() {
    let together = planned(&example("bert-norms"));
    for study in [one_by_one(&together), together] {
        for operation in [0, 1, 15].map(OperationIndex) {
            let size = [1280.0, 640.0];
            let state =
                ViewState { view: ViewKind::Partials, operation, size, ..Default::default() };
            let steps = screen(&study, Alternatives::default(), &state).clock.unwrap().steps;
            assert_eq!(steps.len(), study.last_step().0);
            assert!(steps.iter().map(|step| step.start).is_sorted());
        }
    }
}
