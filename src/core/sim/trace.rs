//! Where a value of a reduction came from and where it goes. This needs no values.

use crate::core::index::StepNumber;
use crate::core::ipu::{Bytes, Tile};
use crate::core::program::{
    Cell, CellRun, Memory, Provenance, Routine, TileWork, Write, WriteTime,
};
use std::collections::BTreeMap;
use std::rc::Rc;

/// The cells behind one value, and those that it goes into.
pub struct Trace {
    marks: Memory<bool>,
}

impl Trace {
    pub fn of(routine: &Rc<Routine>, cell: Cell) -> Self {
        let mut marks = Memory::new(routine);
        marks.set(routine, cell, true);
        // Results come first, while the cell itself is the only one that is marked.
        for work in routine.steps.iter().flat_map(|step| step.action.works()) {
            mark_results(routine, &mut marks, &work);
        }
        mark_sources(&Provenance::new(routine), &mut marks, &cell.into(), WriteTime::END);
        Self { marks }
    }

    pub fn marks(&self) -> &Memory<bool> {
        &self.marks
    }

    /// The bytes of it that each tile sends to each other in a step.
    pub fn messages(&self, routine: &Routine, step: StepNumber) -> Vec<(Tile, Tile, Bytes)> {
        let Some(exchange) = routine.step(step).filter(|step| step.action.is_exchange()) else {
            return Vec::new();
        };
        let mut messages = BTreeMap::<_, Bytes>::new();
        for work in exchange.action.works() {
            work.for_each_write(|write| {
                if !has_mark(routine, &self.marks, &write.cells) {
                    return;
                }
                let sources = work.sources(&write).flat_map(CellRun::cells);
                for (from, to) in sources.zip(write.cells.clone().cells()) {
                    if [from, to].iter().all(|&cell| self.marks.get(routine, cell) == Some(true)) {
                        *messages.entry((from.tile, to.tile)).or_default() +=
                            routine.variable(to.var).element.bytes(1);
                    }
                }
            });
        }
        messages.into_iter().map(|((from, to), bytes)| (from, to, bytes)).collect()
    }

    pub fn touches(&self, routine: &Routine, tile: Tile) -> bool {
        routine.each_variable().any(|(var, _)| self.marks.shard(routine, var, tile).contains(&true))
    }
}

fn has_mark(routine: &Routine, marks: &Memory<bool>, run: &CellRun) -> bool {
    let shard = marks.shard(routine, run.var, run.tile);
    !shard.is_empty() && shard[run.offsets.clone()].contains(&true)
}

/// Marks what a tile's work makes from marked cells.
fn mark_results(routine: &Routine, marks: &mut Memory<bool>, work: &TileWork) {
    let reads_a_mark = |marks: &Memory<bool>, write: &Write| {
        work.sources(write).any(|run| has_mark(routine, marks, &run))
    };
    work.for_each_write(|write| {
        // One value reaches few tiles, so most writes are passed over without a look at each cell.
        if reads_a_mark(marks, &write) {
            for single in write.each_cell() {
                if reads_a_mark(marks, &single) {
                    marks.set(routine, single.cells.cell(0), true);
                }
            }
        }
    });
}

/// Marks all that went into some cells, as they were at a time.
fn mark_sources(
    provenance: &Provenance,
    marks: &mut Memory<bool>,
    cells: &CellRun,
    time: WriteTime,
) {
    provenance.for_each_write(cells, time, |write| {
        for run in write.source_runs() {
            marks.shard_mut(&provenance.routine, run.var, run.tile)[run.offsets.clone()].fill(true);
            mark_sources(provenance, marks, &run, write.time);
        }
    });
}
