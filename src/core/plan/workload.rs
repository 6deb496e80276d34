//! Planning a workload's calls in order. Identical calls are planned once.

use super::call::CallRequest;
use super::operand::Description;
use super::{Operand, Refusal, USUAL_ALLOWANCE};
use crate::core::index::{CallIndex, PrimitiveIndex, TensorIndex};
use crate::core::problem::{Problem, Result, refuse};
use crate::core::program::{
    Allowance, Binding, CallPlan, GivenTensor, Goal, Graph, Program, Usage,
};
use crate::core::scenario::{Call, Expansion, Operation, Owner, Tensor, Workload, limits};
use crate::core::words::count;
use itertools::Itertools;
use std::collections::BTreeMap;
use std::rc::Rc;

/// Plans every call. `progress` is called only if planning is slow. `on_new_plan` is called for each
/// distinct call, while that call's routines are still in memory.
pub fn plan_workload(
    workload: &Workload,
    expansion: &Expansion,
    allowance: Allowance,
    progress: &mut dyn FnMut(f32),
    on_new_plan: &mut dyn FnMut(&Rc<CallPlan>),
) -> Result<Program> {
    let operands = given_operands(workload)?;
    let given = operands.iter().map(|(&index, Operand { element, layout, .. })| {
        let Tensor { freed, temporary, .. } = workload[index];
        let is_freed = freed || temporary;
        (
            index,
            GivenTensor {
                element: *element,
                layout: layout.clone(),
                is_freed,
                is_temporary: temporary,
            },
        )
    });
    let mut planner = Planner {
        workload,
        graph: Graph::new(workload.target(), workload.planner, Usage::new(allowance), progress),
        program: Program::new(workload.target(), workload.planner, given.collect()),
        operands,
        known: Vec::new(),
        planned_steps: 0,
        on_new_plan,
    };
    let mut primitives = (0..).map(PrimitiveIndex);
    for call in &expansion.workload.calls {
        let binding = |(operation, primitive): (Operation, _)| Binding {
            operation: expansion.origin(primitive),
            primitive,
            writes: operation.results(),
        };
        let bindings = call.operations().zip(&mut primitives).map(binding).collect_vec();
        planner.add_call(call, &bindings, &expansion.workload)?;
    }
    planner.program.ranges = planner.graph.usage.ranges();
    Ok(planner.program)
}

/// The tensors that the caller gives. Those that are described alike share their layouts.
fn given_operands(workload: &Workload) -> Result<BTreeMap<TensorIndex, Operand>> {
    let tiles = workload.target().tiles;
    let mut distinct = Vec::<(TensorIndex, Description)>::new();
    let mut kinds = Vec::new();
    for (tensor, _) in workload.given_tensors() {
        let description = Description::of(workload, tensor);
        let known = distinct.iter().position(|(_, other)| *other == description);
        kinds.push((tensor, known.unwrap_or(distinct.len())));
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
    Ok(kinds.into_iter().map(|(tensor, kind)| (tensor, operands[kind].clone())).collect())
}

struct Planner<'a> {
    workload: &'a Workload,
    graph: Graph<'a>,
    program: Program,
    /// Each tensor as the next call would find it.
    operands: BTreeMap<TensorIndex, Operand>,
    known: Vec<(Rc<CallRequest>, Rc<CallPlan>)>,
    /// The steps of all the groups of those plans.
    planned_steps: usize,
    on_new_plan: &'a mut dyn FnMut(&Rc<CallPlan>),
}

impl Planner<'_> {
    /// `expanded` has the tensors between a layer's calls, as well as the workload's own.
    fn add_call(&mut self, call: &Call, bindings: &[Binding], expanded: &Workload) -> Result<()> {
        let (own_call, tensors) = call.standing_alone();
        let operands = tensors.iter().map(|tensor| self.operands[tensor].clone()).collect();
        let first = Owner::Operation(bindings[0].operation);
        let plan = self.plan(CallRequest { call: own_call, operands });
        let plan = plan.map_err(|Refusal { owner, problem }| {
            let owner = match owner {
                Owner::Tensor(operand) if !expanded[tensors[operand.0]].is_result => {
                    Owner::Tensor(tensors[operand.0])
                }
                Owner::Operation(place) => Owner::Operation(bindings[place.0].operation),
                _ => first,
            };
            self.workload.at(owner, problem)
        })?;
        self.program.push(plan, bindings, &tensors);
        for tensor in tensors {
            self.operands.entry(tensor).and_modify(|operand| *operand = operand.once_copied());
        }
        self.keep_results(call, expanded);
        self.require_room().map_err(|problem| self.workload.at(first, problem))
    }

    /// The named results of the last call become operands, on the tiles where it left them.
    fn keep_results(&mut self, call: &Call, expanded: &Workload) {
        let index = CallIndex(self.program.calls.len() - 1);
        // A reduction that creates its output lays each tile's part of it end to end.
        let is_created =
            matches!(call, Call::Reduce { reduce, .. } if reduce.output_mapping.is_none());
        for (_, group) in self.program.groups_of(index) {
            let reduces = matches!(&group.plan().goal, Goal::Fold(fold) if fold.matrix.rows > 1);
            for member in &group.members {
                let lanes = std::iter::once(&member.output.alone).chain(&group.plan().outputs[1..]);
                for (tensor, port) in member.writes.iter().zip(lanes) {
                    let Some(tensor) = *tensor else { continue };
                    let mut layout = port.layout.reshaped(&expanded[tensor].shape);
                    if (is_created && reduces)
                        || (layout.regions.is_none() && !layout.has_ordered_shards())
                    {
                        layout = layout.with_whole_shards();
                    }
                    self.operands.insert(tensor, Operand::new(expanded[tensor].element, layout));
                }
            }
        }
    }

    fn plan(&mut self, request: CallRequest) -> std::result::Result<Rc<CallPlan>, Refusal> {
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
