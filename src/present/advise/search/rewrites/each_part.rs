//! Searches each part of a workload alone, and then combines the best changes. Parts that are
//! alike, as a model's layers are, are searched once.

use super::Rewrite;
use crate::core::scenario::Workload;
use crate::present::advise::search::change::{Change, Changes, Demand};
use crate::present::advise::search::judge::judge;
use crate::present::advise::search::parts::{WorkloadPart, parts};
use crate::present::advise::search::trials::{Trial, Trials};
use std::cmp::Reverse;

/// Of more different parts than this, only the largest are searched.
const MOST_SEARCHES: usize = 16;
const DEMANDS: [Demand; 3] = [Demand::Calls, Demand::Copy, Demand::Creation];

/// Parts that are the same workload when each stands alone.
struct AlikeParts {
    alone: Workload,
    parts: Vec<WorkloadPart>,
}

pub fn searched_alone(trials: &Trials, rewrites: &[Rewrite]) -> Vec<Changes> {
    let base = trials.base;
    let parts = parts(base);
    if parts.len() == 1 {
        return Vec::new();
    }
    let mut together = DEMANDS.map(|_| Vec::new());
    for AlikeParts { alone, parts } in largest_first(base, parts).iter().take(MOST_SEARCHES) {
        let Some(score) = judge(alone.clone()) else { continue };
        let mut own = Trials::new(alone, score, trials.freedom);
        for rewrite in rewrites {
            own.plan(rewrite(&own));
        }
        for (all, demand) in together.iter_mut().zip(DEMANDS) {
            for change in best_within(&own, demand).iter().flat_map(|best| best.changes.iter()) {
                all.extend(parts.iter().filter_map(|part| in_the_whole(base, part, change)));
            }
        }
    }
    together.map(|changes| Changes::new(base, changes)).into()
}

fn largest_first(base: &Workload, parts: Vec<WorkloadPart>) -> Vec<AlikeParts> {
    let mut all: Vec<AlikeParts> = Vec::new();
    for part in parts {
        let alone = part.alone(base);
        match all.iter_mut().find(|known| known.alone == alone) {
            Some(known) => known.parts.push(part),
            None => all.push(AlikeParts { alone, parts: vec![part] }),
        }
    }
    all.sort_by_cached_key(|AlikeParts { alone, parts }| {
        let elements: u64 = alone.tensors.iter().map(|tensor| tensor.elements() as u64).sum();
        Reverse(elements * parts.len() as u64)
    });
    all
}

/// The best trial that asks no more than this, if it is worth making.
fn best_within<'a>(trials: &'a Trials, demand: Demand) -> Option<&'a Trial> {
    let is_allowed = |trial: &&Trial| {
        trial.kind.demand <= demand
            && !trial.kind.changes_result
            && (demand < Demand::Creation || !trial.changes.moves_given_output(trials.base))
    };
    trials.sound().find(is_allowed).filter(|best| best.improves_on(&trials.present))
}

/// A change to a part alone, as a change to that part of the whole.
fn in_the_whole(
    base: &Workload,
    WorkloadPart { tensors, operations }: &WorkloadPart,
    change: &Change,
) -> Option<Change> {
    match change.clone() {
        Change::Create(tensor, layout) => Some(Change::Create(tensors[tensor.0], layout)),
        Change::Copy(tensor, layout) => Some(Change::Copy(tensors[tensor.0], layout)),
        Change::Output(operation, mapping) => {
            let operation = operations[operation.0];
            // The outputs of a `reduceMany` are given all together or not at all.
            let mut members = base.call_of(operation).operations();
            let is_own_call = members.all(|member| tensors.contains(&member.input()));
            is_own_call.then_some(Change::Output(operation, mapping))
        }
        Change::Set(operation, setting) => Some(Change::Set(operations[operation.0], setting)),
        Change::Tiles(_) | Change::Regroup(..) => None,
    }
}
