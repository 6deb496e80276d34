//! Which of PopLibs' reduce vertices can run some reductions, and how a worker's are best grouped.

use super::reduction::{InputPattern, ListEntries, Reduction, Regular};
use crate::core::ipu::{ElementType, Op, WORD_BYTES};
use crate::core::layout::{Span, VarId, spans_are_contiguous};
use crate::core::program::{Kernel, Slow, VertexKind};

const VECTOR_BYTES: usize = 8;

/// Some consecutive reductions, summarised so that one more can be tried in constant time.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    kernel: Kernel,
    /// Partials that come through the exchange can land anywhere, so their layout matters less.
    reads_input: bool,
    first: &'a Reduction,
    count: usize,
    /// The columns of them all.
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
        let mut candidate = Self {
            kernel,
            reads_input,
            first: reductions[0],
            count: 0,
            width: 0,
            equal_sizes: true,
            outputs: Contiguity::START,
            partials: Contiguity::START,
            alignment: Alignment::START,
            side_by_side: true,
        };
        for reduction in reductions {
            candidate.add(reduction);
        }
        candidate
    }

    fn add(&mut self, next: &Reduction) {
        self.alignment = match &next.pattern {
            InputPattern::Regular(_) => {
                let row = ListEntries { size: next.inner * next.width, count: 1 };
                self.alignment.then(&[row], self.kernel.input)
            }
            InputPattern::Listed(list) => self.alignment.then(list, self.kernel.input),
        };
        self.side_by_side = self.side_by_side && self.lies_just_before(next);
        self.equal_sizes &= next.elements == self.first.elements;
        self.outputs.add(&next.output);
        self.partials.add(&next.partials);
        self.count += 1;
        self.width += next.width;
    }

    fn lies_just_before(&self, next: &Reduction) -> bool {
        let (Some(ours), Some(theirs)) = (self.first.regular(), next.regular()) else {
            return false;
        };
        theirs.region == ours.region
            && theirs.offset == ours.offset + self.width
            && theirs.stride == ours.stride
            && theirs.outer_stride == ours.outer_stride
            && next.outer == self.first.outer
            && next.inner == 1
    }

    pub fn partials_are_contiguous(&self) -> bool {
        self.partials.holds
    }

    fn has_scalar_outputs(&self) -> bool {
        self.width == self.count
    }

    fn has_continuous_shape(&self) -> bool {
        let is_cheap_to_gather = self.alignment.holds || !self.reads_input;
        self.has_scalar_outputs()
            && self.equal_sizes
            && self.outputs.holds
            && (self.partials.holds || is_cheap_to_gather)
    }

    fn has_strided_shape(&self) -> bool {
        let Kernel { input, output, .. } = self.kernel;
        let partials_suit = match &self.first.pattern {
            InputPattern::Regular(regular) => {
                let walks_as_one = self.side_by_side && fills(regular.stride, input, VECTOR_BYTES);
                fills(self.first.width, input, WORD_BYTES) && (self.count == 1 || walks_as_one)
            }
            // PopLibs sizes these entries by the output's type.
            InputPattern::Listed(list) => {
                self.count == 1 && (!self.reads_input || Alignment::START.then(list, output).holds)
            }
        };
        partials_suit
            && fills(self.first.width, output, WORD_BYTES)
            && fills(self.width, input, VECTOR_BYTES)
    }

    pub fn kind(&self) -> VertexKind {
        let Kernel { op, input, output, .. } = self.kernel;
        if has_fast_vertices(op) && self.has_continuous_shape() {
            VertexKind::Continuous
        } else if self.has_strided_shape() {
            let has_code = has_fast_vertices(op)
                && output.is_floating()
                && fills(self.first.width, input, VECTOR_BYTES);
            if has_code { VertexKind::Strided } else { VertexKind::General }
        } else if self.has_scalar_outputs() {
            VertexKind::ScalarOutputs
        } else {
            VertexKind::General
        }
    }

    fn is_fast(&self) -> bool {
        matches!(self.kind(), VertexKind::Continuous | VertexKind::Strided)
    }

    /// What keeps its first reduction from a fast vertex, if the vertex is slow.
    pub fn slow(&self) -> Option<Slow> {
        if self.is_fast() {
            return None;
        }
        let Kernel { op, input, output, .. } = self.kernel;
        let needs_strided = self.first.width > 1;
        Some(if !has_fast_vertices(op) || (needs_strided && !output.is_floating()) {
            Slow::NoFastKernel
        } else if needs_strided && !fills(self.first.width, input, VECTOR_BYTES) {
            Slow::RaggedWidth
        } else if self.count > 1 && Self::of(self.kernel, self.reads_input, &[self.first]).is_fast()
        {
            Slow::MixedWork
        } else {
            Slow::MisalignedPartials
        })
    }
}

/// Groups a worker's reductions into vertices: a fast one for each run of them that allows it, and
/// one slow one for all the rest.
pub fn group(kernel: Kernel, reads_input: bool, reductions: &[Reduction]) -> Vec<Vec<&Reduction>> {
    let reductions: Vec<_> = reductions.iter().collect();
    if Candidate::of(kernel, reads_input, &reductions).is_fast() {
        return vec![reductions];
    }
    let mut groups = Vec::new();
    let mut slow = Vec::new();
    let mut rest = &reductions[..];
    while !rest.is_empty() {
        let mut run = Candidate::of(kernel, reads_input, &rest[..1]);
        for next in &rest[1..] {
            let mut longer = run;
            longer.add(next);
            if !longer.is_fast() {
                break;
            }
            run = longer;
        }
        let (taken, later) = rest.split_at(run.count);
        if run.is_fast() {
            groups.push(taken.to_vec());
        } else {
            slow.extend(taken);
        }
        rest = later;
    }
    if !slow.is_empty() {
        groups.push(slow);
    }
    groups
}

/// Whether PopLibs has any reduce vertex for this operation between these types.
pub fn exists(Kernel { op, input, output, .. }: Kernel) -> bool {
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

/// Whether `values` of a type are a whole number of units of this many bytes.
pub fn fills(values: usize, element: ElementType, unit_bytes: usize) -> bool {
    // Taking the remainder first keeps the product within 32 bits.
    (values % unit_bytes * element.size()).is_multiple_of(unit_bytes)
}

impl Reduction {
    /// Its pattern, if a strided vertex can walk the partials where they lie.
    pub fn walkable(&self, element: ElementType) -> Option<Regular> {
        let regular = self.regular()?;
        let is_aligned = fills(regular.stride, element, VECTOR_BYTES)
            && fills(regular.outer_stride, element, VECTOR_BYTES);
        is_aligned.then_some(regular)
    }
}

/// Watches whether a sequence of spans runs straight on in memory.
#[derive(Clone, Copy)]
struct Contiguity {
    holds: bool,
    /// Where the last span ended.
    end: Option<(VarId, usize)>,
}

impl Contiguity {
    const START: Self = Self { holds: true, end: None };

    fn add(&mut self, spans: &[Span]) {
        if !self.holds {
            return;
        }
        let joins = self.end.is_none_or(|end| end == (spans[0].var, spans[0].offset));
        self.holds = joins && spans_are_contiguous(spans);
        self.end = spans.last().map(|last| (last.var, last.extent().end));
    }
}

/// Watches whether every entry but the last ends on a word. Otherwise gathering them is slow.
#[derive(Clone, Copy)]
struct Alignment {
    holds: bool,
    ends_mid_word: bool,
}

impl Alignment {
    const START: Self = Self { holds: true, ends_mid_word: false };

    fn then(mut self, list: &[ListEntries], element: ElementType) -> Self {
        for entries in list {
            let each_ends_mid_word = !fills(entries.size, element, WORD_BYTES);
            if self.ends_mid_word || (each_ends_mid_word && entries.count > 1) {
                self.holds = false;
            }
            self.ends_mid_word = each_ends_mid_word;
        }
        self
    }
}
