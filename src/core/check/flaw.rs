//! What the checker can find wrong. Each is a fault of tilescope's, never of the scenario.

use super::Makeup;
use crate::core::index::{SeenIndex, StepNumber, TensorIndex};
use crate::core::ipu::Tile;
use crate::core::program::Cell;

/// The first mistake in a program. `explain` words it, through `Display`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flaw {
    pub step: StepNumber,
    pub mistake: Violation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Violation {
    /// The cell does not exist, was never written, or was read before.
    ReadsNothing(Cell),
    /// The cell does not exist, or holds a value that has not been read.
    Overwrites(Cell),
    MessageOutsideExchange {
        from: Tile,
        to: Tile,
    },
    WrongType(Cell),
    SquaresSum(Cell),
    ScalesOldValue(Cell),
    JoinsOtherColumn {
        cell: Cell,
        column: u32,
        joined: u32,
    },
    /// It is not squared and scaled like the values that it joins.
    JoinsUnlike(Cell),
    WrongOutput {
        output: SeenIndex,
        expected: Makeup,
        found: Makeup,
    },
    /// A fold compares and swaps, or a network combines values.
    ForeignVertex,
    /// A worklist has the wrong direction or length here, goes on past here, or stops here.
    WrongWorklist {
        tile: Tile,
        comparison: usize,
    },
    /// The cells that a comparison reads do not hold the two positions that it should compare.
    WrongPair {
        tile: Tile,
        comparison: usize,
    },
    /// A round compares or moves keys across batch rows.
    MixesRows,
    /// An output of a map is not made from the elements that broadcasting gives it.
    WrongOperands {
        output: SeenIndex,
    },
    /// A tensor is read before it is finished, after it is overwritten, or where it does not lie.
    MissingInput(TensorIndex),
    WrongPosition {
        output: SeenIndex,
    },
}
