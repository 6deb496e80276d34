//! The bytes of an exchange that change IPU, which are exact, and their price, which is assumed.

use super::SYNC;
use crate::core::ipu::{Bytes, Chip, Cycles, Ipu, Target, Tile};
use std::cmp::Reverse;

/// Assumed: an IPU sends, and at once receives, over four links of 128 Gibit/s that are 85%
/// efficient. PopLibs' tests give their model of the chip such links.
const LINK_BYTES_PER_SECOND: f64 = 4.0 * (128_u64 << 30) as f64 / 8.0 * 0.85;
/// Assumed: on idle Mk1s, a synchronised transfer takes about this much longer between chips.
const WIDER_SYNC_SECONDS: f64 = 0.5e-6;

/// What an IPU's links carry each way, in a cycle of the chip's usual clock.
pub fn link_bytes_per_cycle(chip: Chip) -> u64 {
    (LINK_BYTES_PER_SECOND * chip.clock().seconds(Cycles(1))).round() as u64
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
    sent: Bytes,
    received: Bytes,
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
        self.ipus[sender.index()].sent += bytes;
        self.ipus[receiver.index()].received += bytes;
        self.uses_links[from.index()] = true;
        self.uses_links[to.index()] = true;
    }

    pub fn is_empty(&self) -> bool {
        self.ipus.is_empty()
    }

    pub fn total(&self) -> Bytes {
        self.ipus.iter().map(|own| own.sent).sum()
    }

    fn on(&self, ipu: Ipu) -> IpuTraffic {
        self.ipus.get(ipu.index()).copied().unwrap_or_default()
    }

    /// To other IPUs.
    pub fn sent(&self, ipu: Ipu) -> Bytes {
        self.on(ipu).sent
    }

    /// From other IPUs.
    pub fn received(&self, ipu: Ipu) -> Bytes {
        self.on(ipu).received
    }

    /// What an IPU's links carry in their busier direction.
    pub fn load(&self, ipu: Ipu) -> Bytes {
        self.sent(ipu).max(self.received(ipu))
    }

    /// The lowest of the IPUs whose links have the greatest load.
    pub fn busiest(&self) -> Option<Ipu> {
        (0..self.ipus.len()).map(Ipu::new).min_by_key(|&ipu| Reverse(self.load(ipu)))
    }

    pub fn link_cycles(&self, target: Target, ipu: Ipu) -> Cycles {
        Cycles(self.load(ipu).0.div_ceil(link_bytes_per_cycle(target.chip)))
    }

    pub fn uses_links(&self, tile: Tile) -> bool {
        self.uses_links.get(tile.index()) == Some(&true)
    }

    /// A tile that uses its IPU's links is taken to be busy until they have carried everything.
    pub(super) fn wait(&self, target: Target, tile: Tile) -> Cycles {
        if self.uses_links(tile) {
            self.link_cycles(target, target.ipu_of(tile))
        } else {
            Cycles(0)
        }
    }

    /// An exchange that stays within each IPU needs only each chip's own sync.
    pub(super) fn sync(&self, target: Target) -> Cycles {
        if self.is_empty() { Cycles(SYNC) } else { sync_across_ipus(target.chip) }
    }
}
