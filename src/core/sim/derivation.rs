//! The vertex that made a value of a reduction, and what it combined. This needs no values.

use super::arithmetic::Arithmetic;
use crate::core::index::{SeenIndex, StepNumber};
use crate::core::ipu::ElementType;
use crate::core::program::{Cell, Goal, Job, PastWrite, Provenance, Routine, Vertex};
use std::rc::Rc;

pub struct Derivation {
    pub step: StepNumber,
    /// It is of a job's output, and never of a copy.
    made: PastWrite,
}

impl Derivation {
    /// Looks back from a step, through any copies. An input has no derivation; its own cell is
    /// given instead.
    pub fn of(routine: &Rc<Routine>, cell: Cell, before: StepNumber) -> Result<Self, Cell> {
        let provenance = Provenance::new(routine);
        let mut made = provenance.last_write(cell, before).ok_or(cell)?;
        while let Some(original) = made.copied_from() {
            made = provenance.write_before(original, made.time).ok_or(original)?;
        }
        Ok(Self { step: made.time.step, made })
    }

    fn parts(&self) -> (&Vertex, &Job) {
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
        let (vertex, job) = self.parts();
        let place = self.made.write.first_place;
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
    pub fn column(routine: &Rc<Routine>, cell: Cell) -> Option<SeenIndex> {
        let output = &routine.outputs[0];
        let Goal::Fold(fold) = &routine.goal else { return output.element_in(cell) };
        if cell.var == output.var {
            return output.element_in(cell);
        }
        // All of a value's sources are of one column, so the first line of descent is enough.
        let provenance = Provenance::new(routine);
        let line = provenance.line_from(provenance.last_write(cell, routine.last_step()));
        let mut earliest = cell;
        for write in line {
            earliest = write.sources().next()?;
            if earliest.var == output.var {
                return output.element_in(earliest);
            }
        }
        let SeenIndex(input) = routine.inputs[0].element_in(earliest)?;
        Some(SeenIndex(fold.matrix.seen_to_column().at(input)))
    }
}
