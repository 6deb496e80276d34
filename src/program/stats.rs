//! What costs and reports need to know of vertices and moves, without their addresses.

use super::{Kernel, Move, Slow, Vertex, VertexKind};
use crate::ipu::{Bytes, Tile};

/// The longest plain send: 64 words.
const SEND_BYTES: u64 = 256;

/// A tile's vertices that are alike.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VertexStats {
    pub kind: VertexKind,
    pub kernel: Kernel,
    pub slow: Option<Slow>,
    /// Of each.
    pub inputs: usize,
    pub outputs: usize,
    pub estimate: u64,
    /// Of them all.
    pub count: usize,
    pub jobs: usize,
    pub input_pieces: usize,
}

impl VertexStats {
    /// In the vertices' order, until there are so many tallies that order hardly sways their schedule.
    pub(super) fn of(vertices: &[Vertex]) -> Vec<Self> {
        const ORDERED: usize = 64;
        let mut vertex_stats: Vec<Self> = Vec::with_capacity(1);
        for vertex @ &Vertex { kind, kernel, slow, estimate, .. } in vertices {
            let (inputs, outputs) = (vertex.inputs(), vertex.outputs());
            let none = Self {
                kind,
                kernel,
                slow,
                inputs,
                outputs,
                estimate,
                count: 0,
                jobs: 0,
                input_pieces: 0,
            };
            let is_alike =
                |known: &Self| Self { count: 0, jobs: 0, input_pieces: 0, ..*known } == none;
            let open =
                if vertex_stats.len() < ORDERED { vertex_stats.len().saturating_sub(1) } else { 0 };
            let place = (open..vertex_stats.len())
                .rfind(|&place| is_alike(&vertex_stats[place]))
                .unwrap_or_else(|| {
                    vertex_stats.push(none);
                    vertex_stats.len() - 1
                });
            let stats = &mut vertex_stats[place];
            stats.count += 1;
            stats.jobs += vertex.jobs.len();
            stats.input_pieces +=
                vertex.jobs.iter().flat_map(|job| &job.inputs).map(|span| span.rows).sum::<usize>();
        }
        vertex_stats
    }

    pub fn all_inputs(&self) -> usize {
        self.count * self.inputs
    }

    pub fn all_outputs(&self) -> usize {
        self.count * self.outputs
    }
}

/// Moves from one tile to another, or within one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TransferStats {
    pub from: Tile,
    pub to: Tile,
    /// Unbroken pieces of the sender's memory.
    pub messages: u32,
    /// Instructions at either end.
    pub sends: u32,
    pub receives: u32,
    pub bytes: Bytes,
}

impl TransferStats {
    /// `size` is that of one value in each of the move's lanes, added up.
    #[inline(always)]
    pub(super) fn of(moved: &Move, size: u64, lanes: usize) -> Self {
        let (bytes, messages) = (size * moved.elements() as u64, (lanes * moved.rows) as u32);
        let sends = messages + (bytes / SEND_BYTES) as u32;
        Self {
            from: moved.from,
            to: moved.to,
            messages,
            sends,
            receives: lanes as u32,
            bytes: Bytes(bytes),
        }
    }

    pub(super) fn join(&mut self, more: Self) {
        self.messages += more.messages;
        self.sends += more.sends;
        self.receives += more.receives;
        self.bytes += more.bytes;
    }
}
