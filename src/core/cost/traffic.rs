//! The bytes that a step moves.

use super::Crossing;
use crate::core::index::StepNumber;
use crate::core::ipu::{Bytes, Tile};
use crate::core::program::{Action, Routine};
use std::ops::Range;

const SEND_CODE_BYTES: u64 = 4;
const RECEIVE_CODE_BYTES: u64 = 8;

#[derive(Clone, Debug, Default)]
pub struct Traffic {
    /// Empty if nothing moves.
    tiles: Vec<TileTraffic>,
    pub total: Bytes,
    /// Unbroken runs of memory that change tile.
    pub messages: u64,
    /// The part of it that changes IPU.
    pub crossing: Crossing,
}

#[derive(Clone, Copy, Debug, Default)]
struct TileTraffic {
    sent: Bytes,
    received: Bytes,
    copied: Bytes,
    code: Bytes,
}

impl Traffic {
    pub fn of(routine: &Routine, action: &Action) -> Self {
        let mut traffic = Self::default();
        let copies = action.tile_steps().iter().any(|own| !own.transfer_stats.is_empty());
        if action.is_exchange() || copies {
            traffic.tiles.resize(routine.target.tiles, TileTraffic::default());
        }
        let tiles = traffic.tiles.as_mut_slice();
        routine.for_each_transfer_stats(action, |stats| {
            if stats.from == stats.to {
                tiles[stats.to.index()].copied += stats.bytes;
                return;
            }
            let sender = &mut tiles[stats.from.index()];
            sender.sent += stats.bytes;
            sender.code += Bytes(SEND_CODE_BYTES * u64::from(stats.sends));
            let receiver = &mut tiles[stats.to.index()];
            receiver.received += stats.bytes;
            receiver.code += Bytes(RECEIVE_CODE_BYTES * u64::from(stats.receives));
            traffic.total += stats.bytes;
            traffic.crossing.add(routine.target, stats.from, stats.to, stats.bytes);
            traffic.messages += u64::from(stats.messages);
        });
        traffic
    }

    fn on(&self, tile: Tile) -> TileTraffic {
        self.tiles.get(tile.index()).copied().unwrap_or_default()
    }

    pub fn sent(&self, tile: Tile) -> Bytes {
        self.on(tile).sent
    }

    pub fn received(&self, tile: Tile) -> Bytes {
        self.on(tile).received
    }

    /// Moved within the tile.
    pub fn copied(&self, tile: Tile) -> Bytes {
        self.on(tile).copied
    }

    /// The estimated size of the tile's exchange program.
    pub fn code(&self, tile: Tile) -> Bytes {
        self.on(tile).code
    }

    pub fn senders(&self) -> usize {
        self.tiles.iter().filter(|own| own.sent > Bytes(0)).count()
    }

    pub fn receivers(&self) -> usize {
        self.tiles.iter().filter(|own| own.received > Bytes(0)).count()
    }
}

/// All that one tile, or group of tiles, sends to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PairTraffic {
    pub from: usize,
    pub to: usize,
    pub bytes: Bytes,
}

/// The messages of these steps, added up by the groups of their ends, in order of sender.
pub fn links(
    routine: &Routine,
    steps: Range<StepNumber>,
    group: impl Fn(Tile) -> usize,
) -> Vec<PairTraffic> {
    let groups: Vec<_> = routine.target.each_tile().map(group).collect();
    let group_count = groups.iter().max().map_or(0, |last| last + 1);
    // Each sender's list is kept in order of receiver.
    let mut by_sender: Vec<Vec<PairTraffic>> = vec![Vec::new(); group_count];
    for step in StepNumber::each(steps).filter_map(|number| routine.step(number)) {
        routine.for_each_transfer_stats(&step.action, |stats| {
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
    }
    by_sender.concat()
}
