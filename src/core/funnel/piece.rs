//! Pieces, and the few kinds that they come in.

use super::Rectangle;
use crate::core::ipu::{Bytes, Tile};
use crate::core::layout::ranges;
use crate::core::program::Spread;
use itertools::Itertools;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

/// The rows and columns that one tile folds into one partial for each column.
#[derive(Clone, Debug)]
pub struct Piece {
    pub tile: Tile,
    /// A vertex that takes all the workers is a piece on its own. Otherwise all the tile's are one.
    pub vertex: Option<usize>,
    /// The piece's rectangles in the matrix before its stage, in order of column.
    pub patches: Vec<Rectangle>,
    /// The rectangles of the piece's results in the matrix after its stage.
    pub results: Vec<Rectangle>,
    /// The other tiles that send anything to its tile in this stage, in order.
    pub senders: Vec<Tile>,
    /// The bytes sent to the piece's tile. If a tile has several pieces, the first counts them all.
    pub fetched: Bytes,
    /// The bytes of results that the tile sends to the output's tiles, counted as `fetched` is.
    pub delivered: Bytes,
    /// The other tiles to which its tile delivers outputs, in order.
    pub homes: Vec<Tile>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PieceSize {
    pub rows: Spread,
    pub columns: usize,
}

/// The pieces of a stage that have one size.
pub struct PieceKind {
    /// `None` if the stage was too intricate to cut into pieces.
    pub size: Option<PieceSize>,
    /// Places among the stage's pieces, in order.
    pub pieces: Vec<usize>,
}

impl Piece {
    /// The columns that the piece covers, in order.
    pub fn columns(&self) -> Vec<Range<usize>> {
        let mut columns = Vec::new();
        for patch in &self.results {
            ranges::push(&mut columns, patch.columns.clone());
        }
        columns
    }

    pub fn has_column(&self, column: usize) -> bool {
        self.results.iter().any(|patch| patch.columns.contains(&column))
    }

    pub fn size(&self) -> Option<PieceSize> {
        let rows = Spread::of(self.patches.iter().map(|patch| patch.rows.len()))?;
        Some(PieceSize {
            rows,
            columns: self.patches.iter().map(|patch| patch.columns.len()).sum(),
        })
    }
}

impl PieceKind {
    /// Groups pieces by size. The commonest size comes first, and the larger of two that tie.
    pub(super) fn all(pieces: &[Piece]) -> Vec<Self> {
        let mut kinds = BTreeMap::new();
        for (index, piece) in pieces.iter().enumerate() {
            let size = piece.size();
            let key = size.map(|size| (size.columns, size.rows.most, size.rows.least));
            kinds.entry(key).or_insert(Self { size, pieces: Vec::new() }).pieces.push(index);
        }
        kinds.into_values().rev().sorted_by_key(|kind| Reverse(kind.pieces.len())).collect()
    }
}
