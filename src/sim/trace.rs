//! Where a value of a reduction came from and where it goes. This needs no values.

use crate::index::{SeenIndex, StepNumber};
use crate::ipu::{Bytes, Tile};
use crate::program::{Cell, Fold, Goal, Job, Memory, Program, TileWork, Vertex};
use std::collections::BTreeMap;
use std::rc::Rc;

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
            for transfer in &work.transfers {
                transfer.for_each_cell_pair(&ahead.held(), |from, to| {
                    if ahead.get(program, from) == Some(true) {
                        ahead.set(program, to, true);
                    }
                });
            }
            for vertex in &work.vertices {
                for job in &vertex.jobs {
                    let mut reached = vec![false; job.width()];
                    ahead.fold(program, vertex.tile, job, &mut reached, |any, marked| any | marked);
                    if reached.contains(&true) {
                        ahead.for_each_output(program, vertex.tile, job, |place, mark| {
                            *mark |= reached[place]
                        });
                    }
                }
            }
        }
        for work in program.steps.iter().rev().flat_map(|step| step.action.works()) {
            mark_sources(program, &mut marks, &work);
        }
        for (var, variable) in program.each_variable() {
            let later = ahead
                .whole(var)
                .unwrap_or_default()
                .iter()
                .enumerate()
                .filter(|(_, marked)| **marked);
            later.for_each(|(index, _)| marks.set(program, variable.cell(var, index), true));
        }
        Self { marks }
    }

    pub fn marks(&self) -> &Memory<bool> {
        &self.marks
    }

    /// The bytes of it that each tile sends to each other in a step.
    pub fn messages(&self, program: &Program, step: StepNumber) -> Vec<(Tile, Tile, Bytes)> {
        let mut messages = BTreeMap::<_, Bytes>::new();
        let Some(exchange) = program.step(step).filter(|step| step.action.is_exchange()) else {
            return Vec::new();
        };
        let held = self.marks.held();
        exchange.action.for_each_transfer(&|_| true, &mut |transfer| {
            transfer.for_each_cell_pair(&held, |from, to| {
                if self.marks.get(program, from) == Some(true)
                    && self.marks.get(program, to) == Some(true)
                {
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

fn mark_sources(program: &Program, marks: &mut Memory<bool>, work: &TileWork) {
    for vertex in &work.vertices {
        for job in &vertex.jobs {
            let wanted: Vec<_> = job
                .output_cells(vertex.tile)
                .map(|cell| marks.get(program, cell) == Some(true))
                .collect();
            if wanted.contains(&true) {
                let sources = job.input_cells(vertex.tile).filter(|&(place, _)| wanted[place]);
                sources.for_each(|(_, cell)| marks.set(program, cell, true));
            }
        }
    }
    for transfer in &work.transfers {
        transfer.for_each_cell_pair(&marks.held(), |from, to| {
            if marks.get(program, to) == Some(true) {
                marks.set(program, from, true);
            }
        });
    }
}

/// The vertex that made a value, and what it combined.
pub struct Derivation {
    pub step: StepNumber,
    work: Rc<TileWork>,
    vertex: usize,
    job: usize,
    place: usize,
}

impl Derivation {
    /// Looks back from a step, through any copies. An input has no derivation; its own cell is given instead.
    pub fn of(program: &Program, mut cell: Cell, before: StepNumber) -> Result<Self, Cell> {
        for (step, action) in
            program.numbered_steps().map(|(number, step)| (number, &step.action)).rev()
        {
            if step > before || !program.variable(cell.var).live.contains(&step) {
                continue;
            }
            if let Some(work) = action.work_on(cell.tile).filter(|_| !action.is_exchange()) {
                for (vertex, own) in work.vertices.iter().enumerate() {
                    let writing = own.jobs.iter().enumerate();
                    for (job, own) in writing
                        .filter(|(_, job)| job.outputs.iter().any(|span| span.var == cell.var))
                    {
                        if let Some(place) =
                            own.output_cells(cell.tile).position(|output| output == cell)
                        {
                            return Ok(Self { step, work: work.clone(), vertex, job, place });
                        }
                    }
                }
            }
            let copy = cell;
            action.for_each_transfer(&|tile| tile == copy.tile, &mut |transfer| {
                cell = transfer.source_of(copy).unwrap_or(cell);
            });
        }
        Err(cell)
    }

    pub fn vertex(&self) -> &Vertex {
        &self.work.vertices[self.vertex]
    }

    pub fn job(&self) -> &Job {
        &self.vertex().jobs[self.job]
    }

    /// The cell that the vertex wrote.
    pub fn result(&self) -> Option<Cell> {
        self.job().output_cells(self.vertex().tile).nth(self.place)
    }

    pub fn operands(&self) -> impl Iterator<Item = Cell> {
        self.job()
            .input_cells(self.vertex().tile)
            .filter(|&(place, _)| place == self.place)
            .map(|(_, cell)| cell)
    }

    /// The output column that a cell contributes to.
    pub fn column(program: &Program, mut cell: Cell) -> Option<SeenIndex> {
        let Goal::Fold(Fold { matrix, .. }) = &program.goal else { return None };
        let mut before = program.last_step();
        while program.outputs[0].var != cell.var {
            match Derivation::of(program, cell, before) {
                Ok(made) => (cell, before) = (made.operands().next()?, made.step),
                Err(origin) if origin.var == program.outputs[0].var => cell = origin,
                Err(origin) => {
                    return Some(SeenIndex(
                        matrix.seen_to_column().at(program.inputs[0].element_in(origin)?.0),
                    ));
                }
            }
        }
        program.outputs[0].element_in(cell)
    }
}
