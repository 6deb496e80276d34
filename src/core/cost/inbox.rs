//! The tile that receives the most messages.

use crate::core::ipu::Tile;
use crate::core::program::{Routine, StepReason, TransferStats};
use itertools::Itertools;
use std::cmp::Reverse;
use std::collections::HashSet;

/// What a tile receives over a whole routine, leaving out any copy that comes first.
#[derive(Clone, Copy)]
pub struct Inbox {
    pub tile: Tile,
    pub messages: u64,
    pub senders: usize,
}

impl Inbox {
    /// That of the lowest tile with most messages.
    pub fn fullest(routine: &Routine) -> Self {
        let mut received = vec![0; routine.target.tiles];
        for_each_sent(routine, |stats| received[stats.to.index()] += u64::from(stats.messages));
        let tile =
            Tile::new(received.iter().position_min_by_key(|&&sum| Reverse(sum)).unwrap_or(0));
        let mut senders = HashSet::new();
        for_each_sent(routine, |stats| {
            if stats.to == tile {
                senders.insert(stats.from);
            }
        });
        Self { tile, messages: received[tile.index()], senders: senders.len() }
    }
}

fn for_each_sent(routine: &Routine, mut visit: impl FnMut(&TransferStats)) {
    for step in routine.steps.iter().filter(|step| step.reason != StepReason::CopyBetweenTiles) {
        routine.for_each_transfer_stats(&step.action, |stats| {
            if stats.from != stats.to {
                visit(stats);
            }
        });
    }
}
