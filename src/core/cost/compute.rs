//! A tile's compute step: its vertices, scheduled on its workers.

use super::elementwise;
use crate::core::ipu::WORKERS;
use crate::core::program::{VertexKind, VertexStats};
use itertools::Itertools;

/// Fitted: starting a compute set on a tile and waiting for its workers to finish.
pub const LAUNCH: u64 = 50;

/// Workers take turns, so the tile spends six cycles on each cycle of its slowest.
pub fn tile_cycles<'a>(vertex_stats: impl IntoIterator<Item = &'a VertexStats>) -> u64 {
    match schedule(vertex_stats, &mut |_, _| {}) {
        0 => 0,
        slowest => LAUNCH + WORKERS as u64 * slowest,
    }
}

/// A worker's run of like vertices. Times are in worker cycles.
#[derive(Clone, Copy, Debug)]
pub struct WorkerTurn {
    pub worker: usize,
    pub vertices: u64,
    pub start: u64,
    pub end: u64,
}

/// A vertex goes to the least busy worker, unless it takes all six. Returns when the last finishes.
pub fn schedule<'a>(
    vertex_stats: impl IntoIterator<Item = &'a VertexStats>,
    visit: &mut dyn FnMut(&VertexStats, WorkerTurn),
) -> u64 {
    let mut ends = [0; WORKERS];
    for stats in vertex_stats {
        let cycles = worker_cycles(stats).max(1);
        let starts;
        if stats.kind.takes_one_worker() || elementwise::is_lone_cast(stats) {
            starts = ends;
            deal(&mut ends, stats.count, cycles);
        } else {
            starts = [latest(ends); WORKERS];
            ends = starts.map(|start| start + stats.count as u64 * cycles);
        }
        for (worker, (start, end)) in starts.into_iter().zip(ends).enumerate() {
            if start < end {
                visit(stats, WorkerTurn { worker, vertices: (end - start) / cycles, start, end });
            }
        }
    }
    latest(ends)
}

fn latest(ends: [u64; WORKERS]) -> u64 {
    ends.into_iter().max().unwrap_or(0)
}

/// Gives each of `vertices` like vertices to the worker that is least busy by then.
fn deal(ends: &mut [u64; WORKERS], mut vertices: usize, cycles: u64) {
    while vertices > 0 {
        let least_busy = ends.iter().position_min().unwrap_or(0);
        // Workers that are within one vertex of each other take the rest in turn.
        if vertices >= WORKERS && latest(*ends) < ends[least_busy] + cycles {
            let each = (vertices / WORKERS) as u64;
            *ends = ends.map(|end| end + each * cycles);
            vertices %= WORKERS;
        } else {
            ends[least_busy] += cycles;
            vertices -= 1;
        }
    }
}

/// How long a vertex keeps each worker that it takes, in worker cycles.
fn worker_cycles(vertex: &VertexStats) -> u64 {
    match vertex.kind {
        // PopLibs' own estimate leaves out one output's work.
        VertexKind::Continuous => {
            vertex.kernel.continuous_cycles(vertex.outputs, vertex.inputs / vertex.outputs)
        }
        VertexKind::Cast | VertexKind::Map | VertexKind::Fill => elementwise::worker_cycles(vertex),
        kind if kind.takes_one_worker() => vertex.estimate,
        _ => vertex.estimate.div_ceil(WORKERS as u64),
    }
}
