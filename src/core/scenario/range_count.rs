//! A count of the ranges that tensors lie in, and the limits on it.

use super::limits;
use crate::core::problem::{Result, refuse};
use crate::core::words::count;
use std::ops::AddAssign;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct RangeCount {
    pub all: u64,
    /// Those that no rule gives, so that they must be held in a list.
    pub listed: u64,
}

impl RangeCount {
    pub fn by_rule(ranges: usize) -> Self {
        Self { all: ranges as u64, listed: 0 }
    }

    pub fn listed(ranges: usize) -> Self {
        Self { all: ranges as u64, listed: ranges as u64 }
    }

    /// Where its storage order parts a tensor into more pieces than its mapping does, those count.
    pub fn at_least(self, pieces: usize) -> Self {
        Self { all: self.all.max(pieces as u64), ..self }
    }

    pub fn times(self, passes: usize) -> Self {
        Self { all: self.all * passes as u64, listed: self.listed * passes as u64 }
    }

    /// `place` is the key of the last tensor that was counted.
    pub fn require_within_limits(self, place: impl FnOnce() -> String) -> Result<()> {
        let totals = [
            (self.all, "separate", limits::TENSOR_RANGES),
            (self.listed, "listed", limits::LISTED_RANGES),
        ];
        for (ranges, kind, limit) in totals {
            if ranges > limit as u64 {
                refuse!(
                    place(),
                    "this brings the scenario to {} {kind} ranges; the limit is {}, so try a \
                     coarser mapping, another storage order or less data",
                    count(ranges),
                    count(limit)
                );
            }
        }
        Ok(())
    }
}

impl AddAssign for RangeCount {
    fn add_assign(&mut self, more: Self) {
        self.all += more.all;
        self.listed += more.listed;
    }
}
