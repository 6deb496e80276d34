//! The variables and steps with which one group of operations reaches its goal.

use super::{
    Action, Caveat, Decision, Goal, Member, Phase, Port, Stage, Step, Swap, Transfer,
    TransferStats, Variable,
};
use crate::core::index::{OperationIndex, SeenIndex, StageIndex, StepNumber};
use crate::core::ipu::Target;
use crate::core::layout::VarId;
use crate::core::scenario::Side;
use crate::core::thresholds::PlannerOptions;
use std::ops::Range;

/// A routine names only its own variables, so it can be checked, simulated and drawn alone. Its
/// steps have their numbers in the whole program, which leaves gaps where only other groups work.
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
    /// The operations that it carries out.
    pub members: Vec<Member>,
    pub stages: Vec<Stage>,
    pub steps: Vec<Step>,
    /// Where PopLibs 3.4 would go wrong, and this routine does not follow it.
    pub caveats: Vec<Caveat>,
}

/// A caller's tensor, and the copy of it that the operation reads.
#[derive(Clone, Debug)]
pub struct Relocation {
    pub original: Port,
    pub copy: Port,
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

    /// The first input as the operation reads it: its copy if it has one, and otherwise the input.
    pub fn operand(&self) -> &Port {
        self.relocation().map_or(&self.inputs[0], |relocation| &relocation.copy)
    }

    /// The first input after a step: the caller's tensor until copying begins, and then its copy.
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

    /// `None` for step 0, and for any other step in which the routine has no work.
    pub fn step(&self, number: StepNumber) -> Option<&Step> {
        self.steps_until(number).last().filter(|step| step.number == number)
    }

    /// The steps up to and including this one.
    pub fn steps_until(&self, number: StepNumber) -> &[Step] {
        &self.steps[..self.steps.partition_point(|step| step.number <= number)]
    }

    /// The routine's last step up to and including this one, or the start if there is none.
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

    /// Renumbers the steps, and the variables' lifetimes with them. `new` must keep their order.
    pub(super) fn renumber(&mut self, new: impl Fn(StepNumber) -> StepNumber) {
        for step in &mut self.steps {
            step.number = new(step.number);
        }
        let moved = |&step: &StepNumber| match step {
            StepNumber::START | StepNumber::NEVER => step,
            _ => new(step),
        };
        for variable in &mut self.variables {
            variable.live = moved(variable.live.start())..=moved(variable.live.end());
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

    /// Visits the statistics of every move in a step. A pair of tiles may come up many times.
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
            Goal::Fold(_) | Goal::Map(_) => 1,
        }
    }

    pub fn is_ranking(&self) -> bool {
        matches!(self.goal, Goal::Ranking(_))
    }
}

impl Routine {
    pub fn member(&self, operation: OperationIndex) -> Option<&Member> {
        self.members.iter().find(|member| member.operation == operation)
    }

    /// The member that an element of the first input or output belongs to.
    pub fn member_holding(&self, side: Side, element: SeenIndex) -> &Member {
        let later = self.members.partition_point(|member| member.section(side).first <= element);
        &self.members[later - 1]
    }
}
