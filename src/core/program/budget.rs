//! Counting what a plan makes, so that it is refused before it outgrows the page's memory.

use crate::core::problem::{Result, refuse};
use crate::core::words::count;

/// A running count with a limit.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    counted: Counted,
    limit: usize,
    spent: usize,
}

/// What a budget counts.
#[derive(Clone, Copy, Debug)]
pub(super) enum Counted {
    /// Ranges in the mappings of the plan's partials and output.
    Ranges,
    /// Ranges of a padded tensor that tiles cannot share the planning of.
    PaddedRanges,
    /// Entries in one tile's lists. A range, a span or a message is one entry.
    TileEntries,
    /// Ranges and every tile's entries together, in one plan of a search or a sweep.
    TrialEntries,
}

impl Budget {
    /// A vertex's job takes about as much memory as this many entries.
    pub const ENTRIES_PER_JOB: usize = 8;

    pub(super) fn new(counted: Counted, limit: usize) -> Self {
        Self { counted, limit, spent: 0 }
    }

    pub fn spent(&self) -> usize {
        self.spent
    }

    #[inline]
    pub fn spend(&mut self, amount: usize) -> Result<()> {
        self.spent = self.spent.saturating_add(amount);
        if self.spent > self.limit { self.refuse() } else { Ok(()) }
    }

    /// Returns the error that spending this amount would give, but spends nothing.
    #[inline]
    pub fn foresee(mut self, amount: usize) -> Result<()> {
        self.spend(amount)
    }

    #[cold]
    fn refuse(&self) -> Result<()> {
        let limit = count(self.limit);
        let excess = match self.counted {
            Counted::Ranges => {
                format!(
                    "breaks the plan into more than {limit} separate ranges, which is the limit"
                )
            }
            Counted::PaddedRanges => refuse!(
                "",
                "this operation would have to be planned separately for more than {limit} ranges \
                 between the tensor's padding, which is the limit; include the padding in the \
                 tensor's shape, or use a smaller tensor"
            ),
            Counted::TileEntries => {
                format!("gives one tile's work more than {limit} entries, which is the limit")
            }
            Counted::TrialEntries => format!(
                "gives the plan more than {limit} entries, the limit in a search or a sweep"
            ),
        };
        refuse!(
            "",
            "this layout {excess}; try a coarser mapping, another storage order or a smaller tensor"
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_itself_may_be_spent() {
        let mut budget = Budget::new(Counted::Ranges, 1000);
        assert!(budget.spend(1000).is_ok());
        assert!(budget.spend(1).unwrap_err().cause.contains("1,000 separate ranges"));
    }

    #[test]
    fn foreseeing_counts_what_was_spent_and_spends_nothing() {
        let mut budget = Budget::new(Counted::TileEntries, 10);
        budget.spend(4).unwrap();
        assert!(budget.foresee(6).is_ok());
        assert!(budget.foresee(7).is_err());
        assert!(budget.foresee(usize::MAX).is_err());
        assert_eq!(budget.spent(), 4);
    }
}
