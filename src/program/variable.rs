use crate::index::{SeenIndex, ShardOffset, StepNumber};
use crate::ipu::{Bytes, ElementType, Tile};
use crate::layout::{Mapping, StorageView, VarId, shape};
use serde::{Deserialize, Serialize};
use std::ops::{Range, RangeInclusive};
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Input,
    Partials,
    /// Copies made so that a vertex can read them: received from other tiles, or gathered on this one.
    Received,
    Output,
}

impl Role {
    pub const ALL: [Self; 4] = [Self::Input, Self::Partials, Self::Received, Self::Output];

    pub fn name(self) -> &'static str {
        ["inputs", "partials", "received copies", "outputs"][self as usize]
    }
}

/// Values of one type, of which each tile holds its own shard.
#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub role: Role,
    pub element: ElementType,
    /// The steps during which it takes up memory.
    pub live: RangeInclusive<StepNumber>,
    /// Running totals of the tiles' shards, from 0.
    pub(super) starts: Rc<[u32]>,
}

impl Variable {
    pub fn elements(&self) -> usize {
        self.starts.last().map_or(0, |&end| end as usize)
    }

    /// Where a tile's shard lies among all the shards.
    #[inline(always)]
    pub fn shard(&self, tile: Tile) -> Range<usize> {
        self.starts[tile.index()] as usize..self.starts[tile.index() + 1] as usize
    }

    #[inline(always)]
    pub fn bytes_on(&self, tile: Tile) -> Bytes {
        self.element.bytes(self.shard(tile).len())
    }

    /// The cell at an index among all the shards.
    pub fn cell(&self, var: VarId, index: usize) -> Cell {
        let tile = self.starts.partition_point(|&start| start as usize <= index) - 1;
        Cell { var, tile: Tile::new(tile), offset: ShardOffset(index - self.starts[tile] as usize) }
    }
}

/// One value's place in tile memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Cell {
    pub var: VarId,
    pub tile: Tile,
    pub offset: ShardOffset,
}

/// Where the caller's tensor lies in a variable.
#[derive(Clone, Debug)]
pub struct Port {
    pub var: VarId,
    pub shape: Vec<usize>,
    pub view: StorageView,
    pub mapping: Rc<Mapping>,
}

impl Port {
    pub fn plain(var: VarId, shape: Vec<usize>, mapping: Rc<Mapping>) -> Self {
        Self { var, view: StorageView::identity(shape::elements(&shape)), shape, mapping }
    }

    pub fn elements(&self) -> usize {
        shape::elements(&self.shape)
    }

    pub fn cell(&self, seen: SeenIndex) -> Cell {
        let (tile, offset) = self.mapping.home_of(self.view.stored(seen));
        Cell { var: self.var, tile, offset }
    }

    /// The tensor's element in a cell, if it has one there.
    pub fn element_in(&self, cell: Cell) -> Option<SeenIndex> {
        if cell.var != self.var {
            return None;
        }
        let stored = self.mapping.element_at(cell.tile, cell.offset)?;
        Some(self.view.seen(stored))
    }

    /// The mapping of the tensor as seen, unless it falls into more than `most` pieces.
    pub fn seen_mapping(&self, most: usize) -> Option<Mapping> {
        let runs = self
            .mapping
            .runs()
            .flat_map(|run| self.view.to_seen.runs(run.range()).map(move |seen| (seen, run.tile)));
        let runs: Vec<_> = runs.take(most + 1).collect();
        (runs.len() <= most).then(|| Mapping::from_ranges(self.mapping.tiles(), runs))
    }
}
