//! Groups write only their own variables, so any interleaving that keeps each group's steps in
//! order computes what the groups do alone. What is left to prove is that a schedule is one.

use super::{Flaw, Mistake};
use crate::core::program::Schedule;
use itertools::Itertools;

pub fn check(schedule: &Schedule) -> Result<(), Flaw> {
    for (index, group) in schedule.each_group() {
        let steps = &group.routine.steps;
        let out_of_order =
            steps.iter().tuple_windows().find(|(step, next)| step.number >= next.number);
        let mut misplaced =
            out_of_order.map(|(_, next)| next).into_iter().chain(steps.iter().filter(|step| {
                let Some(shared) = schedule.step(step.number) else { return true };
                let leader = shared
                    .groups
                    .first()
                    .and_then(|&it| schedule.group(it).routine.step(step.number));
                let is_alike =
                    leader.is_some_and(|it| it.action.is_exchange() == step.action.is_exchange());
                shared.call != group.call
                    || shared.groups.binary_search(&index).is_err()
                    || !is_alike
            }));
        if let Some(step) = misplaced.next() {
            return Err(Flaw { step: step.number, mistake: Mistake::Misplaced(index) });
        }
    }
    Ok(())
}
