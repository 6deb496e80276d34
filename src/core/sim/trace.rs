//! Where a value of a reduction came from and where it goes. This needs no values.

use super::derivation::operands;
use crate::core::index::StepNumber;
use crate::core::ipu::{Bytes, Tile};
use crate::core::program::{Cell, Job, Memory, Routine, TileWork};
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
        let held = self.marks.held();
        exchange.action.for_each_transfer(&|_| true, &mut |transfer| {
            transfer.for_each_cell_pair(&held, |from, to| {
                if is_marked(routine, &self.marks, from) && is_marked(routine, &self.marks, to) {
                    *messages.entry((from.tile, to.tile)).or_default() +=
                        routine.variable(to.var).element.bytes(1);
                }
            });
        });
        messages.into_iter().map(|((from, to), bytes)| (from, to, bytes)).collect()
    }

    pub fn touches(&self, routine: &Routine, tile: Tile) -> bool {
        routine.each_variable().any(|(var, _)| self.marks.shard(routine, var, tile).contains(&true))
    }
}

fn is_marked(routine: &Routine, marks: &Memory<bool>, cell: Cell) -> bool {
    marks.get(routine, cell) == Some(true)
}

/// Marks what a tile's work makes from marked cells.
fn mark_results(routine: &Routine, marks: &mut Memory<bool>, work: &TileWork) {
    for transfer in &work.transfers {
        transfer.for_each_cell_pair(&marks.held(), |from, to| {
            if is_marked(routine, marks, from) {
                marks.set(routine, to, true);
            }
        });
    }
    for vertex in &work.vertices {
        for job in &vertex.jobs {
            mark_outputs(routine, marks, vertex.tile, job);
        }
    }
}

fn mark_outputs(routine: &Routine, marks: &mut Memory<bool>, tile: Tile, job: &Job) {
    if job.inputs.iter().all(|span| marks.whole(span.var).is_none()) {
        return;
    }
    // A fold reads every input, so those without marks must be in memory too.
    for span in &job.inputs {
        if marks.whole(span.var).is_none() {
            marks.whole_mut(routine, span.var);
        }
    }
    let mut reached = vec![false; job.width()];
    marks.fold(routine, tile, job, &mut reached, |any, marked| any | marked);
    if reached.contains(&true) {
        for (cell, reached) in job.output_cells(tile).zip(reached) {
            if reached {
                marks.set(routine, cell, true);
            }
        }
    }
}

/// Marks the cells from which a tile's work makes marked ones.
fn mark_sources(routine: &Routine, marks: &mut Memory<bool>, work: &TileWork) {
    for vertex in &work.vertices {
        for job in &vertex.jobs {
            let outputs = job.output_cells(vertex.tile);
            let wanted: Vec<_> =
                outputs.positions(|cell| is_marked(routine, marks, cell)).collect();
            for cell in wanted.into_iter().flat_map(|place| operands(job, vertex.tile, place)) {
                marks.set(routine, cell, true);
            }
        }
    }
    for transfer in &work.transfers {
        transfer.for_each_cell_pair(&marks.held(), |from, to| {
            if is_marked(routine, marks, to) {
                marks.set(routine, from, true);
            }
        });
    }
}
