//! Where a cell came from: the write that filled it, and the cells that the write read. This needs
//! no values.
//!
//! Every question is asked backwards, from a cell to its sources. So a value may be read by any
//! number of tiles, and a vertex may read any number of operands.

use super::{Action, Cell, Job, Routine, TileWork, Vertex};
use crate::core::index::{ShardOffset, StepNumber};
use crate::core::ipu::Tile;
use crate::core::layout::Span;
use itertools::Either;
use std::rc::Rc;

/// The write that filled one cell.
pub struct Provenance {
    pub step: StepNumber,
    work: Rc<TileWork>,
    write: Write,
    /// How many of the work's writes come before this one.
    earlier_writes: usize,
    /// Which of the write's cells it is.
    nth: usize,
}

/// Cells of one tile that one move or one job fills together.
#[derive(Clone, Copy, Debug)]
pub struct Write {
    pub tile: Tile,
    pub cells: Span,
    pub writer: Writer,
}

#[derive(Clone, Copy, Debug)]
pub enum Writer {
    /// A move of these cells, which may be on the same tile.
    Move { tile: Tile, cells: Span },
    /// One job of one of the work's vertices. The cells are its outputs from `first_place` on.
    Job { vertex: usize, job: usize, first_place: usize },
}

impl Provenance {
    /// The last write of a cell up to and including a step. It is `None` for a cell of an input.
    /// A network's compare-and-swap is no write, as the values decide what it moves.
    pub fn of(routine: &Routine, cell: Cell, as_of: StepNumber) -> Option<Self> {
        let live = &routine.variable(cell.var).live;
        let steps = routine.steps_until(as_of).iter().rev();
        steps.filter(|step| live.contains(&step.number)).find_map(|step| {
            let mut works = works_writing_to(&step.action, cell.tile);
            works.find_map(|work| Self::within(step.number, work, cell, usize::MAX))
        })
    }

    /// The provenance of one of this write's sources, as the source was when it was read.
    pub fn of_source(&self, routine: &Routine, source: Cell) -> Option<Self> {
        Self::within(self.step, self.work.clone(), source, self.earlier_writes)
            .or_else(|| Self::of(routine, source, self.step.previous()))
    }

    /// The last write of a cell among the first `writes` of a work.
    fn within(step: StepNumber, work: Rc<TileWork>, cell: Cell, writes: usize) -> Option<Self> {
        let mut found = None;
        let mut passed = 0;
        work.for_each_write(|write| {
            if let Some(nth) = write.place_of(cell).filter(|_| passed < writes) {
                found = Some((write, passed, nth));
            }
            passed += 1;
        });
        let (write, earlier_writes, nth) = found?;
        Some(Self { step, work, write, earlier_writes, nth })
    }

    pub fn cell(&self) -> Cell {
        self.write.cell(self.nth)
    }

    /// The cells that went into it, in order: one for a copy, and none for a fill.
    pub fn sources(&self) -> impl Iterator<Item = Cell> {
        self.work.sources(self.write, self.nth)
    }

    /// The original, if a move made the cell.
    pub fn copied_from(&self) -> Option<Cell> {
        match self.write.writer {
            Writer::Move { .. } => self.sources().next(),
            Writer::Job { .. } => None,
        }
    }

    /// The vertex and the job that made the cell, and its place among the job's outputs.
    pub fn job(&self) -> Option<(&Vertex, &Job, usize)> {
        let Writer::Job { vertex, job, first_place } = self.write.writer else { return None };
        let vertex = &self.work.vertices[vertex];
        Some((vertex, &vertex.jobs[job], first_place + self.nth))
    }
}

/// An exchange lists a move with whichever tile fetches or delivers it.
fn works_writing_to(action: &Action, tile: Tile) -> impl Iterator<Item = Rc<TileWork>> {
    // A rearrangement keeps no figures by which to tell.
    let is_rule = action.is_rearrangement();
    let tile_steps = action.tile_steps().iter().filter(move |own| {
        is_rule || own.tile == tile || own.transfer_stats.iter().any(|stats| stats.to == tile)
    });
    tile_steps.map(|tile_step| tile_step.work())
}

impl Write {
    pub fn cell(&self, nth: usize) -> Cell {
        cell_of(self.tile, self.cells, nth)
    }

    fn place_of(&self, cell: Cell) -> Option<usize> {
        let is_near = cell.tile == self.tile && cell.var == self.cells.var;
        is_near.then(|| self.cells.place_of(cell.offset.0))?
    }
}

impl TileWork {
    /// Visits its writes in the order in which they happen.
    pub fn for_each_write(&self, mut visit: impl FnMut(Write)) {
        for transfer in &self.transfers {
            for &(from, to) in &transfer.lanes {
                transfer.moves.for_each(|moved| {
                    let cells = Span::new(to, moved.to_offset..moved.to_offset + moved.elements());
                    let writer = Writer::Move { tile: moved.from, cells: moved.source(from) };
                    visit(Write { tile: moved.to, cells, writer });
                });
            }
        }
        for (vertex, Vertex { tile, jobs, .. }) in self.vertices.iter().enumerate() {
            for (job, Job { outputs, .. }) in jobs.iter().enumerate() {
                let mut first_place = 0;
                for &cells in outputs {
                    let writer = Writer::Job { vertex, job, first_place };
                    visit(Write { tile: *tile, cells, writer });
                    first_place += cells.elements();
                }
            }
        }
    }

    /// The cells that go into the `nth` cell of one of its writes, in order.
    pub fn sources(&self, write: Write, nth: usize) -> impl Iterator<Item = Cell> {
        match write.writer {
            Writer::Move { tile, cells } => Either::Left([cell_of(tile, cells, nth)].into_iter()),
            Writer::Job { vertex, job, first_place } => {
                let job = &self.vertices[vertex].jobs[job];
                Either::Right(job.operands(write.tile, first_place + nth))
            }
        }
    }
}

impl Job {
    /// The cells that go into one of its outputs, in order.
    pub fn operands(&self, tile: Tile, place: usize) -> impl Iterator<Item = Cell> {
        let width = self.width();
        let mut spans = self.inputs.iter();
        let mut span = spans.next();
        // How many of the job's inputs come before that span.
        let mut passed = 0;
        (0..self.depth()).map_while(move |nth| {
            let input = (nth / self.inner * width + place) * self.inner + nth % self.inner;
            while input >= passed + span?.elements() {
                passed += span?.elements();
                span = spans.next();
            }
            Some(cell_of(tile, *span?, input - passed))
        })
    }
}

fn cell_of(tile: Tile, span: Span, nth: usize) -> Cell {
    Cell { var: span.var, tile, offset: ShardOffset(span.at(nth)) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::ipu::{ElementType, Op};
    use crate::core::layout::VarId;
    use crate::core::program::{Kernel, VertexKind};

    #[test]
    fn an_output_of_a_vertex_with_two_operands_comes_from_both() {
        let tile = Tile::new(0);
        let [left, repeated, sum] = [0, 1, 2].map(VarId);
        let broadcast = Span { var: repeated, offset: 7, len: 1, stride: 0, rows: 4 };
        let kernel = Kernel::plain(Op::Add, ElementType::Float, ElementType::Float);
        let inputs = vec![Span::new(left, 0..4), broadcast];
        let outputs = vec![Span::new(sum, 0..4)];
        let vertices = vec![Vertex::elementwise(tile, VertexKind::Map, kernel, inputs, outputs)];
        let work = Rc::new(TileWork { vertices, ..TileWork::default() });

        let cell = |var, offset| Cell { var, tile, offset: ShardOffset(offset) };
        for place in 0..4 {
            let found = Provenance::within(StepNumber::FIRST, work.clone(), cell(sum, place), 1);
            let sources: Vec<_> = found.unwrap().sources().collect();
            assert_eq!(sources, [cell(left, place), cell(repeated, 7)]);
        }
    }
}
