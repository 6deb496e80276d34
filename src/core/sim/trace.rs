//! Where a value of a reduction came from and where it goes. This needs no values.

use super::derivation::operands;
use crate::core::index::StepNumber;
use crate::core::ipu::{Bytes, Tile};
use crate::core::program::{Cell, Job, Memory, Program, TileWork};
use itertools::Itertools;
use std::collections::BTreeMap;

/// The cells behind one value, and those that it goes into.
pub struct Trace {
    marks: Memory<bool>,
}

impl Trace {
    pub fn of(program: &Program, cell: Cell) -> Self {
        let mut marks = Memory::new(program);
        marks.set(program, cell, true);
        let mut ahead = marks.clone();
        for work in program.steps.iter().flat_map(|step| step.action.works()) {
            mark_results(program, &mut ahead, &work);
        }
        for work in program.steps.iter().rev().flat_map(|step| step.action.works()) {
            mark_sources(program, &mut marks, &work);
        }
        for (var, variable) in program.each_variable() {
            for index in ahead.whole(var).unwrap_or_default().iter().positions(|&marked| marked) {
                marks.set(program, variable.cell(var, index), true);
            }
        }
        Self { marks }
    }

    pub fn marks(&self) -> &Memory<bool> {
        &self.marks
    }

    /// The bytes of it that each tile sends to each other in a step.
    pub fn messages(&self, program: &Program, step: StepNumber) -> Vec<(Tile, Tile, Bytes)> {
        let Some(exchange) = program.step(step).filter(|step| step.action.is_exchange()) else {
            return Vec::new();
        };
        let mut messages = BTreeMap::<_, Bytes>::new();
        let held = self.marks.held();
        exchange.action.for_each_transfer(&|_| true, &mut |transfer| {
            transfer.for_each_cell_pair(&held, |from, to| {
                if is_marked(program, &self.marks, from) && is_marked(program, &self.marks, to) {
                    *messages.entry((from.tile, to.tile)).or_default() +=
                        program.variable(to.var).element.bytes(1);
                }
            });
        });
        messages.into_iter().map(|((from, to), bytes)| (from, to, bytes)).collect()
    }

    pub fn touches(&self, program: &Program, tile: Tile) -> bool {
        program.each_variable().any(|(var, _)| self.marks.shard(program, var, tile).contains(&true))
    }
}

fn is_marked(program: &Program, marks: &Memory<bool>, cell: Cell) -> bool {
    marks.get(program, cell) == Some(true)
}

/// Marks what a tile's work makes from marked cells.
fn mark_results(program: &Program, marks: &mut Memory<bool>, work: &TileWork) {
    for transfer in &work.transfers {
        transfer.for_each_cell_pair(&marks.held(), |from, to| {
            if is_marked(program, marks, from) {
                marks.set(program, to, true);
            }
        });
    }
    for vertex in &work.vertices {
        for job in &vertex.jobs {
            mark_outputs(program, marks, vertex.tile, job);
        }
    }
}

fn mark_outputs(program: &Program, marks: &mut Memory<bool>, tile: Tile, job: &Job) {
    if job.inputs.iter().all(|span| marks.whole(span.var).is_none()) {
        return;
    }
    // A fold reads every input, so those without marks must be in memory too.
    for span in &job.inputs {
        if marks.whole(span.var).is_none() {
            marks.whole_mut(program, span.var);
        }
    }
    let mut reached = vec![false; job.width()];
    marks.fold(program, tile, job, &mut reached, |any, marked| any | marked);
    if reached.contains(&true) {
        for (cell, reached) in job.output_cells(tile).zip(reached) {
            if reached {
                marks.set(program, cell, true);
            }
        }
    }
}

/// Marks the cells from which a tile's work makes marked ones.
fn mark_sources(program: &Program, marks: &mut Memory<bool>, work: &TileWork) {
    for vertex in &work.vertices {
        for job in &vertex.jobs {
            let outputs = job.output_cells(vertex.tile);
            let wanted: Vec<_> =
                outputs.positions(|cell| is_marked(program, marks, cell)).collect();
            for cell in wanted.into_iter().flat_map(|place| operands(job, vertex.tile, place)) {
                marks.set(program, cell, true);
            }
        }
    }
    for transfer in &work.transfers {
        transfer.for_each_cell_pair(&marks.held(), |from, to| {
            if is_marked(program, marks, to) {
                marks.set(program, from, true);
            }
        });
    }
}
