//! The rounds of a bitonic top-k on one row.
//!
//! Sorted runs are doubled until they are *full*: as long as the power of two that covers `k`. Then
//! neighbouring runs are merged, the losing half is discarded and the winning half is sorted again,
//! until one run is left. For a sort, the doublings are all that there is.
//!
//! # Ragged lengths
//!
//! A round has one distance for the whole row, and reverses its direction at even intervals. So the
//! short block at the end of a row cannot be given a network of its own: it gets the comparisons
//! that fall inside it, in the direction of its place in the row, or it gets none.
//!
//! Think of the missing keys as present, but so extreme that no comparison would move them. In an
//! ascending block they would be +∞, and the block sorts if it is still bitonic with those after
//! it. A *valley*, which falls and then rises, always is. In a descending block they would be −∞,
//! and a valley followed by those is not bitonic. So a short valley can only be sorted ascending.
//!
//! Take an ascending sort of 11 keys. Its last doubling must see a valley, so in the earlier ones
//! the first run descends, and runs alternate from there:
//!
//! ```text
//! start          3  9  0  6  8  2 10  4  1  5  7
//! runs of 2     (9  3)(0  6)(8  2)(4 10)(5  1)(7)
//! runs of 4     (9  6  3  0)(2  4  8 10) 5  1  7     the last three sit out
//! runs of 8    (10  9  8  6  4  3  2  0)(1  5  7)
//! runs of 11    (0  1  2  3  4  5  6  7  8  9 10)
//! ```
//!
//! When runs of 4 are built, the valley `5 1 7` is the third block, which descends. Comparing it at
//! distances 2 and 1 would give `7 1 5`, so it sits out and stays a valley. In the next doubling it
//! is the second block, which ascends. It has no partners at distance 4, and distances 2 and 1 sort
//! it. In general the end of the row sits out whenever it is a last block with no neighbour to be
//! paired with, and it catches up in the first doubling in which it is the second of a pair.
//!
//! A top-k's last full-length block may be short too. The direction of the early runs is chosen so
//! that this block reaches the last doubling in the shape that its direction there can sort.

use crate::core::program::{Discard, NetworkJob};

#[derive(Clone, Copy, Debug)]
pub struct RowGoal {
    pub n: usize,
    pub k: usize,
    pub largest: bool,
    pub ascending: bool,
}

pub struct RowPhase {
    pub job: NetworkJob,
    /// None, for re-sorting runs of one key.
    pub rounds: Vec<ScheduledRound>,
}

/// A round, in the keys of one row.
#[derive(Clone, Copy, Debug)]
pub struct ScheduledRound {
    pub live: usize,
    /// The leading keys that may be compared.
    pub active: usize,
    pub distance: usize,
    /// The direction reverses after this many comparisons.
    pub flip: usize,
    /// The direction of the first comparison.
    pub ascending: bool,
    pub discard: Discard,
}

impl ScheduledRound {
    pub fn survivors(&self) -> usize {
        self.discard.survivors(self.live)
    }
}

impl RowGoal {
    pub fn full_run(self) -> usize {
        self.k.next_power_of_two()
    }

    pub fn phases(self) -> Vec<RowPhase> {
        let mut phases = Vec::new();
        for doubling in 1..=self.full_run().ilog2() {
            phases.push(self.build(1 << doubling));
        }
        loop {
            let latest_round = phases.iter().flat_map(|phase| &phase.rounds).next_back();
            let live = latest_round.map_or(self.n, ScheduledRound::survivors);
            if live <= self.full_run() {
                return phases;
            }
            let merge = self.merge(live);
            phases.push(RowPhase { job: NetworkJob::Merge, rounds: vec![merge] });
            phases.push(self.resort(merge.survivors()));
        }
    }

    /// Joins pairs of runs into sorted runs of this length.
    fn build(self, run: usize) -> RowPhase {
        let Self { n, .. } = self;
        let makes_full_runs = run == self.full_run();
        let ascending = if makes_full_runs { self.direction(n) } else { self.early_direction() };
        let past_last_pair = n % (2 * run);
        let sitting_out =
            if !makes_full_runs && past_last_pair <= run { past_last_pair } else { 0 };
        let first = ScheduledRound {
            live: n,
            active: n - sitting_out,
            distance: run / 2,
            flip: run / 2,
            ascending,
            discard: Discard::Nothing,
        };
        let mut rounds = vec![first];
        self.halve_distance(&mut rounds, first, makes_full_runs);
        RowPhase { job: NetworkJob::Build { run: run.min(n) }, rounds }
    }

    /// The direction never flips, so the winners always gather in the first run of a pair.
    fn merge(self, live: usize) -> ScheduledRound {
        ScheduledRound {
            live,
            active: live,
            distance: self.full_run(),
            flip: self.n.next_power_of_two() / 2,
            ascending: !self.largest,
            discard: Discard::UpperHalves { keep: self.full_run() },
        }
    }

    /// Sorts the winners of a merge, which are bitonic, into full runs.
    fn resort(self, live: usize) -> RowPhase {
        let merged = ScheduledRound {
            live,
            active: live,
            distance: self.full_run(),
            flip: self.full_run() / 2,
            ascending: self.direction(live),
            discard: Discard::Nothing,
        };
        let mut rounds = Vec::new();
        self.halve_distance(&mut rounds, merged, true);
        RowPhase { job: NetworkJob::Resort, rounds }
    }

    /// Whether the first full run ascends. If it is the only one, it is the result. Otherwise its
    /// winners must meet the next run's winners, so that a short next run still merges rightly.
    fn direction(self, live: usize) -> bool {
        if live <= self.full_run() { self.ascending } else { self.largest }
    }

    /// Whether the first of the shorter runs ascends. It faces against the last full-length block.
    fn early_direction(self) -> bool {
        if self.n <= self.full_run() {
            return !self.ascending;
        }
        let short_block_is_second_of_pair = self.n / self.full_run() % 2 == 1;
        self.largest == short_block_is_second_of_pair
    }

    /// Adds a round at each distance below that of `round`. Once runs are full, they are trimmed.
    fn halve_distance(
        self,
        rounds: &mut Vec<ScheduledRound>,
        mut round: ScheduledRound,
        runs_are_full: bool,
    ) {
        while round.distance > 1 {
            round.distance /= 2;
            if runs_are_full {
                round.live = round.survivors();
                round.active = round.live;
                round.discard = self.trim(&round);
            }
            rounds.push(round);
        }
    }

    /// Drops the losing end of the last run as soon as it is known, while `k` keys remain there.
    fn trim(self, round: &ScheduledRound) -> Discard {
        let runs_before_last = (round.live - 1) / self.full_run();
        let last_start = runs_before_last * self.full_run();
        let last_len = round.live - last_start;
        let last_ascends = round.ascending ^ (runs_before_last % 2 == 1);
        let losers_come_first = last_ascends == self.largest;
        // After this round the run is in order, block by block of `distance` keys.
        let losers = if losers_come_first {
            last_start..last_start + round.distance
        } else {
            let last_block = (last_len - 1) % round.distance + 1;
            round.live - last_block..round.live
        };
        if last_len >= losers.len() + self.k {
            Discard::Stretch { start: losers.start, len: losers.len() }
        } else {
            Discard::Nothing
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(round: &ScheduledRound, keys: &mut Vec<u32>) {
        let lefts = (0..round.active).filter(|left| left & round.distance == 0);
        let pairs = lefts.filter(|left| left + round.distance < round.active);
        for (comparison, left) in pairs.enumerate() {
            let ascends = round.ascending ^ (comparison / round.flip % 2 == 1);
            if (keys[left] > keys[left + round.distance]) == ascends {
                keys.swap(left, left + round.distance);
            }
        }
        *keys = (0..round.survivors()).map(|place| keys[round.discard.before(place)]).collect();
    }

    #[test]
    fn the_worked_example_is_what_happens() {
        let mut keys = vec![3, 9, 0, 6, 8, 2, 10, 4, 1, 5, 7];
        let mut after_each_phase = Vec::new();
        for phase in (RowGoal { n: 11, k: 11, largest: true, ascending: true }).phases() {
            phase.rounds.iter().for_each(|round| run(round, &mut keys));
            after_each_phase.push(keys.clone());
        }
        let expected = [
            [9, 3, 0, 6, 8, 2, 4, 10, 5, 1, 7],
            [9, 6, 3, 0, 2, 4, 8, 10, 5, 1, 7],
            [10, 9, 8, 6, 4, 3, 2, 0, 1, 5, 7],
            [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10],
        ];
        assert_eq!(after_each_phase, expected);
    }

    /// Whether, read as a ring, it changes direction at most twice.
    fn is_bitonic(keys: &[u32]) -> bool {
        let rises = |at: usize| keys[at % keys.len()] < keys[(at + 1) % keys.len()];
        (0..keys.len()).filter(|&at| rises(at) != rises(at + 1)).count() <= 2
    }

    #[test]
    fn every_block_that_a_round_compares_is_bitonic() {
        for (n, largest, ascending) in itertools::iproduct!(2..48, [false, true], [false, true]) {
            for k in 1..=n {
                // Multiplying by a unit modulo a prime shuffles, and leaves no ties.
                let mut keys: Vec<_> = (1..=n).map(|at| (at * (k + 17) % 101) as u32).collect();
                let phases = RowGoal { n, k, largest, ascending }.phases();
                for round in phases.iter().flat_map(|phase| &phase.rounds) {
                    let mut blocks = keys[..round.active].chunks(2 * round.distance);
                    assert!(blocks.all(is_bitonic), "top {k} of {n}: {round:?} on {keys:?}");
                    run(round, &mut keys);
                }
                assert_eq!(keys.len(), k);
                assert!(keys.is_sorted_by(|a, b| (a < b) == ascending), "top {k} of {n}");
            }
        }
    }
}
