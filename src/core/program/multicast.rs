//! Bringing a tile each value of a broadcast input once, however many of its outputs read it.

use super::declared::Placement;
use super::tile_builder::Fetch;
use super::{Role, TileBuilder, VariableName};
use crate::core::layout::{Span, VarId, push_span, ranges};
use crate::core::problem::Result;
use std::ops::Range;

impl TileBuilder {
    /// Takes what a vertex reads of one variable, and returns where it will find that. If any of it
    /// is on another tile, the distinct values are gathered in a buffer, in their stored order.
    pub fn fetch_once(&mut self, reads: Vec<Span>) -> Result<Vec<Span>> {
        let Some(&Span { var, .. }) = reads.first() else { return Ok(reads) };
        let distinct = ranges::merged(reads.iter().flat_map(distinct_rows).collect());
        if self.holds_all(var, &distinct) {
            return Ok(reads);
        }
        self.budget.spend(distinct.len())?;
        let buffer =
            self.temporary(VariableName::Broadcast, None, Role::Received, self.element(var));
        let room = self.allocate(buffer, ranges::total(&distinct));
        let mut starts = Vec::with_capacity(distinct.len());
        let mut start = room.offset;
        for range in &distinct {
            starts.push(start);
            start += range.len();
        }
        let in_buffer = |stored: usize| {
            let place = distinct.partition_point(|range| range.end <= stored);
            starts[place] + stored - distinct[place].start
        };
        let mut moved = Vec::with_capacity(reads.len());
        for read in reads {
            if read.stride == 0 {
                moved.push(Span { var: buffer, offset: in_buffer(read.offset), ..read });
                continue;
            }
            for row in read.each_row() {
                let start = in_buffer(row.start);
                push_span(&mut moved, Span::new(buffer, start..start + row.len()));
            }
        }
        let sources = distinct.into_iter().map(|range| Span::new(var, range)).collect();
        self.fetches.push(Fetch { sources, room });
        Ok(moved)
    }

    fn holds_all(&self, var: VarId, stored: &[Range<usize>]) -> bool {
        let Placement::Mapped(mapping) = &self.variables[var.0].placement else {
            unreachable!("an input is mapped before it is read")
        };
        let mut homes = stored.iter().flat_map(|range| mapping.runs_within(range.clone()));
        homes.all(|home| home.tile == self.tile)
    }
}

/// A span's rows, or its one row if it repeats that.
fn distinct_rows(span: &Span) -> impl Iterator<Item = Range<usize>> + use<> {
    span.each_row().take(if span.stride == 0 { 1 } else { span.rows })
}
