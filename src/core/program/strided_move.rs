//! One copy of equally spaced rows, within a tile or from one tile to another.

#[cfg(feature = "internals")]
use super::Cell;
#[cfg(feature = "internals")]
use crate::core::index::ShardOffset;
use crate::core::ipu::Tile;
use crate::core::layout::{Span, VarId};

/// `rows` runs of `len` values, `stride` apart, that land end to end. It is a message if the tiles differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub from: Tile,
    pub from_offset: usize,
    pub to: Tile,
    pub to_offset: usize,
    pub len: usize,
    pub stride: usize,
    pub rows: usize,
}

impl Move {
    pub fn elements(&self) -> usize {
        self.len * self.rows
    }

    pub fn source(&self, var: VarId) -> Span {
        Span { var, offset: self.from_offset, len: self.len, stride: self.stride, rows: self.rows }
    }

    pub fn is_message(&self) -> bool {
        self.from != self.to
    }

    /// Each cell that it copies along a lane, and where that lands.
    #[cfg(feature = "internals")]
    pub fn cells(self, (from, to): (VarId, VarId)) -> impl Iterator<Item = (Cell, Cell)> {
        self.source(from).each_row().flatten().zip(self.to_offset..).map(move |(source, target)| {
            (
                Cell { var: from, tile: self.from, offset: ShardOffset(source) },
                Cell { var: to, tile: self.to, offset: ShardOffset(target) },
            )
        })
    }
}
