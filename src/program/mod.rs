//! The program in the middle. Planners build a [`Graph`]; lowering turns it into a [`Program`] of
//! exchange and compute steps, which everything else reads.

mod budget;
mod compute;
mod exchange;
mod figures;
mod graph;
mod lower;
mod memory;
mod network;
mod progress;
mod share;
mod site;
mod stage;
mod variable;
mod vertex;
mod worklist;

pub use budget::Budget;
pub use compute::Member;
pub use exchange::{Exchange, Move, Moves, Origin, Purpose, Rearrangement, Transfer};
pub use figures::{Route, Tally};
pub use graph::Graph;
pub use memory::Memory;
pub use network::{Arrangement, Discard, Round, Swap, Ties};
pub use progress::Progress;
pub use share::{Detail, Share, Work};
pub use site::{Placed, Site};
pub use stage::{Decision, Stage, StageKind};
pub use variable::{Cell, Port, Role, Variable};
pub use vertex::{Job, Kernel, Slow, Vertex, VertexKind};
pub use worklist::{Stretch, Worklist};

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
}

/// What a program is meant to compute.
#[derive(Clone, Debug)]
pub enum Goal {
    Reduction { matrix: Matrix, op: Op, scale: Option<f32>, update: bool },
    Ranking { batch: usize, n: usize, k: usize, largest: bool, ascending: Option<bool> },
}

#[derive(Clone, Debug)]
pub struct Step {
    pub stage: usize,
    pub action: Action,
}

#[derive(Clone, Debug)]
pub enum Action {
    Exchange(Exchange),
    /// In order of tile. A tile first copies together any inputs that a vertex needs in one piece.
    Compute(Vec<Share>),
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

    pub fn step(&self, number: usize) -> Option<&Step> {
        self.steps.get(number.checked_sub(1)?)
    }

    pub fn numbered_steps(&self) -> impl DoubleEndedIterator<Item = (usize, &Step)> {
        self.steps.iter().enumerate().map(|(index, step)| (index + 1, step))
    }

    /// The numbers of the steps of these stages.
    pub fn steps_of(&self, stages: Range<usize>) -> Range<usize> {
        let first = |stage| self.steps.partition_point(|step| step.stage < stage) + 1;
        first(stages.start)..first(stages.end)
    }

    /// Runs of stages that share a title: single stages of a reduction, or phases of a network.
    pub fn phases(&self) -> Vec<Range<usize>> {
        let mut end = 0;
        let runs = self.stages.chunk_by(|a, b| a.title == b.title).map(|run| {
            end += run.len();
            end - run.len()..end
        });
        runs.collect()
    }

    /// Each round of compare-and-swap, with its step's number.
    pub fn swaps(&self) -> impl Iterator<Item = (usize, &Swap)> {
        self.numbered_steps().filter_map(|(number, step)| match &step.action {
            Action::Swap(swap) => Some((number, swap)),
            _ => None,
        })
    }

    /// Visits all that a step moves. Two tiles may have many routes between them.
    pub fn for_each_route(&self, action: &Action, mut visit: impl FnMut(&Route)) {
        if !action.is_rearrangement() {
            return action.shares().iter().flat_map(|share| &share.routes).for_each(visit);
        }
        for transfer in &action.shares()[0].work().transfers {
            let size = transfer.lanes.iter().map(|lane| self.variable(lane.0).element.size() as u64).sum();
            let lanes = transfer.lanes.len();
            transfer.moves.for_each(|moved| visit(&Route::of(moved, size, lanes)));
        }
    }

    /// The rows that a network sorts side by side.
    pub fn batch(&self) -> usize {
        if let Goal::Ranking { batch, .. } = self.goal { batch.max(1) } else { 1 }
    }

    pub fn is_ranking(&self) -> bool {
        matches!(self.goal, Goal::Ranking { .. })
    }
}

impl Action {
    pub fn shares(&self) -> &[Share] {
        match self {
            Self::Exchange(Exchange { shares, .. }) | Self::Compute(shares) => shares,
            Self::Swap(_) => &[],
        }
    }

    fn share_on(&self, tile: Tile) -> Option<&Share> {
        let all = self.shares();
        Some(&all[all.binary_search_by_key(&tile, |share| share.tile).ok()?])
    }

    pub fn tallies(&self) -> impl Iterator<Item = &Tally> {
        self.shares().iter().flat_map(|share| share.tallies.iter())
    }

    pub fn tallies_on(&self, tile: Tile) -> &[Tally] {
        self.share_on(tile).map_or(&[], |share| &share.tallies)
    }

    /// Its copies and vertices in full, a tile at a time.
    pub fn works(&self) -> impl Iterator<Item = Rc<Work>> {
        self.shares().iter().map(Share::work)
    }

    pub fn work_on(&self, tile: Tile) -> Option<Rc<Work>> {
        self.share_on(tile).map(Share::work)
    }

    /// Visits its transfers, less some that bring nothing to the tiles wanted.
    pub fn for_each_transfer(&self, wanted: &dyn Fn(Tile) -> bool, visit: &mut dyn FnMut(&Transfer)) {
        for share in self.shares() {
            if self.is_rearrangement() || share.routes.iter().any(|route| wanted(route.to)) {
                share.work().transfers.iter().for_each(&mut *visit);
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
        self.tallies().next().is_some_and(|tally| tally.kind == VertexKind::Cast)
    }
}
