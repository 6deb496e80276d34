//! Variables, their cells, and where the caller's tensors lie in them.

use crate::core::index::{SeenIndex, ShardOffset, StageIndex, StepNumber};
use crate::core::ipu::{Bytes, ElementType, Tile};
use crate::core::layout::{Mapping, TensorLayout, VarId};
use serde::{Deserialize, Serialize};
use std::ops::{Deref, Range, RangeInclusive};
use std::rc::Rc;

/// Values of one type, of which each tile holds its own shard.
#[derive(Clone, Debug)]
pub struct Variable {
    pub name: VariableName,
    pub role: Role,
    pub element: ElementType,
    /// The steps during which it takes up memory.
    pub live: RangeInclusive<StepNumber>,
    /// The start of each tile's shard if all are laid end to end, followed by the total length.
    pub starts: Rc<[u32]>,
}

/// What a variable holds. `explain` puts it into words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VariableName {
    Input,
    /// One of a map's inputs, counted from 0.
    Operand(usize),
    Output,
    /// A copy of an input that PopLibs makes for one call.
    Rearranged,
    /// The values of a broadcast input that a tile reads, each once.
    Broadcast,
    /// The caller's tensor in the layout that it is copied into.
    Copy,
    /// A convolution's input, or what a reduction's local stage leaves.
    Partials,
    /// What a later stage leaves.
    StagePartials(StageIndex),
    /// Half partials, as floats.
    CastPartials,
    /// What a tile's workers leave for a later compute set.
    WorkerPartials,
    /// Copies of a vertex's inputs.
    Received,
    /// Results that live on another tile, until they are delivered.
    ResultsToSend,
    Lane(Lane),
    /// A lane, just after a cast.
    CastLane(Lane),
}

/// What goes through a network: the keys, or what they carry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    Keys,
    Values,
    Indices,
}

/// What a variable's memory is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Input,
    Partials,
    /// Copies made for a vertex to read: received from other tiles, or gathered on this one.
    Received,
    Output,
}

impl Variable {
    pub fn starts_of(shard_sizes: &[usize]) -> Rc<[u32]> {
        let mut total = 0;
        let ends = shard_sizes.iter().map(|&size| {
            total += size as u32;
            total
        });
        std::iter::once(0).chain(ends).collect()
    }

    pub fn elements(&self) -> usize {
        self.starts.last().map_or(0, |&end| end as usize)
    }

    /// Where a tile's shard lies among all the shards.
    pub fn shard(&self, tile: Tile) -> Range<usize> {
        self.starts[tile.index()] as usize..self.starts[tile.index() + 1] as usize
    }

    pub fn bytes_on(&self, tile: Tile) -> Bytes {
        self.element.bytes(self.shard(tile).len())
    }

    /// The cell at an index among all the shards.
    pub fn cell(&self, var: VarId, index: usize) -> Cell {
        let tile = Tile::new(self.starts.partition_point(|&start| start as usize <= index) - 1);
        Cell { var, tile, offset: ShardOffset(index - self.shard(tile).start) }
    }
}

/// One value's place in tile memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Cell {
    pub var: VarId,
    pub tile: Tile,
    pub offset: ShardOffset,
}

/// A tensor that a routine reads or makes, and the variable that holds it.
#[derive(Clone, Debug)]
pub struct Port {
    pub var: VarId,
    pub layout: Rc<TensorLayout>,
}

impl Deref for Port {
    type Target = TensorLayout;

    fn deref(&self) -> &TensorLayout {
        &self.layout
    }
}

impl Port {
    pub fn new(var: VarId, layout: TensorLayout) -> Self {
        Self { var, layout: Rc::new(layout) }
    }

    /// A tensor that is stored as it is seen.
    pub fn plain(var: VarId, shape: Vec<usize>, mapping: Rc<Mapping>) -> Self {
        Self::new(var, TensorLayout::plain(shape, mapping))
    }

    /// A tensor with this one's layout, in another variable.
    pub fn in_variable(&self, var: VarId) -> Self {
        Self { var, layout: self.layout.clone() }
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
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_index_finds_its_cell_past_tiles_that_hold_nothing() {
        let variable = Variable {
            name: VariableName::Input,
            role: Role::Input,
            element: ElementType::Half,
            live: StepNumber::START..=StepNumber::START,
            starts: Variable::starts_of(&[0, 2, 0, 0, 1, 0]),
        };
        let cells = [0, 1, 2].map(|index| variable.cell(VarId(0), index));
        assert_eq!(cells.map(|cell| (cell.tile.index(), cell.offset.0)), [(1, 0), (1, 1), (4, 0)]);
        assert_eq!(variable.elements(), 3);
        assert_eq!(variable.bytes_on(Tile::new(1)), Bytes(4));
    }
}
