//! Strided parts of variables, and lists of them, as vertices and messages read and write them.

use serde::{Deserialize, Serialize};
use std::ops::Range;

/// One of a program's variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct VarId(pub usize);

/// Equally spaced rows of one variable.
///
/// ```text
/// . . x x . . . x x . . . x x .     offset 2, len 2, stride 5, rows 3
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub var: VarId,
    pub offset: usize,
    pub len: usize,
    pub stride: usize,
    pub rows: usize,
}

impl Span {
    pub fn new(var: VarId, range: Range<usize>) -> Self {
        Self { var, offset: range.start, len: range.len(), stride: range.len(), rows: 1 }
    }

    pub fn elements(&self) -> usize {
        self.len * self.rows
    }

    /// From its first element to just past its last.
    pub fn extent(&self) -> Range<usize> {
        self.offset..self.offset + (self.rows - 1) * self.stride + self.len
    }

    pub fn is_contiguous(&self) -> bool {
        self.rows == 1 || self.stride == self.len
    }

    pub fn each_row(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let Self { offset, len, stride, rows, .. } = *self;
        (0..rows).map(move |row| offset + row * stride..offset + row * stride + len)
    }

    /// The offset of its `place`th element.
    pub fn at(&self, place: usize) -> usize {
        self.offset + place / self.len * self.stride + place % self.len
    }

    /// The place among its elements of `offset`, if that is one of them.
    pub fn place_of(&self, offset: usize) -> Option<usize> {
        let from_start = offset.checked_sub(self.offset)?;
        // The stride of a single row means nothing, and may be 0.
        let row = if self.rows == 1 { 0 } else { from_start / self.stride };
        let within_row = from_start - row * self.stride;
        (row < self.rows && within_row < self.len).then(|| row * self.len + within_row)
    }

    /// Whether `next` begins in memory just where this ends.
    fn runs_into(&self, next: &Self) -> bool {
        self.var == next.var && self.extent().end == next.offset
    }

    /// Adds its elements at these places to a list: the end of a row, whole rows, and the start of
    /// a row, as far as there are any.
    fn push_part(&self, mut places: Range<usize>, spans: &mut Vec<Self>) {
        while !places.is_empty() {
            let left_in_row = self.len - places.start % self.len;
            let len = left_in_row.min(places.len());
            let rows = if len == self.len { places.len() / len } else { 1 };
            push_span(spans, Self { offset: self.at(places.start), len, rows, ..*self });
            places.start += len * rows;
        }
    }

    /// Keeps only these offsets within each row.
    pub fn narrowed(self, part: Range<usize>) -> Self {
        Self { offset: self.offset + part.start, len: part.len(), ..self }
    }
}

/// Appends a span, extending the last one if memory runs straight on.
pub fn push_span(spans: &mut Vec<Span>, span: Span) {
    // Most lists stay one span long, and there are very many.
    if spans.is_empty() {
        spans.reserve_exact(1);
    }
    if span.elements() == 0 {
        return;
    }
    let span = if span.is_contiguous() { Span::new(span.var, span.extent()) } else { span };
    match spans.last_mut() {
        Some(last) if last.rows == 1 && span.rows == 1 && last.runs_into(&span) => {
            *last = Span::new(span.var, last.offset..span.extent().end);
        }
        _ => spans.push(span),
    }
}

pub fn spans_len(spans: &[Span]) -> usize {
    spans.iter().map(Span::elements).sum()
}

pub fn spans_are_contiguous(spans: &[Span]) -> bool {
    spans.iter().all(Span::is_contiguous)
        && spans.array_windows().all(|[span, next]| span.runs_into(next))
}

/// The elements at these places in the sequence that the spans make.
pub fn cut_spans(spans: &[Span], places: Range<usize>) -> Vec<Span> {
    let mut kept = Vec::new();
    let mut first_place = 0;
    for span in spans {
        if first_place >= places.end {
            break;
        }
        let start = places.start.saturating_sub(first_place);
        let end = (places.end - first_place).min(span.elements());
        span.push_part(start..end, &mut kept);
        first_place += span.elements();
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;
    use itertools::Itertools;

    const VAR: VarId = VarId(0);
    const STRIDED: Span = Span { var: VAR, offset: 2, len: 2, stride: 5, rows: 3 };

    fn offsets(spans: &[Span]) -> Vec<usize> {
        spans.iter().flat_map(Span::each_row).flatten().collect()
    }

    #[test]
    fn only_a_spans_own_offsets_have_a_place() {
        let own = offsets(&[STRIDED]);
        assert_eq!(own, [2, 3, 7, 8, 12, 13]);
        for offset in 0..20 {
            assert_eq!(STRIDED.place_of(offset), own.iter().position(|&at| at == offset));
        }
        assert_eq!(Span::new(VAR, 4..4).place_of(4), None);
    }

    #[test]
    fn spans_join_only_where_one_variables_memory_runs_on() {
        let mut spans = Vec::new();
        push_span(&mut spans, Span::new(VAR, 0..2));
        push_span(&mut spans, Span { stride: 2, ..STRIDED });
        assert_eq!(spans, [Span::new(VAR, 0..8)]);
        push_span(&mut spans, Span::new(VarId(1), 8..9));
        assert_eq!(spans.len(), 2);
        assert!(!spans_are_contiguous(&spans));
    }

    #[test]
    fn any_cut_keeps_the_elements_at_its_places() {
        let spans = [STRIDED, Span::new(VAR, 20..23), Span { offset: 30, len: 3, ..STRIDED }];
        let all = offsets(&spans);
        for (start, end) in (0..=all.len()).tuple_combinations() {
            assert_eq!(offsets(&cut_spans(&spans, start..end)), all[start..end]);
        }
        assert_eq!(cut_spans(&[STRIDED], 1..6).len(), 2, "whole rows stay one span");
    }
}
