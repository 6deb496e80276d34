//! What the tiles spend their time on.

use super::{Cost, StepCost};
use crate::core::ipu::{Target, Tile};
use std::collections::HashMap;
use std::rc::Rc;

/// What one tile is doing at one time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Activity {
    StartUp,
    Compute,
    Sync,
    SyncAcrossIpus,
    Exchange,
    ExchangeBetweenIpus,
    /// It has finished its part of a step, or has none, while other tiles still work.
    Waiting,
}

impl Activity {
    pub const ALL: [Self; 7] = [
        Self::StartUp,
        Self::Compute,
        Self::Sync,
        Self::SyncAcrossIpus,
        Self::Exchange,
        Self::ExchangeBetweenIpus,
        Self::Waiting,
    ];

    pub fn of_sync(step: &StepCost) -> Self {
        if step.traffic.crossing.is_empty() { Self::Sync } else { Self::SyncAcrossIpus }
    }

    /// What a tile does in a step, once the sync is over.
    pub fn of_work(step: &StepCost, tile: Tile) -> Self {
        let crossing = &step.traffic.crossing;
        if !step.is_exchange {
            Self::Compute
        } else if !crossing.is_empty() && crossing.uses_links(tile) {
            Self::ExchangeBetweenIpus
        } else {
            Self::Exchange
        }
    }
}

/// The cycles of each activity, added over all the tiles.
pub struct TileTime([u64; Activity::ALL.len()]);

impl TileTime {
    pub fn new(cost: &Cost, target: Target) -> Self {
        // Like calls share their steps' costs, so each is gone through only once.
        let mut repeats = HashMap::new();
        for step in &cost.steps {
            repeats.entry(Rc::as_ptr(step)).or_insert((step, 0)).1 += 1;
        }
        let tiles = target.tiles as u64;
        let mut cycles = [0; Activity::ALL.len()];
        cycles[Activity::StartUp as usize] = cost.start_up().0 * tiles;
        for (step, times) in repeats.into_values() {
            let longest = step.busy(step.slowest);
            cycles[Activity::of_sync(step) as usize] += times * step.sync.0 * tiles;
            for tile in target.each_tile() {
                let busy = step.busy(tile);
                cycles[Activity::of_work(step, tile) as usize] += times * busy.0;
                cycles[Activity::Waiting as usize] += times * longest.beyond(busy).0;
            }
        }
        Self(cycles)
    }

    pub fn of(&self, activity: Activity) -> u64 {
        self.0[activity as usize]
    }

    pub fn all(&self) -> u64 {
        self.0.iter().sum()
    }
}
