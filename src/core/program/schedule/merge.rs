//! A schedule as one program, whose steps hold all that each tile does in them. That is what is
//! costed: groups compete for a tile's workers, its exchange and its memory.

use super::{Group, Schedule};
use crate::core::index::{GroupIndex, OperationIndex, StageIndex, StepNumber};
use crate::core::ipu::{ElementType, Tile};
use crate::core::layout::VarId;
use crate::core::program::{
    Action, Decision, Detail, Exchange, Goal, Lane, Phase, Port, Role, Routine, Stage, Step,
    StepReason, Swap, TileStep, TileWork, TransferStats, Variable, VariableName,
};
use itertools::Itertools;
use std::rc::Rc;

/// One of the caller's tensors. However many groups read it, it takes up memory once.
pub struct CallerTensor {
    /// Its variable is still to be chosen.
    pub port: Port,
    pub element: ElementType,
    pub is_freed: bool,
    pub readers: Vec<OperationIndex>,
    /// The reader that copies it, if any does. All of them then read the copy.
    pub copier: Option<OperationIndex>,
}

/// One group's part in a step of the whole.
#[derive(Clone, Debug)]
pub struct GroupStep {
    routine: Rc<Routine>,
    number: StepNumber,
    /// The group's variables are those of the whole from this one on.
    first_var: VarId,
}

impl GroupStep {
    fn step(&self) -> &Step {
        self.routine.step(self.number).expect("the group has work in the step")
    }

    fn in_whole(&self, var: VarId) -> VarId {
        VarId(self.first_var.0 + var.0)
    }

    /// All that some groups do on a tile, in the variables of the whole.
    pub(in crate::core::program) fn work_on(parts: &[Self], tile: Tile) -> TileWork {
        let mut all = TileWork::default();
        for part in parts {
            let Some(work) = part.step().action.work_on(tile) else { continue };
            let TileWork { mut transfers, mut vertices } = Rc::unwrap_or_clone(work);
            for (from, to) in transfers.iter_mut().flat_map(|transfer| &mut transfer.lanes) {
                *from = part.in_whole(*from);
                *to = part.in_whole(*to);
            }
            for job in vertices.iter_mut().flat_map(|vertex| &mut vertex.jobs) {
                for span in job.inputs.iter_mut().chain(&mut job.outputs) {
                    span.var = part.in_whole(span.var);
                }
            }
            all.transfers.append(&mut transfers);
            all.vertices.append(&mut vertices);
        }
        all
    }
}

impl Schedule {
    pub fn into_program(self, tensors: Vec<CallerTensor>) -> Routine {
        let last_group = &self.groups.last().expect("a workload has an operation").routine;
        let mut whole = Routine {
            target: last_group.target,
            planner: last_group.planner,
            goal: Goal::Several(Rc::default()),
            variables: Vec::new(),
            inputs: Vec::new(),
            outputs: Vec::new(),
            members: Vec::new(),
            relocations: Vec::new(),
            stages: Vec::new(),
            steps: Vec::new(),
            caveats: Vec::new(),
            usage: last_group.usage,
        };
        for tensor in &tensors {
            self.add_tensor(&mut whole, tensor);
        }
        let first_vars =
            self.groups.iter().map(|it| self.add_variables(&mut whole, it)).collect_vec();
        for tensor in &tensors {
            self.keep_copy(&mut whole, tensor, &first_vars);
        }
        for number in StepNumber::each(StepNumber::FIRST..self.last_step() + 1) {
            self.add_step(&mut whole, number, &first_vars);
        }
        Routine { goal: Goal::Several(Rc::new(self)), ..whole }
    }

    fn last_step(&self) -> StepNumber {
        StepNumber(self.steps.len())
    }

    /// The last step in which any of these operations reads its input.
    fn last_read(&self, readers: &[OperationIndex]) -> StepNumber {
        let last_read_by = |&reader: &OperationIndex| {
            let routine = &self.group(self.group_of(reader)?).routine;
            Some(*routine.variable(routine.inputs[0].var).live.end())
        };
        readers.iter().filter_map(last_read_by).max().unwrap_or_default()
    }

    /// A copy outlives the group that makes it, if later groups read it.
    fn keep_copy(&self, whole: &mut Routine, tensor: &CallerTensor, first_vars: &[VarId]) {
        let Some(group) = tensor.copier.and_then(|copier| self.group_of(copier)) else { return };
        let copy = first_vars[group.0].0 + self.group(group).routine.operand().var.0;
        let live = &mut whole.variables[copy].live;
        *live = *live.start()..=self.last_read(&tensor.readers).max(*live.end());
    }

    fn add_tensor(&self, whole: &mut Routine, tensor: &CallerTensor) {
        let last_read = match tensor.copier {
            Some(copier) => self.last_read(&[copier]),
            None => self.last_read(&tensor.readers),
        };
        whole.variables.push(Variable {
            name: VariableName::Input,
            role: Role::Input,
            element: tensor.element,
            live: StepNumber::START..=last_read,
            is_kept: !tensor.is_freed,
            starts: Variable::starts_of(tensor.port.mapping.sizes()),
        });
        whole.inputs.push(Port { var: VarId(whole.variables.len() - 1), ..tensor.port.clone() });
    }

    /// Returns the first of them.
    fn add_variables(&self, whole: &mut Routine, Group { call, routine, .. }: &Group) -> VarId {
        let first = VarId(whole.variables.len());
        for (var, variable) in routine.each_variable() {
            let mut variable = variable.clone();
            let (mut start, mut end) = variable.live.clone().into_inner();
            if var == routine.inputs[0].var {
                // It is only the group's view of the caller's tensors, which hold the memory.
                start = StepNumber::NEVER;
                variable.is_kept = false;
            } else if variable.name == VariableName::Lane(Lane::Indices) {
                // PopLibs makes them as the call begins.
                start = start.max(self.calls[call.0].steps.start.min(end));
            }
            if variable.role == Role::Output {
                end = self.last_step();
            }
            whole.variables.push(Variable { live: start..=end, ..variable });
        }
        let in_whole = |port: &Port| Port { var: VarId(first.0 + port.var.0), ..port.clone() };
        whole.inputs.extend(routine.inputs[1..].iter().map(in_whole));
        whole.outputs.extend(routine.outputs.iter().map(in_whole));
        first
    }

    fn add_step(&self, whole: &mut Routine, number: StepNumber, first_vars: &[VarId]) {
        let shared = &self.steps[number.0 - 1];
        let part = |&GroupIndex(group): &GroupIndex| GroupStep {
            routine: self.groups[group].routine.clone(),
            number,
            first_var: first_vars[group],
        };
        let parts: Rc<[_]> = shared.groups.iter().map(part).collect();

        let is_many = self.group(shared.groups[0]).grouping.is_some();
        let compute_set = is_many.then_some(shared.compute_set);
        let phase = Phase::Call { call: shared.call, compute_set };
        if whole.stages.last().is_none_or(|stage| stage.phase != phase) {
            let model = parts[0].routine.stage(parts[0].step().stage);
            let decisions = vec![Decision::Scheduled];
            whole.stages.push(Stage {
                kind: phase.kind(),
                phase,
                depths: None,
                decisions,
                ..*model
            });
        }
        // A step counts as a cast only if no group does anything else in it.
        let mut reasons = parts.iter().map(|part| part.step().reason);
        let reason = reasons.find(|&reason| reason != StepReason::Cast).unwrap_or(StepReason::Cast);
        let stage = StageIndex(whole.stages.len() - 1);
        whole.steps.push(Step { number, stage, reason, action: merged_action(&parts) });
    }
}

fn merged_action(parts: &Rc<[GroupStep]>) -> Action {
    let first = &parts[0];
    match &first.step().action {
        Action::Compute(_) => Action::Compute(merged_tile_steps(parts)),
        Action::Exchange(Exchange { purpose, .. }) => {
            Action::Exchange(Exchange { purpose: *purpose, tile_steps: merged_tile_steps(parts) })
        }
        // A network is alone in its call.
        Action::Swap(swap) => Action::Swap(Swap {
            keys: first.in_whole(swap.keys),
            carried: swap.carried.map(|var| first.in_whole(var)),
            ..swap.clone()
        }),
    }
}

fn merged_tile_steps(parts: &Rc<[GroupStep]>) -> Vec<TileStep> {
    let all = parts.iter().flat_map(|part| part.step().action.tile_steps());
    let by_tile = all.sorted_by_key(|own| own.tile).collect_vec();
    let merge = |on_tile: &[&TileStep]| {
        let detail = Detail::OfGroups(parts.clone());
        if let [only] = on_tile {
            return TileStep { detail, ..TileStep::clone(only) };
        }
        TileStep {
            tile: on_tile[0].tile,
            vertex_stats: on_tile.iter().flat_map(|own| own.vertex_stats.iter()).copied().collect(),
            transfer_stats: by_pair(on_tile.iter().flat_map(|own| &own.transfer_stats)),
            worker_splits: on_tile
                .iter()
                .flat_map(|own| own.worker_splits.iter())
                .copied()
                .collect(),
            detail,
        }
    };
    by_tile.chunk_by(|a, b| a.tile == b.tile).map(merge).collect()
}

fn by_pair<'a>(all: impl Iterator<Item = &'a TransferStats>) -> Vec<TransferStats> {
    let mut totals = all.copied().sorted_by_key(|stats| (stats.from, stats.to)).collect_vec();
    totals.dedup_by(|next, total| {
        let is_same_pair = (next.from, next.to) == (total.from, total.to);
        if is_same_pair {
            total.join(*next);
        }
        is_same_pair
    });
    totals
}
