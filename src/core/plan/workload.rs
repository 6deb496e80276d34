//! Planning every call of a workload, and making one program of them.

use super::{Placed, conv, many, reduce, top_k};
use crate::core::index::{OperationIndex, TensorIndex};
use crate::core::ipu::Target;
use crate::core::layout::VarId;
use crate::core::problem::{Result, refuse};
use crate::core::program::{
    Allowance, CallerTensor, DraftCall, DraftGroup, Graph, Member, Routine, Schedule, Usage,
};
use crate::core::scenario::{Operation, Scenario, Workload, limits};
use crate::core::words::count;
use itertools::Itertools;
use std::collections::BTreeMap;

/// What carries over from one group's plan to the next. The limits hold for them all together.
pub struct Planning<'a> {
    pub workload: &'a Workload,
    target: Target,
    usage: Usage,
    tile_steps: usize,
    /// The operation that has made each tensor's copy. Later ones read that copy.
    copiers: BTreeMap<TensorIndex, OperationIndex>,
    progress: &'a mut dyn FnMut(f32),
}

/// The program of a single operation, or else one whose goal is several. `progress` hears only of
/// a plan that is slow to make.
pub fn plan_workload(
    workload: &Workload,
    allowance: Allowance,
    progress: &mut dyn FnMut(f32),
) -> Result<Routine> {
    workload.check_range_limits()?;
    let target = workload.scenario_to_plan(OperationIndex(0)).target();
    let usage = Usage::new(allowance);
    let copiers = BTreeMap::new();
    let mut planning = Planning { workload, target, usage, tile_steps: 0, copiers, progress };
    if workload.is_single() {
        return planning.plan_alone(OperationIndex(0));
    }
    let mut calls = Vec::new();
    let mut first = OperationIndex(0);
    for call in &workload.calls {
        calls.push(if call.is_many {
            let scenario = |place| workload.scenario_to_plan(first + place);
            many::plan(&mut planning, first, &(0..call.entries.len()).map(scenario).collect_vec())?
        } else {
            let routine = planning.plan_alone(first)?;
            DraftCall { batches: vec![vec![DraftGroup { routine, grouping: None }]] }
        });
        first = first + call.entries.len();
    }
    let schedule = Schedule::of(calls);
    let tensors = workload.each_tensor().map(|(tensor, _)| planning.tensor(&schedule, tensor));
    let tensors = tensors.try_collect()?;
    Ok(schedule.into_program(tensors))
}

impl Planning<'_> {
    pub fn graph(&mut self) -> Graph<'_> {
        let mut graph = Graph::new(self.target, self.usage, self.progress);
        graph.planner = self.workload.planner;
        graph
    }

    /// An operation on its tensor as that now lies.
    pub fn scenario(&self, operation: OperationIndex) -> Scenario {
        let scenario = self.workload.scenario_to_plan(operation);
        let is_copied = self.copiers.contains_key(&self.workload.entry(operation).tensor);
        if is_copied { scenario.on_its_copy() } else { scenario }
    }

    fn plan_alone(&mut self, operation: OperationIndex) -> Result<Routine> {
        let workload = self.workload;
        let scenario = self.scenario(operation);
        let graph = self.graph();
        let (key, planned) = match scenario.operation() {
            Operation::Reduce(reduce) => ("reduce", reduce::plan(graph, reduce)),
            Operation::Conv(conv) => ("conv_reduce", conv::plan(graph, conv)),
            Operation::TopK(top_k) => ("top_k", top_k::plan(graph, top_k)),
        };
        let mut routine =
            planned.map_err(|problem| workload.blame(operation, problem.under(key)))?;
        routine.members[0].operation = operation;
        self.finish(&mut routine, scenario.tensor().freed)?;
        Ok(routine)
    }

    /// Counts a group's plan against the limits.
    pub fn finish(&mut self, routine: &mut Routine, frees_input: bool) -> Result<()> {
        if !frees_input {
            routine.keep_inputs();
        }
        if routine.relocation().is_some() {
            let copier =
                |member: &Member| (self.workload.entry(member.operation).tensor, member.operation);
            self.copiers.extend(routine.members.iter().map(copier));
        }
        self.usage = routine.usage;
        // A round of a network lists no tiles, but is costed for each of them.
        self.tile_steps += routine.steps.len() * self.target.tiles;
        if self.tile_steps > limits::TILE_STEPS && !self.workload.is_single() {
            refuse!(
                self.workload.operation_path(routine.members[0].operation),
                "by here, the groups' steps times the tiles come to over {}, which is the limit; \
                 use fewer calls or fewer tiles",
                count(limits::TILE_STEPS)
            );
        }
        Ok(())
    }

    fn tensor(&self, schedule: &Schedule, index: TensorIndex) -> Result<CallerTensor> {
        let tensor = &self.workload.tensors[index.0].tensor;
        let readers = self.workload.readers(index).collect_vec();
        let copier = self.copiers.get(&index).copied();
        let as_read = copier.or(readers.first().copied()).and_then(|reader| {
            let routine = &schedule.group(schedule.group_of(reader)?).routine;
            Some(routine.member(reader)?.input.alone.clone())
        });
        let port = match as_read {
            Some(port) => port,
            None => Placed::of(tensor, self.target.tiles)
                .map_err(|problem| problem.under(&self.workload.tensor_path(index)))?
                .port(VarId(0)),
        };
        Ok(CallerTensor { port, element: tensor.element, is_freed: tensor.freed, readers, copier })
    }
}
