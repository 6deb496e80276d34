//! The price of copying a tensor into another layout. The sources disagree on what the copy within
//! each tile takes, so there is a low price, which a plan is charged, and a high one.

use super::COPY_BYTES_PER_CYCLE;
use super::share::GroupStep;
use super::traffic::wire_cycles;
use crate::core::ipu::{Bytes, Cycles, WORD_BYTES};
use crate::core::program::{StepReason, TransferStats};

/// The shortest step of six workers that has been timed on hardware.
const COPY_LAUNCH: u64 = 285;
/// The cycles for each 12 loads: 5/4 of a cycle each, or 5/3 where words must be taken apart. These
/// are the usual rates of PopLibs' convolution planner.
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
        COPY_LAUNCH + (loads * rate).div_ceil(LOADS)
    }
}

/// What each tile sends, and what it receives or copies.
fn loads(shares: &[GroupStep], tiles: usize) -> Vec<(Moved, Moved)> {
    let mut loads = vec![(Moved::default(), Moved::default()); tiles];
    for stats in shares.iter().flat_map(GroupStep::transfer_stats) {
        loads[stats.from.index()].0.add(stats);
        loads[stats.to.index()].1.add(stats);
    }
    loads
}

/// What each tile spends in a copy's exchange on the unused parts of words.
pub fn slack_cycles(exchange: &[GroupStep], tiles: usize) -> impl Iterator<Item = u64> {
    loads(exchange, tiles).into_iter().map(|(sent, received)| {
        let padded = wire_cycles(sent.in_whole_words().max(received.in_whole_words()));
        padded.beyond(wire_cycles(sent.bytes.max(received.bytes))).0
    })
}

/// How long each tile takes to put its part of a copy in place.
pub fn rearranging_cycles(step: &[GroupStep], tiles: usize) -> Vec<u64> {
    loads(step, tiles).into_iter().map(|(_, copied)| copied.rearranging_cycles()).collect()
}

/// The high price of the work within one tile, from PopLibs' regression on timed rearrangements. It
/// is paid on every byte that the tile ends up with, and more for bytes that come in small pieces.
pub fn high_rearranging_cycles(bytes: Bytes, piece: Bytes) -> Cycles {
    const SET_UP: u64 = 587;
    Cycles(SET_UP + high_pass_cycles(bytes, piece))
}

fn high_pass_cycles(bytes: Bytes, Bytes(piece): Bytes) -> u64 {
    let thousandths_per_byte = match piece {
        COPY_BYTES_PER_CYCLE.. => 440,
        _ if piece >= WORD_BYTES as u64 => 3_125,
        _ => 5_150,
    };
    (bytes.0 * thousandths_per_byte).div_ceil(1_000)
}

/// How much more the copies among a call's steps take at the high price than at the low.
pub fn high_margin(steps: &[Vec<GroupStep>], tiles: usize) -> Cycles {
    let reason = |shares: &[GroupStep]| shares[0].step.reason;
    let mut margin = Cycles(0);
    let mut rest = steps;
    while let [first, later @ ..] = rest {
        rest = later;
        let (exchange, within): (&[GroupStep], &[GroupStep]) = match (reason(first), later) {
            (StepReason::CopyBetweenTiles, [next, after @ ..])
                if reason(next) == StepReason::CopyWithinTiles =>
            {
                rest = after;
                (first, next)
            }
            (StepReason::CopyBetweenTiles, _) => (first, &[]),
            (StepReason::CopyWithinTiles, _) => (&[], first),
            _ => continue,
        };
        margin += margin_of_one_copy(exchange, within, tiles);
    }
    margin
}

fn margin_of_one_copy(exchange: &[GroupStep], within: &[GroupStep], tiles: usize) -> Cycles {
    const VECTOR: Bytes = Bytes(COPY_BYTES_PER_CYCLE);
    let mut low = Cycles(0);
    let mut high = Cycles(0);
    for ((_, received), (_, copied)) in loads(exchange, tiles).into_iter().zip(loads(within, tiles))
    {
        let piece = Bytes(copied.bytes.0 / copied.pieces.max(1));
        // Small pieces arrive in a buffer, and so are among the bytes that the tile then copies.
        let landed =
            if piece < VECTOR { received.bytes.beyond(copied.bytes) } else { received.bytes };
        let on_landed = Cycles(high_pass_cycles(landed, VECTOR));
        high = high.max(high_rearranging_cycles(copied.bytes, piece) + on_landed);
        low = low.max(Cycles(copied.rearranging_cycles()));
    }
    high.beyond(low)
}
