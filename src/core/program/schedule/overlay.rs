//! Laying the groups of each call over each other, compute set by compute set.

use super::{Group, Grouping, Schedule, ScheduledCall, SharedStep};
use crate::core::index::{CallIndex, GroupIndex, StageIndex, StepNumber};
use crate::core::program::{ComputeSet, Phase, Routine, StepReason};
use itertools::Itertools;
use std::rc::Rc;

/// A call whose groups have been planned, each as if it ran alone.
pub struct DraftCall {
    /// The groups of one batch share compute sets. Batches run one after another.
    pub batches: Vec<Vec<DraftGroup>>,
}

pub struct DraftGroup {
    pub routine: Routine,
    pub grouping: Option<Grouping>,
}

/// When a step runs within its batch. The order of the fields, and of each one's variants, is the
/// order in time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    /// Counted from 0.
    compute_set: usize,
    pass: Pass,
    part: Part,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Pass {
    /// A copy of an input, which the caller makes before the call.
    Copy(StageIndex),
    /// Work that PopLibs would have put in the compute set, but overflows a field there.
    Chunks,
    Main,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Fetch,
    Compute,
    Deliver,
}

impl Schedule {
    pub fn of(calls: Vec<DraftCall>) -> Self {
        let mut schedule = Self::default();
        for DraftCall { batches } in calls {
            let first_group = GroupIndex(schedule.groups.len());
            let first_step = schedule.next_step();
            let mut compute_sets = 0;
            for batch in batches {
                compute_sets += schedule.add_batch(batch, compute_sets);
            }
            schedule.calls.push(ScheduledCall {
                groups: first_group..GroupIndex(schedule.groups.len()),
                steps: first_step..schedule.next_step(),
                compute_sets,
            });
        }
        schedule
    }

    fn next_step(&self) -> StepNumber {
        StepNumber::FIRST + self.steps.len()
    }

    /// Returns how many compute sets the batch has.
    fn add_batch(&mut self, batch: Vec<DraftGroup>, earlier_sets: usize) -> usize {
        let call = CallIndex(self.calls.len());
        let first_step = self.next_step();
        let turns_by_group = batch.iter().map(|group| turns(&group.routine)).collect_vec();
        let all_turns = turns_by_group.iter().flatten().copied().sorted().dedup().collect_vec();
        for turn in &all_turns {
            let compute_set = earlier_sets + turn.compute_set + 1;
            self.steps.push(SharedStep { call, compute_set, groups: Vec::new() });
        }
        for (DraftGroup { mut routine, grouping }, turns) in batch.into_iter().zip(turns_by_group) {
            let number = |turn| first_step + all_turns.partition_point(|other| other < turn);
            let numbers = turns.iter().map(number).collect_vec();
            for StepNumber(number) in &numbers {
                self.steps[number - 1].groups.push(GroupIndex(self.groups.len()));
            }
            routine.renumber(&numbers);
            self.groups.push(Group { call, routine: Rc::new(routine), grouping });
        }
        all_turns.last().map_or(0, |last| last.compute_set + 1)
    }
}

/// One for each of a program's steps.
fn turns(routine: &Routine) -> Vec<Turn> {
    let mut turns: Vec<Turn> = Vec::new();
    let mut finished_sets = 0;
    for (index, step) in routine.steps.iter().enumerate() {
        if let (StepReason::Deliver, Some(&compute)) = (step.reason, turns.last()) {
            turns.push(Turn { part: Part::Deliver, ..compute });
            continue;
        }
        let is_fetch = step.action.is_exchange();
        let compute = if is_fetch { routine.steps.get(index + 1) } else { Some(step) };
        let pass = match compute.map(|compute| compute.reason) {
            _ if routine.stage(step.stage).phase == Phase::Relocate => Pass::Copy(step.stage),
            Some(StepReason::Run(ComputeSet::ChunksForFirst | ComputeSet::ChunksForSecond)) => {
                Pass::Chunks
            }
            _ => Pass::Main,
        };
        let part = if is_fetch { Part::Fetch } else { Part::Compute };
        turns.push(Turn { compute_set: finished_sets, pass, part });
        finished_sets += usize::from(pass == Pass::Main && part == Part::Compute);
    }
    turns
}

impl Routine {
    /// Gives its steps their numbers in a schedule.
    fn renumber(&mut self, numbers: &[StepNumber]) {
        let new = |old: StepNumber| {
            let own = old.0.checked_sub(1).and_then(|index| numbers.get(index));
            own.copied().unwrap_or(old)
        };
        for step in &mut self.steps {
            step.number = new(step.number);
        }
        for variable in &mut self.variables {
            variable.live = new(*variable.live.start())..=new(*variable.live.end());
        }
    }
}
