//! Where a value of a reduction came from and where it goes. This needs no values.

use crate::core::index::StepNumber;
use crate::core::ipu::{Bytes, Tile};
use crate::core::layout::Span;
use crate::core::program::{Cell, Memory, Routine, TileWork, Write, Writer};
use itertools::Itertools;
use std::collections::BTreeMap;

/// The cells behind one value, and those that it goes into.
pub struct Trace {
    marks: Memory<bool>,
}

impl Trace {
    pub fn of(routine: &Routine, cell: Cell) -> Self {
        let mut marks = Memory::new(routine);
        marks.set(routine, cell, true);
        let mut ahead = marks.clone();
        for work in routine.steps.iter().flat_map(|step| step.action.works()) {
            mark_results(routine, &mut ahead, &work);
        }
        for work in routine.steps.iter().rev().flat_map(|step| step.action.works()) {
            mark_sources(routine, &mut marks, &work);
        }
        for (var, variable) in routine.each_variable() {
            for index in ahead.whole(var).unwrap_or_default().iter().positions(|&marked| marked) {
                marks.set(routine, variable.cell(var, index), true);
            }
        }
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
                for nth in marked_places(routine, &self.marks, write) {
                    let sources = work.sources(write, nth);
                    for from in sources.filter(|&from| is_marked(routine, &self.marks, from)) {
                        *messages.entry((from.tile, write.tile)).or_default() +=
                            routine.variable(write.cells.var).element.bytes(1);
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

fn is_marked(routine: &Routine, marks: &Memory<bool>, cell: Cell) -> bool {
    marks.get(routine, cell) == Some(true)
}

/// Which of a write's cells are marked.
fn marked_places(routine: &Routine, marks: &Memory<bool>, write: Write) -> Vec<usize> {
    let shard = marks.shard(routine, write.cells.var, write.tile);
    if shard.is_empty() {
        return Vec::new();
    }
    write.cells.each_row().flatten().positions(|offset| shard[offset]).collect()
}

/// Marks what a tile's work makes from marked cells.
fn mark_results(routine: &Routine, marks: &mut Memory<bool>, work: &TileWork) {
    // One value reaches few tiles, so most work is passed over without a look at single cells.
    let mut reads_a_mark = false;
    let has_mark = |marks: &Memory<bool>, tile, span: &Span| {
        let shard = marks.shard(routine, span.var, tile);
        !shard.is_empty() && span.each_row().any(|row| shard[row].contains(&true))
    };
    work.for_each_write(|write| {
        match write.writer {
            Writer::Move { tile, cells } => reads_a_mark = has_mark(marks, tile, &cells),
            Writer::Job { vertex, job, first_place: 0 } => {
                let inputs = &work.vertices[vertex].jobs[job].inputs;
                reads_a_mark = inputs.iter().any(|span| has_mark(marks, write.tile, span));
            }
            // It is the same job as the last write's.
            Writer::Job { .. } => {}
        }
        if !reads_a_mark {
            return;
        }
        for nth in 0..write.cells.elements() {
            if work.sources(write, nth).any(|source| is_marked(routine, marks, source)) {
                marks.set(routine, write.cell(nth), true);
            }
        }
    });
}

/// Marks the cells from which a tile's work makes marked ones.
fn mark_sources(routine: &Routine, marks: &mut Memory<bool>, work: &TileWork) {
    let mut writes = Vec::new();
    work.for_each_write(|write| writes.push(write));
    for write in writes.into_iter().rev() {
        for nth in marked_places(routine, marks, write) {
            for source in work.sources(write, nth) {
                marks.set(routine, source, true);
            }
        }
    }
}
