//! Where cells came from: the writes that filled them, and the cells that those writes read. This
//! needs no values.
//!
//! Every question is asked backwards, from a cell to its sources. So a value may be read by any
//! number of tiles, and a vertex may read any number of operands. A network's compare-and-swap is
//! not a write, because the values decide what it moves.

use super::{Action, Cell, CellRun, Job, Routine, StepReason, TileWork, Vertex, Write, Writer};
use crate::core::index::StepNumber;
use crate::core::ipu::Tile;
use crate::core::layout::ranges;
use std::cell::RefCell;
use std::rc::Rc;

/// An index of a routine's writes. It reads a tile's work only when asked about that tile.
pub struct Provenance {
    pub routine: Rc<Routine>,
    /// For each variable, the positions among the routine's steps of those that write to it.
    writing_steps: Vec<Vec<usize>>,
    /// What has been read so far, by step and then by tile.
    known: RefCell<Vec<Vec<Option<Rc<TileWrites>>>>>,
}

/// The writes of one step to one tile, in order of variable and offset.
type TileWrites = [PastWrite];

/// A write, or a part of one, with the work that it belongs to and the time at which it happens.
#[derive(Clone)]
pub struct PastWrite {
    pub write: Write,
    pub time: WriteTime,
    work: Rc<TileWork>,
}

/// Orders the writes that reach one tile. A cell that is updated is written more than once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct WriteTime {
    pub step: StepNumber,
    /// How many of the step's writes to the tile come first.
    earlier_writes: usize,
}

impl WriteTime {
    /// A time that is later than every write.
    pub const END: Self = Self::after(StepNumber::NEVER);

    const fn after(step: StepNumber) -> Self {
        Self { step, earlier_writes: usize::MAX }
    }
}

impl Provenance {
    pub fn new(routine: &Rc<Routine>) -> Self {
        let mut writing_steps = vec![Vec::new(); routine.variables.len()];
        for (position, step) in routine.steps.iter().enumerate() {
            for var in &step.written {
                writing_steps[var.0].push(position);
            }
        }
        let known = RefCell::new(vec![Vec::new(); routine.steps.len()]);
        Self { routine: routine.clone(), writing_steps, known }
    }

    /// Visits the parts of the writes that fill any of `cells` before a time, step by step.
    /// There are none for the cells of an input.
    pub fn for_each_write(
        &self,
        cells: &CellRun,
        before: WriteTime,
        mut visit: impl FnMut(PastWrite),
    ) {
        for &position in &self.writing_steps[cells.var.0] {
            if self.routine.steps[position].number > before.step {
                break;
            }
            let writes = self.writes_to(cells.tile, position);
            let first = writes.partition_point(|PastWrite { write, .. }| {
                (write.cells.var, write.cells.offsets.end) <= (cells.var, cells.offsets.start)
            });
            for PastWrite { write, time, work } in &writes[first..] {
                let shared = ranges::overlap(&write.cells.offsets, &cells.offsets);
                if write.cells.var != cells.var || shared.is_empty() {
                    break;
                }
                if *time < before {
                    let write = write.narrowed(shared);
                    visit(PastWrite { write, time: *time, work: work.clone() });
                }
            }
        }
    }

    /// The first write of a cell. It is `None` for a cell of an input.
    pub fn first_write(&self, cell: Cell) -> Option<PastWrite> {
        let mut first = None;
        self.for_each_write(&cell.into(), WriteTime::END, |write| _ = first.get_or_insert(write));
        first
    }

    /// The last write of a cell up to and including a step. It is `None` for a cell of an input.
    pub fn last_write(&self, cell: Cell, step: StepNumber) -> Option<PastWrite> {
        self.write_before(cell, WriteTime::after(step))
    }

    /// The last write of a cell before a time, such as the time of a write that reads the cell.
    pub fn write_before(&self, cell: Cell, time: WriteTime) -> Option<PastWrite> {
        let mut last = None;
        self.for_each_write(&cell.into(), time, |write| last = Some(write));
        last
    }

    /// A write of one cell, then the write of its first source, and so on back to an input.
    pub fn line_from(&self, last: Option<PastWrite>) -> impl Iterator<Item = PastWrite> {
        std::iter::successors(last, |write| self.write_before(write.sources().next()?, write.time))
    }

    /// Frees the index, unless it covers at most this many tiles' steps.
    pub fn forget_beyond(&self, most_kept: usize) {
        let mut known = self.known.borrow_mut();
        if known.iter().flatten().flatten().count() > most_kept {
            known.fill(Vec::new());
        }
    }

    /// The work of a tile in a compute step.
    pub fn work_on(&self, tile: Tile, step: StepNumber) -> Option<Rc<TileWork>> {
        let position = self.routine.steps.binary_search_by_key(&step, |step| step.number).ok()?;
        Some(self.writes_to(tile, position).first()?.work.clone())
    }

    fn writes_to(&self, tile: Tile, position: usize) -> Rc<TileWrites> {
        let by_tile = &mut self.known.borrow_mut()[position];
        by_tile.resize(self.routine.target.tiles, None);
        by_tile[tile.index()].get_or_insert_with(|| self.read_writes(tile, position)).clone()
    }

    fn read_writes(&self, tile: Tile, position: usize) -> Rc<TileWrites> {
        let step = &self.routine.steps[position];
        let mut writes = Vec::new();
        for work in works_writing_to(tile, &step.action, step.reason) {
            work.for_each_write(|write| {
                if write.cells.tile == tile {
                    let time = WriteTime { step: step.number, earlier_writes: writes.len() };
                    writes.push(PastWrite { write, time, work: work.clone() });
                }
            });
        }
        writes.sort_by_key(|past| (past.write.cells.var, past.write.cells.offsets.start));
        writes.into()
    }
}

/// A delivery is listed with the tile that sends it, and a rearrangement is one work for all tiles.
fn works_writing_to(tile: Tile, action: &Action, reason: StepReason) -> Vec<Rc<TileWork>> {
    match reason {
        StepReason::Rearrange => action.works().collect(),
        StepReason::Deliver => {
            let all = action.tile_steps().iter();
            let senders = all.filter(|own| own.transfer_stats.iter().any(|stats| stats.to == tile));
            senders.map(|sender| sender.work()).collect()
        }
        _ => action.work_on(tile).into_iter().collect(),
    }
}

impl PastWrite {
    /// The first cell that it fills.
    pub fn cell(&self) -> Cell {
        self.write.cells.cell(0)
    }

    /// The runs of cells that go into it, in the order in which they are read.
    pub fn source_runs(&self) -> impl Iterator<Item = CellRun> {
        self.work.sources(&self.write)
    }

    /// The cells that go into it, in order. A copy of one cell has one, and a fill has none.
    pub fn sources(&self) -> impl Iterator<Item = Cell> {
        self.source_runs().flat_map(CellRun::cells)
    }

    /// The original of its first cell, if it is a move.
    pub fn copied_from(&self) -> Option<Cell> {
        match self.write.writer {
            Writer::Move { .. } => self.sources().next(),
            Writer::Job { .. } => None,
        }
    }

    /// The vertex and the job that make it, unless it is a move.
    pub fn job(&self) -> Option<(&Vertex, &Job)> {
        let Writer::Job { vertex, job } = self.write.writer else { return None };
        let vertex = &self.work.vertices[vertex];
        Some((vertex, &vertex.jobs[job]))
    }
}
