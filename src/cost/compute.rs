//! A tile's compute step: vertices scheduled on workers, and the copies before them.

use crate::ipu::{Bytes, Op, WORKERS};
use crate::program::{VertexKind, VertexStats};

/// Fitted: starting a compute set on a tile and waiting for its workers to finish.
pub const LAUNCH: u64 = 50;
const COPY_BYTES_PER_CYCLE: u64 = 8;

pub fn copy_cycles(bytes: Bytes) -> u64 {
    bytes.0.div_ceil(COPY_BYTES_PER_CYCLE)
}

/// How long a vertex keeps each worker that it takes, in worker cycles.
fn worker_cycles(vertex: &VertexStats) -> u64 {
    const ELEMENTWISE_START: u64 = 39;
    let kernel = vertex.kernel;
    match vertex.kind {
        // PopLibs' own estimate leaves out one output's work.
        VertexKind::Continuous => {
            kernel.continuous_cycles(vertex.outputs, vertex.inputs / vertex.outputs)
        }
        VertexKind::Cast | VertexKind::Map | VertexKind::Fill => {
            let each = vertex.outputs.div_ceil(WORKERS);
            let vectorised = kernel.input.is_floating() && kernel.output.is_floating()
                || kernel.input == kernel.output;
            let pass =
                if vectorised { each.div_ceil(kernel.output.vector_width()) } else { 2 * each };
            let extras = [kernel.op == Op::SquareAdd, kernel.scale.is_some(), kernel.update];
            ELEMENTWISE_START + pass as u64 * (1 + extras.into_iter().map(u64::from).sum::<u64>())
        }
        kind if kind.takes_one_worker() => vertex.estimate,
        _ => vertex.estimate.div_ceil(WORKERS as u64),
    }
}

/// A worker's run of like vertices. Times are in worker cycles.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    pub worker: usize,
    pub vertices: u64,
    pub start: u64,
    pub end: u64,
}

/// A plain vertex goes to the least busy worker; the others take all six. Returns when the last worker finishes.
pub fn schedule(vertex_stats: &[VertexStats], visit: &mut dyn FnMut(&VertexStats, Turn)) -> u64 {
    let mut ends = [0; WORKERS];
    for stats in vertex_stats {
        let (cycles, mut left) = (worker_cycles(stats).max(1), stats.count);
        if !stats.kind.takes_one_worker() {
            (ends, left) = ([ends.into_iter().max().unwrap_or(0); WORKERS], WORKERS * left);
        }
        let starts = ends;
        while left > 0 {
            let least_busy = (0..WORKERS).min_by_key(|&worker| ends[worker]).unwrap_or(0);
            // Workers that are within one vertex of each other take the rest in turn.
            if left >= WORKERS && ends.iter().all(|&end| end < ends[least_busy] + cycles) {
                ends.iter_mut().for_each(|end| *end += (left / WORKERS) as u64 * cycles);
                left %= WORKERS;
            } else {
                ends[least_busy] += cycles;
                left -= 1;
            }
        }
        for (worker, (start, end)) in
            starts.into_iter().zip(ends).enumerate().filter(|(_, (start, end))| start < end)
        {
            visit(stats, Turn { worker, vertices: (end - start) / cycles, start, end });
        }
    }
    ends.into_iter().max().unwrap_or(0)
}

/// Workers take turns, so the tile spends six cycles on each cycle of its slowest.
pub fn tile_cycles(vertex_stats: &[VertexStats]) -> u64 {
    if vertex_stats.is_empty() {
        0
    } else {
        LAUNCH + WORKERS as u64 * schedule(vertex_stats, &mut |_, _| {})
    }
}
