//! The plan of one call: its groups, and the steps that they share.
//!
//! ```text
//! step         1        2         3        4         5
//! group 1    reduce  exchange  reduce
//! group 2    reduce  exchange  reduce  exchange  reduce
//! ```
//!
//! A plan says nothing of where the call stands in its program, so like calls share one. Its steps
//! count from 1, and its operations and tensors from 0.

use super::{Caveat, Goal, Grouping, Member, Port, Relocation, Routine, Step, Variable};
use crate::core::index::StepNumber;
use crate::core::layout::VarId;
use itertools::Itertools;
use std::cell::RefCell;
use std::rc::Rc;

pub struct CallPlan {
    pub groups: Vec<GroupPlan>,
    pub steps: Vec<SharedStep>,
    /// PopLibs' own compute sets, without any that only this plan has.
    pub compute_sets: usize,
    /// One for each group, or `None` while they are released.
    routines: RefCell<Option<Rc<[Routine]>>>,
    plan_again: Box<dyn Fn() -> Batches>,
}

/// The groups of one batch share compute sets. Batches run one after another.
pub type Batches = Vec<Vec<PlannedGroup>>;

/// A group as its planner returns it, with its steps numbered as if it ran alone.
pub struct PlannedGroup {
    pub routine: Routine,
    pub grouping: Option<Grouping>,
}

/// The part of a group's plan that stays in memory: all but its tiles' work, which is far larger.
pub struct GroupPlan {
    pub goal: Goal,
    /// `None` unless the call is `reduceMany`.
    pub grouping: Option<Grouping>,
    pub members: Vec<Member>,
    pub variables: Vec<Variable>,
    pub inputs: Vec<Port>,
    pub outputs: Vec<Port>,
    pub relocations: Vec<Relocation>,
    /// The steps of the call in which it has work.
    pub steps: Vec<StepNumber>,
    pub caveats: Vec<Caveat>,
}

#[derive(Clone, Debug)]
pub struct SharedStep {
    /// The compute set of the call that it runs, prepares or delivers for, counted from 1.
    pub compute_set: usize,
    pub is_exchange: bool,
    /// The places, among the call's groups, of those that have work in it.
    pub groups: Vec<usize>,
}

impl CallPlan {
    /// `plan_again` must return the same batches.
    pub fn new(batches: Batches, plan_again: Box<dyn Fn() -> Batches>) -> Self {
        let Timetable { groups, steps, compute_sets } = Timetable::of(batches);
        Self {
            groups: groups.iter().map(GroupPlan::of).collect(),
            steps,
            compute_sets,
            routines: RefCell::new(Some(groups.into_iter().map(|group| group.routine).collect())),
            plan_again,
        }
    }

    /// Each group's routine. If they were released, the call is planned again.
    pub fn routines(&self) -> Rc<[Routine]> {
        let plan_again = || {
            let groups = Timetable::of((self.plan_again)()).groups;
            groups.into_iter().map(|group| group.routine).collect()
        };
        self.routines.borrow_mut().get_or_insert_with(plan_again).clone()
    }

    /// Whether it is the plan of a `reduceMany`.
    pub fn is_many(&self) -> bool {
        self.groups.iter().any(|group| group.grouping.is_some())
    }

    /// Frees the routines' memory until they are next asked for.
    pub fn release(&self) {
        self.routines.take();
    }
}

impl GroupPlan {
    fn of(PlannedGroup { routine, grouping }: &PlannedGroup) -> Self {
        Self {
            goal: routine.goal.clone(),
            grouping: *grouping,
            members: routine.members.clone(),
            variables: routine.variables.clone(),
            inputs: routine.inputs.clone(),
            outputs: routine.outputs.clone(),
            relocations: routine.relocations.clone(),
            steps: routine.steps.iter().map(|step| step.number).collect(),
            caveats: routine.caveats.clone(),
        }
    }

    /// Whether all that it does is to make a copy that other groups read.
    pub fn is_only_a_copy(&self) -> bool {
        self.relocations.iter().any(|relocation| relocation.copy.var == self.outputs[0].var)
    }

    pub fn each_variable(&self) -> impl Iterator<Item = (VarId, &Variable)> {
        self.variables.iter().enumerate().map(|(index, variable)| (VarId(index), variable))
    }

    pub fn variable(&self, port: &Port) -> &Variable {
        &self.variables[port.var.0]
    }
}

/// A call's groups, with their steps numbered in the call.
#[derive(Default)]
struct Timetable {
    groups: Vec<PlannedGroup>,
    steps: Vec<SharedStep>,
    compute_sets: usize,
}

impl Timetable {
    fn of(batches: Batches) -> Self {
        let mut timetable = Self::default();
        for batch in batches {
            timetable.add_batch(batch);
        }
        timetable
    }

    fn add_batch(&mut self, batch: Vec<PlannedGroup>) {
        let first = StepNumber::FIRST + self.steps.len();
        let all_steps = batch.iter().flat_map(|group| &group.routine.steps);
        let turns = all_steps.map(|step| step.turn).sorted().dedup().collect_vec();
        for turn in &turns {
            self.steps.push(SharedStep {
                compute_set: self.compute_sets + turn.compute_set + 1,
                is_exchange: turn.is_exchange(),
                groups: Vec::new(),
            });
        }
        self.compute_sets += turns.last().map_or(0, |last| last.compute_set + 1);

        for mut group in batch {
            let in_call = |step: &Step| first + turns.partition_point(|&turn| turn < step.turn);
            let numbers = group.routine.steps.iter().map(in_call).collect_vec();
            for &StepNumber(number) in &numbers {
                self.steps[number - 1].groups.push(self.groups.len());
            }
            group.routine.renumber(|StepNumber(own)| numbers[own - 1]);
            self.groups.push(group);
        }
    }
}
