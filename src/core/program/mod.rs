//! The program in the middle. Planners build a [`Graph`]; lowering turns it into a [`Routine`] of
//! exchange and compute steps, which everything else reads.

mod allowance;
mod budget;
mod caveat;
mod compute;
mod copy;
mod decision;
mod detail_cache;
mod exchange;
mod graph;
mod lower;
mod member;
mod memory;
mod network;
mod progress;
mod provenance;
mod schedule;
mod stage;
mod stats;
mod step;
mod tile_builder;
mod tile_step;
mod variable;
mod vertex;
mod worker_split;
mod worklist;

pub use allowance::{Allowance, Usage};
pub use budget::Budget;
pub use caveat::Caveat;
pub use compute::{CastLane, TileTask};
pub use copy::{CopyFigures, Relocation, Router};
pub use decision::{
    Census, ConvDecision, ConvStages, Cut, Decision, NetworkDecision, ReduceDecision, RoundFigures,
    SiteEstimates,
};
pub use exchange::{Exchange, Move, Moves, Origin, Purpose, Rearrangement, Transfer};
pub use graph::Graph;
pub use member::{Member, Section};
pub use memory::{Memory, MemoryFault};
pub use network::{Arrangement, Discard, Round, Swap, Ties};
pub use progress::Progress;
pub use provenance::{Provenance, Write, Writer};
pub use schedule::{
    CallerTensor, Difference, DraftCall, DraftGroup, Group, GroupStep, Grouping, MergeKey,
    Schedule, ScheduledCall, SharedStep, WorkerShare,
};
pub use stage::{Depths, NetworkJob, NetworkPhase, Phase, Spread, Stage, StageKind};
pub use stats::{TransferStats, VertexStats};
pub use step::{Action, Fetched, Step, StepReason};
pub use tile_builder::{ComputeSet, Placed, TileBuilder};
pub use tile_step::{Detail, TileStep, TileWork};
pub use variable::{Cell, Lane, Port, Role, Variable, VariableName};
pub use vertex::{Job, Kernel, Slow, Vertex, VertexKind};
pub use worker_split::{Scheme, WorkerSplit};
pub use worklist::{Stretch, Worklist};

use crate::core::index::{StageIndex, StepNumber};
use crate::core::ipu::{Op, Target};
use crate::core::layout::{BatchRows, Matrix, VarId};
use crate::core::thresholds::PlannerOptions;
use std::ops::Range;
use std::rc::Rc;

/// Steps count from 1; "step 0" is the state before any has run. In a [`Schedule`], a group's steps
/// have their numbers in the whole, which may leave gaps.
#[derive(Clone, Debug)]
pub struct Routine {
    pub target: Target,
    /// The thresholds that it was planned with.
    pub planner: PlannerOptions,
    pub goal: Goal,
    pub variables: Vec<Variable>,
    pub inputs: Vec<Port>,
    pub outputs: Vec<Port>,
    /// The inputs that are copied into other layouts before they are used.
    pub relocations: Vec<Relocation>,
    /// The operations that it carries out. Where its goal is several, its groups have them.
    pub members: Vec<Member>,
    pub stages: Vec<Stage>,
    pub steps: Vec<Step>,
    /// Where PopLibs 3.4 would go wrong, and this program does not follow it.
    pub caveats: Vec<Caveat>,
    /// What planning had taken of the limits when this plan was done.
    pub usage: Usage,
}

/// What a program is meant to compute.
#[derive(Clone, Debug)]
pub enum Goal {
    Fold(Box<Fold>),
    Ranking(Ranking),
    /// Its groups have the goals, and are checked and simulated. The whole is only costed.
    Several(Rc<Schedule>),
}

/// Each column of a matrix is folded into one output.
#[derive(Clone, Debug)]
pub struct Fold {
    pub matrix: Matrix,
    pub op: Op,
    /// What the vertices scale each result by.
    pub scale: Option<f32>,
    /// Set if the caller asked for a mean, which the vertices run as a scaled sum.
    pub mean: Option<Mean>,
    /// The results are added to the old output.
    pub update: bool,
}

/// A sum that is divided by the number of rows.
#[derive(Clone, Copy, Debug)]
pub struct Mean {
    /// The caller's own scale, which multiplies the mean.
    pub scale: Option<f32>,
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
    /// The dimension of the caller's tensors that the rows run along.
    pub dim: usize,
    /// Where the rows lie in the keys.
    pub input_rows: BatchRows,
}

impl Ranking {
    /// Where the rows lie in the results.
    pub fn output_rows(&self) -> BatchRows {
        self.input_rows.with_len(self.k)
    }
}

impl Routine {
    pub fn variable(&self, var: VarId) -> &Variable {
        &self.variables[var.0]
    }

    pub fn each_variable(&self) -> impl Iterator<Item = (VarId, &Variable)> {
        self.variables.iter().enumerate().map(|(index, variable)| (VarId(index), variable))
    }

    /// How the first input is copied before it is used, if it is.
    pub fn relocation(&self) -> Option<&Relocation> {
        self.relocations.iter().find(|each| each.original.var == self.inputs[0].var)
    }

    /// Where the operation finds the first input: in its copy, if it has one.
    pub fn operand(&self) -> &Port {
        self.relocation().map_or(&self.inputs[0], |relocation| &relocation.copy)
    }

    /// Where the first input is taken to be once a step has run.
    pub fn input_at(&self, step: StepNumber) -> &Port {
        if step < self.copy_steps().start { &self.inputs[0] } else { self.operand() }
    }

    /// The steps that make copies, which come before all others.
    pub fn copy_steps(&self) -> Range<StepNumber> {
        let copies = self.stages.iter().take_while(|stage| stage.phase == Phase::Relocate).count();
        self.steps_of(StageIndex(0)..StageIndex(copies))
    }

    pub fn stage(&self, stage: StageIndex) -> &Stage {
        &self.stages[stage.0]
    }

    pub fn all_stages(&self) -> Range<StageIndex> {
        StageIndex(0)..StageIndex(self.stages.len())
    }

    /// Nothing for step 0, or for any other in which it has no work.
    pub fn step(&self, number: StepNumber) -> Option<&Step> {
        self.steps_until(number).last().filter(|step| step.number == number)
    }

    /// Those that have run once this step has.
    pub fn steps_until(&self, number: StepNumber) -> &[Step] {
        &self.steps[..self.steps.partition_point(|step| step.number <= number)]
    }

    /// The last of those, or the start.
    pub fn latest_step(&self, number: StepNumber) -> StepNumber {
        self.steps_until(number).last().map_or(StepNumber::START, |step| step.number)
    }

    pub fn step_after(&self, number: StepNumber) -> Option<&Step> {
        self.steps.get(self.steps_until(number).len())
    }

    pub fn last_step(&self) -> StepNumber {
        self.latest_step(StepNumber::NEVER)
    }

    pub fn all_steps(&self) -> Range<StepNumber> {
        self.steps_of(self.all_stages())
    }

    pub fn decisions(&self) -> impl Iterator<Item = &Decision> {
        self.stages.iter().flat_map(|stage| &stage.decisions)
    }

    pub fn numbered_steps(&self) -> impl DoubleEndedIterator<Item = (StepNumber, &Step)> {
        self.steps.iter().map(|step| (step.number, step))
    }

    /// From the first step of these stages to their last.
    pub fn steps_of(&self, stages: Range<StageIndex>) -> Range<StepNumber> {
        let first_of = |stage| self.steps.partition_point(|step| step.stage < stage);
        let (until_end, later) = self.steps.split_at(first_of(stages.end));
        match &until_end[first_of(stages.start)..] {
            [first, .., last] => first.number..last.number + 1,
            [only] => only.number.alone(),
            [] => {
                let next = later.first().map_or(self.last_step() + 1, |step| step.number);
                next..next
            }
        }
    }

    /// The caller keeps its tensors. Indices are PopLibs' own, so they are still freed once read.
    pub fn keep_inputs(&mut self) {
        for port in &self.inputs {
            let variable = &mut self.variables[port.var.0];
            variable.is_kept = variable.name != VariableName::Lane(Lane::Indices);
        }
    }

    /// Nothing unless its goal is several.
    pub fn schedule(&self) -> Option<&Schedule> {
        match &self.goal {
            Goal::Several(schedule) => Some(schedule),
            Goal::Fold(_) | Goal::Ranking(_) => None,
        }
    }

    /// The stages of each [`Phase`]: single stages of a reduction, or several rounds of a network.
    pub fn phases(&self) -> Vec<Range<StageIndex>> {
        let mut phases = Vec::new();
        let mut start = StageIndex(0);
        for stages in self.stages.chunk_by(|a, b| a.phase == b.phase) {
            let end = start + stages.len();
            phases.push(start..end);
            start = end;
        }
        phases
    }

    /// Each round of compare-and-swap, with its step's number.
    pub fn swaps(&self) -> impl Iterator<Item = (StepNumber, &Swap)> {
        self.numbered_steps().filter_map(|(number, step)| match &step.action {
            Action::Swap(swap) => Some((number, swap)),
            _ => None,
        })
    }

    /// Visits the figures of all that a step moves. A pair of tiles may come up many times.
    pub fn for_each_transfer_stats(&self, action: &Action, mut visit: impl FnMut(&TransferStats)) {
        for tile_step in action.tile_steps() {
            if !action.is_rearrangement() {
                tile_step.transfer_stats.iter().for_each(&mut visit);
                continue;
            }
            for Transfer { lanes, moves } in &tile_step.work().transfers {
                let sizes = lanes.iter().map(|&(from, _)| self.variable(from).element.size());
                let size = sizes.sum::<usize>() as u64;
                moves.for_each_alike(|moved, count| {
                    visit(&TransferStats::of(moved, size, lanes.len()).times(count));
                });
            }
        }
    }

    /// The rows that a network sorts side by side.
    pub fn batch(&self) -> usize {
        match self.goal {
            Goal::Ranking(ranking) => ranking.batch.max(1),
            Goal::Fold(_) | Goal::Several(_) => 1,
        }
    }

    pub fn is_ranking(&self) -> bool {
        matches!(self.goal, Goal::Ranking(_))
    }
}
