//! One item of a tile's work: some columns, and the values to be folded into them.

use super::patterns::{ColumnGroup, Pattern, TileLayout};
use crate::core::layout::{Span, VarId, cut_spans, push_span, spans_len};
use crate::core::program::Job;
use std::ops::Range;

#[derive(Clone, Debug)]
pub struct Reduction {
    pub output: Vec<Span>,
    /// The number of columns.
    pub width: usize,
    /// Rows of `width * inner` values, end to end.
    pub partials: Vec<Span>,
    /// The number of partials.
    pub elements: usize,
    /// How many values of one column lie together.
    pub inner: usize,
    /// How often that repeats; with several patterns, how often in the last.
    pub outer: usize,
    pub pattern: InputPattern,
}

/// What PopLibs knows of how the partials lie, which decides the vertices that it can use.
#[derive(Clone, Debug)]
pub enum InputPattern {
    Regular(Regular),
    /// They are separate tensors.
    Listed(Vec<ListEntries>),
}

/// `outer` rows `stride` apart in one region, all repeated `repeats` times, `outer_stride` apart.
#[derive(Clone, Copy, Debug)]
pub struct Regular {
    pub region: usize,
    pub offset: usize,
    pub stride: usize,
    pub outer_stride: usize,
    pub repeats: usize,
    /// The region does not exist until the rows are brought together.
    pub gathered: bool,
}

/// `count` consecutive entries in a vertex's list of partials, each of `size` values.
#[derive(Clone, Copy, Debug)]
pub struct ListEntries {
    pub size: usize,
    pub count: usize,
}

impl InputPattern {
    pub fn separate_rows(width: usize, rows: usize) -> Self {
        Self::Listed(vec![ListEntries { size: width, count: rows }])
    }

    /// A group's partials are regular if its patterns are alike and evenly spaced.
    fn of_group(patterns: &[Pattern], width: usize) -> Self {
        let first = patterns[0];
        let outer_stride =
            patterns.get(1).map_or(0, |next| next.offset.saturating_sub(first.offset));
        let next_after =
            |pattern: Pattern| Pattern { offset: pattern.offset + outer_stride, ..pattern };
        if patterns.windows(2).all(|pair| next_after(pair[0]) == pair[1]) {
            return Self::Regular(Regular {
                region: first.region,
                offset: first.offset,
                stride: first.stride,
                outer_stride,
                repeats: patterns.len(),
                gathered: false,
            });
        }
        let entries = |pattern: &Pattern| {
            let rows_touch = pattern.inner == 1 && pattern.stride == width;
            if rows_touch {
                ListEntries { size: width * pattern.outer, count: 1 }
            } else {
                ListEntries { size: width * pattern.inner, count: pattern.outer }
            }
        };
        Self::Listed(patterns.iter().map(entries).collect())
    }
}

impl Reduction {
    pub fn new(output: Vec<Span>, partials: Vec<Span>, pattern: InputPattern) -> Self {
        let width = spans_len(&output);
        let elements = spans_len(&partials);
        Self { output, width, partials, elements, inner: 1, outer: elements / width, pattern }
    }

    /// A reduction whose partials are a single tensor.
    pub fn of_one_tensor(output: Vec<Span>, partials: Vec<Span>) -> Self {
        let whole = ListEntries { size: spans_len(&partials), count: 1 };
        Self::new(output, partials, InputPattern::Listed(vec![whole]))
    }

    /// The reduction of a group of the input's columns.
    pub fn of_group(
        output: Vec<Span>,
        input: VarId,
        layout: &TileLayout,
        group: &ColumnGroup,
    ) -> Self {
        let width = group.columns.len();
        let span = |pattern: &Pattern| Span {
            var: input,
            offset: layout.regions[pattern.region].start + pattern.offset,
            len: width * pattern.inner,
            stride: pattern.stride,
            rows: pattern.outer,
        };
        let partials = group.patterns.iter().map(span).collect();
        let pattern = InputPattern::of_group(&group.patterns, width);
        let last = group.patterns[group.patterns.len() - 1];
        Self { inner: last.inner, outer: last.outer, ..Self::new(output, partials, pattern) }
    }

    pub fn regular(&self) -> Option<Regular> {
        match self.pattern {
            InputPattern::Regular(regular) => Some(regular),
            InputPattern::Listed(_) => None,
        }
    }

    pub fn rows(&self) -> usize {
        self.elements / self.width
    }

    /// How many entries a general vertex would list.
    pub fn list_len(&self) -> usize {
        match &self.pattern {
            InputPattern::Listed(list) => list.iter().map(|entries| entries.count).sum(),
            InputPattern::Regular(regular) if regular.stride == self.width => regular.repeats,
            InputPattern::Regular(regular) => regular.repeats * self.outer,
        }
    }

    /// Some of its rows, as a reduction of their own into `output`.
    pub fn some_rows(&self, rows: Range<usize>, output: Vec<Span>) -> Self {
        let values = rows.start * self.width..rows.end * self.width;
        let pattern = match self.pattern {
            InputPattern::Listed(ref list) => InputPattern::Listed(cut_list(list, &values)),
            InputPattern::Regular(regular)
                if regular.repeats == 1 && (self.inner == 1 || self.outer == 1) =>
            {
                let offset = regular.offset + rows.start * regular.stride;
                InputPattern::Regular(Regular { offset, ..regular })
            }
            InputPattern::Regular(_) => {
                let count = self.list_len();
                let whole = ListEntries { size: self.elements / count, count };
                InputPattern::Listed(cut_list(&[whole], &values))
            }
        };
        Self::new(output, cut_spans(&self.partials, values), pattern)
    }

    /// Some of its columns. Each row of its spans must be one row of the reduction, as it is when
    /// `inner` exceeds 1.
    pub fn some_columns(&self, columns: Range<usize>) -> Self {
        let within_row = columns.start * self.inner..columns.end * self.inner;
        let pattern = match &self.pattern {
            InputPattern::Regular(regular) => {
                let offset = regular.offset + within_row.start;
                InputPattern::Regular(Regular { offset, ..*regular })
            }
            InputPattern::Listed(list) => {
                let narrowed = |entries: &ListEntries| ListEntries {
                    size: entries.size / self.width * columns.len(),
                    count: entries.count,
                };
                InputPattern::Listed(list.iter().map(narrowed).collect())
            }
        };
        let partials = self.partials.iter().map(|span| span.narrowed(within_row.clone())).collect();
        let output = cut_spans(&self.output, columns);
        Self { inner: self.inner, outer: self.outer, ..Self::new(output, partials, pattern) }
    }

    /// Returns a reduction that reads these partials in rows as wide as `output`.
    pub fn widened(self, output: Span) -> Self {
        let mut wider = Self::new(vec![output], self.partials, self.pattern);
        if let InputPattern::Regular(regular) = &mut wider.pattern {
            wider.outer /= regular.repeats;
            regular.stride *= wider.width / (self.width * self.inner);
        }
        wider
    }

    pub fn job(&self) -> Job {
        let mut inputs = Vec::new();
        for &span in &self.partials {
            push_span(&mut inputs, span);
        }
        let inner = if self.width == 1 { self.elements } else { self.inner };
        Job { inputs, outputs: self.output.clone(), inner }
    }
}

/// The entries that hold these of a list's values. Those at either end may be cut short.
fn cut_list(list: &[ListEntries], values: &Range<usize>) -> Vec<ListEntries> {
    let mut kept = Vec::new();
    let mut values_before = 0;
    for &ListEntries { size, count } in list {
        let mut at = values.start.saturating_sub(values_before);
        let end = values.end.saturating_sub(values_before).min(size * count);
        while at < end {
            let len = (size - at % size).min(end - at);
            let repeats = if len == size { (end - at) / size } else { 1 };
            kept.push(ListEntries { size: len, count: repeats });
            at += len * repeats;
        }
        values_before += size * count;
    }
    kept
}
