//! What the user has selected, and the result of following that through the program.

use crate::core::index::{BatchRow, Place, SeenIndex};
use crate::core::ipu::Tile;
use crate::core::program::Cell;
use crate::core::sim::{Journey, Trace};
use serde::{Deserialize, Serialize};

/// The one thing that lights up in every view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Selection {
    Tile(Tile),
    /// An element of the input or the output, counted row-major.
    Input(SeenIndex),
    Output(SeenIndex),
    Cell(Cell),
    /// The key at a place in a batch row, once this many rounds have compared.
    Wire {
        rounds: usize,
        row: BatchRow,
        place: Place,
    },
}

/// A selection, followed through the program.
pub enum Focus {
    Nothing,
    Tile(Tile),
    /// With the tiles that it touches, and its elements of the input and the output.
    Value {
        cell: Cell,
        trace: Trace,
        tiles: Vec<bool>,
        elements: [Vec<usize>; 2],
    },
    Key(Journey),
    /// A value that cannot be followed, and why.
    Untraced(&'static str),
}
