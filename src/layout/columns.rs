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

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn runs(&self) -> &[Range<usize>] {
        &self.runs
    }

    /// The columns at these places in the sequence.
    pub fn slice(&self, places: Range<usize>) -> Self {
        let mut at = 0;
        let kept = self.runs.iter().map(|run| {
            let part = ranges::overlap(&(at..at + run.len()), &places);
            let start = run.start + (part.start - at);
            at += run.len();
            start..start + part.len()
        });
        kept.collect()
    }
}

impl FromIterator<Range<usize>> for Columns {
    fn from_iter<I: IntoIterator<Item = Range<usize>>>(runs: I) -> Self {
        let mut columns = Self::default();
        runs.into_iter().for_each(|run| columns.push(run));
        columns
    }
}
