//! Top-k and sort, held against a plain sort.

use crate::generate::{for_all, top_k};
use crate::support::Lone;
use crate::support::{example, output, planned, simulated};
use json::json;
use tilescope::internals::check::check;
use tilescope::internals::index::{SeenIndex, StepNumber};
use tilescope::internals::ipu::Bytes;
use tilescope::internals::sim::Fate;
use tilescope::internals::study::{Focus, Selection};

/// A comparison network that handles every 0/1 input handles every input.
#[test]
fn every_zero_one_input_is_ranked() {
    for (n, k, largest) in
        (1..=10).flat_map(|n| (1..=n).flat_map(move |k| [(n, k, true), (n, k, false)]))
    {
        let rows = 1_usize << n;
        let data: Vec<_> =
            (0..rows).flat_map(|row| (0..n).map(move |bit| row >> bit & 1)).collect();
        let top_k = json!({"keys": {"shape": [rows, n], "data": data}, "k": k, "largest": largest});
        let found = output(
            &simulated(planned(&json!({"version": 1, "target": {"tiles": 5}, "top_k": top_k}))),
            0,
        );
        for (row, found) in found.chunks(k).enumerate() {
            let ones = row.count_ones() as usize;
            let ones = if largest { ones } else { k.saturating_sub(n - ones) };
            assert!(
                (0..k).all(|at| found[at] == f64::from(at < ones)),
                "{k} of {row:0n$b}: {found:?}"
            );
        }
    }
}

#[test]
fn any_top_k_agrees_with_a_plain_sort() {
    for_all(800, top_k(), |scenario| {
        let study = simulated(planned(&scenario));
        assert_eq!(check(&study.program), Ok(()));
        let top_k = study.only().operation().top_k().unwrap();
        let keys = &study.only().simulation.as_ref().unwrap().inputs[0];
        let shape = &study.only().input().shape;
        let (n, k) = (top_k.n(shape), top_k.k(shape));
        let order = &scenario["top_k"]["order"];
        for row in 0..top_k.rows(shape).count() {
            let key = |at: usize| keys.at(row * n + at) as i64;
            let mut chosen: Vec<_> = (0..n).collect();
            chosen.sort_by_key(|&at| if top_k.largest { -key(at) } else { key(at) });
            chosen.truncate(k);
            chosen.sort_by_key(|&at| (if order == "descending" { -key(at) } else { key(at) }, at));
            let lane = |lane| {
                output(&study, lane)[row * k..][..k].iter().map(|&x| x as i64).collect::<Vec<_>>()
            };
            let mut found = lane(0);
            if scenario["top_k"]["carry"] == "indices" {
                assert!(lane(1).iter().map(|&at| key(at as usize)).eq(found.clone()));
                assert!(
                    !top_k.stable
                        || order == "none"
                        || lane(1).iter().map(|&at| at as usize).eq(chosen.clone())
                );
            }
            if order == "none" {
                found.sort_unstable();
            }
            assert_eq!(found, chosen.into_iter().map(key).collect::<Vec<_>>());
        }
    });
}

#[test]
fn a_followed_key_ends_at_its_rank_or_is_knocked_out() {
    let study = simulated(planned(&example("top-3")));
    for element in 0..13 {
        let Focus::Key(journey) = &*study.only().focus(Some(Selection::Input(SeenIndex(element))))
        else {
            panic!("not followed")
        };
        let keys = &study.only().simulation.as_ref().unwrap().inputs[0];
        match (journey.fate, output(&study, 1).iter().position(|&index| index == element as f64)) {
            (Fate::Ranked(place), rank) => assert_eq!(Some(place.0), rank),
            (Fate::KnockedOut { by }, rank) => {
                assert!(rank.is_none() && keys.at(by.unwrap().0) > keys.at(element))
            }
        }
    }
}

#[test]
fn jumping_and_stepping_reach_the_same_memory() {
    let scenario = json!({"version": 1, "target": {"tiles": 7}, "top_k": {"keys": {"shape": [3, 100]}, "k": 9}});
    let [stepped, jumped] = [(); 2].map(|()| simulated(planned(&scenario)));
    let cells = |study: &tilescope::internals::study::Study, step| {
        let memory = study.only().simulation.as_ref().unwrap().at(StepNumber(step));
        memory.held().into_iter().map(|var| memory.whole(var).unwrap().to_vec()).collect::<Vec<_>>()
    };
    let states: Vec<_> = (0..=stepped.last_step().0).map(|step| cells(&stepped, step)).collect();
    for step in (0..states.len()).map(|at| at * 17 % states.len()) {
        assert_eq!(cells(&jumped, step), states[step], "step {step}");
    }
}

#[test]
fn gpt2_sampling_finds_the_top_50() {
    let mut scenario = example("gpt2-top-50");
    let study = simulated(planned(&scenario));
    assert_eq!(
        (study.only().routine.swaps().count(), study.cost.exchanged()),
        (91, Bytes(2_769_908))
    );
    assert_eq!(output(&study, 1)[..3], [2472.0, 2160.0, 1271.0]);

    scenario["top_k"]["stable"] = true.into();
    let stable = simulated(planned(&scenario));
    let logits = &stable.only().simulation.as_ref().unwrap().inputs[0];
    let mut sorted: Vec<_> = (0..50_257).collect();
    sorted.sort_by(|&a, &b| logits.at(b).total_cmp(&logits.at(a)));
    assert_eq!(output(&stable, 1), sorted[..50].iter().map(|&at| at as f64).collect::<Vec<_>>());
}

/// Five keys that are neighbours in memory are of five rows, and so neighbours in the network too.
#[test]
fn keys_that_are_contiguous_at_both_ends_travel_as_one_message() {
    let view = json!({"stored_shape": [31, 32, 5], "shuffle": [0, 2, 1]});
    let keys =
        json!({"shape": [31, 5, 32], "type": "int", "view": view, "mapping": {"kind": "linear"}});
    let study = planned(&json!({"version": 1, "target": {"tiles": 16}, "top_k": {"keys": keys}}));
    let intake = &study.cost.step(StepNumber::FIRST).unwrap().traffic;
    assert_eq!((intake.messages, intake.total), (928, Bytes(928 * 5 * 4)));
}
