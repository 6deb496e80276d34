//! A whole program: its calls in order, their groups, and the steps that those share.

use super::detail_cache::DetailCache;
use super::{CallPlan, Difference, GroupPlan, Member, Routine, SharedStep, Step, TransferStats};
use crate::core::index::{
    CallIndex, GroupIndex, OperationIndex, PrimitiveIndex, StepNumber, TensorIndex,
};
use crate::core::ipu::{ElementType, Target};
use crate::core::layout::TensorLayout;
use crate::core::thresholds::PlannerOptions;
use itertools::Itertools;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

/// The routines that a program keeps may come to this many entries: about 100 MB.
const KEPT_ENTRIES: usize = 3_000_000;
/// The statistics of a tile's part in a step take as much memory as this many of its messages.
const ENTRIES_PER_TILE_STEP: usize = 5;

/// A program keeps the outline of every call in memory. It keeps the routines of as many as it has
/// room for, and of one more, which is the call that was last asked for.
pub struct Program {
    pub target: Target,
    /// The thresholds that it was planned with.
    pub planner: PlannerOptions,
    /// The tensors that the caller gives. Any other is the result of an operation.
    pub given: BTreeMap<TensorIndex, GivenTensor>,
    pub calls: Vec<PlannedCall>,
    /// Call by call, and within a call in the order in which they were planned.
    pub groups: Vec<Group>,
    /// The ranges in the mappings of its partials and outputs. Like calls count once.
    pub ranges: usize,
    groups_by_operation: Vec<Vec<GroupIndex>>,
    room: DetailCache,
    /// The plans whose routines there was no room to keep.
    passing: Vec<Rc<CallPlan>>,
    /// The one of those whose routines are in memory.
    in_view: RefCell<Option<Rc<CallPlan>>>,
}

/// A tensor that the caller gives, as it lies before the first step.
pub struct GivenTensor {
    pub element: ElementType,
    pub layout: Rc<TensorLayout>,
    /// Whether the tensor's memory is freed after its last reader.
    pub is_freed: bool,
    /// Whether work outside the scenario creates the tensor just before its first reader.
    pub is_temporary: bool,
}

/// What one of a call's operations is in the workload.
pub struct Binding {
    pub operation: OperationIndex,
    pub primitive: PrimitiveIndex,
    pub writes: Vec<Option<TensorIndex>>,
}

pub struct PlannedCall {
    pub plan: Rc<CallPlan>,
    pub groups: Range<GroupIndex>,
    pub steps: Range<StepNumber>,
}

/// Operations that are planned as one. Only `reduceMany` has more than one in a group.
pub struct Group {
    pub call: CallIndex,
    pub members: Vec<Member>,
    /// The steps of the program in which it has work.
    pub steps: Vec<StepNumber>,
    call_plan: Rc<CallPlan>,
    /// Its place among the groups of its call.
    pub place: usize,
}

impl Group {
    pub fn plan(&self) -> &GroupPlan {
        &self.call_plan.groups[self.place]
    }
}

impl PlannedCall {
    /// The number in the program of a step of the call's plan. The start stays the start.
    pub fn in_program(&self, own: StepNumber) -> StepNumber {
        match own {
            StepNumber::START | StepNumber::NEVER => own,
            StepNumber(number) => self.steps.start + (number - 1),
        }
    }
}

impl Program {
    pub fn new(
        target: Target,
        planner: PlannerOptions,
        given: BTreeMap<TensorIndex, GivenTensor>,
    ) -> Self {
        Self {
            target,
            planner,
            given,
            calls: Vec::new(),
            groups: Vec::new(),
            ranges: 0,
            groups_by_operation: Vec::new(),
            room: DetailCache::new(KEPT_ENTRIES),
            passing: Vec::new(),
            in_view: RefCell::default(),
        }
    }

    /// Keeps a new plan's routines if there is room, and otherwise marks them to be dropped later.
    pub fn adopt(&mut self, plan: &Rc<CallPlan>) {
        let routines = plan.routines();
        let steps = routines.iter().flat_map(|routine| &routine.steps);
        let tile_steps = steps.flat_map(|step| step.action.tile_steps());
        let entries = tile_steps.map(|own| ENTRIES_PER_TILE_STEP + own.transfer_stats.len()).sum();
        if !self.room.admit(entries) {
            self.passing.push(plan.clone());
            self.bring_into_view(plan);
        }
    }

    fn bring_into_view(&self, plan: &Rc<CallPlan>) {
        if !self.passing.iter().any(|passing| Rc::ptr_eq(passing, plan)) {
            return;
        }
        let earlier = self.in_view.replace(Some(plan.clone()));
        if let Some(earlier) = earlier.filter(|earlier| !Rc::ptr_eq(earlier, plan)) {
            earlier.release();
        }
    }

    /// Appends a call, with a binding for each of its operations, and the tensors that it reads.
    pub fn push(&mut self, plan: Rc<CallPlan>, bindings: &[Binding], tensors: &[TensorIndex]) {
        let first_group = GroupIndex(self.groups.len());
        let first_step = self.last_step() + 1;
        let call = PlannedCall {
            groups: first_group..first_group + plan.groups.len(),
            steps: first_step..first_step + plan.steps.len(),
            plan,
        };
        for (place, group) in call.plan.groups.iter().enumerate() {
            let member = |own: &Member| {
                let Binding { operation, primitive, writes } = &bindings[own.operation.0];
                Member {
                    operation: *operation,
                    primitive: *primitive,
                    reads: own.reads.iter().map(|operand| tensors[operand.0]).collect(),
                    writes: if group.is_only_a_copy() { Vec::new() } else { writes.clone() },
                    ..own.clone()
                }
            };
            for OperationIndex(operation) in
                group.members.iter().map(|own| bindings[own.operation.0].operation).dedup()
            {
                if operation >= self.groups_by_operation.len() {
                    self.groups_by_operation.resize(operation + 1, Vec::new());
                }
                self.groups_by_operation[operation].push(first_group + place);
            }
            self.groups.push(Group {
                call: CallIndex(self.calls.len()),
                members: group.members.iter().map(member).collect(),
                steps: group.steps.iter().map(|&step| call.in_program(step)).collect(),
                call_plan: call.plan.clone(),
                place,
            });
        }
        self.calls.push(call);
    }

    /// A group's routine in full. In a very long program, this may plan its call again.
    pub fn routine(&self, index: GroupIndex) -> Routine {
        let group = self.group(index);
        let call = self.call(group.call);
        self.bring_into_view(&call.plan);
        let mut routine = call.plan.routines()[group.place].clone();
        routine.renumber(|own| call.in_program(own));
        routine.members.clone_from(&group.members);
        routine
    }

    /// Each group's part in a step.
    pub fn work_in(&self, number: StepNumber) -> Vec<Step> {
        let own = |group| self.routine(group).step(number).cloned();
        self.groups_at(number).filter_map(own).collect()
    }

    /// Visits the statistics of every move in some steps. A pair of tiles may come up many times.
    pub fn for_each_transfer_stats(
        &self,
        steps: Range<StepNumber>,
        mut visit: impl FnMut(&TransferStats),
    ) {
        let has_work = |group: &Group| group.steps.iter().any(|step| steps.contains(step));
        for (index, _) in self.each_group().filter(|(_, group)| has_work(group)) {
            let routine = self.routine(index);
            for step in routine.steps.iter().filter(|step| steps.contains(&step.number)) {
                routine.for_each_transfer_stats(&step.action, &mut visit);
            }
        }
    }

    pub fn call(&self, call: CallIndex) -> &PlannedCall {
        &self.calls[call.0]
    }

    pub fn group(&self, group: GroupIndex) -> &Group {
        &self.groups[group.0]
    }

    pub fn each_group(&self) -> impl Iterator<Item = (GroupIndex, &Group)> {
        self.groups.iter().enumerate().map(|(index, group)| (GroupIndex(index), group))
    }

    pub fn groups_of(&self, call: CallIndex) -> impl Iterator<Item = (GroupIndex, &Group)> {
        let Range { start, end } = self.call(call).groups;
        (start.0..end.0).map(|index| (GroupIndex(index), &self.groups[index]))
    }

    /// The groups that work for an operation, in order. The last makes its result.
    pub fn groups_for(&self, operation: OperationIndex) -> impl Iterator<Item = GroupIndex> {
        self.groups_by_operation.get(operation.0).into_iter().flatten().copied()
    }

    pub fn last_step(&self) -> StepNumber {
        self.calls.last().map_or(StepNumber::START, |call| call.steps.end.previous())
    }

    pub fn all_steps(&self) -> Range<StepNumber> {
        StepNumber::FIRST..self.last_step() + 1
    }

    /// The call that a step belongs to. It is `None` for step 0, and past the end.
    pub fn call_at(&self, number: StepNumber) -> Option<CallIndex> {
        let index = self.calls.partition_point(|call| call.steps.end <= number);
        self.calls.get(index)?.steps.contains(&number).then_some(CallIndex(index))
    }

    pub fn step(&self, number: StepNumber) -> Option<&SharedStep> {
        let call = self.call(self.call_at(number)?);
        call.plan.steps.get(number.0 - call.steps.start.0)
    }

    pub fn is_exchange(&self, number: StepNumber) -> bool {
        self.step(number).is_some_and(|step| step.is_exchange)
    }

    /// The groups that have work in a step.
    pub fn groups_at(&self, number: StepNumber) -> impl Iterator<Item = GroupIndex> {
        let first = self.call_at(number).map(|call| self.call(call).groups.start);
        let places = self.step(number).into_iter().flat_map(|step| &step.groups);
        places.filter_map(move |&place| Some(first? + place))
    }

    pub fn compute_sets(&self) -> usize {
        self.calls.iter().map(|call| call.plan.compute_sets).sum()
    }

    /// The group of the same `reduceMany` that a group came nearest to merging with, and what kept
    /// them apart. Of several that are as near, it is the closest in the sorted order.
    pub fn nearest_miss(&self, own: GroupIndex) -> Option<(GroupIndex, Vec<Difference>)> {
        let key = self.group(own).plan().grouping?.key;
        let others = self.groups_of(self.group(own).call).filter(|&(other, _)| other != own);
        let misses = others.filter_map(|(other, group)| {
            Some((other, key.differences(&group.plan().grouping?.key)))
        });
        misses.min_by_key(|(other, differences)| {
            let is_empty = differences.contains(&Difference::Emptiness);
            (is_empty, differences.len(), other.0.abs_diff(own.0))
        })
    }
}
