//! Other layouts for a workload's main tensor: to create it in, or to copy it into.
//!
//! After its copy, a plan is that of a tensor created in the copy's layout. So each layout is first
//! planned as if created, which is quick, and a copy is planned only for the few that look best.
//! The guesses here only choose what to plan.

use crate::core::cost::high_rearranging_cycles;
use crate::core::index::TensorIndex;
use crate::core::ipu::{Cycles, EXCHANGE_BYTES_PER_CYCLE};
use crate::core::scenario::{CopyTo, Operation, Tensor, Workload};
use crate::present::advise::search::change::{
    Change, Changes, Demand, has_fixed_output, keeps_order,
};
use crate::present::advise::search::layouts::{CandidateLayout, for_sum};
use crate::present::advise::search::places::{largest_shard, lies_as};
use crate::present::advise::search::spread::OutputSpread;
use crate::present::advise::search::trials::{Trial, Trials};
use itertools::{Itertools, chain};
use std::cmp::Reverse;

/// This many layouts are planned for being the likeliest in themselves, and as many again for
/// being the likeliest after a copy.
const LIKELIEST: usize = 6;
/// This many are planned where that is slow, or only to keep the tensor's own order.
const A_FEW: usize = 2;
/// A tensor that is summed in more ways than this is laid out for the first ones.
const MOST_WAYS: usize = 3;
pub const MOST_COPIES: usize = 3;

/// The largest tensor that the caller provides. It is `None` if that is empty, or if the workload
/// has several parts, each of which has a main tensor of its own.
pub fn main_tensor(trials: &Trials) -> Option<TensorIndex> {
    let (largest, tensor) =
        trials.base.given_tensors().min_by_key(|(_, it)| Reverse(it.elements()))?;
    (tensor.elements() > 0 && !trials.original.has_several_parts()).then_some(largest)
}

pub fn without_copies(trials: &Trials) -> Vec<Changes> {
    let uncopied = trials.base.given_tensors().map(|(tensor, _)| Change::Copy(tensor, None));
    vec![Changes::new(trials.base, uncopied)]
}

/// The tensor created in each likely layout.
pub fn created(trials: &Trials) -> Vec<Changes> {
    let base = trials.base;
    match main_tensor(trials) {
        Some(tensor) if !base.is_only_ranked(tensor) => {
            created_for_sums(trials, tensor, &Changes::default())
        }
        Some(tensor) if !base.has_top_k_layout(tensor) => {
            vec![Changes::new(base, [Change::Create(tensor, CopyTo::default())])]
        }
        _ => Vec::new(),
    }
}

/// The likely layouts for each way in which the tensor is summed, each added to `start`.
pub fn created_for_sums(trials: &Trials, index: TensorIndex, start: &Changes) -> Vec<Changes> {
    let base = trials.base;
    let tensor = &base[index];
    let target = start.target(base);
    // A map keeps its input's layout, so this one also decides that of results of the same shape.
    let reduced_dims = |(reader, operation)| match operation {
        _ if base.input(reader).shape != tensor.shape => None,
        Operation::Reduce(reduce) => {
            Some(reduce.reduced_dims(&tensor.shape).into_iter().sorted().collect())
        }
        Operation::Conv(_) => Some(vec![0]),
        Operation::TopK(_) | Operation::Map(_) | Operation::Layer(_) => None,
    };
    // A convolution's sum is planned a run of its own order at a time, so other orders are slow.
    let is_slow = base.operations().any(|(_, operation)| operation.conv().is_some());
    let most = if is_slow { A_FEW } else { LIKELIEST };
    let mut candidates = Vec::new();
    for reduced in
        base.operations().filter_map::<Vec<usize>, _>(reduced_dims).unique().take(MOST_WAYS)
    {
        let mut layouts = for_sum(tensor, &reduced, target, base.is_chained());
        layouts.retain(|layout| layout.floor < trials.present.score.net());
        let in_order = layouts.iter().filter(|layout| keeps_order(tensor, &layout.spec));
        let after_copy = layouts
            .iter()
            .sorted_by_cached_key(|it| it.guess + copy_guess(tensor, &it.spec, it.shard));
        for layout in chain!(layouts.iter().take(most), in_order.take(A_FEW), after_copy.take(most))
        {
            if start.has_fewer_tiles() || !lies_as(base, index, &layout.spec) {
                let created = start.with(base, [Change::Create(index, layout.spec.clone())]);
                candidates.push(with_likely_outputs(base, created, layout));
            }
        }
    }
    candidates
}

/// Where partials meet, a thin output is nearly always the best, so a layout is first planned with
/// that. So is one whose results PopLibs would send away to fill words. A given output stays.
fn with_likely_outputs(base: &Workload, created: Changes, layout: &CandidateLayout) -> Changes {
    let spread = match layout.depth {
        1 if base.is_chained() => OutputSpread::Beside { grain: 1 },
        1 if layout.has_lone_outputs => OutputSpread::Linear { grain: 1 },
        1 => return created,
        _ => OutputSpread::Words,
    };
    spread.given_to(base, &created, |operation| !has_fixed_output(base, operation))
}

/// The tensor copied into the layouts that look best after a copy.
pub fn copied(trials: &Trials) -> Vec<Changes> {
    let best = worth_copying_into(trials).into_iter().take(MOST_COPIES);
    best.map(|trial| trial.changes.by_copying(trials.base)).collect()
}

/// The best trial of each created layout, if a copy into it may beat every other drop-in. The
/// likeliest comes first.
pub fn worth_copying_into<'a>(trials: &'a Trials) -> Vec<&'a Trial> {
    let base = trials.base;
    let Some(tensor) = main_tensor(trials) else { return Vec::new() };
    let is_plain_drop_in =
        |trial: &&Trial| trial.kind.demand < Demand::Creation && !trial.kind.is_fused;
    let to_beat =
        trials.sound().find(is_plain_drop_in).unwrap_or(&trials.present).score.cycles_high;
    let mut best: Vec<(&Trial, &CopyTo)> = Vec::new();
    for trial in trials.sound().filter(|trial| !trial.changes.has_fewer_tiles()) {
        if let Some((_, layout)) = trial.changes.created().next()
            && best.iter().all(|(_, known)| *known != layout)
        {
            best.push((trial, layout));
        }
    }
    // The work within tiles is paid however little has to travel.
    best.retain(|(trial, layout)| {
        let shard = largest_shard(base, tensor, layout);
        trial.score.cycles + rearranging_guess(&base[tensor], layout, shard) < to_beat
    });
    best.sort_by_cached_key(|(trial, layout)| {
        trial.score.cycles + copy_guess(&base[tensor], layout, largest_shard(base, tensor, layout))
    });
    best.into_iter().map(|(trial, _)| trial).collect()
}

/// Roughly what a copy takes, if the fullest tile must receive all of its `shard` elements.
fn copy_guess(tensor: &Tensor, layout: &CopyTo, shard: usize) -> Cycles {
    let on_the_wire = Cycles(tensor.element.bytes(shard).0 / EXCHANGE_BYTES_PER_CYCLE as u64);
    on_the_wire + rearranging_guess(tensor, layout, shard)
}

fn rearranging_guess(tensor: &Tensor, layout: &CopyTo, shard: usize) -> Cycles {
    let piece = tensor.laid_out_as(layout.clone()).view().run_length_in(&tensor.view());
    high_rearranging_cycles(tensor.element.bytes(shard), tensor.element.bytes(piece))
}
