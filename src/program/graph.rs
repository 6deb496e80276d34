//! What a planner builds: variables, stages, and work whose operands may live on any tile.

use super::{
    Action, Arrangement, Budget, Decision, Detail, Exchange, Goal, Port, Program, Progress,
    Purpose, Role, Stage, StageKind, Step, Swap, TileStep, TileWork, Transfer, Variable,
};
use crate::index::{StageIndex, StepNumber};
use crate::ipu::{ElementType, Target, Tile};
use crate::layout::{Mapping, Span, VarId};
use std::rc::Rc;

#[derive(Clone, Debug)]
pub(super) enum Placement {
    Mapped(Rc<Mapping>),
    Arranged(Arrangement),
    /// Each tile allocates its own shard, in one stage. These are the sizes, once that is over.
    Allocated(Vec<usize>),
}

#[derive(Clone, Debug)]
pub(super) struct Declared {
    name: String,
    role: Role,
    pub element: ElementType,
    pub placement: Placement,
    /// Past every step, until one touches it.
    first_use: StepNumber,
    last_use: StepNumber,
}

impl Declared {
    pub fn new(name: String, role: Role, element: ElementType, placement: Placement) -> Self {
        Self {
            name,
            role,
            element,
            placement,
            first_use: StepNumber(usize::MAX),
            last_use: StepNumber::START,
        }
    }
}

/// Faults of PopLibs', one of each kind.
#[derive(Default)]
pub struct Caveats(Vec<(&'static str, String)>);

impl Caveats {
    pub fn note(&mut self, kind: &'static str, text: impl FnOnce() -> String) {
        if self.0.iter().all(|(known, _)| *known != kind) {
            self.0.push((kind, text()));
        }
    }
}

pub struct Graph<'a> {
    pub target: Target,
    pub budget: Budget,
    pub progress: Progress<'a>,
    pub caveats: Caveats,
    pub(super) variables: Vec<Declared>,
    stages: Vec<Stage>,
    steps: Vec<Step>,
}

impl<'a> Graph<'a> {
    pub fn new(target: Target, budget: Budget, progress: &'a mut dyn FnMut(f32)) -> Self {
        let (caveats, variables, stages, steps) = Default::default();
        Self {
            target,
            budget,
            progress: Progress::new(progress),
            caveats,
            variables,
            stages,
            steps,
        }
    }

    fn declare(
        &mut self,
        name: impl Into<String>,
        role: Role,
        element: ElementType,
        placement: Placement,
    ) -> VarId {
        self.variables.push(Declared::new(name.into(), role, element, placement));
        VarId(self.variables.len() - 1)
    }

    pub fn add_mapped(
        &mut self,
        name: impl Into<String>,
        role: Role,
        element: ElementType,
        mapping: Rc<Mapping>,
    ) -> VarId {
        self.declare(name, role, element, Placement::Mapped(mapping))
    }

    pub fn add_arranged(
        &mut self,
        name: impl Into<String>,
        element: ElementType,
        arrangement: Arrangement,
    ) -> VarId {
        self.declare(name, Role::Partials, element, Placement::Arranged(arrangement))
    }

    /// A variable that tiles allocate for themselves in the next [`Self::compute`].
    pub fn add_allocated(
        &mut self,
        name: impl Into<String>,
        role: Role,
        element: ElementType,
    ) -> VarId {
        self.declare(name, role, element, Placement::Allocated(Vec::new()))
    }

    /// A variable that grows as [`Self::grow`] is called.
    pub fn add_growing(
        &mut self,
        name: impl Into<String>,
        role: Role,
        element: ElementType,
    ) -> VarId {
        self.add_mapped(name, role, element, Rc::new(Mapping::empty(self.target.tiles)))
    }

    /// Another variable that is placed like this one.
    pub fn add_like(
        &mut self,
        like: VarId,
        name: impl Into<String>,
        role: Role,
        element: ElementType,
    ) -> VarId {
        self.declare(name, role, element, self.variables[like.0].placement.clone())
    }

    /// Room on a tile. Separate allocations never count as contiguous, so a gap is left before each.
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

    pub(super) fn sizes(&self, var: VarId) -> Vec<usize> {
        match &self.variables[var.0].placement {
            Placement::Mapped(mapping) => mapping.sizes().to_vec(),
            Placement::Arranged(arrangement) => arrangement.sizes(),
            Placement::Allocated(sizes) => sizes.clone(),
        }
    }

    /// Opens the stage that later work and decisions belong to.
    pub fn begin_stage(
        &mut self,
        kind: StageKind,
        title: impl Into<String>,
        input: ElementType,
        output: ElementType,
    ) {
        self.stages.push(Stage { kind, title: title.into(), input, output, decisions: Vec::new() });
    }

    pub fn stage_count(&self) -> usize {
        self.stages.len()
    }

    pub fn decide(&mut self, decision: Decision) {
        self.stages.last_mut().expect("decisions belong to a stage").decisions.push(decision);
    }

    fn touch(&mut self, var: VarId, step: StepNumber) {
        let declared = &mut self.variables[var.0];
        declared.first_use = declared.first_use.min(step);
        declared.last_use = declared.last_use.max(step);
    }

    pub(super) fn push(&mut self, action: Action, touched: Vec<VarId>) {
        self.steps.push(Step { stage: StageIndex(self.stages.len() - 1), action });
        touched.into_iter().for_each(|var| self.touch(var, StepNumber(self.steps.len())));
    }

    /// Moves that follow a rule are not divided among the tiles: one share has them all.
    pub fn rearrange(&mut self, transfers: Vec<Transfer>) {
        let touched = transfers
            .iter()
            .flat_map(|transfer| &transfer.lanes)
            .flat_map(|&(from, to)| [from, to])
            .collect();
        let detail = Detail::Kept(Rc::new(TileWork { transfers, vertices: Vec::new() }));
        let tile_steps = vec![TileStep {
            tile: Tile::default(),
            vertex_stats: Rc::default(),
            transfer_stats: Vec::new(),
            detail,
        }];
        self.push(Action::Exchange(Exchange { purpose: Purpose::Rearrange, tile_steps }), touched);
    }

    pub fn swap(&mut self, swap: Swap) {
        let touched = swap.lanes().collect();
        self.push(Action::Swap(swap), touched);
    }

    pub fn finish(mut self, goal: Goal, inputs: Vec<Port>, outputs: Vec<Port>) -> Program {
        inputs.iter().for_each(|port| self.touch(port.var, StepNumber::START));
        outputs.iter().for_each(|port| self.touch(port.var, StepNumber(self.steps.len())));
        let variable = |(index, declared): (usize, &Declared)| {
            let totals = self.sizes(VarId(index)).into_iter().scan(0, |total, size| {
                *total += size as u32;
                Some(*total)
            });
            let role = if outputs.iter().any(|port| port.var.0 == index) {
                Role::Output
            } else {
                declared.role
            };
            let (starts, live) =
                ([0].into_iter().chain(totals).collect(), declared.first_use..=declared.last_use);
            Variable { name: declared.name.clone(), role, element: declared.element, live, starts }
        };
        let variables = self.variables.iter().enumerate().map(variable).collect();
        let Self { target, stages, steps, .. } = self;
        let caveats = self.caveats.0.into_iter().map(|(_, text)| text).collect();
        Program {
            target,
            goal,
            variables,
            inputs,
            outputs,
            stages,
            steps,
            caveats,
            pieces: self.budget.spent(),
            frees_input: false,
        }
    }
}
