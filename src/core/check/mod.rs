//! Proves a program's dataflow from the program alone, by running it on symbols.
//!
//! A symbol stands for a value by saying where it came from. Reading a cell uses its symbol up, and
//! writing needs an empty cell, so nothing can be counted twice or lost unseen. `fold` and `network`
//! say what their symbols are, and why the right symbols in the outputs amount to a proof.

mod chain;
mod flaw;
mod fold;
mod ledger;
mod map;
mod network;
mod symbol;

pub use flaw::{Flaw, Violation};
pub use symbol::Makeup;

use crate::core::index::{GroupIndex, StepNumber};
use crate::core::program::{Action, Goal, Program, Routine, Swap, Transfer, Vertex};
use itertools::Itertools;
use std::rc::Rc;

/// Checks that a program's routines fit together, and then each routine. It must be small enough to
/// simulate. Like calls share a plan, so only the first of them is run.
pub fn check(program: &Program) -> Result<(), Flaw> {
    chain::check(program)?;
    let distinct = program.calls.iter().unique_by(|call| Rc::as_ptr(&call.plan));
    let mut groups = distinct.flat_map(|call| call.groups.start.0..call.groups.end.0);
    groups.try_for_each(|group| check_routine(&program.routine(GroupIndex(group))))
}

pub fn check_routine(routine: &Routine) -> Result<(), Flaw> {
    let mut symbols = load(routine);
    for (number, step) in routine.numbered_steps() {
        symbols.free_before(routine, number);
        check_step(routine, &step.action, symbols.as_mut())
            .map_err(|mistake| Flaw { step: number, mistake })?;
    }
    symbols.outputs(routine).map_err(|mistake| Flaw { step: routine.last_step(), mistake })
}

/// A run on the symbols that suit a program's goal.
trait Symbols {
    fn free_before(&mut self, routine: &Routine, step: StepNumber);
    fn transfer(&mut self, routine: &Routine, transfer: &Transfer) -> Result<(), Violation>;
    fn vertex(&mut self, routine: &Routine, vertex: &Vertex) -> Result<(), Violation>;
    fn swap(&mut self, routine: &Routine, swap: &Swap) -> Result<(), Violation>;
    fn outputs(&self, routine: &Routine) -> Result<(), Violation>;
}

fn check_step(
    routine: &Routine,
    action: &Action,
    symbols: &mut dyn Symbols,
) -> Result<(), Violation> {
    for work in action.works() {
        for transfer in &work.transfers {
            if !action.is_exchange() {
                require_local(transfer)?;
            }
            symbols.transfer(routine, transfer)?;
        }
        for vertex in &work.vertices {
            symbols.vertex(routine, vertex)?;
        }
    }
    match action {
        Action::Swap(swap) => symbols.swap(routine, swap),
        Action::Exchange(_) | Action::Compute(_) => Ok(()),
    }
}

fn load(routine: &Routine) -> Box<dyn Symbols + '_> {
    match &routine.goal {
        Goal::Fold(fold) => Box::new(fold::Folding::load(routine, fold)),
        Goal::Map(map) => Box::new(map::Applying::load(routine, map)),
        Goal::Ranking(ranking) => Box::new(network::Sorting::load(routine, *ranking)),
    }
}

/// Outside an exchange, a tile can reach only its own memory.
fn require_local(transfer: &Transfer) -> Result<(), Violation> {
    let mut verdict = Ok(());
    transfer.moves.for_each(|moved| {
        if moved.is_message() {
            verdict = Err(Violation::MessageOutsideExchange { from: moved.from, to: moved.to });
        }
    });
    verdict
}
