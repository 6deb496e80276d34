//! What outputs of less than a word cost. A tile stores and exchanges only whole words, so it must
//! read the word, change its part and write it back.

use super::compute::LAUNCH;
use crate::ipu::{WORD_BYTES, WORKERS};
use crate::program::{Action, VertexStats};

/// Worker cycles for one such write, as PopLibs estimates it for `multiUpdate`.
const WRITE: u64 = 20;

/// What a tile's vertices add if all the outputs that they finish come to less than a word.
pub fn writing_cycles(vertex_stats: &[VertexStats]) -> u64 {
    let bytes = |stats: &VertexStats| stats.kernel.output.bytes(stats.all_outputs()).0;
    let written: u64 = vertex_stats.iter().map(bytes).sum();
    if (1..WORD_BYTES as u64).contains(&written) { WORKERS as u64 * WRITE } else { 0 }
}

/// What each tile adds to a delivery, to put in place the outputs that arrive in parts of words.
pub fn landing_cycles(delivery: &Action, tiles: usize) -> impl Iterator<Item = u64> {
    let mut writes = vec![0_u64; tiles];
    for stats in delivery.tile_steps().iter().flat_map(|own| &own.transfer_stats) {
        if stats.slack > 0 {
            writes[stats.to.index()] += u64::from(stats.messages);
        }
    }
    writes.into_iter().map(|writes| match writes {
        0 => 0,
        _ => LAUNCH + writes.next_multiple_of(WORKERS as u64) * WRITE,
    })
}
