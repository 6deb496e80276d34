use std::ops::Range;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize,
)]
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
        let within = offset.checked_sub(self.offset)?;
        let (row, at) =
            if self.rows == 1 { (0, within) } else { (within / self.stride, within % self.stride) };
        (row < self.rows && at < self.len).then(|| row * self.len + at)
    }

    /// The same part of every row.
    pub fn narrowed(self, part: Range<usize>) -> Self {
        Self { offset: self.offset + part.start, len: part.len(), ..self }
    }
}

/// Appends a span, extending the last one if memory runs straight on.
pub fn push_span(spans: &mut Vec<Span>, span: Span) {
    // Most lists stay one span long, and there are very many.
    spans.reserve_exact(usize::from(spans.is_empty()));
    if span.elements() == 0 {
        return;
    }
    let span = if span.is_contiguous() { Span::new(span.var, span.extent()) } else { span };
    match spans.last_mut() {
        Some(last)
            if last.var == span.var
                && last.rows == 1
                && span.rows == 1
                && last.extent().end == span.offset =>
        {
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
        && spans
            .windows(2)
            .all(|pair| pair[0].var == pair[1].var && pair[0].extent().end == pair[1].offset)
}

/// The elements at these places in the sequence that the spans make.
pub fn cut_spans(spans: &[Span], places: Range<usize>) -> Vec<Span> {
    let mut kept = Vec::new();
    let mut start = 0;
    for span in spans {
        if start >= places.end {
            break;
        }
        let (mut at, end) =
            (places.start.saturating_sub(start), (places.end - start).min(span.elements()));
        while at < end {
            let len = (span.len - at % span.len).min(end - at);
            let rows = if len == span.len { (end - at) / len } else { 1 };
            push_span(&mut kept, Span { offset: span.at(at), len, rows, ..*span });
            at += len * rows;
        }
        start += span.elements();
    }
    kept
}
