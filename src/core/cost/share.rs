//! One group's share in a step.

use crate::core::program::{Routine, Step, TransferStats};

#[derive(Clone, Copy)]
pub struct GroupStep<'a> {
    pub routine: &'a Routine,
    pub step: &'a Step,
}

impl GroupStep<'_> {
    pub fn transfer_stats(&self) -> impl Iterator<Item = &TransferStats> {
        self.step.action.tile_steps().iter().flat_map(|own| &own.transfer_stats)
    }
}
