//! The unit that mappings are made of.

use super::ranges;
use crate::core::ipu::Tile;
use std::ops::Range;

/// Consecutive elements that lie together on one tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TileRun {
    pub start: usize,
    pub len: usize,
    pub tile: Tile,
    /// Where they begin in the tile's shard.
    pub offset: usize,
}

impl TileRun {
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.len
    }

    /// Where it lies in its tile's shard.
    pub fn offsets(&self) -> Range<usize> {
        self.offset..self.offset + self.len
    }

    pub(super) fn is_continued_by(&self, next: &Self) -> bool {
        self.tile == next.tile
            && self.range().end == next.start
            && self.offsets().end == next.offset
    }

    /// The part of it that lies in `range`.
    pub fn within(&self, range: &Range<usize>) -> Self {
        let part = ranges::overlap(&self.range(), range);
        Self {
            start: part.start,
            len: part.len(),
            tile: self.tile,
            offset: self.offset + (part.start - self.start),
        }
    }
}
