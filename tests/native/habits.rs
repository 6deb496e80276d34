//! Negative dimensions, means, top-k along any dimension and clocks, held against plain loops.

use crate::generate::{for_all, top_k_along_any_dim};
use crate::pictures::{assert_readable, exported};
use crate::support::Lone;
use crate::support::{on_one_tile, output, plan_json, planned, result_json, simulated};
use itertools::Itertools;
use json::{Value, json};
use tilescope::internals::check::check;
use tilescope::internals::draw::{ViewKind, ViewState};
use tilescope::internals::explain::narrate;
use tilescope::internals::export::Format;
use tilescope::internals::index::{SeenIndex, StepNumber};
use tilescope::internals::scenario::Workload;
use tilescope::internals::sim::Fate;
use tilescope::internals::study::{Focus, Selection, Study};

fn on_tiles(operation: &str, settings: Value) -> Value {
    json!({"version": 1, "target": {"tiles": 7}, operation: settings})
}

fn refusal(operation: &str, settings: Value) -> String {
    Workload::parse(&on_one_tile(operation, settings).to_string()).unwrap_err().to_string()
}

fn input(study: &Study, lane: usize) -> Vec<f64> {
    study.only().simulation.as_ref().unwrap().inputs[lane].iter().collect()
}

/// Every index into a shape, row-major.
fn indices(shape: &[usize]) -> Vec<Vec<usize>> {
    shape.iter().map(|&size| 0..size).multi_cartesian_product().collect()
}

fn flat(shape: &[usize], index: &[usize]) -> usize {
    shape.iter().zip(index).fold(0, |flat, (size, at)| flat * size + at)
}

#[test]
fn negative_dimensions_give_the_same_plan_and_are_saved_as_written() {
    let over = |dims| on_tiles("reduce", json!({"input": {"shape": [6, 50, 9]}, "dims": dims}));
    let from_end = planned(&over(json!([-1, -3])));
    let from_start = planned(&over(json!([2, 0])));
    assert_eq!(plan_json(&from_end), plan_json(&from_start));
    assert_eq!(exported(&from_end, Format::Cpp), exported(&from_start, Format::Cpp));
    assert!(from_end.workload.to_json().contains(r#""dims":[-1,-3]"#));
}

#[test]
fn a_dimension_past_either_end_is_refused() {
    let tensor = json!({"shape": [4, 3]});
    assert_eq!(
        refusal("reduce", json!({"input": tensor, "dims": [-3]})),
        "reduce.dims: there is no dimension -3: the shape has 0 to 1, or -2 to -1 from the end"
    );
    let past = refusal("top_k", json!({"keys": tensor, "dim": 2}));
    assert!(past.starts_with("top_k.dim: there is no dimension 2"), "{past}");
    let short = refusal("top_k", json!({"keys": {"shape": [2, 9]}, "dim": 0, "k": 3}));
    assert!(short.contains("only 2 keys"), "{short}");
}

#[test]
fn a_mean_is_that_of_a_plain_loop() {
    let shape = [5, 70, 3];
    // The same dimension, written from both ends, counts once.
    let cases = [(json!([1, -2]), vec![1]), (json!([-1, 0]), vec![0, 2]), (json!([]), vec![])];
    for (dims, reduced) in cases {
        for (element, tolerance) in [("float", 1e-6), ("half", 1e-3)] {
            let tensor = json!({"shape": shape, "type": element});
            let settings = json!({"input": tensor, "dims": dims, "op": "mean"});
            let study = simulated(planned(&on_tiles("reduce", settings)));
            assert_eq!(check(&study.program), Ok(()));

            let mut groups = std::collections::BTreeMap::<_, Vec<f64>>::new();
            for (mut index, value) in indices(&shape).into_iter().zip(input(&study, 0)) {
                for &dim in &reduced {
                    index[dim] = 0;
                }
                groups.entry(index).or_default().push(value);
            }
            let means = groups.values().map(|all| all.iter().sum::<f64>() / all.len() as f64);
            let means = means.collect_vec();
            assert_eq!(study.only().reference(0).unwrap().values[0], means);
            for (found, mean) in output(&study, 0).into_iter().zip_eq(means) {
                assert!((found - mean).abs() <= tolerance, "{element} {dims}: {found}, {mean}");
            }
        }
    }
}

#[test]
fn a_mean_is_scaled_and_then_added_to_the_old_output() {
    let settings = json!({
        "input": {"shape": [2, 4], "data": [1, 2, 3, 6, 0, 0, 8, 12]}, "dims": [-1], "op": "mean",
        "scale": 10, "update": true, "initial": [100, 200], "output_mapping": {"kind": "linear"},
    });
    let study = simulated(planned(&on_tiles("reduce", settings)));
    assert_eq!(output(&study, 0), [130.0, 250.0]);
    assert_eq!(study.error().unwrap().absolute, 0.0);
    assert!(study.workload.to_json().contains(r#""op":"mean""#));
    assert!(narrate(&study, StepNumber::START).what.contains("the mean of 4 values"));
    let cpp = exported(&study, Format::Cpp);
    assert!(cpp.contains("{}, 2.5f);") && cpp.contains("Operation::ADD, true, scale"), "{cpp}");
}

#[test]
fn a_mean_of_halves_does_not_overflow_where_their_sum_would() {
    let tensor = json!({"shape": [512], "type": "half", "data": vec![60_000; 512]});
    let settings = json!({"input": tensor, "dims": [0], "op": "mean"});
    assert_eq!(output(&simulated(planned(&on_tiles("reduce", settings))), 0), [60_000.0]);
}

#[test]
fn a_mean_that_poplibs_would_get_wrong_is_refused() {
    let mean = |tensor, output| {
        let settings = json!({"input": tensor, "dims": [0], "op": "mean", "output_type": output});
        refusal("reduce", settings)
    };
    assert!(mean(json!({"shape": [4], "type": "int"}), "int").contains("the input is int"));
    assert!(mean(json!({"shape": [4], "type": "bool"}), "float").contains("the input is bool"));
    assert!(mean(json!({"shape": [4]}), "unsigned").contains("the output is unsigned"));
    assert!(mean(json!({"shape": [0, 3]}), "float").contains("no mean of no values"));
}

/// The elements that a stable top-k keeps, row-major over its result.
fn plainly_kept(study: &Study, dim: usize) -> Vec<Vec<usize>> {
    let top_k = study.only().operation().top_k().unwrap();
    let shape = &study.only().input().shape;
    let keys = input(study, 0);
    let mut result_shape = shape.clone();
    result_shape[dim] = top_k.k(shape);
    let mut kept = Vec::new();
    for place in indices(&result_shape) {
        let mut row = Vec::new();
        for along in 0..shape[dim] {
            row.push([&place[..dim], &[along], &place[dim + 1..]].concat());
        }
        let key = |index: &Vec<usize>| keys[flat(shape, index)] as i64;
        row.sort_by_key(|index| if top_k.largest { -key(index) } else { key(index) });
        row.truncate(top_k.k(shape));
        row.sort_by_key(|index| -key(index));
        kept.push(row[place[dim]].clone());
    }
    kept
}

#[test]
fn a_top_k_along_any_dimension_of_any_layout_agrees_with_a_plain_sort() {
    for_all(300, top_k_along_any_dim(), |mut scenario| {
        let settings = &mut scenario["top_k"];
        let shape: Vec<usize> = json::from_value(settings["keys"]["shape"].clone()).unwrap();
        let dim = settings["dim"].as_i64().unwrap().rem_euclid(shape.len() as i64) as usize;
        settings["order"] = json!("descending");
        settings["carry"] = json!("indices");
        settings["stable"] = json!(true);
        let study = simulated(planned(&scenario));
        assert_eq!(check(&study.program), Ok(()));

        let kept = plainly_kept(&study, dim);
        let keys = input(&study, 0);
        let expected = vec![
            kept.iter().map(|index| keys[flat(&shape, index)]).collect_vec(),
            kept.iter().map(|index| index[dim] as f64).collect_vec(),
        ];
        assert_eq!([output(&study, 0), output(&study, 1)], expected[..]);
        assert_eq!(study.only().reference(0).unwrap().values, expected);
    });
}

fn along_the_middle() -> Study {
    let keys = json!({
        "shape": [2, 5, 3], "type": "half",
        "view": {"stored_shape": [3, 10], "shuffle": [1, 0]},
        "mapping": {"kind": "cyclic", "grain": 4},
    });
    let values = (100..130).collect_vec();
    let settings = json!({"keys": keys, "dim": -2, "k": 2, "carry": "values", "values": values});
    simulated(planned(&on_tiles("top_k", settings)))
}

#[test]
fn carried_values_come_back_in_the_callers_order_of_dimensions() {
    let study = along_the_middle();
    // Seeded keys are a shuffle of 1 to n along the ranked dimension.
    assert_eq!(
        output(&study, 0),
        [5, 5, 5, 4, 4, 4].repeat(2).into_iter().map(f64::from).collect_vec()
    );
    let kept = plainly_kept(&study, 1);
    let values = kept.iter().map(|index| 100 + flat(&[2, 5, 3], index)).collect_vec();
    let expected = json!({"shape": [2, 2, 3], "type": "unsigned", "values": values});
    assert_eq!(result_json(&study).unwrap()["carried"], expected);
    let cpp = exported(&study, Format::Cpp);
    assert!(cpp.contains("input = input.dimShuffle({0, 2, 1});"), "{cpp}");
    assert!(cpp.contains("ranked.second.dimShuffle({0, 2, 1})};"), "{cpp}");
}

#[test]
fn poplibs_lays_out_and_ranks_the_shuffled_shape() {
    let of = |shape, dim| {
        planned(&on_tiles("top_k", json!({"keys": {"shape": shape}, "dim": dim, "k": 4})))
    };
    let first = of([40, 2, 3], 0);
    assert_eq!(plan_json(&first)["steps"], plan_json(&of([2, 3, 40], 2))["steps"]);
    let cpp = exported(&first, Format::Cpp);
    assert!(cpp.contains("poplar::FLOAT, {2, 3, 40}, params"), "{cpp}");
    assert!(cpp.contains("return ranked.dimShuffle({2, 0, 1});"), "{cpp}");
}

#[test]
fn a_result_and_its_input_select_the_same_key() {
    let study = along_the_middle();
    let places = indices(&[2, 2, 3]);
    for (result, index) in plainly_kept(&study, 1).into_iter().enumerate() {
        let element = SeenIndex(flat(&[2, 5, 3], &index));
        for selection in [Selection::Output(SeenIndex(result)), Selection::Input(element)] {
            let focus = study.only().focus(Some(selection));
            let Focus::Key(journey) = &*focus else { panic!("{selection:?} is not followed") };
            assert_eq!(
                study.only().row_keys(journey.row).unwrap().index_of(journey.element),
                element
            );
            assert!(matches!(journey.fate, Fate::Ranked(place) if place.0 == places[result][1]));
        }
    }
}

#[test]
fn a_top_k_along_a_middle_dimension_is_readable() {
    let study = along_the_middle();
    for view in [ViewKind::Chip, ViewKind::Network] {
        for step in [StepNumber::START, study.last_step()] {
            let selection = Some(Selection::Output(SeenIndex(10)));
            let size = [1208.0, 690.0];
            let look = ViewState { view, step, selection, size, ..ViewState::default() };
            assert_readable("along the middle", &study, &look);
        }
    }
}

#[test]
fn a_clock_changes_times_and_not_cycles() {
    let mut scenario = on_tiles("reduce", json!({"input": {"shape": [64, 32]}, "dims": [0]}));
    let usual = planned(&scenario);
    scenario["target"]["clock_ghz"] = json!(0.5);
    let slow = planned(&scenario);
    let cycles = usual.cost.cycles().0 as f64;
    assert_eq!(slow.cost.cycles(), usual.cost.cycles());
    assert_eq!(plan_json(&usual)["seconds"], cycles / 1.33e9);
    assert_eq!(plan_json(&slow)["seconds"], cycles / 0.5e9);
    assert_ne!(
        tilescope::internals::export::trace(&slow),
        tilescope::internals::export::trace(&usual)
    );
    for wrong in [0, -1, 1330] {
        scenario["target"]["clock_ghz"] = json!(wrong);
        assert_eq!(Workload::parse(&scenario.to_string()).unwrap_err().place, "target.clock_ghz");
    }
}

#[test]
fn habits_from_other_libraries_are_told_what_to_write() {
    let tensor = json!({"shape": [4, 3]});
    let reduce = |key: &str, value: Value| {
        refusal("reduce", json!({"input": tensor, "dims": [0], key: value}))
    };
    let cases = [
        (reduce("op", json!("argmax")), r#""k": 1, "carry": "indices""#),
        (reduce("op", json!("arg_min")), r#""largest": false"#),
        (reduce("op", json!("median")), "log_add, mean"),
        (reduce("keepdim", json!(true)), r#"write "keepdims""#),
        (reduce("keep_dim", json!(false)), "unknown key `keep_dim`"),
        (refusal("reduce", json!({"input": tensor, "axis": 1})), r#"write "dims""#),
        (refusal("top_k", json!({"keys": tensor, "axis": 1})), r#"write "dim""#),
        (refusal("top_k", json!({"keys": {"shape": [2], "dtype": "half"}})), r#"write "type""#),
        (refusal("argmax", json!({"input": tensor})), r#""carry": "indices""#),
    ];
    for (message, advice) in cases {
        assert!(message.contains(advice), "{message}");
    }
}

#[test]
fn what_argmax_is_told_to_write_finds_the_first_largest() {
    let keys = json!({"shape": [4, 2], "data": [1, 7, 9, 7, 9, 0, 2, 7]});
    let settings = json!({"keys": keys, "dim": 0, "k": 1, "carry": "indices", "stable": true});
    assert_eq!(output(&simulated(planned(&on_tiles("top_k", settings))), 1), [1.0, 0.0]);
}
