//! What costs and reports need to know of vertices and moves, without their addresses.

use super::{Kernel, Move, Slow, Transfer, Vertex, VertexKind};
use crate::core::ipu::{Bytes, ElementType, Tile, WORD_BYTES};
use crate::core::layout::VarId;

/// The longest plain send: 64 words.
const SEND_BYTES: u64 = 256;
/// A tile's first groups of vertices keep their order. Past this many, order hardly affects the
/// workers' schedule, so a vertex may join any earlier group.
const ORDERED_GROUPS: usize = 64;

/// A group of one tile's vertices that are alike.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VertexStats {
    pub kind: VertexKind,
    pub kernel: Kernel,
    pub slow: Option<Slow>,
    /// The values that each vertex reads.
    pub inputs: usize,
    /// The values that each vertex writes.
    pub outputs: usize,
    /// Each vertex's [`Vertex::estimate`].
    pub estimate: u64,
    /// The vertices in the group.
    pub count: usize,
    /// The jobs of all of them.
    pub jobs: usize,
    /// The unbroken runs of memory that all of them read.
    pub input_runs: usize,
}

impl VertexStats {
    pub(super) fn of(vertices: &[Vertex]) -> Vec<Self> {
        // Most tiles have one group, and there are very many tiles.
        let mut groups: Vec<Self> = Vec::with_capacity(1);
        for vertex in vertices {
            let alone = Self::of_one(vertex);
            let first_open =
                if groups.len() < ORDERED_GROUPS { groups.len().saturating_sub(1) } else { 0 };
            match groups[first_open..].iter_mut().rfind(|group| group.is_like(&alone)) {
                Some(group) => {
                    group.count += 1;
                    group.jobs += alone.jobs;
                    group.input_runs += alone.input_runs;
                }
                None => groups.push(alone),
            }
        }
        groups
    }

    fn of_one(vertex: &Vertex) -> Self {
        let input_spans = vertex.jobs.iter().flat_map(|job| &job.inputs);
        Self {
            kind: vertex.kind,
            kernel: vertex.kernel,
            slow: vertex.slow,
            inputs: vertex.inputs(),
            outputs: vertex.outputs(),
            estimate: vertex.estimate,
            count: 1,
            jobs: vertex.jobs.len(),
            input_runs: input_spans.map(|span| span.rows).sum(),
        }
    }

    fn is_like(&self, other: &Self) -> bool {
        self.inputs == other.inputs
            && self.outputs == other.outputs
            && self.estimate == other.estimate
            && self.kind == other.kind
            && self.kernel == other.kernel
            && self.slow == other.slow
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
    /// Unbroken runs of the sender's memory.
    pub messages: u32,
    /// The sender's instructions.
    pub sends: u32,
    /// The receiver's instructions.
    pub receives: u32,
    /// The other bytes of the words that the messages use only in part. A network has none.
    pub slack: u32,
    pub bytes: Bytes,
}

impl TransferStats {
    /// `size` is that of one value in each of the move's lanes, added up.
    pub(super) fn of(moved: &Move, size: u64, lanes: usize) -> Self {
        let bytes = size * moved.elements() as u64;
        let messages = (lanes * moved.rows) as u32;
        Self {
            from: moved.from,
            to: moved.to,
            messages,
            sends: messages + (bytes / SEND_BYTES) as u32,
            receives: lanes as u32,
            slack: 0,
            bytes: Bytes(bytes),
        }
    }

    pub fn of_one_lane(moved: &Move, element: ElementType) -> Self {
        let size = element.size();
        let mut stats = Self::of(moved, size as u64, 1);
        if size < WORD_BYTES {
            let within_word = |elements: usize| elements % WORD_BYTES * size % WORD_BYTES;
            // Every row is taken to lie like the first, at whichever end lies worse.
            let slack = |offset: usize| {
                let after = (WORD_BYTES - within_word(offset + moved.len)) % WORD_BYTES;
                within_word(offset) + after
            };
            let each = slack(moved.from_offset).max(slack(moved.to_offset));
            stats.slack = stats.messages.saturating_mul(each as u32);
        }
        stats
    }

    /// The statistics of this many such moves.
    pub(super) fn times(self, count: usize) -> Self {
        let count = count as u32;
        Self {
            messages: self.messages * count,
            sends: self.sends * count,
            receives: self.receives * count,
            slack: self.slack.saturating_mul(count),
            bytes: Bytes(self.bytes.0 * u64::from(count)),
            ..self
        }
    }

    pub(super) fn join(&mut self, more: Self) {
        self.messages += more.messages;
        self.sends += more.sends;
        self.receives += more.receives;
        self.slack = self.slack.saturating_add(more.slack);
        self.bytes += more.bytes;
    }
}

/// Adds up one tile's moves by the tile at their other end. It is reused from tile to tile.
pub(super) struct TransferTotals {
    totals: Vec<TransferStats>,
    /// For each other tile, its index in `totals`. Clearing this would take as long as there are
    /// tiles, so an index may be stale, and is checked before use.
    index_of: Vec<usize>,
}

impl TransferTotals {
    pub fn new(tiles: usize) -> Self {
        Self { totals: Vec::new(), index_of: vec![0; tiles] }
    }

    /// Every move must have an end on `tile`, and each transfer one lane.
    pub fn of(
        &mut self,
        tile: Tile,
        transfers: &[Transfer],
        element_of: impl Fn(VarId) -> ElementType,
    ) -> Vec<TransferStats> {
        self.totals.clear();
        for transfer in transfers {
            let (source, _) = transfer.lanes[0];
            let element = element_of(source);
            transfer
                .moves
                .for_each(|moved| self.add(tile, TransferStats::of_one_lane(moved, element)));
        }
        self.totals.clone()
    }

    #[inline]
    fn add(&mut self, tile: Tile, stats: TransferStats) {
        let other = if stats.to == tile { stats.from } else { stats.to };
        let index = &mut self.index_of[other.index()];
        match self.totals.get_mut(*index) {
            Some(total) if total.from == stats.from && total.to == stats.to => total.join(stats),
            _ => {
                *index = self.totals.len();
                self.totals.push(stats);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::ipu::Op;
    use crate::core::layout::Span;
    use crate::core::program::Moves;

    fn cast_of(len: usize) -> Vertex {
        let kernel = Kernel::plain(Op::Add, ElementType::Half, ElementType::Float);
        let spans = || vec![Span::new(VarId(0), 0..len)];
        Vertex::elementwise(Tile::new(0), VertexKind::Cast, kernel, spans(), spans())
    }

    fn counts(lens: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let vertices: Vec<_> = lens.into_iter().map(cast_of).collect();
        VertexStats::of(&vertices).iter().map(|stats| stats.count).collect()
    }

    #[test]
    fn a_few_groups_keep_their_order() {
        assert_eq!(counts([4, 4, 8, 4]), [2, 1, 1]);
    }

    #[test]
    fn past_many_groups_a_vertex_joins_any_that_is_like_it() {
        let counts = counts((1..=ORDERED_GROUPS).chain([1, 1]));
        assert_eq!(counts.len(), ORDERED_GROUPS);
        assert_eq!(counts[0], 3);
    }

    #[test]
    fn moves_are_added_up_by_sender_and_nothing_carries_over_to_the_next_tile() {
        let mut totals = TransferTotals::new(4);
        let mut bytes_by_sender = |to: usize, senders: &[usize]| {
            let to = Tile::new(to);
            let one_float = |&from: &usize| {
                let from = Tile::new(from);
                Move { from, from_offset: 0, to, to_offset: 0, len: 1, stride: 1, rows: 1 }
            };
            let moves = Moves::Listed(senders.iter().map(one_float).collect());
            let transfer = Transfer { lanes: vec![(VarId(0), VarId(1))], moves };
            let stats = totals.of(to, &[transfer], |_| ElementType::Float);
            stats.iter().map(|stats| (stats.from.index(), stats.bytes.0)).collect::<Vec<_>>()
        };
        assert_eq!(bytes_by_sender(0, &[2, 3, 2]), [(2, 8), (3, 4)]);
        assert_eq!(bytes_by_sender(1, &[3, 2, 3]), [(3, 8), (2, 4)]);
    }
}
