//! Which of PopLibs' reduce vertices can run some reductions, and how a worker's are best grouped.

use super::reduction::{InputPattern, Reduction, Regular};
use crate::ipu::{ElementType, Op, WORD_BYTES};
use crate::layout::{Span, spans_are_contiguous};
use crate::program::{Kernel, Slow, VertexKind};

const VECTOR_BYTES: usize = 8;

pub fn exists(op: Op, input: ElementType, output: ElementType) -> bool {
    match op {
        Op::Add | Op::SquareAdd | Op::Mul if input == ElementType::Int => output == input,
        Op::Add | Op::SquareAdd | Op::Mul | Op::LogAdd => {
            input.is_floating() && output.is_floating()
        }
        Op::Min | Op::Max => input == output && input != ElementType::Bool,
        Op::LogicalAnd | Op::LogicalOr => input == output && input == ElementType::Bool,
    }
}

pub fn has_fast_vertices(op: Op) -> bool {
    !matches!(op, Op::Mul | Op::LogicalAnd | Op::LogicalOr)
}

/// Whether `values` of a type are a whole number of `bytes`-byte units.
pub fn fills(values: usize, element: ElementType, bytes: usize) -> bool {
    (values % bytes * element.size()).is_multiple_of(bytes)
}

impl Regular {
    /// Whether a strided vertex can walk the partials where they lie.
    pub fn is_walkable(&self, element: ElementType) -> bool {
        fills(self.stride, element, VECTOR_BYTES) && fills(self.outer_stride, element, VECTOR_BYTES)
    }
}

/// Watches whether a sequence of spans runs straight on in memory.
#[derive(Clone, Copy)]
struct Contiguity {
    holds: bool,
    last: Option<Span>,
}

impl Contiguity {
    const START: Self = Self { holds: true, last: None };

    fn then(self, spans: &[Span]) -> Self {
        let joins = self.last.is_none_or(|last| spans_are_contiguous(&[last, spans[0]]));
        Self {
            holds: self.holds && joins && spans_are_contiguous(spans),
            last: spans.last().copied(),
        }
    }
}

/// Watches whether any piece but the last ends part-way through a word, which makes gathering dear.
#[derive(Clone, Copy)]
struct Alignment {
    holds: bool,
    ragged_end: bool,
}

impl Alignment {
    const START: Self = Self { holds: true, ragged_end: false };

    fn then(self, pieces: &[(usize, usize)], element: ElementType) -> Self {
        pieces.iter().fold(self, |before, &(size, count)| {
            let ragged_end = !fills(size, element, WORD_BYTES);
            Self {
                holds: before.holds && !before.ragged_end && !(ragged_end && count > 1),
                ragged_end,
            }
        })
    }
}

/// Some consecutive reductions, summarised so that one more can be tried in constant time.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    kernel: Kernel,
    /// Partials that come through the exchange can land anywhere, so their layout matters less.
    reads_input: bool,
    first: &'a Reduction,
    count: usize,
    pub width: usize,
    equal_sizes: bool,
    outputs: Contiguity,
    partials: Contiguity,
    alignment: Alignment,
    /// Each lies just after the one before, with the same strides.
    side_by_side: bool,
}

impl<'a> Candidate<'a> {
    pub fn of(kernel: Kernel, reads_input: bool, reductions: &[&'a Reduction]) -> Self {
        let (outputs, partials, alignment) =
            (Contiguity::START, Contiguity::START, Alignment::START);
        let none = Self {
            kernel,
            reads_input,
            first: reductions[0],
            count: 0,
            width: 0,
            equal_sizes: true,
            outputs,
            partials,
            alignment,
            side_by_side: true,
        };
        reductions.iter().copied().fold(none, Self::with)
    }

    fn with(self, next: &Reduction) -> Self {
        let beside = self.first.regular().zip(next.regular()).is_some_and(|(first, regular)| {
            let shape = |regular: Regular, outer| {
                (regular.region, regular.stride, regular.outer_stride, outer)
            };
            shape(first, self.first.outer) == shape(regular, next.outer)
                && regular.offset == first.offset + self.width
                && next.inner == 1
        });
        let alignment = match &next.layout {
            InputPattern::Regular(_) => {
                self.alignment.then(&[(next.inner * next.width, 1)], self.kernel.input)
            }
            InputPattern::Pieces(pieces) => self.alignment.then(pieces, self.kernel.input),
        };
        Self {
            count: self.count + 1,
            width: self.width + next.width,
            equal_sizes: self.equal_sizes && next.elements == self.first.elements,
            outputs: self.outputs.then(&next.output),
            partials: self.partials.then(&next.partials),
            alignment,
            side_by_side: self.side_by_side && beside,
            ..self
        }
    }

    pub fn partials_are_contiguous(&self) -> bool {
        self.partials.holds
    }

    fn is_continuous(&self) -> bool {
        self.width == self.count
            && self.equal_sizes
            && self.outputs.holds
            && (self.partials.holds || self.alignment.holds || !self.reads_input)
    }

    fn has_strided_shape(&self) -> bool {
        let Kernel { input, output, .. } = self.kernel;
        let laid_out = match &self.first.layout {
            InputPattern::Regular(regular) => {
                fills(self.first.width, input, WORD_BYTES)
                    && (self.count == 1
                        || self.side_by_side && fills(regular.stride, input, VECTOR_BYTES))
            }
            // PopLibs sizes these pieces by the output's type.
            InputPattern::Pieces(pieces) => {
                self.count == 1
                    && (!self.reads_input || Alignment::START.then(pieces, output).holds)
            }
        };
        laid_out
            && fills(self.first.width, output, WORD_BYTES)
            && fills(self.width, input, VECTOR_BYTES)
    }

    pub fn kind(&self) -> VertexKind {
        let Kernel { op, input, output, .. } = self.kernel;
        if has_fast_vertices(op) && self.is_continuous() {
            VertexKind::Continuous
        } else if self.has_strided_shape() {
            let coded = has_fast_vertices(op)
                && output.is_floating()
                && fills(self.first.width, input, VECTOR_BYTES);
            if coded { VertexKind::Strided } else { VertexKind::General }
        } else if self.width == self.count {
            VertexKind::ScalarOutputs
        } else {
            VertexKind::General
        }
    }

    fn is_fast(&self) -> bool {
        matches!(self.kind(), VertexKind::Continuous | VertexKind::Strided)
    }

    pub fn slow(&self) -> Option<Slow> {
        let Kernel { op, input, output, .. } = self.kernel;
        (!self.is_fast()).then(|| match self.first.width {
            width if !has_fast_vertices(op) || (width > 1 && !output.is_floating()) => {
                Slow::NoFastKernel
            }
            width if width > 1 && !fills(width, input, VECTOR_BYTES) => Slow::RaggedWidth,
            _ if self.count == 1 || !self.alignment.holds => Slow::MisalignedPartials,
            _ => Slow::MixedWork,
        })
    }
}

/// A worker's reductions as vertices: a fast one for each run that allows it, and one slow one for all the rest.
pub fn group(kernel: Kernel, reads_input: bool, reductions: &[Reduction]) -> Vec<Vec<&Reduction>> {
    let reductions: Vec<_> = reductions.iter().collect();
    if Candidate::of(kernel, reads_input, &reductions).is_fast() {
        return vec![reductions];
    }
    let (mut vertices, mut slow) = (Vec::new(), Vec::new());
    let mut rest = &reductions[..];
    while !rest.is_empty() {
        let mut run = Candidate::of(kernel, reads_input, &rest[..1]);
        while let Some(longer) =
            rest.get(run.count).map(|next| run.with(next)).filter(Candidate::is_fast)
        {
            run = longer;
        }
        let taken;
        (taken, rest) = rest.split_at(run.count);
        if run.is_fast() { vertices.push(taken.to_vec()) } else { slow.extend(taken) }
    }
    vertices.extend((!slow.is_empty()).then_some(slow));
    vertices
}
