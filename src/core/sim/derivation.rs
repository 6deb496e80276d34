//! The vertex that made a value of a reduction, and what it combined. This needs no values.

use super::arithmetic::Arithmetic;
use crate::core::index::{SeenIndex, StepNumber};
use crate::core::ipu::ElementType;
use crate::core::program::{Cell, Goal, Job, Provenance, Routine, Vertex};

pub struct Derivation {
    pub step: StepNumber,
    /// It is of a job's output, and never of a copy.
    made: Provenance,
}

impl Derivation {
    /// Looks back from a step, through any copies. An input has no derivation; its own cell is
    /// given instead.
    pub fn of(routine: &Routine, cell: Cell, before: StepNumber) -> Result<Self, Cell> {
        let mut made = Provenance::of(routine, cell, before).ok_or(cell)?;
        while let Some(original) = made.copied_from() {
            made = made.of_source(routine, original).ok_or(original)?;
        }
        Ok(Self { step: made.step, made })
    }

    fn parts(&self) -> (&Vertex, &Job, usize) {
        self.made.job().expect("what is not a copy was made by a job")
    }

    pub fn vertex(&self) -> &Vertex {
        self.parts().0
    }

    pub fn job(&self) -> &Job {
        self.parts().1
    }

    /// The type of this value's running total, which on a chip can differ from its vertex's.
    pub fn working_type(&self, routine: &Routine) -> ElementType {
        let (vertex, job, place) = self.parts();
        Arithmetic::of(vertex, routine.target.kernels).at_place(job, place).working
    }

    /// The cell that the vertex wrote.
    pub fn result(&self) -> Cell {
        self.made.cell()
    }

    pub fn operands(&self) -> impl Iterator<Item = Cell> {
        self.made.sources()
    }

    /// The output that a cell contributes to.
    pub fn column(routine: &Routine, mut cell: Cell) -> Option<SeenIndex> {
        let output = &routine.outputs[0];
        let Goal::Fold(fold) = &routine.goal else { return output.element_in(cell) };
        // All of a value's sources are of one column, so the first line of descent is enough.
        let mut made = Provenance::of(routine, cell, routine.last_step());
        while cell.var != output.var {
            let Some(write) = made else {
                let SeenIndex(input) = routine.inputs[0].element_in(cell)?;
                return Some(SeenIndex(fold.matrix.seen_to_column().at(input)));
            };
            cell = write.sources().next()?;
            made = write.of_source(routine, cell);
        }
        output.element_in(cell)
    }
}
