//! Mappings that are worked out rather than listed, so that their size does not matter.

use super::{TileRun, even_cut, shape};
use crate::core::ipu::Tile;
use std::cmp::Ordering;
use std::ops::Range;

/// A tile's shard holds its elements in ascending order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rule {
    /// Over at least two tiles.
    Cyclic { elements: usize, grain: usize, tiles: usize },
    /// At most one block to a tile. Outermost dimension first.
    Grid(Vec<SplitDim>),
}

/// A dimension cut into parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SplitDim {
    size: usize,
    parts: usize,
    /// The elements that one step along it passes.
    stride: usize,
    /// The blocks that one step to its next part passes.
    block_stride: usize,
}

impl SplitDim {
    pub fn all(stored_shape: &[usize], split: &[usize]) -> Vec<Self> {
        let cut = |dim: usize| Self {
            size: stored_shape[dim],
            parts: split[dim],
            stride: shape::elements(&stored_shape[dim + 1..]),
            block_stride: shape::elements(&split[dim + 1..]),
        };
        (0..split.len()).map(cut).collect()
    }

    fn part(&self, part: usize) -> Range<usize> {
        even_cut(self.size, part, self.parts)..even_cut(self.size, part + 1, self.parts)
    }

    /// The elements in one whole turn of it.
    fn elements(&self) -> usize {
        self.size * self.stride
    }

    /// The blocks that it and the dimensions within it are cut into.
    fn blocks(&self) -> usize {
        self.parts * self.block_stride
    }

    /// The part of it that a tile's block covers.
    fn on(&self, tile: Tile) -> Range<usize> {
        self.part(tile.index() / self.block_stride % self.parts)
    }
}

/// The part that holds `index` when `size` things are cut evenly: the inverse of [`even_cut`].
pub fn part_holding(index: usize, size: usize, parts: usize) -> usize {
    (((index as u64 + 1) * parts as u64 - 1) / size as u64) as usize
}

impl Rule {
    /// The extent of a tile's shard along each dimension. A cyclic shard has one.
    pub fn sides(&self, tile: Tile) -> Vec<usize> {
        match *self {
            Self::Cyclic { elements, grain, tiles } => {
                let whole_chunks = elements / grain;
                let from_whole_turns = whole_chunks / tiles * grain;
                // The last turn of dealing stops at this tile, which gets what is left over.
                let from_last_turn = match tile.index().cmp(&(whole_chunks % tiles)) {
                    Ordering::Less => grain,
                    Ordering::Equal => elements % grain,
                    Ordering::Greater => 0,
                };
                vec![from_whole_turns + from_last_turn]
            }
            Self::Grid(ref cuts) if tile.index() >= cuts[0].blocks() => vec![0],
            Self::Grid(ref cuts) => cuts.iter().map(|cut| cut.on(tile).len()).collect(),
        }
    }

    /// From the first element of a tile's shard to just past the last. The shard must have some.
    pub fn extent(&self, tile: Tile) -> Range<usize> {
        let last = self.element_at(tile, shape::elements(&self.sides(tile)) - 1);
        self.element_at(tile, 0)..last + 1
    }

    /// Whether this many elements make a step along a dimension.
    pub fn has_stride(&self, stride: usize) -> bool {
        matches!(self, Self::Grid(cuts) if cuts.iter().any(|cut| cut.stride == stride))
    }

    /// The rest of the run that holds `index`, starting there.
    pub fn locate(&self, index: usize) -> TileRun {
        match *self {
            Self::Cyclic { elements, grain, tiles } => {
                let chunk = index / grain;
                let within_chunk = index % grain;
                TileRun {
                    start: index,
                    len: (grain - within_chunk).min(elements - index),
                    tile: Tile::new(chunk % tiles),
                    offset: chunk / tiles * grain + within_chunk,
                }
            }
            Self::Grid(ref cuts) => locate_in_grid(cuts, index),
        }
    }

    /// The element at an offset in a tile's shard.
    pub fn element_at(&self, tile: Tile, offset: usize) -> usize {
        match *self {
            Self::Cyclic { grain, tiles, .. } => {
                let chunk = offset / grain * tiles + tile.index();
                chunk * grain + offset % grain
            }
            Self::Grid(ref cuts) => element_in_grid(cuts, tile, offset),
        }
    }
}

/// Reads the index one dimension at a time, from the outermost.
fn locate_in_grid(cuts: &[SplitDim], index: usize) -> TileRun {
    let mut block = 0;
    let mut offset = 0;
    let mut len = cuts[0].elements() - index;
    // The index within the dimensions that are still to be read.
    let mut rest = index;
    for cut in cuts {
        // Past the last dimension that is cut, elements lie as they do in the variable.
        if cut.blocks() == 1 {
            offset = offset * cut.elements() + rest;
            break;
        }
        let digit = rest / cut.stride;
        let part = part_holding(digit, cut.size, cut.parts);
        let own = cut.part(part);
        // The run ends with the innermost part that is less than its whole dimension.
        if own.len() < cut.size {
            len = own.end * cut.stride - rest;
        }
        block += part * cut.block_stride;
        offset = offset * own.len() + (digit - own.start);
        rest -= digit * cut.stride;
    }
    TileRun { start: index, len, tile: Tile::new(block), offset }
}

/// A shard is its block in row-major order, so the offset is read from the innermost dimension.
fn element_in_grid(cuts: &[SplitDim], tile: Tile, mut offset: usize) -> usize {
    let mut index = 0;
    for cut in cuts.iter().rev() {
        let own = cut.on(tile);
        let digit = own.start + offset % own.len();
        index += digit * cut.stride;
        offset /= own.len();
    }
    index
}

#[cfg(test)]
mod tests {
    use super::*;
    use itertools::iproduct;

    const TILES: usize = 24;

    /// Holds a rule against the tile of each element.
    fn assert_follows(rule: &Rule, homes: &[usize]) {
        let mut held = [0; TILES];
        for (index, &home) in homes.iter().enumerate() {
            let run = rule.locate(index);
            let len = homes[index..].iter().take_while(|&&next| next == home).count();
            let expected = TileRun { start: index, len, tile: Tile::new(home), offset: held[home] };
            assert_eq!(run, expected, "{rule:?}");
            assert_eq!(rule.element_at(run.tile, run.offset), index);
            held[home] += 1;
        }
        for (tile, &size) in held.iter().enumerate() {
            assert_eq!(shape::elements(&rule.sides(Tile::new(tile))), size, "{rule:?}");
        }
    }

    #[test]
    fn a_cyclic_rule_deals_chunks_round_the_tiles() {
        for (elements, grain) in iproduct!([0, 5, 48, 101], [1, 2, 7]) {
            let homes: Vec<_> = (0..elements).map(|index| index / grain % TILES).collect();
            assert_follows(&Rule::Cyclic { elements, grain, tiles: TILES }, &homes);
        }
    }

    #[test]
    fn a_grid_numbers_its_blocks_row_major_even_with_empty_parts() {
        let sizes = [3, 5, 4];
        // The last part that starts at or before an index is the one that holds it.
        let part = |index, size, parts| (0..parts).rfind(|i| i * size / parts <= index).unwrap();
        for (a, b, c) in iproduct!([1, 2, 4], [1, 3], [1, 2]) {
            let homes: Vec<_> = iproduct!(0..3, 0..5, 0..4)
                .map(|(i, j, k)| (part(i, 3, a) * b + part(j, 5, b)) * c + part(k, 4, c))
                .collect();
            assert_follows(&Rule::Grid(SplitDim::all(&sizes, &[a, b, c])), &homes);
        }
    }
}
