//! Searches each part of a workload alone, and then combines the best changes. Parts that are
//! alike, as a model's layers are, are searched once.

use crate::core::scenario::{Part, Workload, limits};
use crate::present::advise::search::change::{Change, Changes, Demand};
use crate::present::advise::search::judge::judge;
use crate::present::advise::search::original::Original;
use crate::present::advise::search::parts::AlikeParts;
use crate::present::advise::search::shortlist;
use crate::present::advise::search::trials::{Trial, Trials};
use itertools::Itertools;
use std::cmp::Reverse;

/// Of more kinds of part than this, only those that take the most cycles are searched.
pub const MOST_KINDS: usize = 32;
const DEMANDS: [Demand; 3] = [Demand::Calls, Demand::Copy, Demand::Creation];

/// The best changes so far that ask no more than `demand`.
struct Combination {
    demand: Demand,
    changes: Vec<Change>,
    /// How many more operations the scenario can have.
    room: usize,
}

/// The kinds of part to search, from the one that takes the most cycles.
pub fn kinds_to_search<'a>(trials: &Trials<'a>) -> Vec<&'a AlikeParts> {
    let kinds = trials.original.kinds.iter().filter(|_| trials.original.has_several_parts());
    let cycles = |kind: &&AlikeParts| Reverse(trials.present.score.cycles_of(kind));
    kinds.sorted_by_cached_key(cycles).take(MOST_KINDS).collect()
}

/// `on_searched` is called after each kind.
pub fn searched_alone(trials: &Trials, on_searched: &mut dyn FnMut()) -> Vec<Changes> {
    let written = &trials.original.written;
    let room =
        limits::OPERATIONS.saturating_sub(written.operation_count().max(written.tensors.len()));
    let mut combinations = DEMANDS.map(|demand| Combination { demand, changes: Vec::new(), room });
    for kind in kinds_to_search(trials) {
        if let Some(score) = judge(kind.alone.clone()) {
            let alone = Original::of(&kind.alone);
            let mut own = Trials::new(&alone, score, trials.freedom);
            for rewrite in super::of_a_part() {
                own.plan(rewrite(&own));
            }
            combinations.iter_mut().for_each(|it| it.add_best(trials.original, kind, &own));
        }
        on_searched();
    }
    combinations.map(|it| Changes::new(trials.base, it.changes)).into()
}

impl Combination {
    /// Adds the best of one kind's trials, for every part of that kind.
    fn add_best(&mut self, whole: &Original, kind: &AlikeParts, own: &Trials) {
        let is_allowed = |trial: &Trial| {
            trial.kind.demand <= self.demand
                && !trial.kind.changes_result
                && (self.demand < Demand::Creation || !trial.changes.moves_given_output(own.base))
                && added_operations(whole, kind, &trial.changes) <= self.room
        };
        let Some(best) = shortlist::best(own, is_allowed) else { return };
        self.room -= added_operations(whole, kind, &best.changes);
        for (part, change) in kind.parts.iter().cartesian_product(best.changes.iter().collect_vec())
        {
            self.changes.extend(in_the_whole(&whole.base, part, change));
        }
    }
}

/// The most operations, or named tensors, that changing every part of a kind adds to the scenario.
fn added_operations(whole: &Original, kind: &AlikeParts, changes: &Changes) -> usize {
    let operations = &kind.parts[0].operations;
    let written = operations.iter().map(|operation| whole.origins[operation.0]).dedup().count();
    let opened = if changes.changes_calls() { operations.len() - written } else { 0 };
    (opened + changes.in_two_calls().count()) * kind.parts.len()
}

/// A change to a part alone, as a change to that part of the whole.
fn in_the_whole(base: &Workload, part: &Part, change: &Change) -> Option<Change> {
    let Part { tensors, operations, calls } = part;
    // The outputs of a `reduceMany` are given all together or not at all.
    let mut members = calls.iter().flat_map(|call| base.calls[call.0].operations());
    let has_own_calls = members.all(|member| tensors.contains(&member.input()));
    match change.clone() {
        Change::Create(tensor, layout) => Some(Change::Create(tensors[tensor.0], layout)),
        Change::Copy(tensor, layout) => Some(Change::Copy(tensors[tensor.0], layout)),
        Change::TwoCalls(operation, first) => {
            has_own_calls.then_some(Change::TwoCalls(operations[operation.0], first))
        }
        Change::Output(operation, mapping) => {
            has_own_calls.then_some(Change::Output(operations[operation.0], mapping))
        }
        Change::Set(operation, option) => Some(Change::Set(operations[operation.0], option)),
        Change::Tiles(_) | Change::Batch(_) | Change::Regroup(..) => None,
    }
}
