//! The machine that a plan is made for: one or more chips of a kind, and the tiles in use on each.

use super::{Bytes, Chip, Clock, Ipu, Kernels, Tile};
use crate::core::words::plural;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    pub chip: Chip,
    pub ipus: usize,
    /// The tiles in use on all the IPUs, which have equally many. They are numbered IPU after IPU.
    pub tiles: usize,
    pub kernels: Kernels,
    /// What the rest of the program holds on each tile.
    pub reserved: Bytes,
    pub clock: Clock,
}

impl Target {
    pub fn each_tile(self) -> impl Iterator<Item = Tile> + Clone {
        (0..self.tiles).map(Tile::new)
    }

    pub fn each_ipu(self) -> impl Iterator<Item = Ipu> + Clone {
        (0..self.ipus).map(Ipu::new)
    }

    pub fn has_several_ipus(self) -> bool {
        self.ipus > 1
    }

    pub fn tiles_per_ipu(self) -> usize {
        self.tiles / self.ipus
    }

    /// The tiles of its IPUs, whether in use or not.
    pub fn most_tiles(self) -> usize {
        self.ipus * self.chip.tiles()
    }

    pub fn ipu_of(self, tile: Tile) -> Ipu {
        Ipu::new(tile.index() / self.tiles_per_ipu())
    }

    /// The numbers of an IPU's tiles.
    pub fn tiles_of(self, ipu: Ipu) -> Range<usize> {
        let first = ipu.index() * self.tiles_per_ipu();
        first..first + self.tiles_per_ipu()
    }

    /// `16 tiles`, or `2 IPUs of 16 tiles`.
    pub fn size_in_words(self) -> String {
        let tiles = plural(self.tiles_per_ipu(), "tile");
        if self.has_several_ipus() { format!("{} IPUs of {tiles}", self.ipus) } else { tiles }
    }

    /// `tile 5`, or `tile 5 on IPU 1`.
    pub fn tile_in_words(self, tile: Tile) -> String {
        if self.has_several_ipus() {
            format!("{tile} on {}", self.ipu_of(tile))
        } else {
            tile.to_string()
        }
    }
}
