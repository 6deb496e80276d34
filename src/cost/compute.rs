//! A tile's compute step: vertices scheduled on workers, and the copies before them.

use crate::ipu::{Bytes, Cycles, Op, WORKERS};
use crate::program::{Tally, VertexKind};

/// Fitted: starting a compute set on a tile and waiting for its workers to finish.
pub const LAUNCH: u64 = 50;
const COPY_BYTES_PER_CYCLE: u64 = 8;

pub fn copy_cycles(bytes: Bytes) -> u64 {
    bytes.0.div_ceil(COPY_BYTES_PER_CYCLE)
}

/// How long a vertex keeps each worker that it takes, in worker cycles.
fn worker_cycles(vertex: &Tally) -> u64 {
    const ELEMENTWISE_START: u64 = 39;
    let kernel = vertex.kernel;
    match vertex.kind {
        // PopLibs' own estimate leaves out one output's work.
        VertexKind::Continuous => kernel.continuous_cycles(vertex.outputs, vertex.inputs / vertex.outputs),
        VertexKind::Cast | VertexKind::Map | VertexKind::Fill => {
            let each = vertex.outputs.div_ceil(WORKERS);
            let vectorised = kernel.input.is_floating() && kernel.output.is_floating() || kernel.input == kernel.output;
            let pass = if vectorised { each.div_ceil(kernel.output.vector_width()) } else { 2 * each };
            let extras = [kernel.op == Op::SquareAdd, kernel.scale.is_some(), kernel.update];
            ELEMENTWISE_START + pass as u64 * (1 + extras.into_iter().map(u64::from).sum::<u64>())
        }
        kind if kind.takes_one_worker() => vertex.estimate,
        _ => vertex.estimate.div_ceil(WORKERS as u64),
    }
}

/// A tile's six workers, and when each runs which of the tile's vertices.
#[derive(Clone, Debug, Default)]
pub struct Lanes {
    /// `(worker, tally, start, end)`, in worker cycles.
    pub slots: Vec<(usize, usize, u64, u64)>,
    pub end: u64,
}

impl Lanes {
    /// A plain vertex goes to the least busy worker; the others take all six. Only the first slots are listed.
    pub fn of(tallies: &[Tally], most_slots: usize) -> Self {
        let (mut ends, mut slots) = ([0; WORKERS], Vec::new());
        for (index, tally) in tallies.iter().enumerate() {
            let (cycles, mut left) = (worker_cycles(tally), tally.count);
            while left > 0 {
                let least_busy = (0..WORKERS).min_by_key(|&worker| ends[worker]).unwrap_or(0);
                let workers = if tally.kind.takes_one_worker() { least_busy..least_busy + 1 } else { 0..WORKERS };
                let start = ends[workers.clone()].iter().copied().max().unwrap_or(0);
                ends[workers.clone()].fill(start + cycles);
                left -= 1;
                if slots.len() < most_slots {
                    slots.extend(workers.map(|worker| (worker, index, start, start + cycles)));
                } else if workers.len() == 1 && ends.iter().all(|&end| end <= start + cycles) {
                    // The workers are now within one vertex of each other, so they take the rest in turn.
                    ends.iter_mut().for_each(|end| *end += (left / WORKERS) as u64 * cycles);
                    left %= WORKERS;
                }
            }
        }
        Self { slots, end: ends.into_iter().max().unwrap_or(0) }
    }

    /// Workers take turns, so the tile spends six cycles on each cycle of its slowest.
    pub fn cycles(&self) -> Cycles {
        Cycles(if self.end == 0 { 0 } else { LAUNCH + WORKERS as u64 * self.end })
    }
}
