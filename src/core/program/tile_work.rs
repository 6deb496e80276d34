//! The moves and vertices of one tile in one step.

use super::{Moves, Transfer, Vertex};
use crate::core::ipu::Tile;

/// Copies, and then vertices.
#[derive(Clone, Debug, Default)]
pub struct TileWork {
    pub transfers: Vec<Transfer>,
    pub vertices: Vec<Vertex>,
}

impl TileWork {
    pub(super) fn is_empty(&self) -> bool {
        self.transfers.is_empty() && self.vertices.is_empty()
    }

    pub(super) fn moved_to(mut self, tile: Tile) -> Self {
        for vertex in &mut self.vertices {
            vertex.tile = tile;
        }
        for transfer in &mut self.transfers {
            let Moves::Listed(moves) = &mut transfer.moves else { continue };
            for moved in moves {
                moved.from = tile;
                moved.to = tile;
            }
        }
        self
    }
}
