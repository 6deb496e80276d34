//! Stacking rows on runs of columns.

use std::collections::BTreeMap;
use std::ops::Range;

/// A rectangle of a matrix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rectangle {
    pub columns: Range<usize>,
    pub rows: Range<usize>,
}

/// How many rows each column has so far.
#[derive(Default)]
pub(super) struct Skyline {
    /// The depth from each column at which it changes. Before the first, it is 0.
    changes: BTreeMap<usize, usize>,
}

impl Skyline {
    /// Adds rows on top of some columns, and visits the rectangles that the new rows occupy.
    pub fn stack(&mut self, columns: Range<usize>, rows: usize, mut visit: impl FnMut(Rectangle)) {
        let before = self.depth_before(columns.start);
        let after = self.depth_before(columns.end + 1);
        self.changes.entry(columns.start).or_insert(before);
        self.changes.insert(columns.end, after);
        let mut first_depth = None;
        let mut last_depth = before;
        let mut runs = self.changes.range_mut(columns.clone()).peekable();
        while let Some((&start, depth)) = runs.next() {
            let end = runs.peek().map_or(columns.end, |(next, _)| **next);
            visit(Rectangle { columns: start..end, rows: *depth..*depth + rows });
            *depth += rows;
            first_depth.get_or_insert(*depth);
            last_depth = *depth;
        }
        // An edge goes where the columns on its two sides have become equally deep.
        if first_depth == Some(before) {
            self.changes.remove(&columns.start);
        }
        if last_depth == after {
            self.changes.remove(&columns.end);
        }
    }

    fn depth_before(&self, column: usize) -> usize {
        self.changes.range(..column).next_back().map_or(0, |(_, &depth)| depth)
    }

    /// Each run of equally deep columns that has any rows.
    pub fn outline(&self) -> Vec<Rectangle> {
        let runs = self.changes.iter().zip(self.changes.keys().skip(1));
        let patches =
            runs.map(|((&start, &depth), &end)| Rectangle { columns: start..end, rows: 0..depth });
        patches.filter(|patch| !patch.rows.is_empty()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_settle_on_what_is_there_and_level_runs_join() {
        let patch = |columns, rows| Rectangle { columns, rows };
        let mut skyline = Skyline::default();
        let mut placed = Vec::new();
        skyline.stack(0..3, 1, |patch| placed.push(patch));
        skyline.stack(2..5, 2, |patch| placed.push(patch));
        assert_eq!(placed, [patch(0..3, 0..1), patch(2..3, 1..3), patch(3..5, 0..2)]);

        skyline.stack(3..5, 1, |_| {});
        assert_eq!(skyline.outline(), [patch(0..2, 0..1), patch(2..5, 0..3)]);
    }
}
