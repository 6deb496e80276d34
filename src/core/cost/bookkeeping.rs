//! Estimates of the vertex state and exchange code that a tile holds from start to finish.

use super::StepCost;
use crate::core::ipu::{Bytes, WORKERS};
use crate::core::program::{Action, Routine, VertexKind, VertexStats};

#[derive(Clone, Copy, Debug, Default)]
pub struct Bookkeeping {
    pub vertex_state: Bytes,
    pub exchange_code: Bytes,
}

/// One for each tile.
pub fn bookkeeping(routine: &Routine, costs: &[StepCost]) -> Vec<Bookkeeping> {
    let mut tiles = vec![Bookkeeping::default(); routine.target.tiles];
    for (step, cost) in routine.steps.iter().zip(costs) {
        for tile_step in step.action.tile_steps() {
            let state = tile_step.vertex_stats.iter().map(vertex_state).sum();
            tiles[tile_step.tile.index()].vertex_state += state;
        }
        if let Action::Swap(swap) = &step.action {
            for (tile, comparisons) in swap.round.arrangement.comparing_tiles() {
                tiles[tile.index()].vertex_state += swap_state(comparisons.len());
            }
        }
        if cost.traffic.messages > 0 {
            for (tile, own) in routine.target.each_tile().zip(&mut tiles) {
                own.exchange_code += cost.traffic.code(tile);
            }
        }
    }
    tiles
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
