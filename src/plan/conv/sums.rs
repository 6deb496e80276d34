//! One stage's vertices on one tile.

use super::{Rows, vertex};
use crate::layout::{Span, even_cut, push_span, ranges};
use crate::problem::Result;
use crate::program::{Job, Kernel, Placed, TileBuilder, Vertex, VertexKind};
use crate::words::count;
use std::ops::Range;

/// Room is made at once for a span from each of up to this many rows.
const USUAL_HEIGHT: usize = 16;

pub struct Sums {
    pub from: Rows,
    pub to: Rows,
    pub columns: usize,
    pub kernel: Kernel,
    pub fast_reduce: bool,
    /// The last original row of which each tile holds anything.
    pub last_row: Vec<usize>,
}

impl Sums {
    /// A vertex for each row of the result in which the tile has ranges.
    pub fn place(&self, builder: &mut TileBuilder, own: &[Range<usize>]) -> Result<()> {
        own.chunk_by(|a, b| a.start / self.columns == b.start / self.columns)
            .try_for_each(|own| self.sum(builder, own))
    }

    fn sum(&self, builder: &mut TileBuilder, own: &[Range<usize>]) -> Result<()> {
        let Self { from, to, columns, kernel, .. } = self;
        let (tile, made) = (builder.tile, own[0].start / columns);
        let rows = even_cut(from.depth, made, to.depth)..even_cut(from.depth, made + 1, to.depth);
        let (height, width) = (rows.len(), ranges::total(own));
        let (kind, slow) =
            vertex::choose(builder.target.chip, kernel.input, height, width, self.fast_reduce);
        note_limits(builder, height, width);
        // These variants start from the row that PopLibs expects to find on the tile.
        let initial = rows.start
            + if kind == VertexKind::ConvGeneral {
                0
            } else {
                self.last_row[tile.index()] % height
            };
        let mut inputs = Vec::with_capacity(height.min(USUAL_HEIGHT));
        for row in [initial].into_iter().chain(rows.filter(|&row| row != initial)) {
            for range in own {
                let start = row * columns + range.start % columns;
                for stored in from.to_stored.runs(start..start + range.len()) {
                    builder.budget.spend(1)?;
                    push_span(&mut inputs, Span::new(from.var, stored));
                }
            }
        }
        let outputs = own.iter().map(|range| Span::new(to.var, range.clone())).collect();
        let (jobs, estimate) = (
            vec![Job { inputs, outputs, inner: 1 }],
            vertex::estimate(kind, *kernel, height, width),
        );
        let vertex = Vertex { tile, kind, kernel: *kernel, jobs, estimate, slow };
        builder.place(0, Placed { vertex, gather: height > 1 && own.len() > 1 })
    }
}

fn note_limits(builder: &mut TileBuilder, rows: usize, columns: usize) {
    let (tile, repeats) = (builder.tile, builder.target.chip.largest_count());
    if rows > repeats {
        let text = || {
            format!(
                "On {tile}, one vertex adds {} rows, past the hardware's repeat count of {}. PopLibs 3.4 notices but never raises its error. This plan adds them all.",
                count(rows),
                count(repeats)
            )
        };
        builder.caveats.note("repeat count", text);
    }
    if rows > 1 && columns > u16::MAX.into() {
        let text = || {
            format!(
                "On {tile}, one vertex has {} elements, past the 65,535 that its 16-bit field holds. PopLibs 3.4 neither checks nor splits it. This plan adds them all.",
                count(columns)
            )
        };
        builder.caveats.note("element count", text);
    }
}
