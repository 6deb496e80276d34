//! One workload and all that follows from it. The dearer parts are worked out when first asked for.

mod caches;
mod chain;
mod errors;
mod focus;
mod group;
mod half;
mod keys;
mod labels;
mod reading;
mod results;
mod selection;
mod site;
mod values;

pub use chain::ChainTrace;
pub use group::GroupStudy;
pub use half::HalfRun;
pub use keys::RowKeys;
pub use reading::MapReads;
pub use results::Outcome;
pub use selection::{Focus, Selection};
pub use site::Site;

use crate::core::cost::{CallCost, Cost, Footprint, PairTraffic, TileTime};
use crate::core::index::{GroupIndex, OperationIndex, StepNumber};
use crate::core::plan::{USUAL_ALLOWANCE, plan_workload};
use crate::core::problem::Result;
use crate::core::program::{Allowance, Member, Program};
use crate::core::scenario::{Chain, Expansion, Workload};
use itertools::Itertools;
use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

/// How many groups without values are kept from one picture to the next.
const KEPT_GROUPS: usize = 16;

pub struct Study {
    pub workload: Rc<Workload>,
    /// The workload as primitive operations, with the tensors between them. It lists no values.
    pub expansion: Rc<Expansion>,
    /// What [`Workload::is_chain`] says, which every picture asks.
    pub is_chain: bool,
    /// What [`Workload::is_long_list`] says.
    pub is_long_list: bool,
    pub program: Program,
    pub cost: Cost,
    pub footprint: Footprint,
    /// It is being shown before its simulation, which is about to run.
    pub awaits_values: bool,
    /// One for each call.
    call_costs: Vec<Rc<CallCost>>,
    /// A place for each group. It is filled once the group has values, or has been looked at.
    kept: Vec<OnceCell<Rc<GroupStudy>>>,
    chain: Chain,
    /// Whether `chain` has been simulated.
    has_values: bool,
    tile_time: OnceCell<TileTime>,
    labels: labels::LabelSources,
    traffic_matrix: OnceCell<Vec<PairTraffic>>,
}

impl Study {
    pub fn plan(workload: Workload) -> Result<Self> {
        Self::plan_within(workload, USUAL_ALLOWANCE, &mut |_| {})
    }

    /// `progress` hears only of a plan that is slow to make.
    pub fn plan_within(
        workload: Workload,
        allowance: Allowance,
        progress: &mut dyn FnMut(f32),
    ) -> Result<Self> {
        workload.check_range_limits()?;
        let expansion = workload.without_values().expanded_for_display();
        let mut by_plan = HashMap::new();
        let program = plan_workload(&workload, &expansion, allowance, progress, &mut |plan| {
            by_plan.insert(Rc::as_ptr(plan), Rc::new(CallCost::of(plan)));
        })?;
        let call_costs =
            program.calls.iter().map(|call| by_plan[&Rc::as_ptr(&call.plan)].clone()).collect_vec();
        let cost = Cost::new(
            call_costs.iter().map(|call| call.indices).sum(),
            StepNumber::each(program.all_steps()).collect(),
            call_costs.iter().flat_map(|call| call.steps.iter().cloned()).collect(),
        );
        Ok(Self {
            is_chain: workload.is_chain(),
            is_long_list: workload.is_long_list(),
            chain: workload.whole_chain(),
            workload: Rc::new(workload),
            expansion: Rc::new(expansion),
            footprint: Footprint::of(&program, call_costs.iter().map(Rc::as_ref)),
            kept: vec![OnceCell::new(); program.groups.len()],
            program,
            cost,
            awaits_values: false,
            call_costs,
            has_values: false,
            tile_time: OnceCell::new(),
            labels: Default::default(),
            traffic_matrix: OnceCell::new(),
        })
    }

    pub fn last_step(&self) -> StepNumber {
        self.program.last_step()
    }

    /// The steps of the calls that carry out an operation.
    pub fn steps_of(&self, operation: OperationIndex) -> Range<StepNumber> {
        let program = &self.program;
        let of_call = |group| program.call(program.group(group).call).steps.clone();
        let calls = program.groups_for(operation).map(of_call);
        calls.reduce(|first, last| first.start..last.end).unwrap_or_default()
    }

    /// The program's one group, if there is nothing but one operation in one routine.
    pub fn only_group(&self) -> Option<&GroupStudy> {
        let is_alone = self.workload.is_single() && self.program.groups.len() == 1;
        is_alone.then(|| self.kept_group(GroupIndex(0)))
    }

    /// One group in full, for as long as the caller holds it. In a very long program, this may plan
    /// its call again.
    pub fn group(&self, index: GroupIndex) -> Rc<GroupStudy> {
        self.kept[index.0].get().cloned().unwrap_or_else(|| Rc::new(self.new_group(index)))
    }

    /// One group in full, which the study keeps with its funnel and its selection.
    pub fn kept_group(&self, index: GroupIndex) -> &GroupStudy {
        self.kept[index.0].get_or_init(|| Rc::new(self.new_group(index)))
    }

    /// Frees the groups without values that have been looked at, if they have become many.
    pub fn limit_kept_groups(&mut self) {
        let is_spare = |place: &&mut OnceCell<Rc<GroupStudy>>| {
            place.get().is_some_and(|group| group.simulation.is_none())
        };
        let spare = self.kept.iter_mut().filter(is_spare).collect_vec();
        if spare.len() > KEPT_GROUPS {
            spare.into_iter().for_each(|place| *place = OnceCell::new());
        }
    }

    fn new_group(&self, index: GroupIndex) -> GroupStudy {
        let routine = Rc::new(self.program.routine(index));
        let mut group = GroupStudy::new(
            index,
            self.workload.clone(),
            self.expansion.clone(),
            routine,
            self.group_cost(index),
        );
        group.awaits_values = self.awaits_values;
        group
    }

    /// Every group in turn.
    pub fn groups(&self) -> impl Iterator<Item = Rc<GroupStudy>> {
        self.program.each_group().map(|(index, _)| self.group(index))
    }

    /// What a group's steps would take if it ran alone.
    pub fn group_cost(&self, index: GroupIndex) -> Cost {
        let group = self.program.group(index);
        let call = &self.call_costs[group.call.0];
        Cost::new(call.indices, group.steps.clone(), call.groups[group.place].clone())
    }

    /// The group that makes an operation's result, or the last operation's if there are not that many.
    pub fn group_of(&self, operation: OperationIndex) -> GroupIndex {
        self.program.groups_for(self.workload.nearest(operation)).last().unwrap_or_default()
    }

    /// [`Self::group_of`] in full.
    pub fn part(&self, operation: OperationIndex) -> &GroupStudy {
        self.kept_group(self.group_of(operation))
    }

    /// The group of an operation that is shown at a step: one that has work in it, or else the last
    /// to have had any, or else the first. Of several that are alike in that, `preferred` is taken.
    pub fn group_at(
        &self,
        operation: OperationIndex,
        step: StepNumber,
        preferred: Option<GroupIndex>,
    ) -> GroupIndex {
        let rank = |&index: &GroupIndex| {
            let latest = self.program.group(index).steps.iter().rfind(|&&own| own <= step);
            (latest.copied(), Some(index) == preferred, Reverse(index))
        };
        self.program
            .groups_for(self.workload.nearest(operation))
            .max_by_key(rank)
            .unwrap_or_default()
    }

    pub fn member(&self, operation: OperationIndex) -> &Member {
        let members = &self.program.group(self.group_of(operation)).members;
        &members[self.place_in_group(operation)]
    }

    fn place_in_group(&self, operation: OperationIndex) -> usize {
        let members = &self.program.group(self.group_of(operation)).members;
        let operation = self.workload.nearest(operation);
        members.iter().position(|member| member.operation == operation).unwrap_or(0)
    }

    pub fn tile_time(&self) -> &TileTime {
        self.tile_time.get_or_init(|| TileTime::new(&self.cost, self.program.target))
    }

    pub fn traffic_matrix(&self, work_out: impl FnOnce() -> Vec<PairTraffic>) -> &[PairTraffic] {
        self.traffic_matrix.get_or_init(work_out)
    }
}
