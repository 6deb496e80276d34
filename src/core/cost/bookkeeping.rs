//! Estimates of the vertex state and exchange code that a tile holds from start to finish.

use crate::core::ipu::{Bytes, Tile, WORKERS};
use crate::core::program::{Action, VertexKind, VertexStats};

const SEND_CODE_BYTES: u64 = 4;
const RECEIVE_CODE_BYTES: u64 = 8;

#[derive(Clone, Debug)]
pub struct Bookkeeping {
    tiles: Vec<TileBookkeeping>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct TileBookkeeping {
    pub vertex_state: Bytes,
    pub exchange_code: Bytes,
}

impl Bookkeeping {
    pub fn none(tiles: usize) -> Self {
        Self { tiles: vec![TileBookkeeping::default(); tiles] }
    }

    pub fn on(&self, tile: Tile) -> TileBookkeeping {
        self.tiles[tile.index()]
    }

    pub fn add_vertices(&mut self, action: &Action) {
        for tile_step in action.tile_steps() {
            let state = tile_step.vertex_stats.iter().map(vertex_state).sum();
            self.tiles[tile_step.tile.index()].vertex_state += state;
        }
        if let Action::Swap(swap) = action {
            for (tile, comparisons) in swap.round.arrangement.comparing_tiles() {
                self.tiles[tile.index()].vertex_state += swap_state(comparisons.len());
            }
        }
    }

    pub fn add_sends(&mut self, tile: Tile, instructions: u64) {
        self.tiles[tile.index()].exchange_code += Bytes(SEND_CODE_BYTES * instructions);
    }

    pub fn add_receives(&mut self, tile: Tile, instructions: u64) {
        self.tiles[tile.index()].exchange_code += Bytes(RECEIVE_CODE_BYTES * instructions);
    }

    /// A tile's vertex state and exchange code together.
    pub fn total_on(&self, tile: Tile) -> Bytes {
        self.on(tile).vertex_state + self.on(tile).exchange_code
    }

    pub fn add(&mut self, more: &Self) {
        for (own, more) in self.tiles.iter_mut().zip(&more.tiles) {
            own.vertex_state += more.vertex_state;
            own.exchange_code += more.exchange_code;
        }
    }
}

/// Three pointers or counts.
const PLAIN_STATE: u64 = 12;

/// The listing vertices also keep an entry for each job, and for each run of their inputs.
fn vertex_state(stats: &VertexStats) -> Bytes {
    const LISTING_STATE: u64 = 20;
    const PER_JOB: u64 = 8;
    const PER_RUN: u64 = 4;
    match stats.kind {
        VertexKind::General | VertexKind::ScalarOutputs | VertexKind::ConvGeneral => Bytes(
            LISTING_STATE * stats.count as u64
                + PER_JOB * stats.jobs as u64
                + PER_RUN * stats.input_runs as u64,
        ),
        _ => Bytes(PLAIN_STATE * stats.count as u64),
    }
}

fn swap_state(comparisons: usize) -> Bytes {
    /// A list of seven 16-bit words, and a pointer to it.
    const PER_WORKER: u64 = 18;
    Bytes(PLAIN_STATE + PER_WORKER * comparisons.min(WORKERS) as u64)
}
