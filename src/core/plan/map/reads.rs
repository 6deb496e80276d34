//! The elements of a map's input that go with the elements of its output.

use crate::core::layout::{IndexMap, Span, VarId, push_span};
use crate::core::problem::Result;
use crate::core::program::{Budget, Port};
use itertools::Itertools;
use std::ops::Range;

/// Finds the elements of one input that go with stored elements of the output.
pub struct InputReader {
    pub var: VarId,
    pub is_broadcast: bool,
    /// From an index into the stored output to one into the stored input. It is `None` if the input
    /// is laid out exactly as the output is, so that each tile reads its own shard in order.
    pub route: Option<IndexMap>,
}

impl InputReader {
    /// `source` takes an element of the output to its element of the input, both as seen.
    pub fn new(output: &Port, input: &Port, source: &IndexMap) -> Self {
        let is_broadcast = input.elements() < output.elements();
        let to_stored = &input.view.to_stored;
        let route = if !is_broadcast && input.view == output.view {
            (input.mapping != output.mapping).then(|| IndexMap::new([(usize::MAX, 1)]))
        } else {
            let direct = source.then(to_stored).and_then(|both| output.view.stored_through(&both));
            direct.or_else(|| Some(output.view.to_seen.chain(source).chain(to_stored)))
        };
        Self { var: input.var, is_broadcast, route }
    }

    /// What a region of the output reads along the route, in order. A span with a stride of 0
    /// repeats one value.
    pub fn spans(&self, region: &[Range<usize>], budget: &mut Budget) -> Result<Vec<Span>> {
        let mut spans = Vec::new();
        let Some(route) = &self.route else { return Ok(spans) };
        for stored in region.iter().cloned() {
            for (offset, stride, rows) in route.progressions(stored) {
                push_read(&mut spans, Span { var: self.var, offset, len: 1, stride, rows });
                budget.foresee(spans.len())?;
            }
        }
        budget.spend(spans.len())?;
        Ok(spans)
    }
}

/// Appends a span of single elements. Repeats of the last span's one value join that span.
fn push_read(spans: &mut Vec<Span>, span: Span) {
    match spans.last_mut() {
        Some(last) if let Some(both) = repeated(*last, span) => *last = both,
        _ => push_span(spans, span),
    }
}

/// Collects spans, joining consecutive reads of one row into a single span with a stride of 0.
pub fn with_repeats_joined(spans: impl Iterator<Item = Span>) -> Vec<Span> {
    spans.coalesce(|last, next| repeated(last, next).ok_or((last, next))).collect()
}

/// Two spans as one with a stride of 0, if both read only one row and it is the same row.
fn repeated(first: Span, second: Span) -> Option<Span> {
    let has_one_row = |span: Span| span.stride == 0 || span.rows == 1;
    let is_same_row = (first.offset, first.len) == (second.offset, second.len);
    (is_same_row && has_one_row(first) && has_one_row(second)).then_some(Span {
        stride: 0,
        rows: first.rows + second.rows,
        ..first
    })
}
