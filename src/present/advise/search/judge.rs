//! The one judge of a candidate: the real planner and the cost model.

use super::parts::AlikeParts;
use crate::core::cost::{START, Verdict};
use crate::core::index::OperationIndex;
use crate::core::ipu::{Bytes, Cycles};
use crate::core::plan::trial_allowance;
use crate::core::program::{Allowance, Caveat};
use crate::core::scenario::{Workload, limits};
use crate::core::sim::half_roundings;
use crate::core::study::Study;
use std::collections::HashMap;
use std::mem::{Discriminant, discriminant};
use std::rc::Rc;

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
    /// One for each operation, with any layers written out.
    pub operations: Vec<OperationScore>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct OperationScore {
    /// The most times that a value is rounded to half on its way to the result.
    pub half_roundings: usize,
    /// The first operation of a call has all the cycles of that call.
    pub cycles: Cycles,
}

/// `None` if the workload is refused, or is too intricate to plan quickly.
pub fn judge(workload: Workload) -> Option<Score> {
    // A suggestion that is past this limit could not be saved and opened again.
    let named = workload.tensors.iter().filter(|tensor| tensor.name.is_some()).count();
    if workload.operation_count().max(named) > limits::OPERATIONS {
        return None;
    }
    workload.validate().ok()?;
    let allowance = Allowance { kept_entries: KEPT_ENTRIES, ..trial_allowance(MOST_ENTRIES) };
    Some(Score::of(&Study::plan_within(workload, allowance, &mut |_| {}).ok()?))
}

impl Score {
    pub fn of(study: &Study) -> Self {
        let Study { program, cost, footprint, expansion, .. } = study;
        let mut operations = vec![OperationScore::default(); expansion.operations().count()];
        let mut caveats = Vec::new();
        // Like calls share a plan, whose routines are looked at only once.
        let mut roundings_by_plan = HashMap::new();
        for (index, group) in program.each_group() {
            let call = program.call(group.call);
            let plan = (Rc::as_ptr(&call.plan), group.place);
            let roundings = *roundings_by_plan.entry(plan).or_insert_with(|| {
                let routine = program.routine(index);
                caveats.extend(routine.caveats.iter().map(discriminant));
                half_roundings(&routine)
            });
            for member in &group.members {
                operations[member.primitive.0].half_roundings += roundings;
            }
            if index == call.groups.start {
                let indices = study.group_cost(index).start_up().beyond(START);
                let first = &mut operations[group.members[0].primitive.0];
                first.cycles = indices + cost.cycles_of(call.steps.clone());
            }
        }
        Self {
            cycles: cost.cycles(),
            cycles_high: study.cycles_high(),
            start_up: cost.start_up(),
            worst_tile_bytes: footprint.worst.bytes,
            fits: footprint.verdict() == Verdict::Fits,
            caveats,
            operations,
        }
    }

    /// The score with its operations numbered as before some changes. `sources` has the earlier
    /// number of each operation.
    pub fn by_source(mut self, sources: &[OperationIndex]) -> Self {
        let count = sources.iter().max().map_or(0, |last| last.0 + 1);
        let changed = std::mem::replace(&mut self.operations, vec![Default::default(); count]);
        for (source, own) in sources.iter().zip(changed) {
            self.operations[source.0].half_roundings += own.half_roundings;
            self.operations[source.0].cycles += own.cycles;
        }
        self
    }

    /// The cycles of all the parts of one kind.
    pub fn cycles_of(&self, kind: &AlikeParts) -> Cycles {
        kind.operations().map(|operation| self.operations[operation.0].cycles).sum()
    }

    /// Its cycles after the start-up.
    pub fn net(&self) -> Cycles {
        self.cycles.beyond(self.start_up)
    }
}
