//! A reduction made in two calls.
//!
//! Where an output's values lie on hundreds of tiles, PopLibs adds a middle stage, and runs it on
//! few tiles with a slow vertex. A first call that leaves a few partial results for each output
//! does the same work on many tiles.

use crate::core::index::OperationIndex;
use crate::core::scenario::{AccumTypes, Reduce, Workload};
use crate::present::advise::search::change::{Change, Changes, FirstCall, has_fixed_output};
use crate::present::advise::search::spread::OutputSpread;
use crate::present::advise::search::trials::Trials;
use itertools::Itertools;

/// With fewer tiles than this for each output, one exchange is quicker than two calls.
const LEAST_DEPTH: usize = 32;
/// How many ways of cutting a reduction are planned.
const LIKELIEST: usize = 2;

/// Every deep reduction cut in its likeliest way, then in its next likeliest.
pub fn of_deep_reductions(trials: &Trials) -> Vec<Changes> {
    let base = trials.base;
    let ways = base.operations().filter_map(|(index, operation)| {
        Some((index, ways_to_cut(base, index, operation.reduce()?)))
    });
    let ways = ways.collect_vec();
    let candidate = |rank: usize| {
        let cut = |(index, ways): &(OperationIndex, Vec<FirstCall>)| {
            Some(Change::TwoCalls(*index, ways.get(rank).or(ways.last())?.clone()))
        };
        let changes = Changes::new(base, ways.iter().filter_map(cut));
        let is_cut = |index| changes.in_two_calls().contains(&index);
        let is_free = |index| is_cut(index) && !has_fixed_output(base, index);
        OutputSpread::Words.given_to(base, &changes, is_free)
    };
    (0..LIKELIEST).map(candidate).collect()
}

/// The likeliest come first. They leave each call about as many tiles to gather from as the other.
fn ways_to_cut(workload: &Workload, index: OperationIndex, reduce: &Reduce) -> Vec<FirstCall> {
    let input = &workload[reduce.input];
    let output_type = reduce.output_type(input.element);
    let values = reduce.count(&input.shape);
    let outputs = input.elements() / values.max(1);
    let depth = (workload.target().tiles / outputs.max(1)).min(values);
    // A conversion to or from an integer, or a type chosen for the partials, would be made twice.
    let keeps_arithmetic = workload.call_of(index).accum() == AccumTypes::default()
        && (output_type == input.element
            || (output_type.is_floating() && input.element.is_floating()));
    if depth < LEAST_DEPTH || outputs == 0 || reduce.segments.is_some() || !keeps_arithmetic {
        return Vec::new();
    }
    let dims = reduce.reduced_dims(&input.shape).into_iter().sorted().dedup().collect_vec();
    let mut ways = Vec::new();
    // How many partial results the dimensions before this one leave for each output.
    let mut left = 1;
    for (place, &dim) in dims.iter().enumerate() {
        let size = input.shape[dim];
        for segments in (1..size.min(depth)).filter(|&count| size.is_multiple_of(count)) {
            let first = FirstCall {
                dims: dims[place..].to_vec(),
                segments: (segments > 1).then_some(segments),
            };
            ways.push((left * segments, first));
        }
        left *= size;
    }
    ways.retain(|&(partials, _)| partials > 1 && partials <= depth);
    ways.sort_by_key(|&(partials, _)| partials + depth / partials);
    ways.into_iter().map(|(_, first)| first).take(LIKELIEST).collect()
}
