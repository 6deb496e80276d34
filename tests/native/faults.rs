//! Scenarios in which PopLibs 3.4 goes wrong, and tilescope must not.

use crate::support::Lone;
use crate::support::{fixture, json_lines, output, planned, simulated, with_kernels};
use json::json;
use tilescope::internals::check::check;
use tilescope::internals::explain::caveats;
use tilescope::internals::ipu::Tile;
use tilescope::internals::program::Caveat;
use tilescope::internals::study::Study;

#[test]
fn reductions_give_the_right_values_and_name_the_fault() {
    for case in ["reduce", "conv_reduce"]
        .iter()
        .flat_map(|set| json_lines(&fixture(&format!("faults/{set}.jsonl"))))
    {
        let name = &case["name"];
        // A chip sums some columns in half, which is rounding rather than the fault in question.
        let study = simulated(planned(&with_kernels(case["scenario"].clone(), "portable")));
        assert_eq!(check(&study.program), Ok(()), "{name}");
        for (value, &exact) in
            output(&study, 0).into_iter().zip(&study.only().reference(0).unwrap().values[0])
        {
            assert!(
                (value - exact).abs() <= 2e-3 * exact.abs().max(50.0),
                "{name}: {value} for {exact}"
            );
        }
        assert!(caveats(&study.program).iter().any(|caveat| caveat.contains("PopLibs")), "{name}");
    }
}

/// A `log_add` of zeros down two rows, on one tile.
fn log_add(columns: usize, kernels: &str, extra: json::Value) -> Study {
    let input = json!({"shape": [2, columns], "data": vec![0; 2 * columns]});
    let mut reduce = json!({"input": input, "dims": [0], "op": "log_add"});
    reduce.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
    let target = json!({"tiles": 1, "kernels": kernels});
    simulated(planned(&json!({"version": 1, "target": target, "reduce": reduce})))
}

#[test]
fn a_scaled_or_updating_log_add_is_right_and_names_the_fault_of_the_general_vertex() {
    let tile = Tile::new(0);
    for kernels in ["chip", "portable"] {
        let scaled = log_add(3, kernels, json!({"scale": 2}));
        assert!((output(&scaled, 0)[0] - 2.693).abs() < 1e-3);
        assert_eq!(scaled.only().routine.caveats, [Caveat::LogAddScale { tile }]);

        let mapping = json!({"kind": "single", "tile": 0});
        let update = json!({"update": true, "initial": [0, 0, 0], "output_mapping": mapping});
        let updated = log_add(3, kernels, update);
        assert!((output(&updated, 0)[0] - 3_f64.ln()).abs() < 1e-3);
        assert_eq!(updated.only().routine.caveats, [Caveat::LogAddUpdate { tile }]);

        // Four columns fill whole vectors, and the strided vertex has no such fault.
        assert_eq!(log_add(4, kernels, json!({"scale": 2})).only().routine.caveats, []);
        assert_eq!(log_add(3, kernels, json!({})).only().routine.caveats, []);
    }
}

fn top_k(prefix: &str) -> Vec<json::Value> {
    let cases = json_lines(&fixture("faults/top_k.jsonl"));
    let named = cases.iter().filter(|case| case["name"].as_str().unwrap().starts_with(prefix));
    Some(named.map(|case| case["scenario"].clone()).collect::<Vec<_>>())
        .filter(|found| !found.is_empty())
        .unwrap()
}

#[test]
fn an_empty_row_gives_an_empty_result() {
    for scenario in top_k("empty-row") {
        assert!(output(&simulated(planned(&scenario)), 0).is_empty());
    }
}

#[test]
fn a_nan_key_is_refused_by_position() {
    for scenario in top_k("nan") {
        let cause = planned(&scenario).simulate(None, &mut |_| {}).unwrap_err().cause;
        assert!(cause.starts_with("element [1] is NaN; every comparison"), "{cause}");
    }
}

#[test]
fn a_worklist_overflow_gives_the_right_answer_and_says_so() {
    let mut scenario = top_k("worklist").remove(0);
    scenario["top_k"]["keys"]["data"] = (0..78_638).map(|at| u8::from(at == 78_637)).collect();
    let study = simulated(planned(&scenario));
    assert_eq!(output(&study, 0), [1.0]);
    assert!(matches!(
        study.only().routine.caveats[..],
        [Caveat::WorklistOverflow { word: 65_536.., .. }]
    ));

    scenario["top_k"]["keys"] = json!({"shape": [78_637]});
    assert_eq!(planned(&scenario).only().routine.caveats, []);
}
