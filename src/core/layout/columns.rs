//! The columns of a reduction's matrix, each of which becomes one output.

use super::ranges;
use std::ops::Range;

/// An index into a reduction's flattened output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Column(u32);

impl Column {
    pub fn new(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A sequence of columns in any order, held as runs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Columns {
    runs: Vec<Range<usize>>,
    len: usize,
}

impl Columns {
    pub fn push(&mut self, run: Range<usize>) {
        self.len += run.len();
        ranges::push(&mut self.runs, run);
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[cfg(feature = "internals")]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn runs(&self) -> &[Range<usize>] {
        &self.runs
    }

    /// The columns at these places in the sequence.
    pub fn slice(&self, places: Range<usize>) -> Self {
        let mut kept = Self::default();
        let mut first_place = 0;
        for run in &self.runs {
            let run_places = first_place..first_place + run.len();
            let wanted = ranges::overlap(&run_places, &places);
            let start = run.start + (wanted.start - first_place);
            kept.push(start..start + wanted.len());
            first_place = run_places.end;
        }
        kept
    }
}

impl FromIterator<Range<usize>> for Columns {
    fn from_iter<I: IntoIterator<Item = Range<usize>>>(runs: I) -> Self {
        let mut columns = Self::default();
        for run in runs {
            columns.push(run);
        }
        columns
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slice_counts_places_in_the_sequence_and_not_columns() {
        let columns = Columns::from_iter([10..12, 12..14, 0..0, 2..5, 20..21]);
        assert_eq!(columns.runs(), [10..14, 2..5, 20..21]);
        assert_eq!(columns.slice(3..6).runs(), [13..14, 2..4]);
        assert_eq!(columns.slice(6..99).len(), 2);
        assert!(columns.slice(8..9).is_empty());
    }
}
