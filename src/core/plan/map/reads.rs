//! What each tile writes of a map's output, and the elements of an input that it reads for that.

use crate::core::ipu::Tile;
use crate::core::layout::{
    IndexMap, Intervals, Regions, Shards, Span, TensorLayout, VarId, push_span,
};
use crate::core::problem::Result;
use crate::core::program::{Budget, Port};
use std::ops::Range;
use std::rc::Rc;

/// Each tile's runs of contiguous output memory.
pub struct TileRegions {
    shards: Shards,
    listed: Option<Rc<Regions>>,
}

impl TileRegions {
    pub fn of(output: &TensorLayout) -> Self {
        Self { shards: Shards::of(&output.mapping), listed: output.regions.clone() }
    }

    pub fn tiles(&self) -> Vec<Tile> {
        self.shards.tiles()
    }

    /// Each region's stored elements, in the order in which they lie.
    pub fn on(&self, tile: Tile) -> Vec<Intervals> {
        match &self.listed {
            Some(regions) => regions.on(tile).iter().map(|it| it.intervals.clone()).collect(),
            None => self.shards.on(tile).map(|range| vec![range]).collect(),
        }
    }
}

/// Finds the elements of one input that go with stored elements of the output.
pub struct InputReader {
    var: VarId,
    pub is_broadcast: bool,
    /// From an index into the stored output to one into the stored input.
    route: IndexMap,
}

impl InputReader {
    /// `source` takes an element of the output to its element of the input, both as seen.
    pub fn new(output: &Port, input: &Port, source: &IndexMap) -> Self {
        let is_broadcast = input.elements() < output.elements();
        let to_stored = &input.view.to_stored;
        let route = if !is_broadcast && input.view == output.view {
            IndexMap::new([(usize::MAX, 1)])
        } else {
            let direct = source.then(to_stored).and_then(|both| output.view.stored_through(&both));
            direct.unwrap_or_else(|| output.view.to_seen.chain(source).chain(to_stored))
        };
        Self { var: input.var, is_broadcast, route }
    }

    /// What a region of the output reads, in order. A span with a stride of 0 repeats one value.
    pub fn spans(&self, region: &[Range<usize>], budget: &mut Budget) -> Result<Vec<Span>> {
        let mut spans = Vec::new();
        for stored in region.iter().cloned() {
            for (offset, stride, rows) in self.route.progressions(stored) {
                self.push(&mut spans, Span { var: self.var, offset, len: 1, stride, rows });
                budget.foresee(spans.len())?;
            }
        }
        budget.spend(spans.len())?;
        Ok(spans)
    }

    /// Appends a span of single elements. Repeats of the last span's one value join that span.
    fn push(&self, spans: &mut Vec<Span>, span: Span) {
        let is_one_value = |span: &Span| span.len == 1 && (span.stride == 0 || span.rows == 1);
        match spans.last_mut() {
            Some(last)
                if is_one_value(last) && is_one_value(&span) && last.offset == span.offset =>
            {
                *last = Span { stride: 0, rows: last.rows + span.rows, ..span };
            }
            _ => push_span(spans, span),
        }
    }
}
