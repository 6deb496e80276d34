//! The program in the middle. Planners build a [`Graph`]; lowering turns it into a [`Program`] of
//! exchange and compute steps, which everything else reads.

mod exchange;
mod graph;
mod lower;
mod memory;
mod network;
mod stage;
mod variable;
mod vertex;
mod worklist;

pub use exchange::{Exchange, Move, Moves, Origin, Purpose, Rearrangement, Transfer};
pub use graph::{Budget, Graph, Placed};
pub use memory::Memory;
pub use network::{Arrangement, Discard, Round, Swap, Ties};
pub use stage::{Decision, Stage, StageKind};
pub use variable::{Cell, Port, Role, Variable};
pub use vertex::{Compute, Job, Kernel, Slow, Vertex, VertexKind};
pub use worklist::{Stretch, Worklist};

use crate::ipu::{Op, Target, Tile};
use crate::layout::{Matrix, VarId};
use std::ops::Range;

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
    Compute(Compute),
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

    pub fn vertices(&self) -> impl Iterator<Item = &Vertex> {
        self.steps.iter().flat_map(|step| step.action.vertices())
    }

    /// The size of one value in each of a transfer's lanes, added up.
    pub fn lane_bytes(&self, transfer: &Transfer) -> u64 {
        transfer.lanes.iter().map(|lane| self.variable(lane.0).element.size() as u64).sum()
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
    pub fn vertices(&self) -> &[Vertex] {
        match self {
            Self::Compute(compute) => &compute.vertices,
            _ => &[],
        }
    }

    pub fn vertices_on(&self, tile: Tile) -> &[Vertex] {
        let all = self.vertices();
        &all[all.partition_point(|vertex| vertex.tile < tile)..all.partition_point(|vertex| vertex.tile <= tile)]
    }

    /// Its messages, or the copies within tiles that precede its vertices.
    pub fn transfers(&self) -> &[Transfer] {
        match self {
            Self::Exchange(exchange) => &exchange.transfers,
            Self::Compute(compute) => &compute.gathers,
            Self::Swap(_) => &[],
        }
    }

    pub fn is_exchange(&self) -> bool {
        matches!(self, Self::Exchange(_))
    }

    pub fn is_cast(&self) -> bool {
        self.vertices().first().is_some_and(|vertex| vertex.kind == VertexKind::Cast)
    }

    /// Every variable that it reads or writes, perhaps many times over.
    fn touches(&self, mut visit: impl FnMut(VarId)) {
        self.transfers()
            .iter()
            .flat_map(|transfer| &transfer.lanes)
            .flat_map(|&(from, to)| [from, to])
            .for_each(&mut visit);
        let jobs = self.vertices().iter().flat_map(|vertex| &vertex.jobs);
        jobs.flat_map(|job| job.inputs.iter().chain(&job.outputs)).for_each(|span| visit(span.var));
        if let Self::Swap(swap) = self {
            swap.lanes().for_each(visit);
        }
    }
}
