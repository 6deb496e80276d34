//! The bytes that a step moves.

use crate::index::StepNumber;
use crate::ipu::{Bytes, Tile};
use crate::program::{Action, Program};
use std::ops::Range;

const SEND_CODE_BYTES: u64 = 4;
const RECEIVE_CODE_BYTES: u64 = 8;

#[derive(Clone, Copy, Debug, Default)]
struct TileTraffic {
    sent: u32,
    received: u32,
    copied: u32,
    code: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Traffic {
    /// Empty if nothing moves.
    tiles: Vec<TileTraffic>,
    pub total: Bytes,
    /// Unbroken pieces of memory that change tile.
    pub messages: u64,
}

impl Traffic {
    pub fn of(program: &Program, action: &Action) -> Self {
        let mut traffic = Self::default();
        let add = |counter: &mut u32, more: u64| {
            *counter = (u64::from(*counter) + more).min(u32::MAX.into()) as u32
        };
        if action.is_exchange()
            || action.tile_steps().iter().any(|tile_step| !tile_step.transfer_stats.is_empty())
        {
            traffic.tiles.resize(program.target.tiles, TileTraffic::default());
        }
        let tiles = traffic.tiles.as_mut_slice();
        program.for_each_transfer_stats(action, |route| {
            let (from, to) = (route.from.index(), route.to.index());
            if from == to {
                return add(&mut tiles[to].copied, route.bytes.0);
            }
            add(&mut tiles[from].sent, route.bytes.0);
            add(&mut tiles[from].code, SEND_CODE_BYTES * u64::from(route.sends));
            add(&mut tiles[to].received, route.bytes.0);
            add(&mut tiles[to].code, RECEIVE_CODE_BYTES * u64::from(route.receives));
            traffic.total += route.bytes;
            traffic.messages += u64::from(route.messages);
        });
        traffic
    }

    fn figure(&self, tile: Tile, pick: impl Fn(&TileTraffic) -> u32) -> Bytes {
        Bytes(self.tiles.get(tile.index()).map_or(0, pick).into())
    }

    pub fn sent(&self, tile: Tile) -> Bytes {
        self.figure(tile, |own| own.sent)
    }

    pub fn received(&self, tile: Tile) -> Bytes {
        self.figure(tile, |own| own.received)
    }

    /// Moved within the tile.
    pub fn copied(&self, tile: Tile) -> Bytes {
        self.figure(tile, |own| own.copied)
    }

    /// The estimated size of the tile's exchange program.
    pub fn code(&self, tile: Tile) -> Bytes {
        self.figure(tile, |own| own.code)
    }

    pub fn senders(&self) -> usize {
        self.tiles.iter().filter(|own| own.sent > 0).count()
    }

    pub fn receivers(&self) -> usize {
        self.tiles.iter().filter(|own| own.received > 0).count()
    }
}

/// All that one tile, or group of tiles, sends to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PairTraffic {
    pub from: usize,
    pub to: usize,
    pub bytes: Bytes,
}

/// The messages of these steps, added up by the groups that their ends belong to, in order of sender.
pub fn links(
    program: &Program,
    steps: Range<StepNumber>,
    group: impl Fn(Tile) -> usize,
) -> Vec<PairTraffic> {
    let groups: Vec<_> = program.target.each_tile().map(group).collect();
    let mut sent: Vec<Vec<(usize, u64)>> =
        vec![Vec::new(); groups.iter().max().map_or(0, |last| last + 1)];
    for step in StepNumber::each(steps).filter_map(|number| program.step(number)) {
        program.for_each_transfer_stats(&step.action, |route| {
            if route.from != route.to {
                let (own, to, bytes) = (
                    &mut sent[groups[route.from.index()]],
                    groups[route.to.index()],
                    route.bytes.0,
                );
                match own.binary_search_by_key(&to, |link| link.0) {
                    Ok(known) => own[known].1 += bytes,
                    Err(place) => own.insert(place, (to, bytes)),
                }
            }
        });
    }
    let each = |(from, own): (usize, Vec<(usize, u64)>)| {
        own.into_iter().map(move |(to, bytes)| PairTraffic { from, to, bytes: Bytes(bytes) })
    };
    sent.into_iter().enumerate().flat_map(each).collect()
}
