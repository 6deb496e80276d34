//! What outputs of less than a word cost. A tile stores and exchanges only whole words, so it must
//! read the word, change its part and write it back.

use super::compute::LAUNCH;
use crate::core::index::StepNumber;
use crate::core::ipu::{Bytes, WORD_BYTES, WORKERS};
use crate::core::program::{Action, Phase, Routine, Step, VertexStats};

/// Worker cycles for one such write, as PopLibs estimates it for `multiUpdate`.
const WRITE: u64 = 20;

/// What each tile adds to a compute step if the outputs that it finishes come to less than a word.
pub fn writing_cycles(routine: &Routine, number: StepNumber) -> Vec<u64> {
    let mut cycles = vec![0; routine.target.tiles];
    let mut add = |routine: &Routine| {
        let finishes = |step: &&Step| {
            matches!(routine.stage(step.stage).phase, Phase::LocalToOutput | Phase::Output)
        };
        let Some(step) = routine.step(number).filter(finishes) else { return };
        for own in step.action.tile_steps() {
            let bytes = |stats: &VertexStats| stats.kernel.output.bytes(stats.all_outputs());
            let Bytes(written) = own.vertex_stats.iter().map(bytes).sum();
            if (1..WORD_BYTES as u64).contains(&written) {
                cycles[own.tile.index()] = WORKERS as u64 * WRITE;
            }
        }
    };
    // Only the groups of a schedule know which of their stages is the last.
    match routine.schedule() {
        Some(schedule) => {
            let groups = schedule.step(number).into_iter().flat_map(|step| &step.groups);
            groups.for_each(|&group| add(&schedule.group(group).routine));
        }
        None => add(routine),
    }
    cycles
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
