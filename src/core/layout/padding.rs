//! Counting where elements lie in their tiles' shards, once padding is left out of those.

use super::mask::Mask;
use super::run::TileRun;
use crate::core::ipu::Tile;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

/// A variable's padding, and what it leaves of each tile's shard.
///
/// Within one of a tile's ranges, an element's offset rises with its rank in the mask. So a
/// [`Mark`] for each range gives every offset, however often padding breaks that range.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Padding {
    pub mask: Arc<Mask>,
    by_tile: Vec<PaddedShard>,
    outlines: Vec<Outline>,
}

/// A tile's part of the whole variable, padding included.
pub struct WholeShard<Ranges> {
    /// From its first element to just past its last.
    pub extent: Range<usize>,
    /// Shards with equal sides are the same ranges, moved along. An irregular shard has `None`.
    pub sides: Option<Vec<usize>>,
    pub ranges: Ranges,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct PaddedShard {
    extent: Range<usize>,
    /// The rank of the extent's start, from which the outline's marks count.
    first_rank: usize,
    /// An index into the outlines.
    outline: usize,
}

/// The elements of a shard that are not padding. Tiles with the same layout share one outline.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Outline {
    marks: Vec<Mark>,
    size: usize,
}

/// The first kept element of a range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Mark {
    rank: u32,
    offset: u32,
}

impl Padding {
    /// Takes the shard of every tile of the target.
    pub fn new(
        mask: Arc<Mask>,
        shards: impl Iterator<Item = WholeShard<impl Iterator<Item = Range<usize>>>>,
    ) -> Self {
        let mut by_tile = Vec::new();
        let mut outlines = Vec::new();
        let mut known = BTreeMap::new();
        for WholeShard { extent, sides, ranges } in shards {
            let first_rank = mask.rank(extent.start);
            let fresh = outlines.len();
            let outline = match sides {
                Some(sides) => *known.entry((sides, mask.phase(extent.clone()))).or_insert(fresh),
                None => fresh,
            };
            if outline == fresh {
                outlines.push(Outline::new(&mask, first_rank, ranges));
            }
            by_tile.push(PaddedShard { extent, first_rank, outline });
        }
        Self { mask, by_tile, outlines }
    }

    /// How many kept elements each tile holds.
    pub fn sizes(&self) -> Vec<usize> {
        self.by_tile.iter().map(|shard| self.outlines[shard.outline].size).collect()
    }

    /// A number that two tiles share only if one's kept elements are the other's, moved along.
    pub fn outline_of(&self, tile: Tile) -> usize {
        self.by_tile[tile.index()].outline
    }

    /// From the first element of a tile's shard to just past the last, padding included.
    pub fn extent(&self, tile: Tile) -> Range<usize> {
        self.by_tile[tile.index()].extent.clone()
    }

    /// Ends a run of the whole variable at the next padding, and leaves padding out of its offset.
    /// The run must start with a kept element.
    pub fn narrow(&self, run: TileRun) -> TileRun {
        let shard = &self.by_tile[run.tile.index()];
        let marks = &self.outlines[shard.outline].marks;
        let rank = self.mask.rank(run.start) - shard.first_rank;
        let mark = marks[marks.partition_point(|mark| mark.rank as usize <= rank) - 1];
        let offset = mark.offset as usize + (rank - mark.rank as usize);
        let len = run.len.min(self.mask.next_padding(run.start) - run.start);
        TileRun { len, offset, ..run }
    }

    /// The element at an offset within a tile's shard.
    pub fn element_at(&self, tile: Tile, offset: usize) -> usize {
        let shard = &self.by_tile[tile.index()];
        let marks = &self.outlines[shard.outline].marks;
        let mark = marks[marks.partition_point(|mark| mark.offset as usize <= offset) - 1];
        self.mask.select(shard.first_rank + mark.rank as usize + (offset - mark.offset as usize))
    }
}

impl Outline {
    fn new(mask: &Mask, first_rank: usize, ranges: impl Iterator<Item = Range<usize>>) -> Self {
        let mut marks = Vec::new();
        let mut size = 0;
        for range in ranges {
            let ranks = mask.rank(range.start)..mask.rank(range.end);
            if !ranks.is_empty() {
                marks.push(Mark { rank: (ranks.start - first_rank) as u32, offset: size as u32 });
                size += ranks.len();
            }
        }
        marks.shrink_to_fit();
        Self { marks, size }
    }
}
