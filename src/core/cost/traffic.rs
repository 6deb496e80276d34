//! The bytes that a step moves.

use super::Crossing;
use super::multicast::{Broadcast, Multicast};
use crate::core::ipu::{Bytes, Cycles, EXCHANGE_BYTES_PER_CYCLE, Target, Tile};
#[cfg(feature = "internals")]
use crate::core::program::{Action, Routine};
use crate::core::program::{Program, TransferStats};

#[derive(Clone, Debug, Default)]
pub struct Traffic {
    sent: ByTile,
    received: ByTile,
    copied: ByTile,
    pub total: Bytes,
    /// Unbroken runs of memory that change tile.
    pub messages: u64,
    /// The part of it that changes IPU.
    pub crossing: Crossing,
}

/// Bytes for each tile. The list stays empty while all are zero, as a program keeps very many.
#[derive(Clone, Debug, Default)]
struct ByTile(Vec<Bytes>);

impl ByTile {
    fn add(&mut self, target: Target, tile: Tile, bytes: Bytes) {
        if self.0.is_empty() {
            self.0 = vec![Bytes(0); target.tiles];
        }
        self.0[tile.index()] += bytes;
    }

    fn on(&self, tile: Tile) -> Bytes {
        self.0.get(tile.index()).copied().unwrap_or_default()
    }

    fn tiles_with_any(&self) -> usize {
        self.0.iter().filter(|&&bytes| bytes > Bytes(0)).count()
    }
}

impl Traffic {
    #[cfg(feature = "internals")]
    pub fn of(routine: &Routine, action: &Action) -> Self {
        let mut traffic = Self::default();
        routine.for_each_transfer_stats(action, |stats| traffic.add(routine.target, stats));
        traffic
    }

    pub(super) fn add(&mut self, target: Target, stats: &TransferStats) {
        if stats.from == stats.to {
            return self.copied.add(target, stats.to, stats.bytes);
        }
        self.sent.add(target, stats.from, stats.bytes);
        self.received.add(target, stats.to, stats.bytes);
        self.total += stats.bytes;
        self.crossing.add(target, stats.from, stats.to, stats.bytes);
        self.messages += u64::from(stats.messages);
    }

    /// Counts each value that several tiles read once for its sender, and once for each link.
    pub(super) fn send_once(&mut self, target: Target, multicast: &Multicast) {
        self.sent = ByTile::default();
        for &(sender, bytes, _) in &multicast.sent {
            self.sent.add(target, sender, bytes);
        }
        self.crossing = Crossing::default();
        for &Broadcast { from, to, bytes } in &multicast.by_ipu {
            self.crossing.add(target, from, to, bytes);
        }
    }

    /// What a tile puts on the fabric. A value that several tiles read counts once.
    pub fn sent(&self, tile: Tile) -> Bytes {
        self.sent.on(tile)
    }

    pub fn received(&self, tile: Tile) -> Bytes {
        self.received.on(tile)
    }

    /// Moved within the tile.
    pub fn copied(&self, tile: Tile) -> Bytes {
        self.copied.on(tile)
    }

    pub fn senders(&self) -> usize {
        self.sent.tiles_with_any()
    }

    pub fn receivers(&self) -> usize {
        self.received.tiles_with_any()
    }
}

/// All that one tile, or group of tiles, sends to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PairTraffic {
    pub from: usize,
    pub to: usize,
    pub bytes: Bytes,
}

/// As [`links`], for every step of a program.
pub fn all_links(program: &Program, group: impl Fn(Tile) -> usize) -> Vec<PairTraffic> {
    pair_totals(
        program.target,
        |visit| program.for_each_transfer_stats(program.all_steps(), visit),
        group,
    )
}

fn pair_totals(
    target: Target,
    for_each_transfer: impl FnOnce(&mut dyn FnMut(&TransferStats)),
    group: impl Fn(Tile) -> usize,
) -> Vec<PairTraffic> {
    let groups: Vec<_> = target.each_tile().map(group).collect();
    let group_count = groups.iter().max().map_or(0, |last| last + 1);
    // Each sender's list is kept in order of receiver.
    let mut by_sender: Vec<Vec<PairTraffic>> = vec![Vec::new(); group_count];
    for_each_transfer(&mut |stats| {
        if stats.from == stats.to {
            return;
        }
        let from = groups[stats.from.index()];
        let to = groups[stats.to.index()];
        let sent = &mut by_sender[from];
        match sent.binary_search_by_key(&to, |pair| pair.to) {
            Ok(known) => sent[known].bytes += stats.bytes,
            Err(place) => sent.insert(place, PairTraffic { from, to, bytes: stats.bytes }),
        }
    });
    by_sender.concat()
}

pub(super) fn wire_cycles(bytes: Bytes) -> Cycles {
    Cycles(bytes.0.div_ceil(EXCHANGE_BYTES_PER_CYCLE as u64))
}
