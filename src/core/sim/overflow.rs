//! The first value of a reduction that outgrew its type.

use super::Simulation;
use super::arithmetic::Arithmetic;
use super::derivation::operands;
use crate::core::index::StepNumber;
use crate::core::ipu::{ElementType, Word};
use crate::core::program::{Cell, Job, Memory, Routine, Vertex};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Overflow {
    pub step: StepNumber,
    /// The cell whose value was being made.
    pub cell: Cell,
    /// The running value that did not fit, as it would have been with room to spare.
    pub value: f64,
    pub element: ElementType,
}

impl Overflow {
    /// Does each vertex's arithmetic again on the values that it read, watching every rounding.
    pub fn first_in(simulation: &Simulation) -> Option<Self> {
        let routine = simulation.routine();
        for (number, step) in routine.numbered_steps() {
            if step.action.is_exchange() {
                continue;
            }
            let before = simulation.at(number.previous());
            let replay = Replay { routine, step: number, before, after: simulation.at(number) };
            for work in step.action.works() {
                for vertex in &work.vertices {
                    if let Some(found) = vertex.jobs.iter().find_map(|job| replay.job(vertex, job))
                    {
                        return Some(found);
                    }
                }
            }
        }
        None
    }
}

struct Replay<'a> {
    routine: &'a Routine,
    step: StepNumber,
    /// It holds the old values of an update.
    before: Memory<Word>,
    /// It holds every input, even those that the step itself gathered.
    after: Memory<Word>,
}

impl Replay<'_> {
    fn job(&self, vertex: &Vertex, job: &Job) -> Option<Overflow> {
        let output = vertex.kernel.output;
        for (place, cell) in job.output_cells(vertex.tile).enumerate() {
            // A float that overflows stays infinite or NaN, but an integer leaves no such sign.
            let result = output.decode(self.after.get(self.routine, cell)?);
            if output.is_floating() && result.is_finite() {
                continue;
            }
            let mut first = None;
            let mut watch = |value, element| {
                if first.is_none() && overflows(value, element) {
                    first = Some(Overflow { step: self.step, cell, value, element });
                }
            };
            let arithmetic =
                Arithmetic::of(vertex, self.routine.target.kernels).at_place(job, place);
            let mut inputs = operands(job, vertex.tile, place)
                .filter_map(|operand| self.after.get(self.routine, operand));
            let start = arithmetic.start().or_else(|| inputs.next())?;
            let total = inputs.fold(start, |total, x| arithmetic.take(total, x, &mut watch));
            let old = self.before.get(self.routine, cell).unwrap_or_default();
            arithmetic.finish(total, old, &mut watch);
            if first.is_some() {
                return first;
            }
        }
        None
    }
}

fn overflows(value: f64, element: ElementType) -> bool {
    match element {
        ElementType::Bool => false,
        ElementType::Half | ElementType::Float => element.hold(value).is_none(),
        ElementType::Int | ElementType::Unsigned => element.hold(value.trunc()).is_none(),
    }
}
