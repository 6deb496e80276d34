//! How much time and memory a plan may use. There are three bounds, each with its own purpose:
//!
//! - the **limits** refuse a plan that the page could not hold;
//! - the **cache** bounds the detail that is kept, and refuses nothing;
//! - the **cutoff** abandons one of a search's many plans once it has taken too long.

use super::Budget;
use super::budget::Counted;
use super::detail_cache::DetailCache;
use crate::core::problem::Result;

/// What the caller allows one plan.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    /// The limit on ranges in the mappings of the plan's partials and output.
    pub ranges: usize,
    /// The limit on ranges of a padded tensor that one stage visits one at a time.
    pub padded_ranges: usize,
    /// The limit on entries in any one tile's work.
    pub tile_entries: usize,
    /// The size of the cache of detail.
    pub kept_entries: usize,
    /// The cutoff, in ranges and entries together, if the plan is only a trial.
    pub trial_entries: Option<usize>,
}

/// How much a plan has used of its [`Allowance`].
#[derive(Clone, Copy, Debug)]
pub struct Usage {
    allowance: Allowance,
    ranges: Budget,
    cache: DetailCache,
    cutoff: Option<Budget>,
}

impl Usage {
    pub fn new(allowance: Allowance) -> Self {
        Self {
            allowance,
            ranges: Budget::new(Counted::Ranges, allowance.ranges),
            cache: DetailCache::new(allowance.kept_entries),
            cutoff: allowance.trial_entries.map(|most| Budget::new(Counted::TrialEntries, most)),
        }
    }

    /// Ranges in the mappings that have been made.
    pub fn ranges(&self) -> usize {
        self.ranges.spent()
    }

    /// Counts ranges that the plan keeps.
    pub fn spend_ranges(&mut self, ranges: usize) -> Result<()> {
        self.ranges.spend(ranges)?;
        self.spend_time(ranges)
    }

    /// Refuses now if the plan is certain to need too many more ranges.
    pub fn foresee_ranges(&self, ranges: usize) -> Result<()> {
        self.ranges.foresee(ranges)?;
        self.foresee_time(ranges)
    }

    /// Refuses now if a stage must visit too many of a padded tensor's ranges one at a time.
    pub fn foresee_padded_ranges(&self, ranges: usize) -> Result<()> {
        Budget::new(Counted::PaddedRanges, self.allowance.padded_ranges).foresee(ranges)?;
        self.foresee_time(ranges)
    }

    /// Abandons a trial now if it would pass its cutoff by working through this many more entries.
    pub fn foresee_time(&self, entries: usize) -> Result<()> {
        self.cutoff.map_or(Ok(()), |cutoff| cutoff.foresee(entries))
    }

    /// Counts a tile's detail, and says whether there is room to keep it.
    pub fn keeps_detail(&mut self, entries: usize) -> Result<bool> {
        self.spend_time(entries)?;
        Ok(self.cache.admit(entries))
    }

    /// A budget for one tile. Each starts afresh, as only one tile's detail need be held at once.
    pub fn tile_budget(&self) -> Budget {
        self.fresh_budget(Counted::TileEntries, self.allowance.tile_entries)
    }

    /// A budget for ranges that are dropped when their stage is over.
    pub fn passing_ranges_budget(&self) -> Budget {
        self.fresh_budget(Counted::Ranges, self.allowance.ranges)
    }

    fn fresh_budget(&self, counted: Counted, limit: usize) -> Budget {
        match self.allowance.trial_entries {
            Some(cutoff) if cutoff < limit => Budget::new(Counted::TrialEntries, cutoff),
            _ => Budget::new(counted, limit),
        }
    }

    /// Counts entries that are worked through and then dropped, which only a trial limits.
    pub fn spend_time(&mut self, entries: usize) -> Result<()> {
        self.cutoff.as_mut().map_or(Ok(()), |cutoff| cutoff.spend(entries))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FULL: Allowance = Allowance {
        ranges: 100,
        padded_ranges: 100,
        tile_entries: 50,
        kept_entries: 10,
        trial_entries: None,
    };

    #[test]
    fn detail_past_the_cache_is_dropped_but_never_refused() {
        let mut usage = Usage::new(FULL);
        assert!(usage.keeps_detail(10).unwrap());
        assert!(!usage.keeps_detail(1000).unwrap());
        assert!(usage.foresee_time(usize::MAX).is_ok());
        assert!(usage.spend_ranges(100).is_ok());
        assert!(usage.spend_ranges(1).is_err());
    }

    #[test]
    fn a_trial_counts_ranges_and_detail_together() {
        let mut usage = Usage::new(Allowance { trial_entries: Some(20), ..FULL });
        assert!(usage.tile_budget().spend(21).is_err());
        usage.spend_ranges(12).unwrap();
        usage.keeps_detail(8).unwrap();
        assert!(usage.keeps_detail(1).unwrap_err().cause.contains("a search or a sweep"));
        assert_eq!(usage.ranges(), 12);
    }
}
