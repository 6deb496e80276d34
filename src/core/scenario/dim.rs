//! A dimension as the user names it: from the start, or from the end.

use serde::{Deserialize, Serialize};
use std::fmt;

/// A dimension, counted from 0. A negative one counts from the end, so -1 is the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(transparent)]
pub struct Dim(i64);

impl Dim {
    pub const LAST: Self = Self(-1);

    pub fn from_start(index: usize) -> Self {
        Self(index as i64)
    }

    /// The same dimension as [`Self::from_start`] gives, but written as a negative number.
    pub fn from_end(index: usize, rank: usize) -> Self {
        Self(index as i64 - rank as i64)
    }

    pub fn counts_from_end(self) -> bool {
        self.0 < 0
    }

    /// Its index from 0, if a shape of this rank has it.
    pub fn index(self, rank: usize) -> Option<usize> {
        let from_start = if self.counts_from_end() { self.0 + rank as i64 } else { self.0 };
        usize::try_from(from_start).ok().filter(|&index| index < rank)
    }

    /// The indices of those that a shape of this rank has.
    pub fn indices(dims: &[Self], rank: usize) -> Vec<usize> {
        dims.iter().filter_map(|dim| dim.index(rank)).collect()
    }
}

impl fmt::Display for Dim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_negative_dimension_counts_from_the_end_and_does_not_wrap() {
        let indices = [-3, -2, -1, 0, 1, 2].map(|dim| Dim(dim).index(2));
        assert_eq!(indices, [None, Some(0), Some(1), Some(0), Some(1), None]);
        assert_eq!(Dim::LAST.index(0), None);
        assert_eq!(Dim(i64::MIN).index(3), None);
        assert_eq!(Dim(1 << 32).index(3), None);
    }
}
