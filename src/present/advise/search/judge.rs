//! The one judge of a candidate: the real planner and the cost model.

use crate::core::cost::Verdict;
use crate::core::ipu::{Bytes, Cycles};
use crate::core::plan::trial_allowance;
use crate::core::program::{Allowance, Caveat};
use crate::core::scenario::Workload;
use crate::core::sim::half_roundings;
use crate::core::study::Study;
use std::mem::{Discriminant, discriminant};

/// A trial that has more entries than this is slow to plan, and would be slow to run.
const MOST_ENTRIES: usize = 5_000_000;
/// A trial is only costed, so it need keep no more detail than its own planner reads twice.
const KEPT_ENTRIES: usize = 200_000;

/// What a workload comes to, over all its calls.
#[derive(Clone, Debug)]
pub struct Score {
    pub cycles: Cycles,
    /// The cycles with every copy at its high price.
    pub cycles_high: Cycles,
    pub start_up: Cycles,
    pub worst_tile_bytes: Bytes,
    /// Whether it fits without being tight.
    pub fits: bool,
    /// The kinds of place where PopLibs itself would go wrong.
    pub caveats: Vec<Discriminant<Caveat>>,
    /// For each primitive operation, the most times that a value is rounded to half on its way to the result.
    pub half_roundings: Vec<usize>,
}

/// `None` if the workload is refused, or is too intricate to plan quickly.
pub fn judge(workload: Workload) -> Option<Score> {
    workload.validate().ok()?;
    let allowance = Allowance { kept_entries: KEPT_ENTRIES, ..trial_allowance(MOST_ENTRIES) };
    Some(Score::of(&Study::plan_within(workload, allowance, &mut |_| {}).ok()?))
}

impl Score {
    pub fn of(study: &Study) -> Self {
        let Study { cost, footprint, .. } = study;
        let members = study.program.groups.iter().flat_map(|group| &group.members);
        let primitives = members.map(|member| member.primitive.0 + 1).max().unwrap_or(0);
        let mut roundings = vec![0; primitives];
        let mut caveats = Vec::new();
        for part in study.groups() {
            let chain = half_roundings(&part.routine);
            part.routine.members.iter().for_each(|member| roundings[member.primitive.0] += chain);
            caveats.extend(part.routine.caveats.iter().map(discriminant));
        }
        Self {
            cycles: cost.cycles(),
            cycles_high: study.cycles_high(),
            start_up: cost.start_up(),
            worst_tile_bytes: footprint.worst.bytes,
            fits: footprint.verdict() == Verdict::Fits,
            caveats,
            half_roundings: roundings,
        }
    }

    /// Its cycles after the start-up.
    pub fn net(&self) -> Cycles {
        self.cycles.beyond(self.start_up)
    }
}
