//! What one step costs, when all the groups that share it work at once.

use super::bookkeeping::Bookkeeping;
use super::multicast::Multicast;
use super::share::GroupStep;
use super::traffic::wire_cycles;
use super::{
    COPY_BYTES_PER_CYCLE, EXCHANGE_LATENCY, LinkLoad, SYNC, Traffic, compute, relocation, sub_word,
    swap,
};
use crate::core::ipu::{Bytes, Cycles, Target, Tile};
use crate::core::program::{Action, Purpose, StepReason, VertexStats};

#[derive(Clone, Debug)]
pub struct StepCost {
    pub is_exchange: bool,
    /// What every tile waits before it can start.
    pub sync: Cycles,
    /// How long each tile then works.
    busy: Vec<u64>,
    pub slowest: Tile,
    /// The vertices that the slowest tile runs.
    pub slowest_vertices: Vec<VertexStats>,
    pub traffic: Traffic,
    /// How much longer it takes than the same exchange would on one chip.
    pub added_by_crossing: Cycles,
    /// What the slowest tile spends on values that are less than a word.
    pub parts_of_words: Cycles,
    /// How many of the slowest tile's messages use a word only in part.
    pub part_word_messages: u64,
    /// The longest that any tile takes to send and receive its own bytes.
    longest_on_the_wire: Cycles,
}

impl StepCost {
    /// The step's vertices and exchange code are added to `bookkeeping`.
    pub(super) fn of(shares: &[GroupStep], bookkeeping: &mut Bookkeeping) -> Self {
        let target = shares[0].routine.target;
        let mut traffic = Traffic::default();
        for GroupStep { routine, step } in shares {
            bookkeeping.add_vertices(&step.action);
            let is_broadcast =
                matches!(&step.action, Action::Exchange(it) if it.purpose == Purpose::Broadcast);
            routine.for_each_transfer_stats(&step.action, |stats| {
                traffic.add(target, stats);
                if stats.from != stats.to {
                    bookkeeping
                        .add_sends(stats.from, if is_broadcast { 0 } else { stats.sends.into() });
                    bookkeeping.add_receives(stats.to, stats.receives.into());
                }
            });
            // A map is alone in its step.
            if is_broadcast {
                let multicast = Multicast::of(routine, &step.action);
                traffic.send_once(target, &multicast);
                for (sender, _, runs) in multicast.sent {
                    bookkeeping.add_sends(sender, runs as u64);
                }
            }
        }
        let mut busy = working_cycles(shares, &traffic);
        busy.resize(target.tiles, 0);
        let sub_word = sub_word_cycles(shares, target.tiles);
        for (own, more) in busy.iter_mut().zip(&sub_word) {
            *own += more;
        }
        let sync = if traffic.total > Bytes(0) { traffic.crossing.sync(target) } else { Cycles(0) };
        // Of equals, the last is the maximum, so going backwards finds the lowest tile.
        let slowest = (0..busy.len()).rev().max_by_key(|&tile| busy[tile]).unwrap_or(0);

        let load = |tile| Load::of(shares[0].step.reason, &traffic, tile);
        let mut added_by_crossing = Cycles(0);
        if !traffic.crossing.is_empty() {
            let on_one_chip = |tile: Tile| {
                let sub_word = sub_word.get(tile.index()).copied().unwrap_or(0);
                load(tile).cycles(Cycles(0)) + sub_word
            };
            let longest = target.each_tile().map(on_one_chip).max().unwrap_or(0);
            added_by_crossing = (sync + Cycles(busy[slowest])).beyond(Cycles(SYNC + longest));
        }
        let on_the_wire = target.each_tile().map(|tile| load(tile).on_the_wire);
        let longest_on_the_wire = on_the_wire.max().unwrap_or_default();
        let slowest = Tile::new(slowest);
        let vertices = shares.iter().flat_map(|share| share.step.action.vertex_stats_on(slowest));
        Self {
            is_exchange: shares[0].step.action.is_exchange(),
            sync,
            busy,
            slowest,
            slowest_vertices: vertices.copied().collect(),
            added_by_crossing,
            parts_of_words: Cycles(sub_word.get(slowest.index()).copied().unwrap_or(0)),
            part_word_messages: sub_word::messages(shares, slowest),
            longest_on_the_wire,
            traffic,
        }
    }

    pub fn busy(&self, tile: Tile) -> Cycles {
        Cycles(self.busy[tile.index()])
    }

    /// A step lasts as long as its slowest tile.
    pub fn cycles(&self) -> Cycles {
        self.sync + self.busy(self.slowest)
    }

    /// The busiest links between IPUs, if they take longer than any tile's own bytes do.
    pub fn held_by_links(&self, target: Target) -> Option<LinkLoad> {
        let slowest = self.traffic.crossing.slowest_links(target);
        slowest.filter(|links| links.cycles() > self.longest_on_the_wire)
    }

    pub fn tiles_busy(&self) -> usize {
        self.busy.iter().filter(|&&cycles| cycles > 0).count()
    }

    pub fn all_tiles_cycles(&self) -> Cycles {
        Cycles(self.busy.iter().sum())
    }
}

/// One tile's part in an exchange.
#[derive(Clone, Copy, Default)]
pub(super) struct Load {
    /// How long it takes to send and receive its own bytes.
    pub on_the_wire: Cycles,
    pub copied: Bytes,
}

impl Load {
    fn of(reason: StepReason, traffic: &Traffic, tile: Tile) -> Self {
        let (sent, received) = (traffic.sent(tile), traffic.received(tile));
        // A tile can send and receive at once. But a top-k on hardware takes as long as if it did
        // them in turn between rounds. That is a calibration, and its cause is not known.
        let bytes =
            if reason == StepReason::Rearrange { sent + received } else { sent.max(received) };
        Self { on_the_wire: wire_cycles(bytes), copied: traffic.copied(tile) }
    }

    /// A tile exchanges while its IPU's links work. Then it makes its own copies.
    pub fn cycles(self, on_links: Cycles) -> u64 {
        let on_the_wire = self.on_the_wire.max(on_links).0;
        let latency = if on_the_wire > 0 { EXCHANGE_LATENCY } else { 0 };
        latency + on_the_wire + copy_cycles(self.copied)
    }
}

/// How long each tile works, less what it adds for parts of words.
fn working_cycles(shares: &[GroupStep], traffic: &Traffic) -> Vec<u64> {
    let GroupStep { routine, step } = shares[0];
    let target = routine.target;
    match &step.action {
        Action::Exchange(_) => {
            let exchanging = |tile| {
                Load::of(step.reason, traffic, tile).cycles(traffic.crossing.wait(target, tile))
            };
            target.each_tile().map(exchanging).collect()
        }
        Action::Compute(_) if step.reason == StepReason::CopyWithinTiles => {
            relocation::rearranging_cycles(shares, target.tiles)
        }
        Action::Compute(_) => {
            let computing = |tile| {
                let vertices = shares.iter().flat_map(|it| it.step.action.vertex_stats_on(tile));
                copy_cycles(traffic.copied(tile)) + compute::tile_cycles(vertices)
            };
            target.each_tile().map(computing).collect()
        }
        // A network is alone in its call.
        Action::Swap(swap) => {
            swap::tile_cycles(routine, swap).map(|cycles| compute::LAUNCH + cycles).collect()
        }
    }
}

/// What each tile adds to a step for parts of words. It is empty where that is not modelled.
fn sub_word_cycles(shares: &[GroupStep], tiles: usize) -> Vec<u64> {
    match shares[0].step.reason {
        StepReason::CopyBetweenTiles => relocation::slack_cycles(shares, tiles).collect(),
        StepReason::Deliver => sub_word::landing_cycles(shares, tiles).collect(),
        StepReason::Run(_) | StepReason::Cast => sub_word::writing_cycles(shares, tiles),
        _ => Vec::new(),
    }
}

fn copy_cycles(bytes: Bytes) -> u64 {
    bytes.0.div_ceil(COPY_BYTES_PER_CYCLE)
}
