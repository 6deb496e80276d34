//! The bytes of an exchange that change IPU, which are exact, and their price, which is assumed.

use super::SYNC;
use crate::core::ipu::{Bytes, Chip, Cycles, Ipu, Target, Tile};
use std::cmp::Reverse;

/// Assumed: an IPU sends, and at once receives, over links of 128 Gibit/s that are 85% efficient.
/// PopLibs' tests give their model of the chip such links.
const LINK_BYTES_PER_SECOND: f64 = (128_u64 << 30) as f64 / 8.0 * 0.85;
/// IPUs 0 and 1 are a pair, as are 2 and 3, and so on.
const LINKS_WITHIN_A_PAIR: f64 = 4.0;
const LINKS_BETWEEN_PAIRS: f64 = 2.0;
/// Assumed: on idle Mk1s, a synchronised transfer takes about this much longer between chips.
const WIDER_SYNC_SECONDS: f64 = 0.5e-6;

/// What some links carry each way, in a cycle of the chip's usual clock.
fn bytes_per_cycle(chip: Chip, links: f64) -> u64 {
    (links * LINK_BYTES_PER_SECOND * chip.clock().seconds(Cycles(1))).round() as u64
}

pub(super) fn sync_across_ipus(chip: Chip) -> Cycles {
    Cycles(SYNC) + chip.clock().cycles(WIDER_SYNC_SECONDS)
}

/// Its lists are empty until something crosses.
#[derive(Clone, Debug, Default)]
pub struct Crossing {
    ipus: Vec<IpuTraffic>,
    /// Whether each tile sends to another IPU, or receives from one.
    uses_links: Vec<bool>,
}

#[derive(Clone, Copy, Debug, Default)]
struct IpuTraffic {
    within_pair: BothWays,
    between_pairs: BothWays,
}

#[derive(Clone, Copy, Debug, Default)]
struct BothWays {
    sent: Bytes,
    received: Bytes,
}

/// What one IPU's links to its partner, or to the other pairs, carry in their busier direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LinkLoad {
    pub ipu: Ipu,
    pub is_between_pairs: bool,
    pub is_sending: bool,
    pub bytes: Bytes,
    pub bytes_per_cycle: u64,
}

impl LinkLoad {
    pub fn cycles(self) -> Cycles {
        Cycles(self.bytes.0.div_ceil(self.bytes_per_cycle))
    }
}

impl Crossing {
    /// Counts a transfer, unless it stays on one IPU.
    pub(super) fn add(&mut self, target: Target, from: Tile, to: Tile, bytes: Bytes) {
        if !target.has_several_ipus() {
            return;
        }
        let sender = target.ipu_of(from);
        let receiver = target.ipu_of(to);
        if sender == receiver {
            return;
        }
        if self.is_empty() {
            self.ipus = vec![IpuTraffic::default(); target.ipus];
            self.uses_links = vec![false; target.tiles];
        }
        if sender.index() / 2 == receiver.index() / 2 {
            self.ipus[sender.index()].within_pair.sent += bytes;
            self.ipus[receiver.index()].within_pair.received += bytes;
        } else {
            self.ipus[sender.index()].between_pairs.sent += bytes;
            self.ipus[receiver.index()].between_pairs.received += bytes;
        }
        self.uses_links[from.index()] = true;
        self.uses_links[to.index()] = true;
    }

    pub fn is_empty(&self) -> bool {
        self.ipus.is_empty()
    }

    pub fn total(&self) -> Bytes {
        (0..self.ipus.len()).map(|ipu| self.sent(Ipu::new(ipu))).sum()
    }

    fn on(&self, ipu: Ipu) -> IpuTraffic {
        self.ipus.get(ipu.index()).copied().unwrap_or_default()
    }

    /// To other IPUs.
    pub fn sent(&self, ipu: Ipu) -> Bytes {
        self.on(ipu).within_pair.sent + self.on(ipu).between_pairs.sent
    }

    /// From other IPUs.
    pub fn received(&self, ipu: Ipu) -> Bytes {
        self.on(ipu).within_pair.received + self.on(ipu).between_pairs.received
    }

    /// What an IPU's links carry in their busier direction.
    #[cfg(feature = "internals")]
    pub fn load(&self, ipu: Ipu) -> Bytes {
        self.sent(ipu).max(self.received(ipu))
    }

    /// The lowest of the IPUs whose links have the greatest load.
    #[cfg(feature = "internals")]
    pub fn busiest(&self) -> Option<Ipu> {
        (0..self.ipus.len()).map(Ipu::new).min_by_key(|&ipu| Reverse(self.load(ipu)))
    }

    /// The links that take longest, of the lowest such IPU.
    pub fn slowest_links(&self, target: Target) -> Option<LinkLoad> {
        let each = (0..self.ipus.len()).map(|ipu| self.slower_links(target, Ipu::new(ipu)));
        each.min_by_key(|links| Reverse(links.cycles()))
    }

    /// An IPU's two sets of links work at once, so the one that takes longer sets its pace.
    fn slower_links(&self, target: Target, ipu: Ipu) -> LinkLoad {
        let load = |BothWays { sent, received }, links, is_between_pairs| LinkLoad {
            ipu,
            is_between_pairs,
            is_sending: sent > received,
            bytes: sent.max(received),
            bytes_per_cycle: bytes_per_cycle(target.chip, links),
        };
        let within = load(self.on(ipu).within_pair, LINKS_WITHIN_A_PAIR, false);
        let between = load(self.on(ipu).between_pairs, LINKS_BETWEEN_PAIRS, true);
        if between.cycles() > within.cycles() { between } else { within }
    }

    pub fn uses_links(&self, tile: Tile) -> bool {
        self.uses_links.get(tile.index()) == Some(&true)
    }

    /// A tile that uses its IPU's links is taken to be busy until they have carried everything.
    pub(super) fn wait(&self, target: Target, tile: Tile) -> Cycles {
        if self.uses_links(tile) {
            self.slower_links(target, target.ipu_of(tile)).cycles()
        } else {
            Cycles(0)
        }
    }

    /// An exchange that stays within each IPU needs only each chip's own sync.
    pub(super) fn sync(&self, target: Target) -> Cycles {
        if self.is_empty() { Cycles(SYNC) } else { sync_across_ipus(target.chip) }
    }
}
