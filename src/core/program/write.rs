//! A tile's work as a list of writes, and the cells that each write reads.

use super::{Cell, Job, TileWork, Vertex};
use crate::core::index::ShardOffset;
use crate::core::ipu::Tile;
use crate::core::layout::{Span, VarId};
use itertools::Either;
use std::ops::Range;

/// Consecutive cells of one tile's shard of a variable.
#[derive(Clone, Debug)]
pub struct CellRun {
    pub var: VarId,
    pub tile: Tile,
    pub offsets: Range<usize>,
}

impl CellRun {
    pub fn cell(&self, nth: usize) -> Cell {
        Cell { var: self.var, tile: self.tile, offset: ShardOffset(self.offsets.start + nth) }
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.offsets.len()).map(move |nth| self.cell(nth))
    }
}

impl From<Cell> for CellRun {
    fn from(Cell { var, tile, offset: ShardOffset(offset) }: Cell) -> Self {
        Self { var, tile, offsets: offset..offset + 1 }
    }
}

/// Cells that one move or one job fills together.
#[derive(Clone, Debug)]
pub struct Write {
    pub cells: CellRun,
    pub writer: Writer,
    /// The place of the first cell among all that the move or the job fills.
    pub first_place: usize,
}

#[derive(Clone, Copy, Debug)]
pub enum Writer {
    /// A move of these cells, which may be on the same tile.
    Move { tile: Tile, cells: Span },
    /// One job of one of the work's vertices.
    Job { vertex: usize, job: usize },
}

impl Write {
    /// The part of the write that fills these offsets, which must be among its own.
    pub fn narrowed(&self, offsets: Range<usize>) -> Self {
        Self {
            first_place: self.first_place + (offsets.start - self.cells.offsets.start),
            cells: CellRun { offsets, ..self.cells },
            writer: self.writer,
        }
    }

    /// The places of its cells among all that the move or the job fills.
    pub fn places(&self) -> Range<usize> {
        self.first_place..self.first_place + self.cells.offsets.len()
    }

    /// A write of its own for each cell.
    pub fn each_cell(&self) -> impl Iterator<Item = Self> {
        self.cells.offsets.clone().map(|offset| self.narrowed(offset..offset + 1))
    }
}

impl TileWork {
    /// Visits the writes in the order in which they happen.
    pub fn for_each_write(&self, mut visit: impl FnMut(Write)) {
        for transfer in &self.transfers {
            for &(from, to) in &transfer.lanes {
                transfer.moves.for_each(|moved| {
                    let offsets = moved.to_offset..moved.to_offset + moved.elements();
                    let cells = CellRun { var: to, tile: moved.to, offsets };
                    let writer = Writer::Move { tile: moved.from, cells: moved.source(from) };
                    visit(Write { cells, writer, first_place: 0 });
                });
            }
        }
        for (vertex, Vertex { tile, jobs, .. }) in self.vertices.iter().enumerate() {
            for (job, Job { outputs, .. }) in jobs.iter().enumerate() {
                let mut first_place = 0;
                for span in outputs {
                    for offsets in span.each_row() {
                        let cells = CellRun { var: span.var, tile: *tile, offsets };
                        visit(Write { cells, writer: Writer::Job { vertex, job }, first_place });
                        first_place += span.len;
                    }
                }
            }
        }
    }

    /// The cells that go into one of this work's writes, in the order in which they are read.
    pub fn sources<'a>(&'a self, write: &'a Write) -> impl Iterator<Item = CellRun> {
        match &write.writer {
            Writer::Move { tile, cells } => {
                Either::Left(runs_at(*tile, std::slice::from_ref(cells), [write.places()]))
            }
            &Writer::Job { vertex, job } => {
                let job = &self.vertices[vertex].jobs[job];
                Either::Right(job.sources(write.cells.tile, write.places()))
            }
        }
    }
}

impl Job {
    /// The cells that go into some of the outputs, in the order in which they are read.
    pub fn sources(&self, tile: Tile, places: Range<usize>) -> impl Iterator<Item = CellRun> {
        // All the outputs together read every input, which is far quicker to list as one turn.
        let width = self.width();
        let inner = if places.len() == width { self.depth() } else { self.inner };
        let turns = self.depth().checked_div(inner).unwrap_or(0);
        let read = (0..turns).map(move |turn| {
            (turn * width + places.start) * inner..(turn * width + places.end) * inner
        });
        runs_at(tile, &self.inputs, read)
    }

    /// The cells from the first input of one output to the first input of a later one. They hold
    /// some of what goes into each of those outputs, and nothing that goes into any other.
    pub fn first_sources(&self, tile: Tile, places: Range<usize>) -> impl Iterator<Item = CellRun> {
        let read = places.start * self.inner..(places.end - 1) * self.inner + 1;
        runs_at(tile, &self.inputs, [read])
    }

    /// The cells that go into one output, in order.
    pub fn operands(&self, tile: Tile, place: usize) -> impl Iterator<Item = Cell> {
        self.sources(tile, place..place + 1).flat_map(CellRun::cells)
    }
}

/// The cells at some ranges of places in the sequence that `spans` make. The ranges must ascend.
fn runs_at(
    tile: Tile,
    mut spans: &[Span],
    ranges: impl IntoIterator<Item = Range<usize>>,
) -> impl Iterator<Item = CellRun> {
    let mut ranges = ranges.into_iter();
    let mut places = 0..0;
    // The place at which the first of the remaining spans begins.
    let mut passed = 0;
    std::iter::from_fn(move || {
        while places.is_empty() {
            places = ranges.next()?;
        }
        while places.start >= passed + spans.first()?.elements() {
            passed += spans[0].elements();
            spans = &spans[1..];
        }
        let span = spans[0];
        let place = places.start - passed;
        let len = (span.len - place % span.len).min(places.len());
        let offset = span.at(place);
        places.start += len;
        Some(CellRun { var: span.var, tile, offsets: offset..offset + len })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use itertools::Itertools;

    #[test]
    fn the_operands_of_an_output_are_the_inputs_that_are_folded_into_it() {
        let tile = Tile::new(0);
        let [whole, strided, repeated, output] = [0, 1, 2, 3].map(VarId);
        let inputs = vec![
            Span::new(whole, 3..8),
            Span { var: strided, offset: 1, len: 3, stride: 7, rows: 5 },
            Span { var: repeated, offset: 7, len: 1, stride: 0, rows: 4 },
        ];
        for (width, inner) in [(1, 1), (1, 24), (4, 1), (4, 3), (6, 2), (24, 1)] {
            let outputs = vec![Span::new(output, 0..width)];
            let job = Job { inputs: inputs.clone(), outputs, inner };
            let by_place = job.input_cells(tile).into_group_map();
            for place in 0..width {
                assert_eq!(job.operands(tile, place).collect_vec(), by_place[&place]);
            }
        }
    }
}
