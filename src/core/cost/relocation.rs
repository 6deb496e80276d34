//! The price of copying a tensor into another layout, as PopLibs' convolution planner estimates it.

use super::compute::LAUNCH;
use super::share::Share;
use super::step::{Load, wire_cycles};
use super::{COPY_BYTES_PER_CYCLE, Crossing};
use crate::core::ipu::{Bytes, Cycles, ElementType, Target, Tile};
use crate::core::program::{Move, Relocation, Router, TransferStats};

/// The cycles for each 12 loads: 5/4 of a cycle each, or 5/3 where words must be taken apart.
const WHOLE_WORDS: u64 = 15;
const SPLIT_WORDS: u64 = 20;
const LOADS: u64 = 12;

/// Some moves, added up.
#[derive(Clone, Copy, Default)]
struct Moved {
    bytes: Bytes,
    /// The rest of the words that they use only in part.
    slack: Bytes,
    pieces: u64,
}

impl Moved {
    fn add(&mut self, stats: &TransferStats) {
        self.bytes += stats.bytes;
        self.slack += Bytes(stats.slack.into());
        self.pieces += u64::from(stats.messages);
    }

    fn of<'a>(moves: impl Iterator<Item = &'a Move>, element: ElementType) -> Self {
        let mut load = Self::default();
        moves.for_each(|moved| load.add(&TransferStats::of_one_lane(moved, element)));
        load
    }

    fn in_whole_words(self) -> Bytes {
        self.bytes + self.slack
    }

    /// A load takes a vector, but never more than one piece.
    fn rearranging_cycles(self) -> u64 {
        if self.pieces == 0 {
            return 0;
        }
        let loads = self.bytes.0.div_ceil(COPY_BYTES_PER_CYCLE).max(self.pieces);
        let rate = if self.slack > Bytes(0) { SPLIT_WORDS } else { WHOLE_WORDS };
        LAUNCH + (loads * rate).div_ceil(LOADS)
    }
}

/// What each tile sends, and what it receives or copies.
fn loads(shares: &[Share], tiles: usize) -> Vec<(Moved, Moved)> {
    let mut loads = vec![(Moved::default(), Moved::default()); tiles];
    for stats in shares.iter().flat_map(Share::transfer_stats) {
        loads[stats.from.index()].0.add(stats);
        loads[stats.to.index()].1.add(stats);
    }
    loads
}

/// What each tile spends in a copy's exchange on the unused parts of words.
pub fn slack_cycles(exchange: &[Share], tiles: usize) -> impl Iterator<Item = u64> {
    loads(exchange, tiles).into_iter().map(|(sent, received)| {
        let padded = wire_cycles(sent.in_whole_words().max(received.in_whole_words()));
        padded.beyond(wire_cycles(sent.bytes.max(received.bytes))).0
    })
}

/// How long each tile takes to put its part of a copy in place.
pub fn rearranging_cycles(step: &[Share], tiles: usize) -> Vec<u64> {
    loads(step, tiles).into_iter().map(|(_, copied)| copied.rearranging_cycles()).collect()
}

/// What a copy's steps would come to, judged by a few of its tiles. Planning them all takes as
/// long as the copy has pieces.
pub fn rough_copy_cycles(target: Target, relocation: &Relocation, element: ElementType) -> Cycles {
    let router = Router::new(relocation, element);
    let most_held = relocation.original.mapping.sizes().iter().copied().max().unwrap_or(0);
    let mut exchange = 0;
    let mut rearranging = 0;
    for tile in telling_tiles(relocation.copy.mapping.sizes()) {
        let Ok(arrivals) = router.arrivals(tile, &mut || Ok(())) else { continue };
        let messages = arrivals.direct.iter().chain(&arrivals.to_buffer);
        let received = Moved::of(messages.clone(), element);
        let copied = Moved::of(arrivals.local.iter().chain(&arrivals.from_buffer), element);
        rearranging = rearranging.max(copied.rearranging_cycles());
        if received.pieces > 0 {
            // The tile that holds most is taken to send it all, in pieces like these.
            let sent = element.bytes(most_held).0 * received.in_whole_words().0 / received.bytes.0;
            let load =
                Load { sent: Bytes(sent), received: received.in_whole_words(), copied: Bytes(0) };
            // The other tiles of its IPU are taken to receive as it does.
            let ipu = target.tiles_of(target.ipu_of(tile));
            let on_ipu = relocation.copy.mapping.sizes().iter().take(ipu.end).skip(ipu.start);
            let alike = on_ipu.filter(|&&size| size > 0).count() as u64;
            let mut crossing = Crossing::default();
            for moved in messages {
                crossing.add(
                    target,
                    moved.from,
                    tile,
                    Bytes(alike * element.bytes(moved.elements()).0),
                );
            }
            exchange =
                exchange.max(crossing.sync(target).0 + load.cycles(crossing.wait(target, tile)));
        }
    }
    Cycles(exchange + rearranging)
}

/// The first, a middle and the last of the tiles with the largest shard. The first tends to keep
/// most of what it had, and the last to keep least.
fn telling_tiles(sizes: &[usize]) -> Vec<Tile> {
    let largest = sizes.iter().copied().max().unwrap_or(0);
    let fullest: Vec<_> = (0..sizes.len()).filter(|&tile| sizes[tile] == largest).collect();
    let mut places = vec![0, fullest.len() / 2, fullest.len() - 1];
    places.dedup();
    places.into_iter().map(|place| Tile::new(fullest[place])).collect()
}
