//! Searches each of several tensors with only the operations that read it, and then combines the
//! best changes. Tensors that are alike and are read alike, as in a model's layers, are searched once.

use super::Rewrite;
use crate::core::index::{OperationIndex, TensorIndex};
use crate::core::scenario::{Call, Tensor, Workload};
use crate::present::advise::search::change::{Change, Changes, Demand, calls_of};
use crate::present::advise::search::judge::judge;
use crate::present::advise::search::trials::{Trial, Trials};
use itertools::Itertools;
use std::cmp::Reverse;

/// Of more different tensors than this, only the largest are searched.
const MOST_SEARCHES: usize = 16;
const DEMANDS: [Demand; 3] = [Demand::Calls, Demand::Copy, Demand::Creation];

/// One tensor and its readers as a workload of their own, and each place where the whole has that.
struct TensorUse {
    alone: Workload,
    places: Vec<Place>,
}

struct Place {
    tensor: TensorIndex,
    readers: Vec<OperationIndex>,
}

pub fn searched_alone(trials: &Trials, rewrites: &[Rewrite]) -> Vec<Changes> {
    let base = trials.base;
    if base.tensors.len() == 1 {
        return Vec::new();
    }
    let mut uses = uses(base);
    uses.sort_by_key(|it| Reverse(it.alone.tensors[0].elements() as u64 * it.places.len() as u64));
    let mut together = DEMANDS.map(|_| Vec::new());
    for TensorUse { alone, places } in uses.iter().take(MOST_SEARCHES) {
        let Some(score) = judge(alone.clone()) else { continue };
        let mut own = Trials::new(alone, score, trials.freedom);
        for rewrite in rewrites {
            own.plan(rewrite(&own));
        }
        for (all, demand) in together.iter_mut().zip(DEMANDS) {
            for change in best_within(&own, demand).iter().flat_map(|best| best.changes.iter()) {
                all.extend(places.iter().filter_map(|place| place.take(base, change)));
            }
        }
    }
    together.map(|changes| Changes::new(base, changes)).into()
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

fn uses(base: &Workload) -> Vec<TensorUse> {
    let mut calls_by_tensor = vec![Vec::new(); base.tensors.len()];
    for (call, members) in base.calls.iter().zip(calls_of(base)) {
        for tensor in members.iter().map(|&member| base.operation(member).input()).unique() {
            calls_by_tensor[tensor.0].push(reading_only(call, tensor));
        }
    }
    let mut alone = base.alone(OperationIndex(0));
    let mut uses: Vec<TensorUse> = Vec::new();
    for ((index, tensor), calls) in base.each_tensor().zip(calls_by_tensor) {
        if calls.is_empty() {
            continue;
        }
        alone.tensors = vec![Tensor { name: Some("x".into()), seed: 0, ..tensor.clone() }];
        alone.calls = calls;
        let place = Place { tensor: index, readers: base.readers(index).collect() };
        match uses.iter_mut().find(|known| known.alone == alone) {
            Some(known) => known.places.push(place),
            None => uses.push(TensorUse { alone: alone.clone(), places: vec![place] }),
        }
    }
    uses
}

/// The part of a call that reads one tensor, as if that were the workload's first.
fn reading_only(call: &Call, tensor: TensorIndex) -> Call {
    let mut part = match call {
        Call::ReduceMany { reductions, accum } => {
            let reductions = reductions.iter().filter(|it| it.input == tensor).cloned().collect();
            Call::ReduceMany { reductions, accum: *accum }
        }
        _ => call.clone(),
    };
    part.renumber_inputs(|_| TensorIndex(0));
    part
}

impl Place {
    /// A change to the tensor alone, as a change to this place in the whole.
    fn take(&self, base: &Workload, change: &Change) -> Option<Change> {
        match change.clone() {
            Change::Create(_, layout) => Some(Change::Create(self.tensor, layout)),
            Change::Copy(_, layout) => Some(Change::Copy(self.tensor, layout)),
            // The outputs of a `reduceMany` are given all together or not at all.
            Change::Output(reader, _) if base.call_of(self.readers[reader.0]).is_many() => None,
            Change::Output(reader, mapping) => {
                Some(Change::Output(self.readers[reader.0], mapping))
            }
            Change::Set(reader, setting) => Some(Change::Set(self.readers[reader.0], setting)),
            Change::Tiles(_) | Change::Regroup(..) => None,
        }
    }
}
