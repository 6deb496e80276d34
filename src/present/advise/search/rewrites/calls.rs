//! Other ways to put the reductions into calls.

use crate::core::index::OperationIndex;
use crate::core::scenario::Workload;
use crate::present::advise::search::batch;
use crate::present::advise::search::change::{CallGrouping, Change, Changes, calls_of};
use crate::present::advise::search::trials::{Freedom, Trials};
use itertools::{Itertools, iproduct};

/// The operations of each call.
type Calls = Vec<Vec<OperationIndex>>;

pub fn regrouped(trials: &Trials) -> Vec<Changes> {
    let base = trials.base;
    let regroupings = [
        Change::Regroup(CallGrouping::Fuse, fused(base, trials.freedom)),
        Change::Regroup(CallGrouping::Separate, separate(base)),
        Change::Regroup(CallGrouping::SplitBySize, split_by_size(base)),
    ];
    let starts = trials.leaders().chain([&trials.present]);
    let candidates = iproduct!(starts, regroupings);
    candidates.map(|(start, regrouping)| start.changes.with(base, [regrouping])).collect()
}

/// A lone operation that does not fit, done in parts. Each part is a new tensor, so this is not
/// proposed where the user's own values would be lost.
pub fn batch_in_parts(trials: &Trials) -> Vec<Changes> {
    if trials.present.score.fits || trials.original.has_values {
        return Vec::new();
    }
    let ways = batch::ways_to_cut(trials.base).into_iter();
    ways.map(|parts| Changes::new(trials.base, [Change::Batch(parts)])).collect()
}

/// Each call joins the one before it, wherever that is safe.
fn fused(workload: &Workload, freedom: Freedom) -> Calls {
    let mut calls = Calls::new();
    for call in calls_of(workload) {
        let may_join = |earlier: &&mut Vec<OperationIndex>| {
            iproduct!(earlier.iter(), &call)
                .all(|(&a, &b)| may_share_a_call(workload, [a, b], freedom))
        };
        match calls.last_mut().filter(may_join) {
            Some(earlier) => earlier.extend(call),
            None => calls.push(call),
        }
    }
    calls
}

fn may_share_a_call(workload: &Workload, both: [OperationIndex; 2], freedom: Freedom) -> bool {
    let [Some(a), Some(b)] = both.map(|it| workload.operation(it).reduce()) else { return false };
    let [a_accum, b_accum] = both.map(|it| workload.call_of(it).accum());
    if a_accum != b_accum || a.output_mapping.is_some() != b.output_mapping.is_some() {
        return false;
    }
    if a.result == Some(b.input) {
        return false;
    }
    // A scenario does not list the work between its calls, which may make one call's tensor from
    // the result of another. Only two reductions of one tensor are surely independent.
    if a.input != b.input {
        return freedom.are_calls_independent;
    }
    // PopLibs joins the inputs of like reductions, and fails if it joins a tensor with itself.
    let shape = &workload[a.input].shape;
    a.op.planned() != b.op.planned() || a.count(shape) != b.count(shape)
}

fn separate(workload: &Workload) -> Calls {
    workload.operations().map(|(operation, _)| vec![operation]).collect()
}

/// Each `reduceMany` shares its workers out by groups and not by work, so small tensors can starve
/// large ones. This cuts each call at the widest gap between the sizes of its tensors.
fn split_by_size(workload: &Workload) -> Calls {
    let size = |&operation: &OperationIndex| workload.input(operation).elements().max(1);
    let mut calls = Calls::new();
    for call in calls_of(workload) {
        let gaps = call.iter().map(size).sorted().dedup().tuple_windows();
        match gaps.max_by_key(|(below, above)| above / below) {
            Some((below, _)) => {
                let (large, small) = call.into_iter().partition(|it| size(it) > below);
                calls.extend([large, small]);
            }
            None => calls.push(call),
        }
    }
    calls
}
