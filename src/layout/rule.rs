//! Mappings that are worked out rather than listed, so that their size does not matter.

use super::{Run, even_cut, shape};
use crate::ipu::Tile;
use std::ops::Range;

/// A tile's shard holds its elements in ascending order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rule {
    /// Over at least two tiles.
    Cyclic { elements: usize, grain: usize, tiles: usize },
    /// At most one block to a tile. Outermost dimension first.
    Grid(Vec<Cut>),
}

/// A dimension cut into parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cut {
    size: usize,
    parts: usize,
    /// The elements and the blocks that one step along it passes.
    stride: usize,
    block_stride: usize,
}

impl Cut {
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

    fn on(&self, tile: Tile) -> Range<usize> {
        self.part(tile.index() / self.block_stride % self.parts)
    }
}

/// The part that holds `index` when `size` things are cut evenly.
pub fn part_holding(index: usize, size: usize, parts: usize) -> usize {
    (((index as u64 + 1) * parts as u64 - 1) / size as u64) as usize
}

impl Rule {
    /// The extent of a tile's shard along each dimension. A cyclic shard has one.
    pub fn sides(&self, tile: Tile) -> Vec<usize> {
        match *self {
            Self::Cyclic { elements, grain, tiles } => {
                let (chunks, rest) = (elements / grain, elements % grain);
                let whole = chunks / tiles + usize::from(tile.index() < chunks % tiles);
                vec![whole * grain + if tile.index() == chunks % tiles { rest } else { 0 }]
            }
            Self::Grid(ref cuts) if tile.index() >= cuts[0].parts * cuts[0].block_stride => vec![0],
            Self::Grid(ref cuts) => cuts.iter().map(|cut| cut.on(tile).len()).collect(),
        }
    }

    /// Whether this many elements make a step along a dimension.
    pub fn has_stride(&self, stride: usize) -> bool {
        matches!(self, Self::Grid(cuts) if cuts.iter().any(|cut| cut.stride == stride))
    }

    /// The rest of the run that holds `index`, starting there.
    pub fn locate(&self, index: usize) -> Run {
        match *self {
            Self::Cyclic { elements, grain, tiles } => {
                let (chunk, within) = (index / grain, index % grain);
                let (len, tile) =
                    ((grain - within).min(elements - index), Tile::new(chunk % tiles));
                Run { start: index, len, tile, offset: chunk / tiles * grain + within }
            }
            Self::Grid(ref cuts) => {
                let (mut block, mut offset, mut rest) = (0, 0, index);
                let mut len = cuts[0].size * cuts[0].stride - index;
                for cut in cuts {
                    // Past the last dimension that is cut, elements lie as they do in the variable.
                    if cut.parts * cut.block_stride == 1 {
                        offset = offset * cut.size * cut.stride + rest;
                        break;
                    }
                    let digit = rest / cut.stride;
                    let part = part_holding(digit, cut.size, cut.parts);
                    let own = cut.part(part);
                    if own.len() < cut.size {
                        len = own.end * cut.stride - rest;
                    }
                    block += part * cut.block_stride;
                    offset = offset * own.len() + (digit - own.start);
                    rest -= digit * cut.stride;
                }
                Run { start: index, len, tile: Tile::new(block), offset }
            }
        }
    }

    /// The element at an offset in a tile's shard.
    pub fn element_at(&self, tile: Tile, mut offset: usize) -> usize {
        match *self {
            Self::Cyclic { grain, tiles, .. } => {
                (offset / grain * tiles + tile.index()) * grain + offset % grain
            }
            Self::Grid(ref cuts) => cuts.iter().rev().fold(0, |index, cut| {
                let own = cut.on(tile);
                let digit = own.start + offset % own.len();
                offset /= own.len();
                index + digit * cut.stride
            }),
        }
    }
}
