//! Values that outgrew their type: the first of them, and how many results they spoiled.

use super::Simulation;
use super::arithmetic::{Arithmetic, overflows};
use super::map::MapArithmetic;
use super::reference::reference;
use crate::core::index::StepNumber;
use crate::core::ipu::{ElementType, Word};
use crate::core::program::{Cell, Goal, Job, Member, Memory, Routine, Vertex};
use crate::core::scenario::Numbers;

/// The overflows of one run.
#[derive(Clone, Debug, PartialEq)]
pub struct Overflows {
    /// The first overflow in the arithmetic. An input that overflowed as it was rounded is not one.
    pub first: Option<Overflow>,
    /// For each of the routine's members, how many of its outputs an overflow spoiled.
    pub counts: Vec<usize>,
}

impl Overflows {
    /// `given` has each input before it was rounded.
    pub fn of(simulation: &Simulation, given: &[Numbers]) -> Self {
        let counts = spoiled_outputs(simulation, given);
        // Finding the place takes a second run, which is not made without a sign of an overflow.
        if counts.iter().all(|&count| count == 0) {
            return Self { first: None, counts };
        }
        let is_fold = !simulation.routine().is_ranking();
        let first = if is_fold { Overflow::first_in(simulation) } else { None };
        if first.is_none() && !has_overflowed_input(simulation, given) {
            // Something else spoiled them, such as an infinity in the data.
            return Self { first, counts: vec![0; counts.len()] };
        }
        Self { first, counts }
    }
}

/// For each member, counts the outputs that look as an overflow would leave them: infinite or NaN
/// where the true result is finite, or a wrong integer.
fn spoiled_outputs(simulation: &Simulation, given: &[Numbers]) -> Vec<usize> {
    let routine = simulation.routine();
    let result = &simulation.outputs[0];
    let is_floating = result.element.is_floating();
    let mut counts = vec![0; routine.members.len()];
    let can_wrap = !is_floating && !routine.is_ranking();
    if !can_wrap && result.iter().all(f64::is_finite) {
        return counts;
    }
    // A product of finite values is finite, even where it is too large for the 64-bit reference.
    let reads_only_finite = |member: &Member| {
        let old_outputs = given.get(1).filter(|_| !routine.is_ranking());
        member.input.range().all(|index| given[0].at(index).is_finite())
            && old_outputs.is_none_or(|old| member.output.range().all(|i| old.at(i).is_finite()))
    };
    let is_map = matches!(routine.goal, Goal::Map(_));
    let surely_finite: Vec<_> =
        routine.members.iter().map(|it| !is_map && reads_only_finite(it)).collect();
    let mut next = 0;
    while next < result.words.len() {
        let block = reference(routine, given, next);
        for (place, member) in routine.members.iter().enumerate() {
            let is_spoiled = |&output: &usize| {
                let (value, exact) = (result.at(output), block.at(output));
                if is_floating {
                    !value.is_finite() && (exact.is_finite() || surely_finite[place])
                } else {
                    (value - exact).abs() >= 1.0
                }
            };
            counts[place] += block.outputs_of(member).filter(is_spoiled).count();
        }
        next = block.outputs.end;
    }
    counts
}

fn has_overflowed_input(simulation: &Simulation, given: &[Numbers]) -> bool {
    simulation.inputs.iter().zip(given).any(|(rounded, given)| {
        rounded.iter().zip(given.iter()).any(|(held, given)| !held.is_finite() && given.is_finite())
    })
}

/// A value that did not fit its type while a vertex worked on it.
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
    fn first_in(simulation: &Simulation) -> Option<Self> {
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
            if let Goal::Map(map) = &self.routine.goal {
                let read = |operand| self.after.get(self.routine, operand);
                let mut operands = job.operands(vertex.tile, place).filter_map(read);
                let arithmetic = MapArithmetic::of(self.routine, map.formula);
                match arithmetic.out_of_range(operands.next()?, operands.next()) {
                    Some(value) => {
                        return Some(Overflow { step: self.step, cell, value, element: output });
                    }
                    None => continue,
                }
            }
            let mut first = None;
            let mut watch = |value, element| {
                if first.is_none() && overflows(value, element) {
                    first = Some(Overflow { step: self.step, cell, value, element });
                }
            };
            let arithmetic =
                Arithmetic::of(vertex, self.routine.target.kernels).at_place(job, place);
            let mut inputs = job
                .operands(vertex.tile, place)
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
