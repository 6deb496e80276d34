//! The bytes that a step moves.

use crate::ipu::{Bytes, Tile};
use crate::program::{Action, Program};
use std::ops::Range;

/// The longest plain send: 64 words.
const SEND_BYTES: u64 = 256;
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
        let add = |counter: &mut u32, more: u64| *counter = (u64::from(*counter) + more).min(u32::MAX.into()) as u32;
        for transfer in action.transfers() {
            traffic.tiles.resize(program.target.tiles, TileTraffic::default());
            let (size, lanes) = (program.lane_bytes(transfer), transfer.lanes.len() as u64);
            let tiles = traffic.tiles.as_mut_slice();
            transfer.moves.for_each(|moved| {
                let bytes = size * moved.elements() as u64;
                if !moved.is_message() {
                    return add(&mut tiles[moved.to.index()].copied, bytes);
                }
                let messages = lanes * moved.rows as u64;
                let (from, to) = (moved.from.index(), moved.to.index());
                add(&mut tiles[from].sent, bytes);
                add(&mut tiles[from].code, SEND_CODE_BYTES * (messages + bytes / SEND_BYTES));
                add(&mut tiles[to].received, bytes);
                add(&mut tiles[to].code, RECEIVE_CODE_BYTES * lanes);
                traffic.total += Bytes(bytes);
                traffic.messages += messages;
            });
        }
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
pub struct Link {
    pub from: usize,
    pub to: usize,
    pub bytes: Bytes,
}

/// The messages of these steps, added up by the groups that their ends belong to, in order of sender.
pub fn links(program: &Program, steps: Range<usize>, group: impl Fn(Tile) -> usize) -> Vec<Link> {
    let groups: Vec<_> = program.target.each_tile().map(group).collect();
    let mut sent: Vec<Vec<(usize, u64)>> = vec![Vec::new(); groups.iter().max().map_or(0, |last| last + 1)];
    for transfer in steps.filter_map(|number| program.step(number)).flat_map(|step| step.action.transfers()) {
        let size = program.lane_bytes(transfer);
        transfer.moves.for_each(|moved| {
            if moved.is_message() {
                let (own, to) = (&mut sent[groups[moved.from.index()]], groups[moved.to.index()]);
                let bytes = size * moved.elements() as u64;
                match own.binary_search_by_key(&to, |link| link.0) {
                    Ok(known) => own[known].1 += bytes,
                    Err(place) => own.insert(place, (to, bytes)),
                }
            }
        });
    }
    let each = |(from, own): (usize, Vec<(usize, u64)>)| {
        own.into_iter().map(move |(to, bytes)| Link { from, to, bytes: Bytes(bytes) })
    };
    sent.into_iter().enumerate().flat_map(each).collect()
}
