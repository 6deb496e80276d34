//! Runs a program on real values, vertex by vertex, in per-tile memory.

mod accuracy;
mod history;
mod reference;
mod swap;
mod trace;
mod vertex;

pub use accuracy::{Accuracy, Error, Overflow};
pub use history::{Fate, History, Journey};
pub use reference::{REFERENCE_BLOCK, reference};
pub use trace::{Derivation, Trace};

use crate::index::StepNumber;
use crate::ipu::Word;
use crate::program::{Action, Cell, Memory, Port, Program};
use crate::scenario::Values;
use std::cell::RefCell;
use std::rc::Rc;

/// Checkpoints are spaced by work, so no jump replays more than this share of a run.
const CHECKPOINTS: u64 = 16;

/// A finished run, from which the memory at any step can be had again.
pub struct Simulation {
    program: Rc<Program>,
    pub inputs: Vec<Values>,
    pub outputs: Vec<Values>,
    pub history: History,
    checkpoints: Vec<(StepNumber, Memory<Word>)>,
    /// The states last asked for, so that playing replays nothing.
    recent: RefCell<Vec<(StepNumber, Memory<Word>)>>,
}

impl Simulation {
    /// `progress` is told the share of the work that is done.
    pub fn run(program: Rc<Program>, inputs: Vec<Values>, progress: &mut dyn FnMut(f32)) -> Self {
        let mut memory = Memory::new(&program);
        for (port, values) in program.inputs.iter().zip(&inputs) {
            memory.load(&program, port, &values.words);
        }
        let work: Vec<_> = program.steps.iter().map(|step| work(&program, &step.action)).collect();
        let (total, mut done) = (work.iter().sum::<u64>().max(1), 0);
        let (mut checkpoints, mut swapped) =
            (vec![(StepNumber::START, memory.clone())], Vec::new());
        for (number, work) in StepNumber::each(program.all_steps()).zip(work) {
            swapped.extend(advance(&program, &mut memory, number));
            done += work;
            if work > 0 && done * CHECKPOINTS >= total * checkpoints.len() as u64 {
                checkpoints.push((number, memory.clone()));
                progress(done as f32 / total as f32);
            }
        }
        let values = |port: &Port| Values {
            element: program.variable(port.var).element,
            words: memory.read(&program, port),
        };
        let outputs = program.outputs.iter().map(values);
        Self {
            outputs: outputs.collect(),
            inputs,
            history: History::new(&program, swapped),
            checkpoints,
            recent: RefCell::default(),
            program,
        }
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    /// Memory once `step` has run. It still holds what that step read.
    pub fn at(&self, step: StepNumber) -> Memory<Word> {
        let mut recent = self.recent.borrow_mut();
        let earlier =
            self.checkpoints.iter().chain(recent.iter()).filter(|(number, _)| *number <= step);
        let (start, mut memory) =
            earlier.max_by_key(|(number, _)| *number).cloned().expect("step 0 is a checkpoint");
        StepNumber::each(start + 1..step + 1)
            .for_each(|number| drop(advance(&self.program, &mut memory, number)));
        recent.retain(|(number, _)| number.0.abs_diff(step.0) == 1);
        recent.push((step, memory.clone()));
        memory
    }

    /// The values in memory once `step` has run.
    pub fn snapshot(&self, step: StepNumber) -> Snapshot<'_> {
        Snapshot { program: &self.program, memory: self.at(step) }
    }
}

/// Every tile's memory at one step, as numbers.
pub struct Snapshot<'a> {
    program: &'a Program,
    memory: Memory<Word>,
}

impl Snapshot<'_> {
    /// Nothing if no step has written the cell yet, or its variable is no longer in memory.
    pub fn value(&self, cell: Cell) -> Option<f64> {
        let word = self.memory.get(self.program, cell)?;
        Some(self.program.variable(cell.var).element.decode(word))
    }
}

/// Roughly, the values that a compute step handles. Exchanges count as none, so that checkpoints
/// follow the steps that write in place, and need no copy.
fn work(program: &Program, action: &Action) -> u64 {
    match action {
        Action::Swap(swap) => program.variable(swap.keys).elements() as u64,
        _ => action.vertex_stats().map(|stats| stats.all_inputs() as u64).sum(),
    }
}

/// Runs one step. A round of a network returns which of its comparisons swapped.
fn advance(program: &Program, memory: &mut Memory<Word>, number: StepNumber) -> Option<Vec<u64>> {
    memory.free_before(program, number);
    let action = &program.steps[number.0 - 1].action;
    let mut runner = vertex::Runner::default();
    for work in action.works() {
        work.transfers.iter().for_each(|transfer| memory.transfer(program, transfer));
        work.vertices.iter().for_each(|vertex| runner.run(program, memory, vertex));
    }
    if let Action::Swap(round) = action { Some(swap::run(program, memory, round)) } else { None }
}
