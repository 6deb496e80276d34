//! What outputs of less than a word cost. A tile stores and exchanges only whole words, so it must
//! read the word, change its part and write it back.

use super::compute::LAUNCH;
use super::share::GroupStep;
use crate::core::ipu::{Bytes, Tile, WORD_BYTES, WORKERS};
use crate::core::program::{Phase, VertexStats};

/// Worker cycles for one such write, as PopLibs estimates it for `multiUpdate`.
const WRITE: u64 = 20;

/// What each tile adds to a compute step if the outputs that it finishes come to less than a word.
pub fn writing_cycles(shares: &[GroupStep], tiles: usize) -> Vec<u64> {
    let mut cycles = vec![0; tiles];
    let finishes = |share: &&GroupStep| {
        let phase = share.routine.stage(share.step.stage).phase;
        matches!(phase, Phase::LocalToOutput | Phase::Output) && !share.step.action.is_cast()
    };
    for own in shares.iter().filter(finishes).flat_map(|share| share.step.action.tile_steps()) {
        let bytes = |stats: &VertexStats| stats.kernel.output.bytes(stats.all_outputs());
        let Bytes(written) = own.vertex_stats.iter().map(bytes).sum();
        if (1..WORD_BYTES as u64).contains(&written) {
            cycles[own.tile.index()] = WORKERS as u64 * WRITE;
        }
    }
    cycles
}

/// What each tile adds to a delivery, to put in place the outputs that arrive in parts of words.
pub fn landing_cycles(delivery: &[GroupStep], tiles: usize) -> impl Iterator<Item = u64> {
    let mut writes = vec![0_u64; tiles];
    for stats in delivery.iter().flat_map(GroupStep::transfer_stats) {
        if stats.slack > 0 {
            writes[stats.to.index()] += u64::from(stats.messages);
        }
    }
    writes.into_iter().map(|writes| match writes {
        0 => 0,
        _ => LAUNCH + writes.next_multiple_of(WORKERS as u64) * WRITE,
    })
}

/// How many messages to or from a tile use a word only in part.
pub fn messages(shares: &[GroupStep], tile: Tile) -> u64 {
    let ragged = shares.iter().flat_map(GroupStep::transfer_stats).filter(|stats| stats.slack > 0);
    let own = ragged.filter(|stats| (stats.from == tile) != (stats.to == tile));
    own.map(|stats| u64::from(stats.messages)).sum()
}
