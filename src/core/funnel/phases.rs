//! A network's phases: how many keys each leaves, and what it costs.

use crate::core::cost::Cost;
use crate::core::index::{StageIndex, StepNumber};
use crate::core::ipu::{Bytes, Cycles};
use crate::core::program::{Phase, Ranking, Routine};

pub struct PhaseFigures {
    /// The first of its stages, which all have one title.
    pub stage: StageIndex,
    pub rounds: usize,
    /// The keys in each row once it has made its discards.
    pub keys_after: usize,
    /// The most tiles that work in any of its compute steps.
    pub tiles: usize,
    pub exchanged: Bytes,
    pub cycles: Cycles,
}

/// Summarises each phase of a network that has any steps, in order.
pub fn phases(routine: &Routine, ranking: &Ranking, cost: &Cost) -> Vec<PhaseFigures> {
    let mut phases = Vec::new();
    let mut keys = ranking.n;
    for stages in routine.phases() {
        let steps = routine.steps_of(stages.clone());
        if steps.is_empty() {
            continue;
        }
        let mut rounds = 0;
        if let Phase::Network(phase) = routine.stage(stages.start).phase {
            keys = phase.keys_after;
            rounds = StageIndex::each(stages.clone()).count();
        }
        let computes = |&number: &StepNumber| {
            routine.step(number).is_some_and(|step| !step.action.is_exchange())
        };
        let compute_costs =
            StepNumber::each(steps.clone()).filter(computes).filter_map(|step| cost.step(step));
        phases.push(PhaseFigures {
            stage: stages.start,
            rounds,
            keys_after: keys,
            tiles: compute_costs.map(|step| step.tiles_busy()).max().unwrap_or(0),
            exchanged: cost.exchanged_in(steps.clone()),
            cycles: cost.cycles_of(steps),
        });
    }
    phases
}
