//! How far each operation's result is from the reference, and how much of that is from rounding
//! the input.

use super::Simulation;
use super::reference::{ReferenceBlock, reference};
use crate::core::program::Member;
use crate::core::scenario::{Numbers, Values};

/// The errors of one operation's result. The two parts may cancel, and may be at their worst in
/// different outputs, so they need not add up to the total.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Errors {
    /// The result against the reference of the values as given.
    pub total: Error,
    /// The reference of the rounded input against the reference of the values as given.
    pub from_input: Error,
    /// The result against the reference of the rounded input.
    pub from_arithmetic: Error,
}

impl Errors {
    /// The errors of each of the routine's members. `given` has each input as 64-bit arithmetic makes
    /// it from the values as given, and `rounded` as it makes it from those values once rounded.
    pub fn of(simulation: &Simulation, given: &[Numbers], rounded: &[Numbers]) -> Vec<Self> {
        let routine = simulation.routine();
        let result = &simulation.outputs[0];
        let was_rounded = given != rounded;
        let mut errors = vec![Self::default(); routine.members.len()];
        let mut next = 0;
        while next < result.words.len() {
            let of_given = reference(routine, given, next);
            let of_rounded = was_rounded.then(|| reference(routine, rounded, next));
            for (member, errors) in routine.members.iter().zip(&mut errors) {
                errors.note_block(member, result, &of_given, of_rounded.as_ref());
            }
            next = of_given.outputs.end;
        }
        errors
    }

    /// `of_rounded` is `None` if rounding left the input as it was.
    fn note_block(
        &mut self,
        member: &Member,
        result: &Values,
        of_given: &ReferenceBlock,
        of_rounded: Option<&ReferenceBlock>,
    ) {
        for output in of_given.outputs_of(member) {
            self.total.note(result.at(output), of_given.at(output));
        }
        let Some(of_rounded) = of_rounded else {
            self.from_arithmetic = self.total;
            return;
        };
        for output in of_given.outputs_of(member) {
            self.from_input.note(of_rounded.at(output), of_given.at(output));
            self.from_arithmetic.note(result.at(output), of_rounded.at(output));
        }
    }
}

/// The worst departure of some values from their exact counterparts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Error {
    /// Infinite if the two differ and either is not finite.
    pub absolute: f64,
    /// The value that is furthest out.
    pub value: f64,
    /// What it should have been.
    pub exact: f64,
    /// The largest finite exact value. Errors are sized against it, since a sum that cancels has
    /// no size of its own.
    scale: f64,
}

impl Error {
    pub fn note(&mut self, value: f64, exact: f64) {
        if exact.abs() > self.scale && exact.is_finite() {
            self.scale = exact.abs();
        }
        if value == exact || (value.is_nan() && exact.is_nan()) {
            return;
        }
        let gap = (value - exact).abs();
        let absolute = if gap.is_nan() { f64::INFINITY } else { gap };
        if absolute > self.absolute {
            *self = Self { absolute, value, exact, ..*self };
        }
    }

    pub fn relative(self) -> f64 {
        if self.absolute == 0.0 { 0.0 } else { self.absolute / self.scale }
    }
}
