//! Several programs in one: calls that run in order, and groups that share compute sets.
//!
//! Each group is planned and lowered alone. A schedule numbers the compute sets of each call, and
//! gives every step of every group its number in the whole, so a group's own steps may have gaps.
//!
//! ```text
//! step         1        2         3        4         5
//! group 1    reduce  exchange  reduce
//! group 2    reduce                     exchange  reduce     the second call
//! ```

mod grouping;
mod merge;
mod overlay;

pub use grouping::{Difference, Grouping, MergeKey, WorkerShare};
pub use merge::{CallerTensor, GroupStep};
pub use overlay::{DraftCall, DraftGroup};

use super::{Routine, Step};
use crate::core::index::{CallIndex, GroupIndex, OperationIndex, StepNumber};
use std::ops::Range;
use std::rc::Rc;

#[derive(Clone, Debug, Default)]
pub struct Schedule {
    pub calls: Vec<ScheduledCall>,
    /// Call by call, and within a call in the order in which they were planned.
    pub groups: Vec<Group>,
    /// One for each step, from step 1.
    pub steps: Vec<SharedStep>,
}

#[derive(Clone, Debug)]
pub struct ScheduledCall {
    pub groups: Range<GroupIndex>,
    pub steps: Range<StepNumber>,
    /// PopLibs' own, without any that only this plan has.
    pub compute_sets: usize,
}

/// Operations that are planned as one. Only `reduceMany` has more than one in a group.
#[derive(Clone, Debug)]
pub struct Group {
    pub call: CallIndex,
    pub routine: Rc<Routine>,
    /// Nothing unless its call is `reduceMany`.
    pub grouping: Option<Grouping>,
}

#[derive(Clone, Debug)]
pub struct SharedStep {
    pub call: CallIndex,
    /// The compute set of its call that it runs, prepares or delivers for, counted from 1.
    pub compute_set: usize,
    /// Those that have work in it.
    pub groups: Vec<GroupIndex>,
}

impl Schedule {
    pub fn group(&self, group: GroupIndex) -> &Group {
        &self.groups[group.0]
    }

    pub fn each_group(&self) -> impl Iterator<Item = (GroupIndex, &Group)> {
        self.groups.iter().enumerate().map(|(index, group)| (GroupIndex(index), group))
    }

    pub fn groups_of(&self, call: CallIndex) -> impl Iterator<Item = (GroupIndex, &Group)> {
        let Range { start, end } = self.calls[call.0].groups;
        self.each_group().take(end.0).skip(start.0)
    }

    /// Nothing for step 0, or past the end.
    pub fn step(&self, number: StepNumber) -> Option<&SharedStep> {
        self.steps.get(number.0.checked_sub(1)?)
    }

    /// Each group that has work in a step, and that work.
    pub fn parts_of(&self, number: StepNumber) -> impl Iterator<Item = (&Routine, &Step)> {
        let groups = self.step(number).into_iter().flat_map(|shared| &shared.groups);
        groups.filter_map(move |&group| {
            let routine = &*self.group(group).routine;
            Some((routine, routine.step(number)?))
        })
    }

    pub fn group_of(&self, operation: OperationIndex) -> Option<GroupIndex> {
        let has_it = |group: &Group| group.routine.member(operation).is_some();
        self.groups.iter().position(has_it).map(GroupIndex)
    }

    pub fn compute_sets(&self) -> usize {
        self.calls.iter().map(|call| call.compute_sets).sum()
    }

    /// The group of the same `reduceMany` that a group came nearest to merging with, and what kept
    /// them apart. Of several that are as near, it is the closest in the sorted order.
    pub fn nearest_miss(&self, own: GroupIndex) -> Option<(GroupIndex, Vec<Difference>)> {
        let Group { call, grouping, .. } = self.group(own);
        let key = grouping.as_ref()?.key;
        let others = self.groups_of(*call).filter(|&(other, _)| other != own);
        let misses = others.filter_map(|(other, group)| {
            Some((other, key.differences(&group.grouping.as_ref()?.key)))
        });
        misses.min_by_key(|(other, differences)| {
            let is_empty = differences.contains(&Difference::Emptiness);
            (is_empty, differences.len(), other.0.abs_diff(own.0))
        })
    }
}
