//! A fault of PopLibs' that shows only in several groups together.

use crate::core::index::StepNumber;
use crate::core::program::{Caveat, PlannedGroup, Role};
use itertools::Itertools;

/// Before several compute sets, PopLibs marks what they write as undefined. It keeps those tensors
/// in two lists, one for the first type that it meets and one for all others, and joins each list.
pub fn mixed_types(batch: &[PlannedGroup]) -> Option<Caveat> {
    let computes = |group: &PlannedGroup| {
        group.routine.steps.iter().filter(|step| !step.action.is_exchange()).count()
    };
    let reducing = batch.iter().filter(|group| group.routine.stages[0].depths.is_some());
    let written = reducing.flat_map(|group| &group.routine.variables).filter(|variable| {
        let is_old_output = *variable.live.start() == StepNumber::START;
        matches!(variable.role, Role::Partials | Role::Output) && !is_old_output
    });
    let types = written.map(|variable| variable.element.name()).unique().count();
    (types > 2 && batch.iter().map(computes).max() > Some(1))
        .then_some(Caveat::MixedTypes { types })
}
