//! One vertex's arithmetic, a value at a time: where it starts, how it takes an input, and how it
//! scales and stores the total. Floats round to nearest even, and integers wrap.

use crate::core::ipu::{ElementType, HALF_MAX, Kernels, Op, Word, round_to_half};
use crate::core::program::{Job, Kernel, Vertex, VertexKind};

/// Is shown each exact result, and the type into which it is about to be rounded.
pub trait Watch: FnMut(f64, ElementType) {}
impl<F: FnMut(f64, ElementType)> Watch for F {}

#[derive(Clone, Copy)]
pub struct Arithmetic {
    pub kernel: Kernel,
    /// The type of the running total.
    pub working: ElementType,
    kind: VertexKind,
    kernels: Kernels,
}

impl Arithmetic {
    pub fn of(vertex: &Vertex, kernels: Kernels) -> Self {
        Self { kernel: vertex.kernel, working: vertex.working_type(), kind: vertex.kind, kernels }
    }

    /// How many of a job's last outputs are summed in half. A convolution's hand-written vertex
    /// uses the float accumulators only for whole vectors of columns.
    pub fn half_tail(&self, job: &Job) -> usize {
        let applies = self.kernels == Kernels::Chip
            && self.kind == VertexKind::ConvGeneral
            && self.kernel.input == ElementType::Half;
        if applies { job.width() % ElementType::Half.vector_width() } else { 0 }
    }

    pub fn in_half(self) -> Self {
        Self { working: ElementType::Half, ..self }
    }

    /// The arithmetic of one of a job's outputs.
    pub fn at_place(self, job: &Job, place: usize) -> Self {
        if place + self.half_tail(job) >= job.width() { self.in_half() } else { self }
    }

    /// Each output has one input, or for a fill none.
    pub fn is_elementwise(&self) -> bool {
        matches!(self.kind, VertexKind::Cast | VertexKind::Map | VertexKind::Fill)
    }

    /// The chip's strided vertex is the only hand-written one that does `log_add`.
    #[inline]
    fn is_chip_strided(&self) -> bool {
        self.kernels == Kernels::Chip
            && matches!(self.kind, VertexKind::Strided | VertexKind::StridedOuter)
    }

    /// What the total starts from, where that is finite but the operation's identity is not.
    pub fn finite_start(&self) -> Option<f32> {
        let largest = match (self.working, self.kernels) {
            _ if self.is_elementwise() => return None,
            (ElementType::Half, _) => Some(HALF_MAX),
            (ElementType::Float, Kernels::Portable) => Some(f32::MAX),
            _ => None,
        };
        match self.kernel.op {
            Op::Min => largest,
            Op::Max => largest.map(|largest| -largest),
            Op::LogAdd if !self.is_chip_strided() => Some(-HALF_MAX),
            _ => None,
        }
    }

    /// `None` if the first input is taken as it is.
    pub fn start(&self) -> Option<Word> {
        if self.kernel.op == Op::LogAdd && self.is_chip_strided() {
            return None;
        }
        Some(self.finite_start().map_or(self.kernel.op.identity_in(self.working), f32::to_bits))
    }

    /// Takes one more input into a running total.
    pub fn take(&self, total: Word, input: Word, watch: &mut impl Watch) -> Word {
        let Self { kernel: Kernel { op, .. }, working, .. } = *self;
        // A reducing vertex works in its input's type, or widens halves, which changes no word.
        let mut term = if self.is_elementwise() {
            cast(input, self.kernel.input, working, watch)
        } else {
            input
        };
        if op == Op::SquareAdd {
            term = combine(Op::Mul, working, term, term, watch);
        }
        match op {
            _ if self.is_elementwise() => term,
            Op::LogAdd => self.log_add(working, total, term),
            _ => combine(op.on_partials(), working, total, term, watch),
        }
    }

    /// The chip's strided vertex scales in float, whatever its totals are held in.
    #[inline]
    fn scaling_type(&self) -> ElementType {
        if self.is_chip_strided() { ElementType::Float } else { self.working }
    }

    /// Whether [`Self::finish`] gives every total back as it is, as it does for most partials.
    pub fn stores_totals_unchanged(&self) -> bool {
        let Kernel { output, scale, update, .. } = self.kernel;
        scale.is_none() && !update && keeps_word(self.scaling_type(), output)
    }

    /// What is stored, given the total and what the cell held before.
    pub fn finish(&self, total: Word, old: Word, watch: &mut impl Watch) -> Word {
        let Kernel { op, output, scale, update, .. } = self.kernel;
        let scaling = self.scaling_type();
        let mut result = total;
        if let Some(scale) = scale {
            result = combine(op.scaling(), scaling, result, scaling.encode(scale.into()), watch);
        }
        if update && self.updates_before_rounding() {
            result = self.update(ElementType::Float, old, result, watch);
            return cast(result, ElementType::Float, output, watch);
        }
        result = cast(result, scaling, output, watch);
        if update { self.update(output, old, result, watch) } else { result }
    }

    /// On a chip the continuous vertex brings in the old value in float, and so rounds once.
    fn updates_before_rounding(&self) -> bool {
        let Kernel { op, output, scale, .. } = self.kernel;
        self.kernels == Kernels::Chip
            && self.kind == VertexKind::Continuous
            && output.is_floating()
            && (op.accumulates() || scale.is_none())
    }

    fn update(&self, element: ElementType, old: Word, new: Word, watch: &mut impl Watch) -> Word {
        match self.kernel.op {
            Op::LogAdd => self.log_add(element, old, new),
            _ => combine(Op::Add, element, old, new, watch),
        }
    }

    /// `max + log(1 + exp(min − max))`. The three versions differ only in where they round to half.
    fn log_add(&self, element: ElementType, a: Word, b: Word) -> Word {
        let (a, b) = (f32::from_bits(a), f32::from_bits(b));
        let (min, max) = if a < b { (a, b) } else { (b, a) };
        let round = |x: f32| if element == ElementType::Half { round_to_half(x) } else { x };
        let correction = if self.is_chip_strided() {
            round(libm::logf(round(1.0 + round(libm::expf(round(min - max))))))
        } else if self.kernels == Kernels::Portable {
            round(libm::logf(1.0 + libm::expf(round(min - max))))
        } else {
            libm::logf(1.0 + libm::expf(min - max))
        };
        float_word(round(max + correction))
    }
}

/// Machines differ in the sign of the NaNs that they make; one pattern keeps results alike on all.
pub fn float_word(x: f32) -> Word {
    if x.is_nan() { f32::NAN } else { x }.to_bits()
}

fn keeps_word(from: ElementType, to: ElementType) -> bool {
    from == to || (from == ElementType::Half && to == ElementType::Float)
}

fn cast(x: Word, from: ElementType, to: ElementType, watch: &mut impl Watch) -> Word {
    if keeps_word(from, to) {
        return x;
    }
    watch(from.decode(x), to);
    match (from, to) {
        (ElementType::Float, ElementType::Half) => round_to_half(f32::from_bits(x)).to_bits(),
        _ if from.has_bits_of(to) => x,
        _ => to.encode(from.decode(x)),
    }
}

/// One addition, multiplication or comparison of two values of a type.
fn combine(op: Op, element: ElementType, a: Word, b: Word, watch: &mut impl Watch) -> Word {
    let (x, y) = (element.decode(a), element.decode(b));
    let exact = match op {
        Op::Max | Op::LogicalOr => return if y > x { b } else { a },
        Op::Min | Op::LogicalAnd => return if y < x { b } else { a },
        Op::Mul => x * y,
        _ => x + y,
    };
    watch(exact, element);
    match element {
        ElementType::Float => float_word(exact as f32),
        ElementType::Half => float_word(round_to_half(exact as f32)),
        ElementType::Bool => element.encode(exact),
        ElementType::Int | ElementType::Unsigned if op == Op::Mul => a.wrapping_mul(b),
        ElementType::Int | ElementType::Unsigned => a.wrapping_add(b),
    }
}

pub(super) fn overflows(value: f64, element: ElementType) -> bool {
    match element {
        ElementType::Bool => false,
        ElementType::Half | ElementType::Float => element.hold(value).is_none(),
        ElementType::Int | ElementType::Unsigned => element.hold(value.trunc()).is_none(),
    }
}
