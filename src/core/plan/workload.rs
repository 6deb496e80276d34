//! Planning a workload's calls in order. Like calls are planned once.

use super::call::Request;
use super::operand::Description;
use super::{Operand, Refusal, USUAL_ALLOWANCE};
use crate::core::index::{OperationIndex, TensorIndex};
use crate::core::problem::{Problem, Result, refuse};
use crate::core::program::{Allowance, CallPlan, Graph, HeldTensor, Program, Usage};
use crate::core::scenario::{Call, Owner, Workload, limits};
use crate::core::words::count;
use itertools::Itertools;
use std::rc::Rc;

/// `progress` hears only of a plan that is slow to make. `on_new_plan` sees each call that is unlike
/// those before it while its routines are still in memory.
pub fn plan_workload(
    workload: &Workload,
    allowance: Allowance,
    progress: &mut dyn FnMut(f32),
    on_new_plan: &mut dyn FnMut(&Rc<CallPlan>),
) -> Result<Program> {
    workload.check_range_limits()?;
    let operands = given_operands(workload)?;
    let held = operands.iter().zip(&workload.tensors).map(|(operand, tensor)| HeldTensor {
        element: operand.element,
        layout: operand.layout.clone(),
        is_freed: tensor.freed,
    });
    let mut planner = Planner {
        workload,
        graph: Graph::new(workload.target(), workload.planner, Usage::new(allowance), progress),
        program: Program::new(workload.target(), workload.planner, held.collect()),
        operands,
        known: Vec::new(),
        planned_steps: 0,
        on_new_plan,
    };
    let mut first = OperationIndex(0);
    for call in &workload.calls {
        planner.add_call(call, first)?;
        first = first + call.operation_count();
    }
    planner.program.ranges = planner.graph.usage.ranges();
    Ok(planner.program)
}

/// One for each tensor. Tensors that are described alike share their layouts.
fn given_operands(workload: &Workload) -> Result<Vec<Operand>> {
    let tiles = workload.target().tiles;
    let mut distinct = Vec::<(TensorIndex, Description)>::new();
    let mut kinds = Vec::new();
    for (tensor, _) in workload.each_tensor() {
        let description = Description::of(workload, tensor);
        let known = distinct.iter().position(|(_, other)| *other == description);
        kinds.push(known.unwrap_or(distinct.len()));
        distinct.extend(known.is_none().then_some((tensor, description)));
    }
    let most = limits::LAYOUT_TILES / tiles;
    if let Some(&(tensor, _)) = distinct.get(most) {
        refuse!(
            workload.path(Owner::Tensor(tensor)),
            "the scenario's tensors have {} different shapes and layouts, and the limit on {} \
             tiles is {}; use fewer tiles, or split the scenario",
            count(distinct.len()),
            count(tiles),
            count(most)
        );
    }
    let operand = |(tensor, description): &(TensorIndex, Description)| {
        description.operand(tiles).map_err(|it| workload.at(Owner::Tensor(*tensor), it))
    };
    let operands: Vec<_> = distinct.iter().map(operand).try_collect()?;
    Ok(kinds.into_iter().map(|kind| operands[kind].clone()).collect())
}

struct Planner<'a> {
    workload: &'a Workload,
    graph: Graph<'a>,
    program: Program,
    /// Each tensor as the next call would find it.
    operands: Vec<Operand>,
    known: Vec<(Rc<Request>, Rc<CallPlan>)>,
    /// The steps of all the groups of those plans.
    planned_steps: usize,
    on_new_plan: &'a mut dyn FnMut(&Rc<CallPlan>),
}

impl Planner<'_> {
    /// `first` is the call's first operation.
    fn add_call(&mut self, call: &Call, first: OperationIndex) -> Result<()> {
        let (own_call, tensors) = call.standing_alone();
        let operands = tensors.iter().map(|tensor| self.operands[tensor.0].clone()).collect();
        let request = Request { call: own_call, operands };
        let plan = self.plan(request).map_err(|Refusal { owner, problem }| {
            let owner = match owner {
                Owner::Tensor(operand) => Owner::Tensor(tensors[operand.0]),
                Owner::Operation(place) => Owner::Operation(first + place.0),
                Owner::Target => Owner::Target,
            };
            self.workload.at(owner, problem)
        })?;
        self.program.push(plan, first, &tensors);
        for tensor in tensors {
            self.operands[tensor.0] = self.operands[tensor.0].once_copied();
        }
        self.require_room().map_err(|problem| self.workload.at(Owner::Operation(first), problem))
    }

    fn plan(&mut self, request: Request) -> std::result::Result<Rc<CallPlan>, Refusal> {
        if let Some((_, plan)) = self.known.iter().find(|(known, _)| **known == request) {
            return Ok(plan.clone());
        }
        let batches = request.plan(&mut self.graph)?;
        let request = Rc::new(request);
        let plan = Rc::new(CallPlan::new(batches, {
            let Graph { target, planner, .. } = self.graph;
            let request = request.clone();
            Box::new(move || {
                let mut no_progress = |_| {};
                let usage = Usage::new(USUAL_ALLOWANCE);
                let planned =
                    request.plan(&mut Graph::new(target, planner, usage, &mut no_progress));
                planned.expect("it was within the limits before")
            })
        }));
        (self.on_new_plan)(&plan);
        self.program.adopt(&plan);
        self.planned_steps += plan.groups.iter().map(|group| group.steps.len()).sum::<usize>();
        self.known.push((request, plan.clone()));
        Ok(plan)
    }

    /// Each step is costed for every tile, and memory is followed through every step on every tile.
    fn require_room(&self) -> Result<()> {
        let tiles = self.program.target.tiles;
        let totals = [
            ("steps of calls that differ", self.planned_steps, limits::PLANNED_TILE_STEPS),
            ("steps", self.program.last_step().0, limits::TILE_STEPS),
        ];
        for (what, steps, limit) in totals {
            if steps > limit / tiles {
                return Err(Problem::new(format!(
                    "by here, the scenario has {} {what}, and the limit on {} tiles is {}; use \
                     fewer calls or fewer tiles",
                    count(steps),
                    count(tiles),
                    count(limit / tiles)
                )));
            }
        }
        Ok(())
    }
}
