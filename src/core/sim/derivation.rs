//! The vertex that made a value of a reduction, and what it combined. This needs no values.

use super::arithmetic::Arithmetic;
use crate::core::index::{SeenIndex, ShardOffset, StepNumber};
use crate::core::ipu::{ElementType, Tile};
use crate::core::program::{Action, Cell, Goal, Job, Routine, TileWork, Vertex};
use std::rc::Rc;

pub struct Derivation {
    pub step: StepNumber,
    work: Rc<TileWork>,
    vertex: usize,
    job: usize,
    /// Which of the job's outputs it is.
    place: usize,
}

impl Derivation {
    /// Looks back from a step, through any copies. An input has no derivation; its own cell is
    /// given instead.
    pub fn of(routine: &Routine, mut cell: Cell, before: StepNumber) -> Result<Self, Cell> {
        for (number, step) in routine.numbered_steps().rev() {
            if number > before || !routine.variable(cell.var).live.contains(&number) {
                continue;
            }
            if let Some(made) = Self::within(&step.action, number, cell) {
                return Ok(made);
            }
            let copy = cell;
            step.action.for_each_transfer(&|tile| tile == copy.tile, &mut |transfer| {
                cell = transfer.source_of(copy).unwrap_or(cell);
            });
        }
        Err(cell)
    }

    fn within(action: &Action, step: StepNumber, cell: Cell) -> Option<Self> {
        if action.is_exchange() {
            return None;
        }
        let work = action.work_on(cell.tile)?;
        for (vertex, Vertex { jobs, .. }) in work.vertices.iter().enumerate() {
            for (job, own) in jobs.iter().enumerate() {
                if let Some(place) = place_of(own, cell) {
                    return Some(Self { step, work: work.clone(), vertex, job, place });
                }
            }
        }
        None
    }

    pub fn vertex(&self) -> &Vertex {
        &self.work.vertices[self.vertex]
    }

    pub fn job(&self) -> &Job {
        &self.vertex().jobs[self.job]
    }

    /// The type of this value's running total, which on a chip can differ from its vertex's.
    pub fn working_type(&self, routine: &Routine) -> ElementType {
        let arithmetic = Arithmetic::of(self.vertex(), routine.target.kernels);
        arithmetic.at_place(self.job(), self.place).working
    }

    /// The cell that the vertex wrote.
    pub fn result(&self) -> Option<Cell> {
        self.job().output_cells(self.vertex().tile).nth(self.place)
    }

    pub fn operands(&self) -> impl Iterator<Item = Cell> {
        operands(self.job(), self.vertex().tile, self.place)
    }

    /// The output that a cell contributes to.
    pub fn column(routine: &Routine, mut cell: Cell) -> Option<SeenIndex> {
        let Goal::Fold(fold) = &routine.goal else { return None };
        let output = &routine.outputs[0];
        let mut before = routine.last_step();
        while cell.var != output.var {
            match Derivation::of(routine, cell, before) {
                Ok(made) => {
                    cell = made.operands().next()?;
                    before = made.step;
                }
                Err(origin) if origin.var == output.var => cell = origin,
                Err(origin) => {
                    let SeenIndex(input) = routine.inputs[0].element_in(origin)?;
                    return Some(SeenIndex(fold.matrix.seen_to_column().at(input)));
                }
            }
        }
        output.element_in(cell)
    }
}

/// The cells that go into one of a job's outputs, in order.
pub fn operands(job: &Job, tile: Tile, place: usize) -> impl Iterator<Item = Cell> {
    let width = job.width();
    let mut spans = job.inputs.iter();
    let mut span = spans.next();
    // How many of the job's inputs come before that span.
    let mut passed = 0;
    (0..job.depth()).map_while(move |nth| {
        let input = (nth / job.inner * width + place) * job.inner + nth % job.inner;
        while input >= passed + span?.elements() {
            passed += span?.elements();
            span = spans.next();
        }
        Some(Cell { var: span?.var, tile, offset: ShardOffset(span?.at(input - passed)) })
    })
}

/// Which of a job's outputs a cell of its tile is, if any.
fn place_of(job: &Job, cell: Cell) -> Option<usize> {
    let mut passed = 0;
    for span in &job.outputs {
        if span.var == cell.var
            && let Some(place) = span.place_of(cell.offset.0)
        {
            return Some(passed + place);
        }
        passed += span.elements();
    }
    None
}
