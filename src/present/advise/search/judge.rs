//! The one judge of a candidate: the real planner and the cost model.

use crate::core::cost::{Cost, Verdict};
use crate::core::index::StepNumber;
use crate::core::ipu::{Bytes, Cycles, EXCHANGE_BYTES_PER_CYCLE};
use crate::core::plan::{plan_workload, trial_allowance};
use crate::core::program::{Allowance, Caveat, Phase, Routine, StepReason};
use crate::core::scenario::Workload;
use itertools::Itertools;
use std::mem::{Discriminant, discriminant};

/// A trial that has more entries than this is slow to plan, and would be slow to run.
const MOST_ENTRIES: usize = 5_000_000;
/// A trial is only costed, so it need keep no more detail than its own planner reads twice.
const KEPT_ENTRIES: usize = 200_000;

/// What a workload comes to, over all its calls.
#[derive(Clone, Debug)]
pub struct Score {
    pub cycles: Cycles,
    pub start_up: Cycles,
    pub worst_tile_bytes: Bytes,
    /// Whether it fits without being tight.
    pub fits: bool,
    /// The kinds of place where PopLibs itself would go wrong.
    pub caveats: Vec<Discriminant<Caveat>>,
    /// No choice of outputs could bring the cycles below this.
    pub floor_for_outputs: Cycles,
}

/// Nothing if it is refused, or too intricate to plan quickly.
pub fn judge(workload: &Workload) -> Option<Score> {
    workload.validate().ok()?;
    let allowance = Allowance { kept_entries: KEPT_ENTRIES, ..trial_allowance(MOST_ENTRIES) };
    let routine = plan_workload(workload, allowance, &mut |_| {}).ok()?;
    Some(Score::of(&routine, &Cost::of(&routine)))
}

/// The work for each item, in order. Where there are threads, every core takes part.
pub fn on_every_core<T: Sync, U: Send>(
    items: &[T],
    work: impl Fn(&T) -> U + Sync + Send,
) -> Vec<U> {
    #[cfg(not(target_arch = "wasm32"))]
    let items = {
        use rayon::prelude::*;
        items.par_iter().with_max_len(1)
    };
    #[cfg(not(target_arch = "wasm32"))]
    use rayon::iter::ParallelIterator;
    #[cfg(target_arch = "wasm32")]
    let items = items.iter();
    items.map(work).collect()
}

impl Score {
    pub fn of(routine: &Routine, cost: &Cost) -> Self {
        let groups = match routine.schedule() {
            Some(schedule) => schedule.groups.iter().map(|group| &*group.routine).collect(),
            None => vec![routine],
        };
        let swayed =
            groups.iter().flat_map(|group| steps_swayed_by_outputs(group)).sorted().dedup();
        let at_stake = swayed.map(|(number, is_fetch)| {
            let Some(step) = cost.step(number) else { return Cycles(0) };
            // The partials must still arrive, at best evenly over the tiles.
            let rate = (routine.target.tiles * EXCHANGE_BYTES_PER_CYCLE) as u64;
            step.cycles().beyond(Cycles(if is_fetch { step.traffic.total.0 / rate } else { 0 }))
        });
        let caveats = groups.iter().flat_map(|group| &group.caveats);
        Self {
            cycles: cost.cycles(),
            start_up: cost.start_up(),
            worst_tile_bytes: cost.footprint.worst.bytes,
            fits: cost.footprint.verdict(routine) == Verdict::Fits,
            caveats: caveats.map(discriminant).collect(),
            floor_for_outputs: cost.cycles().beyond(at_stake.sum()),
        }
    }

    /// Its cycles after the start-up.
    pub fn net(&self) -> Cycles {
        self.cycles.beyond(self.start_up)
    }
}

/// The steps that depend on where a reduction's output lies, and whether each fetches partials.
fn steps_swayed_by_outputs(routine: &Routine) -> impl Iterator<Item = (StepNumber, bool)> {
    routine.numbered_steps().filter_map(|(number, step)| {
        let is_fetch = matches!(step.reason, StepReason::Fetch(_));
        match routine.stage(step.stage).phase {
            Phase::Output => Some((number, is_fetch)),
            _ if step.reason == StepReason::Deliver => Some((number, false)),
            Phase::LocalToOutput | Phase::Map if is_fetch => Some((number, false)),
            _ => None,
        }
    })
}
