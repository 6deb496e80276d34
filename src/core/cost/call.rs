//! What one call costs. Like calls share this, as they share their plan.

use super::StepCost;
use super::bookkeeping::Bookkeeping;
use super::indices::index_cycles;
use super::relocation;
use super::repeats::step_costs;
use super::share::GroupStep;
use crate::core::index::StepNumber;
use crate::core::ipu::Cycles;
use crate::core::program::{CallPlan, Routine, SharedStep};
use std::rc::Rc;

pub struct CallCost {
    /// Making a top-k's indices.
    pub indices: Cycles,
    pub steps: Vec<Rc<StepCost>>,
    /// How much more its copies take at their high price.
    pub copy_margin: Cycles,
    /// For each group, what its steps would cost if it had the tiles to itself.
    pub groups: Vec<Vec<Rc<StepCost>>>,
    pub(super) bookkeeping: Bookkeeping,
}

impl CallCost {
    pub fn of(plan: &CallPlan) -> Self {
        let routines = plan.routines();
        let tiles = routines[0].target.tiles;
        let mut bookkeeping = Bookkeeping::none(tiles);
        let mut counted_already = Bookkeeping::none(tiles);
        let mut groups = vec![Vec::new(); routines.len()];
        let numbered = plan.steps.iter().zip((1..).map(StepNumber));
        let by_step: Vec<_> =
            numbered.map(|(shared, number)| shares(&routines, shared, number)).collect();
        let steps = step_costs(&by_step, &mut bookkeeping);
        for ((shared, shares), together) in plan.steps.iter().zip(&by_step).zip(&steps) {
            for (&group, &share) in shared.groups.iter().zip(shares) {
                groups[group].push(match shares.len() {
                    1 => together.clone(),
                    _ => Rc::new(StepCost::of(&[share], &mut counted_already)),
                });
            }
        }
        let copy_margin = relocation::high_margin(&by_step, tiles);
        Self {
            indices: routines.iter().map(index_cycles).sum(),
            steps,
            copy_margin,
            groups,
            bookkeeping,
        }
    }
}

fn shares<'a>(
    routines: &'a [Routine],
    shared: &SharedStep,
    number: StepNumber,
) -> Vec<GroupStep<'a>> {
    let share = |&group: &usize| {
        let routine = &routines[group];
        GroupStep { routine, step: routine.step(number).expect("the group has work in the step") }
    };
    shared.groups.iter().map(share).collect()
}
