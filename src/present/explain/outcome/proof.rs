//! What the checker or the simulator found wrong with a program. Either is tilescope's own fault.

use crate::core::check::{Flaw, Makeup, Violation};
use crate::core::program::{Cell, MemoryFault};
use crate::core::sim::Fault;
use crate::core::words::{count, plural};
use std::fmt;

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "step {}: {}", self.step, mistake_words(self.mistake))
    }
}

impl std::error::Error for Flaw {}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (cell, wrong) = match self.access {
            MemoryFault::Unwritten(cell) => (cell, "holds no value"),
            MemoryFault::OutOfBounds(cell) => (cell, "does not exist"),
        };
        write!(
            f,
            "no values can be shown, through a fault in tilescope and not in your scenario: \
             step {} needs {}, which {wrong}",
            self.step,
            address(cell)
        )
    }
}

fn mistake_words(mistake: Violation) -> String {
    match mistake {
        Violation::ReadsNothing(cell) => {
            format!("{} is read, but is not there or was read before", address(cell))
        }
        Violation::Overwrites(cell) => {
            format!("{} is written, but is not there or is still in use", address(cell))
        }
        Violation::MessageOutsideExchange { from, to } => {
            format!("{to} reads from {from} outside an exchange")
        }
        Violation::WrongType(cell) => format!("{} is read as the wrong type", address(cell)),
        Violation::SquaresSum(cell) => {
            format!("{} is squared, but is already a sum", address(cell))
        }
        Violation::ScalesOldValue(cell) => format!("the old value in {} is scaled", address(cell)),
        Violation::JoinsOtherColumn { cell, column, joined } => {
            format!("{} is of column {column}, but joins column {joined}", address(cell))
        }
        Violation::JoinsUnlike(cell) => {
            format!("{} is not squared and scaled like the values that it joins", address(cell))
        }
        Violation::WrongOutput { output, expected, found } => format!(
            "output {output} should be {}, but is {}",
            makeup_words(expected),
            makeup_words(found)
        ),
        Violation::ForeignVertex => "a vertex belongs to another kind of operation".into(),
        Violation::WrongWorklist { tile, comparison } => {
            format!("a worklist on {tile} gets comparison {} wrong", count(comparison))
        }
        Violation::WrongPair { tile, comparison } => {
            format!("comparison {} on {tile} lacks two keys that it pairs", count(comparison))
        }
        Violation::WrongOperands { output } => {
            format!("output {output} is made from the wrong elements")
        }
        Violation::MissingInput(tensor) => format!("tensor {} is not there to be read", tensor + 1),
        Violation::MixesRows => "a round mixes keys of different batch rows".into(),
        Violation::WrongPosition { output } => {
            format!("output {output} is not taken from the place where the network leaves it")
        }
    }
}

fn address(cell: Cell) -> String {
    format!("cell {} of variable {} on {}", cell.offset, cell.var.0, cell.tile)
}

fn makeup_words(Makeup { column, inputs, squarings, scalings, updated }: Makeup) -> String {
    let old = if updated { "with" } else { "without" };
    format!(
        "{} of column {column} (squarings: {squarings}, scalings: {scalings}) {old} the old value",
        plural(inputs, "input")
    )
}
