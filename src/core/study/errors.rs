//! A group's results against the reference. Each measure is taken when it is first asked for.

use super::GroupStudy;
use super::caches::ErrorCache;
use crate::core::program::{Goal, Member};
use crate::core::scenario::{Inputs, Numbers};
use crate::core::sim::{
    Accuracy, Errors, Misplaced, Overflow, Overflows, ReferenceBlock, reference, whole_reference,
};
use std::rc::Rc;

impl ErrorCache {
    pub(super) fn new(given: Vec<Numbers>, rounded: Vec<Numbers>) -> Self {
        Self { given, rounded, ..Self::default() }
    }
}

/// Each of these is `None` until the study has been simulated.
impl GroupStudy {
    /// The block of the reference that holds an output.
    pub fn reference(&self, output: usize) -> Option<Rc<ReferenceBlock>> {
        let routine = self.simulation.as_ref()?.routine();
        let mut known = self.errors.reference.borrow_mut();
        known.take_if(|block| !block.outputs.contains(&output));
        let work_out = || Rc::new(reference(routine, &self.errors.given, output));
        Some(known.get_or_insert_with(work_out).clone())
    }

    /// One of a member's results, with its references, for a later group to read.
    pub(super) fn result_as_input(&self, member: &Member, lane: usize) -> Inputs {
        let simulation = self.simulation.as_ref().expect("the group has been simulated");
        let ErrorCache { given, rounded, .. } = &self.errors;
        let exact = |inputs| {
            let values = whole_reference(&self.routine, inputs, lane, member.output.range());
            Numbers::Wide(Rc::new(values))
        };
        let of_given = exact(given);
        Inputs {
            tensors: vec![simulation.outputs[lane].part(member.output.range())],
            rounded: vec![if given == rounded { of_given.clone() } else { exact(rounded) }],
            given: vec![of_given],
            notices: Vec::new(),
        }
    }

    /// The errors of each of this group's operations.
    pub fn member_errors(&self) -> Option<&[Errors]> {
        let simulation = self.simulation.as_ref()?;
        Some(
            self.errors
                .by_member
                .get_or_init(|| Errors::of(simulation, &self.errors.given, &self.errors.rounded)),
        )
    }

    /// The first value that outgrew its type in this group's arithmetic, if that spoiled a result.
    pub fn overflow(&self) -> Option<Overflow> {
        self.overflows()?.first
    }

    /// `None` too unless this group is a top-k that carries something.
    pub fn misplaced(&self) -> Option<Misplaced> {
        let simulation = self.simulation.as_ref()?;
        *self.errors.misplaced.get_or_init(|| Misplaced::of(simulation, &self.errors.given[0]))
    }

    /// `None` too for a top-k or a map, and for a tensor that is too large to trace.
    pub fn accuracy(&self) -> Option<&Accuracy> {
        let simulation = self.simulation.as_ref()?;
        if !matches!(self.routine.goal, Goal::Fold(_)) || !self.is_traceable() {
            return None;
        }
        Some(self.errors.accuracy.get_or_init(|| Accuracy::of(simulation)))
    }

    pub(super) fn overflows(&self) -> Option<&Overflows> {
        let simulation = self.simulation.as_ref()?;
        Some(self.errors.overflows.get_or_init(|| Overflows::of(simulation, &self.errors.given)))
    }
}
