//! One piece of a tile's work: some columns, and the values to be folded into them.

use super::patterns::{Group, Pattern, TileLayout};
use crate::layout::{Span, VarId, cut_spans, push_span, spans_len};
use crate::program::Job;
use std::ops::Range;

#[derive(Clone, Debug)]
pub struct Reduction {
    pub output: Vec<Span>,
    pub width: usize,
    /// Rows of `width * inner` values, end to end.
    pub partials: Vec<Span>,
    pub elements: usize,
    /// How many values of one column lie together.
    pub inner: usize,
    /// How often that repeats; with several patterns, how often in the last.
    pub outer: usize,
    pub layout: InputPattern,
}

/// What PopLibs knows of how the partials lie, which decides the vertices that it can use.
#[derive(Clone, Debug)]
pub enum InputPattern {
    Regular(Regular),
    /// Separate tensors, as `(size, how many)`.
    Pieces(Vec<(usize, usize)>),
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

impl Reduction {
    pub fn new(output: Vec<Span>, partials: Vec<Span>, layout: InputPattern) -> Self {
        let (width, elements) = (spans_len(&output), spans_len(&partials));
        Self { output, width, partials, elements, inner: 1, outer: elements / width, layout }
    }

    /// Partials that are a single tensor.
    pub fn of_one_piece(output: Vec<Span>, partials: Vec<Span>) -> Self {
        let layout = InputPattern::Pieces(vec![(spans_len(&partials), 1)]);
        Self::new(output, partials, layout)
    }

    /// The reduction of a group of the input's columns.
    pub fn of_group(output: Vec<Span>, input: VarId, tile: &TileLayout, group: &Group) -> Self {
        let (width, patterns) = (group.columns.len(), &group.patterns[..]);
        let span = |pattern: &Pattern| {
            let offset = tile.regions[pattern.region].start + pattern.offset;
            Span {
                var: input,
                offset,
                len: width * pattern.inner,
                stride: pattern.stride,
                rows: pattern.outer,
            }
        };
        let (first, last) = (patterns[0], patterns[patterns.len() - 1]);
        let outer_stride =
            patterns.get(1).map_or(0, |second| second.offset.saturating_sub(first.offset));
        let evenly_spaced = patterns
            .windows(2)
            .all(|pair| Pattern { offset: pair[0].offset + outer_stride, ..pair[0] } == pair[1]);
        let layout = if evenly_spaced {
            InputPattern::Regular(Regular {
                region: first.region,
                offset: first.offset,
                stride: first.stride,
                outer_stride,
                repeats: patterns.len(),
                gathered: false,
            })
        } else {
            let piece = |pattern: &Pattern| match pattern.inner {
                1 if pattern.stride == width => (width * pattern.outer, 1),
                inner => (width * inner, pattern.outer),
            };
            InputPattern::Pieces(patterns.iter().map(piece).collect())
        };
        Self {
            inner: last.inner,
            outer: last.outer,
            ..Self::new(output, patterns.iter().map(span).collect(), layout)
        }
    }

    pub fn regular(&self) -> Option<Regular> {
        match self.layout {
            InputPattern::Regular(regular) => Some(regular),
            InputPattern::Pieces(_) => None,
        }
    }

    pub fn rows(&self) -> usize {
        self.elements / self.width
    }

    /// The entries that a general vertex would list, as `(size, how many)`.
    pub fn pieces(&self) -> Vec<(usize, usize)> {
        match &self.layout {
            InputPattern::Pieces(pieces) => pieces.clone(),
            InputPattern::Regular(_) => vec![(self.elements / self.list_len(), self.list_len())],
        }
    }

    pub fn list_len(&self) -> usize {
        match &self.layout {
            InputPattern::Pieces(pieces) => pieces.iter().map(|&(_, count)| count).sum(),
            InputPattern::Regular(regular) => {
                regular.repeats * if regular.stride == self.width { 1 } else { self.outer }
            }
        }
    }

    /// Some of its rows, as a reduction of their own into `output`.
    pub fn some_rows(&self, rows: Range<usize>, output: Vec<Span>) -> Self {
        let places = rows.start * self.width..rows.end * self.width;
        let layout = match self.regular() {
            Some(regular) if regular.repeats == 1 && (self.inner == 1 || self.outer == 1) => {
                InputPattern::Regular(Regular {
                    offset: regular.offset + rows.start * regular.stride,
                    ..regular
                })
            }
            _ => InputPattern::Pieces(cut_pieces(&self.pieces(), places.clone())),
        };
        Self::new(output, cut_spans(&self.partials, places), layout)
    }

    /// Some of its columns. Each row of its spans must be one row of the reduction, as it is when `inner` exceeds 1.
    pub fn some_columns(&self, places: Range<usize>) -> Self {
        let part = places.start * self.inner..places.end * self.inner;
        let layout = match self.regular() {
            Some(regular) => {
                InputPattern::Regular(Regular { offset: regular.offset + part.start, ..regular })
            }
            None => InputPattern::Pieces(
                self.pieces()
                    .iter()
                    .map(|&(size, count)| (size / self.width * places.len(), count))
                    .collect(),
            ),
        };
        let partials = self.partials.iter().map(|span| span.narrowed(part.clone())).collect();
        Self {
            inner: self.inner,
            outer: self.outer,
            ..Self::new(cut_spans(&self.output, places), partials, layout)
        }
    }

    /// The same partials read in wider rows, each into one value of `output`.
    pub fn widened(self, output: Span) -> Self {
        let mut wider = Self::new(vec![output], self.partials, self.layout);
        if let InputPattern::Regular(regular) = &mut wider.layout {
            wider.outer /= regular.repeats;
            regular.stride *= wider.width / (self.width * self.inner);
        }
        wider
    }

    pub fn job(&self) -> Job {
        let mut inputs = Vec::new();
        self.partials.iter().for_each(|&span| push_span(&mut inputs, span));
        Job {
            inputs,
            outputs: self.output.clone(),
            inner: if self.width == 1 { self.elements } else { self.inner },
        }
    }
}

fn cut_pieces(pieces: &[(usize, usize)], places: Range<usize>) -> Vec<(usize, usize)> {
    let (mut kept, mut start) = (Vec::new(), 0);
    for &(size, count) in pieces {
        let (mut at, end) = (
            places.start.saturating_sub(start),
            places.end.saturating_sub(start).min(size * count),
        );
        while at < end {
            let len = (size - at % size).min(end - at);
            let many = if len == size { (end - at) / size } else { 1 };
            kept.push((len, many));
            at += len * many;
        }
        start += size * count;
    }
    kept
}
