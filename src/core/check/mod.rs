//! Proves a program's dataflow from the program alone, by running it on symbols.
//!
//! A symbol stands for a value by saying where it came from. Reading a cell uses its symbol up, and
//! writing needs an empty cell, so nothing can be counted twice or lost unseen. `fold` and `network`
//! say what their symbols are, and why the right symbols in the outputs amount to a proof.

mod flaw;
mod fold;
mod ledger;
mod network;
mod schedule;
mod symbol;

pub use flaw::{Flaw, Mistake};
pub use symbol::Makeup;

use crate::core::index::StepNumber;
use crate::core::program::{Action, Goal, Routine, Swap, Transfer, Vertex};
use std::ops::Deref;
use std::rc::Rc;

/// [`Checker::advance`] returns once it has handled this many cells: a few milliseconds' work.
const CELLS_PER_ADVANCE: usize = 200_000;

/// Checks a whole program at once. It must be small enough to simulate.
pub fn check(routine: &Routine) -> Result<(), Flaw> {
    if let Some(schedule) = routine.schedule() {
        schedule::check(schedule)?;
        return schedule.groups.iter().try_for_each(|group| check(&group.routine));
    }
    let mut checker = Checker::new(routine);
    loop {
        match checker.advance() {
            Proof::Unfinished => {}
            Proof::Proved => return Ok(()),
            Proof::Failed(flaw) => return Err(flaw),
        }
    }
}

/// How far a check has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proof {
    Unfinished,
    Proved,
    Failed(Flaw),
}

/// Checks one group's program a little at a time, so that its caller can do other work in between.
pub struct Checker<P = Rc<Routine>> {
    routine: P,
    /// Made by the first advance, and dropped by the last.
    symbols: Option<Box<dyn Symbols>>,
    step: StepNumber,
    /// How many of that step's tiles have been checked.
    tiles_done: usize,
    proof: Proof,
}

/// A run on the symbols that suit a program's goal.
trait Symbols {
    fn free_before(&mut self, routine: &Routine, step: StepNumber);
    /// Returns how many cells it moved.
    fn transfer(&mut self, routine: &Routine, transfer: &Transfer) -> Result<usize, Mistake>;
    fn vertex(&mut self, routine: &Routine, vertex: &Vertex) -> Result<(), Mistake>;
    fn swap(&mut self, routine: &Routine, swap: &Swap) -> Result<(), Mistake>;
    fn outputs(&self, routine: &Routine) -> Result<(), Mistake>;
}

impl<P: Deref<Target = Routine>> Checker<P> {
    /// Takes a `&Program` or an `Rc<Program>`, and does no work yet.
    pub fn new(routine: P) -> Self {
        Self {
            step: following(&routine, StepNumber::START),
            routine,
            symbols: None,
            tiles_done: 0,
            proof: Proof::Unfinished,
        }
    }

    /// Checks a little more. Once there is an answer, every later call gives it again.
    pub fn advance(&mut self) -> Proof {
        if self.proof != Proof::Unfinished {
            return self.proof;
        }
        let mut symbols = self.symbols.take().unwrap_or_else(|| load(&self.routine));
        match self.check_some(symbols.as_mut()) {
            Ok(Proof::Unfinished) => self.symbols = Some(symbols),
            Ok(proof) => self.proof = proof,
            Err(mistake) => {
                let step = self.step.min(self.routine.last_step());
                self.proof = Proof::Failed(Flaw { step, mistake });
            }
        }
        self.proof
    }

    fn check_some(&mut self, symbols: &mut dyn Symbols) -> Result<Proof, Mistake> {
        let routine = &*self.routine;
        let mut cells = 0;
        while cells < CELLS_PER_ADVANCE {
            let Some(step) = routine.step(self.step) else {
                symbols.outputs(routine)?;
                return Ok(Proof::Proved);
            };
            if let Some(tile_step) = step.action.tile_steps().get(self.tiles_done) {
                let work = tile_step.work();
                for transfer in &work.transfers {
                    if !step.action.is_exchange() {
                        require_local(transfer)?;
                    }
                    cells += symbols.transfer(routine, transfer)?;
                }
                for vertex in &work.vertices {
                    symbols.vertex(routine, vertex)?;
                    cells += vertex.inputs();
                }
                self.tiles_done += 1;
                continue;
            }
            if let Action::Swap(swap) = &step.action {
                symbols.swap(routine, swap)?;
                cells += swap.round.arrangement.live;
            }
            self.step = following(routine, self.step);
            self.tiles_done = 0;
            if self.step <= routine.last_step() {
                symbols.free_before(routine, self.step);
            }
        }
        Ok(Proof::Unfinished)
    }
}

/// The program's next step, or one past its last.
fn following(routine: &Routine, step: StepNumber) -> StepNumber {
    routine.step_after(step).map_or(step + 1, |next| next.number)
}

fn load(routine: &Routine) -> Box<dyn Symbols> {
    match &routine.goal {
        Goal::Fold(fold) => Box::new(fold::Folding::load(routine, fold)),
        Goal::Ranking(ranking) => Box::new(network::Sorting::load(routine, *ranking)),
        Goal::Several(_) => unreachable!("a schedule is checked a group at a time"),
    }
}

/// Outside an exchange, a tile can reach only its own memory.
fn require_local(transfer: &Transfer) -> Result<(), Mistake> {
    let mut verdict = Ok(());
    transfer.moves.for_each(|moved| {
        if moved.is_message() {
            verdict = Err(Mistake::MessageOutsideExchange { from: moved.from, to: moved.to });
        }
    });
    verdict
}
