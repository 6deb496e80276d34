//! One stage's vertices on one tile.

use super::vertex::Sum;
use crate::core::layout::{IndexMap, Mapping, Span, VarId, even_cut, push_span, ranges};
use crate::core::problem::Result;
use crate::core::program::{
    Caveat, ComputeSet, Job, Kernel, Placed, TileBuilder, Vertex, VertexKind,
};
use std::ops::Range;
use std::rc::Rc;

/// Room is made at once for a span from each of up to this many rows.
const USUAL_ROWS: usize = 16;

pub struct Sums {
    pub from: Rows,
    pub to: Rows,
    pub columns: usize,
    pub kernel: Kernel,
    pub fast_reduce: bool,
    /// The last original row of which each tile holds anything.
    pub last_rows: Vec<usize>,
}

/// A matrix of partials, row-major once seen through `to_stored`.
#[derive(Clone)]
pub struct Rows {
    pub var: VarId,
    pub mapping: Rc<Mapping>,
    pub to_stored: IndexMap,
    pub depth: usize,
}

impl Sums {
    /// A vertex for each row of the result in which the tile has ranges.
    pub fn place(&self, builder: &mut TileBuilder, results: &[Range<usize>]) -> Result<()> {
        for in_one_row in results.chunk_by(|a, b| self.row_of(a) == self.row_of(b)) {
            self.place_one(builder, in_one_row)?;
        }
        Ok(())
    }

    fn row_of(&self, results: &Range<usize>) -> usize {
        results.start / self.columns
    }

    fn place_one(&self, builder: &mut TileBuilder, results: &[Range<usize>]) -> Result<()> {
        let Self { from, to, kernel, .. } = self;
        let tile = builder.tile;
        let first_row_for = |result_row| even_cut(from.depth, result_row, to.depth);
        let result_row = self.row_of(&results[0]);
        let rows = first_row_for(result_row)..first_row_for(result_row + 1);
        let sum = Sum { kernel: *kernel, rows: rows.len(), columns: ranges::total(results) };
        let (kind, slow) = sum.choose_vertex(builder.target.chip, self.fast_reduce);
        note_limits(builder, sum);

        // The faster variants start from the row that PopLibs expects to find on the tile.
        let initial_row = match kind {
            VertexKind::ConvGeneral => rows.start,
            _ => rows.start + self.last_rows[tile.index()] % rows.len(),
        };
        let other_rows = rows.filter(|&row| row != initial_row);
        let mut inputs = Vec::with_capacity(sum.rows.min(USUAL_ROWS));
        for row in std::iter::once(initial_row).chain(other_rows) {
            for range in results {
                let start = row * self.columns + range.start % self.columns;
                for stored in from.to_stored.progressions(start..start + range.len()) {
                    builder.budget.spend(1)?;
                    let (offset, stride, count) = stored;
                    let span = Span { var: from.var, offset, len: 1, stride, rows: count };
                    push_span(&mut inputs, span);
                }
            }
        }
        let outputs = results.iter().map(|range| Span::new(to.var, range.clone())).collect();
        let jobs = vec![Job { inputs, outputs, inner: 1 }];
        let vertex =
            Vertex { tile, kind, kernel: *kernel, jobs, estimate: sum.estimate(kind), slow };
        let gather = sum.rows > 1 && results.len() > 1;
        builder.place(ComputeSet::First, Placed { vertex, gather })
    }
}

fn note_limits(builder: &mut TileBuilder, Sum { rows, columns, .. }: Sum) {
    let tile = builder.tile;
    let limit = builder.target.chip.largest_count();
    if rows > limit {
        builder.caveats.note(Caveat::RepeatCount { tile, rows, limit });
    }
    if rows > 1 && columns > u16::MAX.into() {
        builder.caveats.note(Caveat::ElementCount { tile, columns });
    }
}
