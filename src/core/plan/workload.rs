//! Planning every call of a workload, and making one program of them.

use super::reduce::Request;
use super::{Placed, add_input, conv, many, reduce, top_k};
use crate::core::index::{OperationIndex, TensorIndex};
use crate::core::ipu::Target;
use crate::core::layout::VarId;
use crate::core::problem::{Result, refuse};
use crate::core::program::{
    Allowance, CallerTensor, DraftCall, DraftGroup, Graph, Member, Routine, Schedule, Usage,
    VariableName,
};
use crate::core::scenario::{Call, Operation, Owner, Tensor, Workload, limits};
use crate::core::words::count;
use itertools::Itertools;
use std::borrow::Cow;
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
    let target = workload.target();
    let usage = Usage::new(allowance);
    let copiers = BTreeMap::new();
    let mut planning = Planning { workload, target, usage, tile_steps: 0, copiers, progress };
    if workload.is_single() {
        return planning.plan_alone(OperationIndex(0));
    }
    let mut calls = Vec::new();
    let mut first = OperationIndex(0);
    for call in &workload.calls {
        calls.push(if let Call::ReduceMany { reductions, accum } = call {
            many::plan(&mut planning, first, reductions, *accum)?
        } else {
            let routine = planning.plan_alone(first)?;
            DraftCall { batches: vec![vec![DraftGroup { routine, grouping: None }]] }
        });
        first = first + call.operation_count();
    }
    let schedule = Schedule::of(calls);
    let tensors = workload.each_tensor().map(|(tensor, _)| planning.tensor(&schedule, tensor));
    let tensors = tensors.try_collect()?;
    Ok(schedule.into_program(tensors))
}

impl<'a> Planning<'a> {
    pub fn graph(&mut self) -> Graph<'_> {
        let mut graph = Graph::new(self.target, self.usage, self.progress);
        graph.planner = self.workload.planner;
        graph
    }

    /// A tensor as it now lies, which is in its copy's layout once that has been made.
    pub fn as_it_lies(&self, index: TensorIndex) -> Cow<'a, Tensor> {
        let tensor = &self.workload[index];
        let copy = tensor.copy().filter(|_| self.copiers.contains_key(&index));
        copy.map_or(Cow::Borrowed(tensor), Cow::Owned)
    }

    fn plan_alone(&mut self, operation: OperationIndex) -> Result<Routine> {
        let workload = self.workload;
        let input = workload.operation(operation).input();
        let tensor = self.as_it_lies(input);
        let at_input = |problem| workload.at(Owner::Tensor(input), problem);
        let mut graph = self.graph();
        let planned = match workload.operation(operation) {
            Operation::Reduce(settings) => {
                let read = add_input(&mut graph, VariableName::Input, &tensor).map_err(at_input)?;
                let accum = workload.call_of(operation).accum();
                reduce::plan(graph, Request { settings, input: &tensor, accum }, read)
            }
            Operation::Conv(conv) => {
                let read = add_input(&mut graph, VariableName::Partials, &tensor);
                conv::plan(graph, conv, read.map_err(at_input)?.port)
            }
            Operation::TopK(top_k) => {
                let is_only_ranked = workload.is_only_ranked(input);
                let read = top_k::add_inputs(&mut graph, top_k, &tensor, is_only_ranked);
                top_k::plan(graph, top_k, read.map_err(at_input)?)
            }
        };
        let mut routine =
            planned.map_err(|problem| workload.at(Owner::Operation(operation), problem))?;
        routine.members[0].operation = operation;
        self.finish(&mut routine, tensor.freed)?;
        Ok(routine)
    }

    /// Counts a group's plan against the limits.
    pub fn finish(&mut self, routine: &mut Routine, frees_input: bool) -> Result<()> {
        if !frees_input {
            routine.keep_inputs();
        }
        if routine.relocation().is_some() {
            let copier = |member: &Member| {
                (self.workload.operation(member.operation).input(), member.operation)
            };
            self.copiers.extend(routine.members.iter().map(copier));
        }
        self.usage = routine.usage;
        // A round of a network lists no tiles, but is costed for each of them.
        self.tile_steps += routine.steps.len() * self.target.tiles;
        if self.tile_steps > limits::TILE_STEPS && !self.workload.is_single() {
            refuse!(
                self.workload.path(Owner::Operation(routine.members[0].operation)),
                "by here, the groups' steps times the tiles come to over {}, which is the limit; \
                 use fewer calls or fewer tiles",
                count(limits::TILE_STEPS)
            );
        }
        Ok(())
    }

    fn tensor(&self, schedule: &Schedule, index: TensorIndex) -> Result<CallerTensor> {
        let tensor = &self.workload[index];
        let readers = self.workload.readers(index).collect_vec();
        let copier = self.copiers.get(&index).copied();
        let as_read = copier.or(readers.first().copied()).and_then(|reader| {
            let routine = &schedule.group(schedule.group_of(reader)?).routine;
            Some(routine.member(reader)?.input.alone.clone())
        });
        let port = match as_read {
            Some(port) => port,
            None => Placed::of(tensor, self.target.tiles)
                .map_err(|problem| problem.under(&self.workload.path(Owner::Tensor(index))))?
                .port(VarId(0)),
        };
        Ok(CallerTensor { port, element: tensor.element, is_freed: tensor.freed, readers, copier })
    }
}
