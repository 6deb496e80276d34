//! What planners build: variables, stages, and compute sets whose operands may live on any tile.

use super::caveat::Caveats;
use super::declared::{Declared, Placement};
use super::slot::{Slot, SlotKind};
use super::step::SetPart;
use super::{
    Action, Arrangement, ComputeSet, Decision, Depths, Detail, Exchange, Goal, Member, MemberPort,
    Phase, Port, Progress, Purpose, Relocation, Role, Routine, Stage, Step, StepReason, Swap,
    TileStep, TileWork, Transfer, Turn, Usage, Variable, VariableName,
};
use crate::core::index::{StageIndex, StepNumber, TensorIndex};
use crate::core::ipu::{ElementType, Target, Tile};
use crate::core::layout::{Mapping, Span, VarId};
use crate::core::thresholds::PlannerOptions;
use std::mem::take;
use std::rc::Rc;

/// One graph serves all of a workload's planners in turn. It holds the routine that is being
/// planned until [`Self::finish`] hands that over.
pub struct Graph<'a> {
    pub target: Target,
    pub planner: PlannerOptions,
    pub usage: Usage,
    pub progress: Progress<'a>,
    pub caveats: Caveats,
    pub(super) variables: Vec<Declared>,
    pub(super) relocations: Vec<Relocation>,
    stages: Vec<Stage>,
    steps: Vec<Step>,
    /// How many of PopLibs' compute sets the routine has so far.
    compute_sets: usize,
}

/// The variables that one step reads, and those that its moves and jobs write to.
#[derive(Default)]
pub(super) struct Accesses {
    pub read: Vec<VarId>,
    pub written: Vec<VarId>,
}

impl<'a> Graph<'a> {
    pub fn new(
        target: Target,
        planner: PlannerOptions,
        usage: Usage,
        progress: &'a mut dyn FnMut(f32),
    ) -> Self {
        Self {
            target,
            planner,
            usage,
            progress: Progress::new(progress),
            caveats: Caveats::default(),
            variables: Vec::new(),
            relocations: Vec::new(),
            stages: Vec::new(),
            steps: Vec::new(),
            compute_sets: 0,
        }
    }

    fn declare(&mut self, declared: Declared) -> VarId {
        self.variables.push(declared);
        VarId(self.variables.len() - 1)
    }

    pub fn add_mapped(
        &mut self,
        name: VariableName,
        role: Role,
        element: ElementType,
        mapping: Rc<Mapping>,
    ) -> VarId {
        self.declare(Declared::new(name, role, element, Placement::Mapped(mapping)))
    }

    pub fn add_output(&mut self, element: ElementType, mapping: Rc<Mapping>) -> VarId {
        self.add_mapped(VariableName::Output, Role::Output, element, mapping)
    }

    /// Declares an output that tiles allocate for themselves in the next [`Self::compute`].
    pub fn add_allocated_output(&mut self, element: ElementType) -> VarId {
        let placement = Placement::ToBeAllocated;
        self.declare(Declared::new(VariableName::Output, Role::Output, element, placement))
    }

    /// Declares a lane of a network, laid out for one round.
    pub fn add_arranged(
        &mut self,
        name: VariableName,
        element: ElementType,
        arrangement: Arrangement,
    ) -> VarId {
        let placement = Placement::Arranged(arrangement);
        self.declare(Declared::new(name, Role::Partials, element, placement))
    }

    /// Declares partials whose cells are allocated later by [`Self::grow`].
    pub fn add_growing(&mut self, name: VariableName, element: ElementType) -> VarId {
        let mapping = Rc::new(Mapping::empty(self.target.tiles));
        self.add_mapped(name, Role::Partials, element, mapping)
    }

    /// Declares a variable with the same tile mapping as `model`.
    pub fn add_like(
        &mut self,
        model: VarId,
        name: VariableName,
        role: Role,
        element: ElementType,
    ) -> VarId {
        let placement = self.variables[model.0].placement.clone();
        self.declare(Declared::new(name, role, element, placement))
    }

    /// Replaces the mapping through which the spans of all later work address a variable.
    pub fn renumber(&mut self, var: VarId, mapping: Rc<Mapping>) {
        debug_assert_eq!(self.sizes(var), mapping.sizes());
        self.variables[var.0].placement = Placement::Mapped(mapping);
    }

    /// Makes the spans of all the work that follows count from the start of their own tile's shard
    /// of a variable. No tile can then name another's.
    pub fn address_by_shard(&mut self, var: VarId) {
        self.variables[var.0].placement = Placement::Allocated(self.sizes(var));
    }

    /// Allocates cells on a tile. Separate allocations never count as contiguous, so a gap precedes each.
    pub fn grow(&mut self, var: VarId, tile: Tile, len: usize) -> Span {
        let Placement::Mapped(mapping) = &mut self.variables[var.0].placement else {
            unreachable!("only mapped variables grow")
        };
        let start = mapping.end() + 1;
        Rc::make_mut(mapping).push(start..start + len, tile);
        Span::new(var, start..start + len)
    }

    pub fn element(&self, var: VarId) -> ElementType {
        self.variables[var.0].element
    }

    /// The size of each tile's shard.
    pub(super) fn sizes(&self, var: VarId) -> Vec<usize> {
        match &self.variables[var.0].placement {
            Placement::Mapped(mapping) => mapping.sizes().to_vec(),
            Placement::Arranged(arrangement) => arrangement.sizes(),
            Placement::ToBeAllocated => vec![0; self.target.tiles],
            Placement::Allocated(sizes) => sizes.clone(),
        }
    }

    /// Opens the stage that later work and decisions belong to.
    pub fn begin_stage(&mut self, phase: Phase, input: ElementType, output: ElementType) {
        let kind = phase.kind();
        self.stages.push(Stage { kind, phase, input, output, depths: None, decisions: Vec::new() });
    }

    /// The name for the partials that the open stage leaves.
    pub fn name_for_stage_partials(&self) -> VariableName {
        VariableName::StagePartials(self.open_stage_index())
    }

    pub fn decide(&mut self, decision: impl Into<Decision>) {
        let stage = self.open_stage_index();
        self.stages[stage.0].decisions.push(decision.into());
    }

    pub fn record_depths(&mut self, depths: Depths) {
        let stage = self.open_stage_index();
        self.stages[stage.0].depths = Some(depths);
    }

    fn open_stage_index(&self) -> StageIndex {
        StageIndex(self.stages.len().checked_sub(1).expect("a stage has begun"))
    }

    fn touch(&mut self, var: VarId, step: StepNumber) {
        let declared = &mut self.variables[var.0];
        declared.first_use = declared.first_use.min(step);
        declared.last_use = declared.last_use.max(step);
    }

    fn take_turn(&mut self, Slot { set, kind }: Slot) -> Turn {
        let stage = self.open_stage_index();
        let pass = match set {
            _ if self.stages[stage.0].phase == Phase::Relocate => SetPart::Copy(stage),
            ComputeSet::ChunksForFirst | ComputeSet::ChunksForSecond => SetPart::Chunks,
            ComputeSet::First | ComputeSet::Second => SetPart::Main,
        };
        if pass == SetPart::Main && kind == SlotKind::Run {
            self.compute_sets += 1;
        }
        let has_run = pass == SetPart::Main && kind != SlotKind::Fetch;
        Turn { compute_set: self.compute_sets - usize::from(has_run), pass, kind }
    }

    pub(super) fn push(
        &mut self,
        slot: Slot,
        reason: StepReason,
        action: Action,
        Accesses { read, written }: Accesses,
    ) {
        let number = StepNumber::FIRST + self.steps.len();
        let turn = self.take_turn(slot);
        for &var in read.iter().chain(&written) {
            self.touch(var, number);
        }
        let stage = self.open_stage_index();
        self.steps.push(Step { number, stage, turn, reason, action, written });
    }

    /// Gives the open stage's exchanges one reason, and its compute steps another.
    pub(super) fn give_open_stage_reasons(&mut self, exchange: StepReason, compute: StepReason) {
        let stage = self.open_stage_index();
        for step in self.steps.iter_mut().filter(|step| step.stage == stage) {
            step.reason = if step.action.is_exchange() { exchange } else { compute };
        }
    }

    /// Moves that follow a rule are not divided among the tiles: one tile step has them all.
    pub fn rearrange(&mut self, transfers: Vec<Transfer>) {
        let lanes = transfers.iter().flat_map(|transfer| &transfer.lanes);
        let (read, written) = lanes.copied().unzip();
        let tile_steps = vec![TileStep {
            tile: Tile::default(),
            vertex_stats: Rc::default(),
            transfer_stats: Vec::new(),
            worker_splits: Rc::default(),
            detail: Detail::Kept(Rc::new(TileWork { transfers, vertices: Vec::new() })),
        }];
        let exchange = Exchange { purpose: Purpose::Rearrange, tile_steps: Rc::new(tile_steps) };
        let accesses = Accesses { read, written };
        self.push(Slot::FETCH, StepReason::Rearrange, Action::Exchange(exchange), accesses);
    }

    pub fn swap(&mut self, swap: Swap) {
        let accesses = Accesses { read: swap.lanes().collect(), written: Vec::new() };
        self.push(Slot::RUN, StepReason::Compare, Action::Swap(swap), accesses);
    }

    /// Ends the routine, and leaves the graph ready for the next.
    pub fn finish(&mut self, goal: Goal, mut inputs: Vec<Port>, outputs: Vec<Port>) -> Routine {
        for port in &mut inputs {
            if let Some(copied) = self.relocations.iter().find(|each| each.copy.var == port.var) {
                *port = copied.original.clone();
            }
            self.touch(port.var, StepNumber::START);
        }
        for port in &outputs {
            self.touch(port.var, StepNumber(self.steps.len()));
            self.variables[port.var.0].role = Role::Output;
        }
        let variables =
            (0..self.variables.len()).map(|index| self.finished(VarId(index))).collect();
        let member = |(input, output)| {
            Member::in_call(
                0,
                vec![TensorIndex(0)],
                MemberPort::whole(input),
                MemberPort::whole(output),
            )
        };
        self.variables.clear();
        self.compute_sets = 0;
        Routine {
            members: inputs.iter().zip(&outputs).take(1).map(member).collect(),
            target: self.target,
            planner: self.planner,
            goal,
            variables,
            inputs,
            outputs,
            relocations: take(&mut self.relocations),
            stages: take(&mut self.stages),
            steps: take(&mut self.steps),
            caveats: take(&mut self.caveats.0),
        }
    }

    fn finished(&self, var: VarId) -> Variable {
        let Declared { name, role, element, first_use, last_use, .. } = self.variables[var.0];
        let starts = Variable::starts_of(&self.sizes(var));
        Variable { name, role, element, live: first_use..=last_use, starts }
    }
}
