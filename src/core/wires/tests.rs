//! The model, held against the program and the memory of its simulation.

use super::*;
use crate::core::index::ShardOffset;
use crate::core::index::{BatchRow, Place};
use crate::core::program::Provenance;
use crate::core::program::{Cell, Goal};
use crate::core::scenario::Workload;
use crate::core::sim::Moment;
use crate::core::study::{Focus, RowKeys, Study};
use itertools::{Itertools, iproduct};

/// Ragged and whole rows, batches, sorts, second passes and casts, on few tiles and on many.
fn studies() -> impl Iterator<Item = Study> {
    let sizes =
        [(1, 2, 1), (1, 13, 3), (3, 14, 14), (2, 37, 1), (1, 100, 5), (2, 301, 40), (1, 700, 700)];
    let options = [
        r#""carry": "indices""#,
        r#""largest": false, "order": "descending", "carry": "indices", "stable": true"#,
    ];
    iproduct!(sizes, options, [(3, "float"), (64, "half")]).map(
        |((batch, n, k), options, (tiles, element))| {
            let text = format!(
                r#"{{"version": 1, "target": {{"tiles": {tiles}}}, "top_k":
            {{"keys": {{"shape": [{batch}, {n}], "type": "{element}"}}, "k": {k}, {options}}}}}"#
            );
            let mut study = Study::plan(Workload::parse(&text).unwrap()).unwrap();
            study.simulate(None, &mut |_| {}).unwrap();
            study
        },
    )
}

/// Visits the last row of each study at each step that compares.
fn for_each_round(check: impl Fn(&RowNetwork, RowKeys)) {
    for study in studies() {
        let study = study.only_group().unwrap();
        let Goal::Ranking(ranking) = study.routine.goal else { unreachable!() };
        for (step, _) in study.routine.swaps() {
            let network = RowNetwork::new(study, BatchRow(ranking.batch - 1), step).unwrap();
            check(&network, network.keys.unwrap());
        }
    }
}

#[test]
fn the_close_up_shows_what_the_tiles_hold() {
    for_each_round(|network, _| {
        let step = network.this_round().step;
        let (_, swap) = network.study.routine.swaps().nth(network.now.round.0).unwrap();
        let simulation = network.study.simulation.as_ref().unwrap();
        let paired = simulation.snapshot(step.previous());
        let compared = simulation.snapshot(step);
        let mapping = swap.round.arrangement.mapping();
        let last = Place(network.this_round().pairing.live - 1);

        for place in [FollowedKey::new(network, &Focus::Nothing, false).before, last] {
            let meetings = Meeting::around(network, place, 4);
            let entrants = || meetings.iter().flat_map(|meeting| &meeting.entrants);
            assert!(entrants().map(|entrant| entrant.place).all_unique());
            assert!(meetings[0].entrants.iter().any(|entrant| entrant.place == place));
            for (meeting, entrant) in meetings.iter().flat_map(|it| iproduct!([it], &it.entrants)) {
                let cell_at = |Place(place)| {
                    let position = place * network.ranking.batch + network.row.0;
                    let run = mapping.runs_within(position..position + 1).next().unwrap();
                    Cell { var: swap.keys, tile: run.tile, offset: ShardOffset(run.offset) }
                };
                let (before, after) = (cell_at(entrant.place), cell_at(entrant.after));
                let key = entrant.key.unwrap();
                assert_eq!([before.tile, after.tile], [meeting.tile; 2]);
                assert_eq!(paired.value(before), Some(key.value));
                assert_eq!(compared.value(after), Some(key.value));
                let index = Cell { var: swap.carried.unwrap(), ..after };
                assert_eq!(compared.value(index), Some(key.element.0 as f64));

                let sent = Provenance::new(&network.study.routine)
                    .last_write(before, step.previous())
                    .unwrap();
                assert_eq!(sent.time.step, step.previous());
                assert_eq!(sent.copied_from().unwrap().tile, entrant.sender);
            }
        }
    });
}

#[test]
fn sections_hold_every_step_and_narrow_from_n_to_k() {
    for study in studies() {
        let study = study.only_group().unwrap();
        let network = RowNetwork::new(study, BatchRow(0), study.last_step()).unwrap();
        let sections = NetworkSection::all(&network);
        assert_eq!(
            sections[0].steps.start..sections.last().unwrap().steps.end,
            study.routine.all_steps()
        );
        assert!(
            sections.iter().tuple_windows().all(|(one, next)| one.steps.end == next.steps.start)
        );
        assert_eq!(sections[0].keys_before, network.ranking.n);
        assert_eq!(sections.last().unwrap().keys_after, network.ranking.k);
        assert_eq!(
            sections.iter().map(|section| section.rounds).sum::<usize>(),
            network.rounds.len()
        );
    }
}

/// Whether keys in a ring change direction at most twice.
fn is_bitonic(keys: &[f64]) -> bool {
    let slopes = keys.iter().circular_tuple_windows().filter(|(key, next)| key != next);
    let rises = slopes.map(|(key, next)| key < next).collect_vec();
    rises.iter().circular_tuple_windows().filter(|(one, next)| one != next).count() <= 2
}

#[test]
fn every_run_has_the_shape_that_it_is_given() {
    for_each_round(|network, keys| {
        let round = network.this_round();
        let window = Window { places: 0..round.pairing.live, stride: 1 };
        let before = Profile::before(network, keys, &window);
        let after = Profile::after(network, keys, &window);
        for profile in [&before, &after] {
            assert!(
                profile.runs.iter().flat_map(|run| run.places.clone()).eq(window.places.clone())
            );
            for run in profile.runs.iter().filter(|run| run.shape != RunShape::Idle) {
                assert!(is_bitonic(&profile.keys[run.places.clone()]), "{run:?}");
            }
        }
        // The titles call all the runs sorted, which only a ragged end may fail to be.
        let ends_sorted = round.pairing.distance == 1 && !round.is_merge();
        for (profile, is_sorted) in
            [(&before, network.starts_from_sorted_runs()), (&after, ends_sorted)]
        {
            let mut bitonic = profile.runs.iter().filter(|run| run.shape == RunShape::Bitonic);
            assert!(!is_sorted || bitonic.all(|run| run.places.end == round.pairing.live));
        }
        for larger in after.runs.iter().filter(|run| run.shape == RunShape::Larger) {
            let partner = Place(larger.places.start ^ round.pairing.distance);
            let smaller = after.runs.iter().find(|run| run.places.start == partner.0).unwrap();
            assert_eq!(smaller.shape, RunShape::Smaller);
            let mut pairs = iproduct!(smaller.places.clone(), larger.places.clone());
            assert!(pairs.all(|(low, high)| after.keys[low] <= after.keys[high]), "{larger:?}");
        }
    });
}

#[test]
fn a_window_holds_the_place_and_the_partner_of_every_sample() {
    for_each_round(|network, _| {
        let round = network.this_round();
        for place in [Place(0), Place(round.pairing.live - 1)] {
            let window = Window::around(round, place);
            assert!(window.places.contains(&place.0));
            let samples = window.samples();
            let mut partners = samples.iter().filter_map(|&at| Some(round.pair_of(at)?.other(at)));
            assert!(partners.all(|partner| samples.contains(&partner)));
        }
    });
}

#[test]
fn the_winner_is_the_best_key_of_its_row() {
    for_each_round(|network, keys| {
        let row = (0..network.ranking.n).map(|element| keys.key(Place(element)));
        let best = row.reduce(if network.ranking.largest { f64::max } else { f64::min });
        let followed = FollowedKey::new(network, &Focus::Nothing, false);
        let (_, after) = followed.journey.unwrap().places[network.now.round.0];
        let element = keys.element_at(Moment::After(network.now.round), after);
        assert_eq!(Some(keys.key(element)), best);
    });
}
