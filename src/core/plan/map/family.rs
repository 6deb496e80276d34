//! Which family of vertices a tile uses for a map. That depends on how the values of a broadcast
//! second input repeat along the tile's memory.
//!
//! ```text
//! a a a a a b b b      runs of one value each: scalar
//! a a b b a a b b      a pattern with runs of 2 and a period of 2, twice over: outer
//! a b c a b c a b c    a pattern with runs of 1 and a period of 3, three times over: inner
//! ```

use super::MapRequest;
use super::cycles::{BroadcastPattern, Timing};
use crate::core::ipu::{ElementType, Function, WORKERS};
use crate::core::layout::Span;
use crate::core::program::VertexKind;
use itertools::Itertools;

/// A tile with more runs than this does not give each its own scalar.
const MOST_SCALAR_RUNS: usize = 256;

/// What is the same for every tile of one map.
#[derive(Clone, Copy)]
pub struct Form {
    timing: Timing,
    second: Second,
}

/// What a map's second input is to the choice of a vertex.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Second {
    /// There is none, or it is as large as the output.
    Plain,
    /// It is a number, or one of the inputs has one element.
    Single,
    Broadcast,
}

#[derive(Clone, Copy)]
pub struct Family {
    pub kind: VertexKind,
    /// PopLibs' estimate for the tile.
    pub cycles: u64,
}

/// Consecutive outputs that read one value.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Run {
    value: usize,
    len: usize,
}

impl Form {
    pub fn of(request: &MapRequest, element: ElementType) -> Self {
        let function = request.formula.function;
        let is_single =
            |input: usize| request.is_broadcast(input) && request.layout(input).elements() == 1;
        let second = match request.inputs.len() {
            1 if request.formula.number.is_some() => Second::Single,
            2 if is_single(1) || (function.commutes() && is_single(0)) => Second::Single,
            2 if request.is_broadcast(1) => Second::Broadcast,
            _ => Second::Plain,
        };
        Self { timing: Timing { function, element, in_place: request.in_place }, second }
    }
}

impl Family {
    /// `regions` are the lengths of the tile's regions, and `reads` has what each of them reads of
    /// the last input if that is broadcast.
    pub fn of(Form { timing, second }: Form, regions: &[usize], reads: &[Vec<Span>]) -> Self {
        let special = match second {
            Second::Plain => None,
            Second::Single => Some(Self::scalar(timing.scalar(regions, true).cycles)),
            Second::Broadcast => Self::for_broadcast(timing, reads),
        };
        special
            .unwrap_or_else(|| Self { kind: VertexKind::MapPlain, cycles: timing.plain(regions) })
    }

    fn scalar(cycles: u64) -> Self {
        Self { kind: VertexKind::MapScalar, cycles }
    }

    fn for_broadcast(timing: Timing, reads: &[Vec<Span>]) -> Option<Self> {
        let runs = reads.iter().map(|spans| runs(spans)).collect_vec();
        let by_region = runs.iter().map(|runs| patterns(runs)).collect_vec();
        let is_irregular = by_region.iter().any(|patterns| patterns.len() > 1);
        let is_one_each = runs.iter().all(|runs| matches!(runs[..], [Run { len: 2.., .. }]));
        let runs = runs.concat();
        if runs.len() <= MOST_SCALAR_RUNS && (is_irregular || is_one_each) {
            let lens = runs.iter().map(|run| run.len).collect_vec();
            let scalar = timing.scalar(&lens, runs.iter().map(|run| run.value).all_equal());
            if !scalar.is_fragmented {
                return Some(Self::scalar(scalar.cycles));
            }
        }
        let patterns = by_region.concat();
        if suits_inner(timing, &patterns) {
            return Some(Self { kind: VertexKind::MapInner, cycles: timing.inner(&patterns) });
        }
        suits_outer(timing, &patterns)
            .then(|| Self { kind: VertexKind::MapOuter, cycles: timing.outer(&patterns) })
    }
}

fn suits_inner(Timing { function, element, .. }: Timing, patterns: &[BroadcastPattern]) -> bool {
    let period = patterns[0].period;
    let has_vertex = function == Function::Div
        || (element == ElementType::Half && period.is_multiple_of(element.vector_width()));
    has_vertex && patterns.iter().all(|it| it.run == 1 && it.repeats > 1 && it.period == period)
}

fn suits_outer(timing: Timing, patterns: &[BroadcastPattern]) -> bool {
    timing.function != Function::Div
        && patterns.len() <= WORKERS
        && patterns.iter().all(|pattern| pattern.run > 1 && pattern.period > 1)
        && patterns.iter().map(|pattern| timing.is_short(pattern.run)).all_equal()
}

fn runs(spans: &[Span]) -> Vec<Run> {
    let mut runs = Vec::<Run>::new();
    let mut add = |value, len| match runs.last_mut() {
        Some(last) if last.value == value => last.len += len,
        _ => runs.push(Run { value, len }),
    };
    for span in spans {
        match (span.stride, span.len) {
            (0, 1) => add(span.offset, span.rows),
            _ => span.each_row().flatten().for_each(|value| add(value, 1)),
        }
    }
    runs
}

/// Cuts a region's runs greedily into patterns.
fn patterns(mut runs: &[Run]) -> Vec<BroadcastPattern> {
    let mut patterns = Vec::new();
    while let [first, later @ ..] = runs {
        let is_new = |run: &&Run| run.len == first.len && run.value != first.value;
        let period = 1 + later.iter().take_while(is_new).count();
        let repeats = runs.chunks(period).take_while(|turn| *turn == &runs[..period]).count();
        patterns.push(BroadcastPattern { run: first.len, period, repeats });
        runs = &runs[period * repeats..];
    }
    patterns
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_region_is_cut_into_whole_repeats_and_what_is_left() {
        let runs =
            [(1, 3), (0, 2), (1, 2), (0, 2), (1, 2), (0, 2)].map(|(value, len)| Run { value, len });
        let found = patterns(&runs).iter().map(|it| (it.run, it.period, it.repeats)).collect_vec();
        assert_eq!(found, [(3, 1, 1), (2, 2, 2), (2, 1, 1)]);
    }
}
