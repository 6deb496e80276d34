//! Runs a program on real values, vertex by vertex, in per-tile memory.

mod accuracy;
mod arithmetic;
mod derivation;
mod errors;
mod history;
mod map;
mod misplaced;
mod overflow;
mod reference;
mod roundings;
mod rules;
mod swap;
mod trace;
mod vertex;

pub use accuracy::Accuracy;
pub use derivation::Derivation;
pub use errors::{Error, Errors};
pub use history::{Fate, History, Journey, Moment};
pub use misplaced::Misplaced;
pub use overflow::{Overflow, Overflows};
#[cfg(feature = "internals")]
pub use reference::REFERENCE_BLOCK;
pub use reference::{ReferenceBlock, reference, whole_reference};
pub use roundings::half_roundings;
pub use rules::{KernelRule, TieRule};
pub use trace::Trace;

use crate::core::index::StepNumber;
use crate::core::ipu::Word;
use crate::core::program::{
    Action, Cell, Goal, Group, Memory, MemoryFault, Program, Routine, Step,
};
use crate::core::scenario::Values;
use map::MapArithmetic;
use std::cell::RefCell;
use std::rc::Rc;
use vertex::Runner;

/// Progress is reported at most this often in a run.
const REPORTS: u64 = 16;

/// How many checkpoints each of a program's groups may keep, as all their runs are held at once.
///
/// Checkpoints are spaced by work, so no jump replays more than one in this many parts of a run. A
/// fold's share their memory, but each of a network's is a copy of all its keys.
pub fn checkpoints_for(program: &Program) -> u64 {
    const MOST_CHECKPOINTS: u64 = 16;
    /// 256 MiB.
    const MOST_COPIED_WORDS: u64 = 1 << 26;
    let networks =
        program.groups.iter().map(Group::plan).filter(|it| matches!(it.goal, Goal::Ranking(_)));
    let lanes = networks.flat_map(|network| &network.inputs);
    let words: u64 = lanes.map(|lane| lane.elements() as u64).sum();
    (MOST_COPIED_WORDS / words.max(1)).clamp(1, MOST_CHECKPOINTS)
}

/// A finished run, from which the memory at any step can be had again.
pub struct Simulation {
    routine: Rc<Routine>,
    pub inputs: Vec<Values>,
    pub outputs: Vec<Values>,
    pub history: History,
    /// The rules of PopLibs' kernels that swayed a value, each once.
    pub rules: Vec<KernelRule>,
    /// With a fault, no value from its step on can be trusted.
    pub fault: Option<Fault>,
    checkpoints: Vec<State>,
    /// The states last asked for, so that playing replays nothing.
    recent: RefCell<Vec<State>>,
}

/// The program used memory wrongly, which is tilescope's own fault. `explain` words it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault {
    pub step: StepNumber,
    pub access: MemoryFault,
}

/// Memory once a step has run.
#[derive(Clone)]
struct State {
    step: StepNumber,
    memory: Memory<Word>,
}

impl Simulation {
    /// `progress` is told the fraction of the work that is done.
    pub fn run(
        routine: Rc<Routine>,
        inputs: Vec<Values>,
        most_checkpoints: u64,
        progress: &mut dyn FnMut(f32),
    ) -> Self {
        let mut state = State { step: StepNumber::START, memory: Memory::new(&routine) };
        for (port, values) in routine.inputs.iter().zip(&inputs) {
            state.memory.load(&routine, port, &values.words);
        }
        let work_by_step: Vec<_> =
            routine.steps.iter().map(|step| work(&routine, &step.action)).collect();
        let total = work_by_step.iter().sum::<u64>().max(1);
        let mut done = 0;
        let mut reports = 0;
        let mut checkpoints = vec![state.clone()];
        let mut swapped = Vec::new();
        let mut runner = Runner::default();
        let mut fault = None;
        for work in work_by_step {
            swapped.extend(state.advance(&routine, &mut runner));
            fault = fault.or(state.fault());
            done += work;
            if work > 0 && done * most_checkpoints >= total * checkpoints.len() as u64 {
                checkpoints.push(state.clone());
            }
            if work > 0 && done * REPORTS >= total * (reports + 1) {
                reports += 1;
                progress(done as f32 / total as f32);
            }
        }
        let outputs = state.outputs(&routine);
        Self {
            inputs,
            outputs,
            history: History::new(&routine, swapped),
            rules: runner.rules,
            fault: fault.or(state.fault()),
            checkpoints,
            recent: RefCell::default(),
            routine,
        }
    }

    pub fn routine(&self) -> &Routine {
        &self.routine
    }

    /// Memory once `step` has run. It still holds what that step read.
    pub fn at(&self, step: StepNumber) -> Memory<Word> {
        let step = self.routine.latest_step(step);
        let mut recent = self.recent.borrow_mut();
        let earlier = self.checkpoints.iter().chain(&*recent).filter(|state| state.step <= step);
        let nearest = earlier.max_by_key(|state| state.step);
        let mut state = nearest.expect("the start is a checkpoint").clone();
        let mut runner = Runner::default();
        while state.step < step {
            state.advance(&self.routine, &mut runner);
        }
        let follows = |later: StepNumber, earlier| {
            later > earlier && self.routine.latest_step(later.previous()) == earlier
        };
        recent.retain(|kept| follows(step, kept.step) || follows(kept.step, step));
        recent.push(state.clone());
        state.memory
    }

    /// The values in memory once `step` has run.
    pub fn snapshot(&self, step: StepNumber) -> Snapshot<'_> {
        Snapshot { routine: &self.routine, memory: self.at(step) }
    }
}

/// Every tile's memory at one step, as numbers.
pub struct Snapshot<'a> {
    routine: &'a Routine,
    memory: Memory<Word>,
}

impl Snapshot<'_> {
    /// A cell's value, or `None` if no step has written it yet or its variable is no longer in memory.
    pub fn value(&self, cell: Cell) -> Option<f64> {
        let word = self.memory.get(self.routine, cell)?;
        Some(self.routine.variable(cell.var).element.decode(word))
    }
}

impl State {
    /// Runs the next step. A round of a network returns which of its comparisons swapped.
    fn advance(&mut self, routine: &Routine, runner: &mut Runner) -> Option<Vec<u64>> {
        let Step { number, action, .. } = routine.step_after(self.step)?;
        self.step = *number;
        self.memory.free_before(routine, self.step);
        for work in action.works() {
            for transfer in &work.transfers {
                self.memory.transfer(routine, transfer);
            }
            for vertex in &work.vertices {
                match &routine.goal {
                    Goal::Map(map) => MapArithmetic::of(routine, map.formula).run(
                        routine,
                        &mut self.memory,
                        vertex,
                    ),
                    Goal::Fold(_) | Goal::Ranking(_) => {
                        runner.run(routine, &mut self.memory, vertex)
                    }
                }
            }
        }
        self.memory.settle();
        let Action::Swap(swap) = action else { return None };
        let ties = TieRule::of(routine, swap);
        runner.note(KernelRule::Ties(ties));
        Some(swap::run(routine, &mut self.memory, swap, ties))
    }

    fn outputs(&mut self, routine: &Routine) -> Vec<Values> {
        let mut outputs = Vec::new();
        for port in &routine.outputs {
            self.memory.require_whole(routine, port.var);
            let element = routine.variable(port.var).element;
            outputs.push(Values { element, words: self.memory.read(routine, port) });
        }
        outputs
    }

    fn fault(&self) -> Option<Fault> {
        self.memory.fault().map(|access| Fault { step: self.step, access })
    }
}

/// Roughly, the values that a compute step handles. Exchanges count as none, so that checkpoints
/// follow the steps that write in place, and need no copy.
fn work(routine: &Routine, action: &Action) -> u64 {
    match action {
        Action::Swap(swap) => routine.variable(swap.keys).elements() as u64,
        _ => action.vertex_stats().map(|stats| stats.all_inputs() as u64).sum(),
    }
}
