//! The program in the middle. Planners build a [`Graph`]; lowering turns it into a [`Program`] of
//! exchange and compute steps, which everything else reads.

mod budget;
mod compute;
mod exchange;
mod graph;
mod lower;
mod memory;
mod network;
mod progress;
mod stage;
mod stats;
mod tile_builder;
mod tile_step;
mod variable;
mod vertex;
mod worklist;

pub use budget::Budget;
pub use compute::TileTask;
pub use exchange::{Exchange, Move, Moves, Origin, Purpose, Rearrangement, Transfer};
pub use graph::Graph;
pub use memory::{Memory, MemoryFault};
pub use network::{Arrangement, Discard, Round, Swap, Ties};
pub use progress::Progress;
pub use stage::{Decision, Stage, StageKind};
pub use stats::{TransferStats, VertexStats};
pub use tile_builder::{Placed, TileBuilder};
pub use tile_step::{Detail, TileStep, TileWork};
pub use variable::{Cell, Port, Role, Variable};
pub use vertex::{Job, Kernel, Slow, Vertex, VertexKind};
pub use worklist::{Stretch, Worklist};

use crate::index::{StageIndex, StepNumber};
use crate::ipu::{Op, Target, Tile};
use crate::layout::{Matrix, VarId};
use std::ops::Range;
use std::rc::Rc;

/// Steps count from 1; "step 0" is the state before any has run.
#[derive(Clone, Debug)]
pub struct Program {
    pub target: Target,
    pub goal: Goal,
    pub variables: Vec<Variable>,
    pub inputs: Vec<Port>,
    pub outputs: Vec<Port>,
    pub stages: Vec<Stage>,
    pub steps: Vec<Step>,
    /// Where PopLibs 3.4 would go wrong, and this program does not follow it.
    pub caveats: Vec<String>,
    /// Ranges in the mappings that the plan made.
    pub pieces: usize,
    /// The caller has no more use for the input, so its memory is free once it has been read.
    pub frees_input: bool,
}

/// What a program is meant to compute.
#[derive(Clone, Debug)]
pub enum Goal {
    Fold(Fold),
    Ranking(Ranking),
}

/// Each column of a matrix is folded into one output.
#[derive(Clone, Debug)]
pub struct Fold {
    pub matrix: Matrix,
    pub op: Op,
    pub scale: Option<f32>,
    /// The results are added to the old output.
    pub update: bool,
}

/// A network keeps the best `k` of the `n` keys in each of `batch` rows.
#[derive(Clone, Copy, Debug)]
pub struct Ranking {
    pub batch: usize,
    pub n: usize,
    pub k: usize,
    pub largest: bool,
    /// Nothing if the caller asked for no order.
    pub ascending: Option<bool>,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub stage: StageIndex,
    pub action: Action,
}

#[derive(Clone, Debug)]
pub enum Action {
    Exchange(Exchange),
    /// In order of tile. A tile first copies together any inputs that a vertex needs in one piece.
    Compute(Vec<TileStep>),
    /// A compute step whose vertices follow from a rule.
    Swap(Swap),
}

impl Program {
    pub fn variable(&self, var: VarId) -> &Variable {
        &self.variables[var.0]
    }

    pub fn each_variable(&self) -> impl Iterator<Item = (VarId, &Variable)> {
        self.variables.iter().enumerate().map(|(index, variable)| (VarId(index), variable))
    }

    pub fn stage(&self, stage: StageIndex) -> &Stage {
        &self.stages[stage.0]
    }

    pub fn all_stages(&self) -> Range<StageIndex> {
        StageIndex(0)..StageIndex(self.stages.len())
    }

    /// Nothing for step 0, or past the end.
    pub fn step(&self, number: StepNumber) -> Option<&Step> {
        self.steps.get(number.0.checked_sub(1)?)
    }

    pub fn last_step(&self) -> StepNumber {
        StepNumber(self.steps.len())
    }

    pub fn all_steps(&self) -> Range<StepNumber> {
        StepNumber::FIRST..self.last_step() + 1
    }

    pub fn numbered_steps(&self) -> impl DoubleEndedIterator<Item = (StepNumber, &Step)> {
        self.steps.iter().enumerate().map(|(index, step)| (StepNumber::FIRST + index, step))
    }

    /// The numbers of the steps of these stages.
    pub fn steps_of(&self, stages: Range<StageIndex>) -> Range<StepNumber> {
        let first =
            |stage| StepNumber::FIRST + self.steps.partition_point(|step| step.stage < stage);
        first(stages.start)..first(stages.end)
    }

    /// Runs of stages that share a title: single stages of a reduction, or phases of a network.
    pub fn phases(&self) -> Vec<Range<StageIndex>> {
        let mut end = 0;
        let runs = self.stages.chunk_by(|a, b| a.title == b.title).map(|run| {
            end += run.len();
            StageIndex(end - run.len())..StageIndex(end)
        });
        runs.collect()
    }

    /// Each round of compare-and-swap, with its step's number.
    pub fn swaps(&self) -> impl Iterator<Item = (StepNumber, &Swap)> {
        self.numbered_steps().filter_map(|(number, step)| match &step.action {
            Action::Swap(swap) => Some((number, swap)),
            _ => None,
        })
    }

    /// Visits all that a step moves. Two tiles may have many routes between them.
    pub fn for_each_transfer_stats(&self, action: &Action, mut visit: impl FnMut(&TransferStats)) {
        if !action.is_rearrangement() {
            return action
                .tile_steps()
                .iter()
                .flat_map(|tile_step| &tile_step.transfer_stats)
                .for_each(visit);
        }
        for transfer in &action.tile_steps()[0].work().transfers {
            let size =
                transfer.lanes.iter().map(|lane| self.variable(lane.0).element.size() as u64).sum();
            let lanes = transfer.lanes.len();
            transfer.moves.for_each(|moved| visit(&TransferStats::of(moved, size, lanes)));
        }
    }

    /// The rows that a network sorts side by side.
    pub fn batch(&self) -> usize {
        if let Goal::Ranking(Ranking { batch, .. }) = self.goal { batch.max(1) } else { 1 }
    }

    pub fn is_ranking(&self) -> bool {
        matches!(self.goal, Goal::Ranking(_))
    }
}

impl Action {
    pub fn tile_steps(&self) -> &[TileStep] {
        match self {
            Self::Exchange(Exchange { tile_steps, .. }) | Self::Compute(tile_steps) => tile_steps,
            Self::Swap(_) => &[],
        }
    }

    fn tile_step(&self, tile: Tile) -> Option<&TileStep> {
        let all = self.tile_steps();
        Some(&all[all.binary_search_by_key(&tile, |tile_step| tile_step.tile).ok()?])
    }

    pub fn vertex_stats(&self) -> impl Iterator<Item = &VertexStats> {
        self.tile_steps().iter().flat_map(|tile_step| tile_step.vertex_stats.iter())
    }

    pub fn vertex_stats_on(&self, tile: Tile) -> &[VertexStats] {
        self.tile_step(tile).map_or(&[], |tile_step| &tile_step.vertex_stats)
    }

    /// Its copies and vertices in full, a tile at a time.
    pub fn works(&self) -> impl Iterator<Item = Rc<TileWork>> {
        self.tile_steps().iter().map(TileStep::work)
    }

    pub fn work_on(&self, tile: Tile) -> Option<Rc<TileWork>> {
        self.tile_step(tile).map(TileStep::work)
    }

    /// Visits its transfers, less some that bring nothing to the tiles wanted.
    pub fn for_each_transfer(
        &self,
        wanted: &dyn Fn(Tile) -> bool,
        visit: &mut dyn FnMut(&Transfer),
    ) {
        for tile_step in self.tile_steps() {
            if self.is_rearrangement()
                || tile_step.transfer_stats.iter().any(|route| wanted(route.to))
            {
                tile_step.work().transfers.iter().for_each(&mut *visit);
            }
        }
    }

    pub fn is_exchange(&self) -> bool {
        matches!(self, Self::Exchange(_))
    }

    fn is_rearrangement(&self) -> bool {
        matches!(self, Self::Exchange(Exchange { purpose: Purpose::Rearrange, .. }))
    }

    pub fn is_cast(&self) -> bool {
        self.vertex_stats().next().is_some_and(|stats| stats.kind == VertexKind::Cast)
    }
}
