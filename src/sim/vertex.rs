//! The arithmetic of reduce, cast, map and fill vertices, in their own types.

use crate::ipu::{ElementType, Op, Word, round_to_half};
use crate::program::{Job, Kernel, Memory, Program, Vertex, VertexKind};

/// Keeps its accumulators between vertices, which are many and small.
#[derive(Default)]
pub struct Runner {
    floats: Vec<f32>,
    totals: Vec<Word>,
}

impl Runner {
    pub fn run(&mut self, program: &Program, memory: &mut Memory<Word>, vertex: &Vertex) {
        let (Kernel { op, output, scale, update, .. }, working) =
            (vertex.kernel, vertex.working_type());
        let scale = scale.map(|scale| working.encode(scale.into()));
        for job in &vertex.jobs {
            self.reduce(program, memory, vertex, job);
            memory.for_each_output(program, vertex.tile, job, |place, cell| {
                let total = self.totals[place];
                let result = cast(
                    scale.map_or(total, |scale| combine(op.scaling(), working, total, scale)),
                    working,
                    output,
                );
                *cell =
                    if update { combine(op.on_partials(), output, *cell, result) } else { result };
            });
        }
    }

    /// Leaves the job's results in `totals`, in the working type.
    fn reduce(&mut self, program: &Program, memory: &Memory<Word>, vertex: &Vertex, job: &Job) {
        let (Kernel { op, input, .. }, working, tile) =
            (vertex.kernel, vertex.working_type(), vertex.tile);
        self.totals.clear();
        self.totals.resize(job.width(), op.identity_in(working));
        let elementwise = matches!(vertex.kind, VertexKind::Cast | VertexKind::Map);
        if elementwise && op == Op::SquareAdd {
            let square = |x| combine(Op::Mul, working, x, x);
            memory
                .fold(program, tile, job, &mut self.totals, |_, x| square(cast(x, input, working)));
        } else if elementwise {
            memory.fold(program, tile, job, &mut self.totals, |_, x| cast(x, input, working));
        } else if working == ElementType::Float && op.accumulates() {
            self.floats.clear();
            self.floats.resize(self.totals.len(), 0.0);
            if op == Op::Add {
                memory.fold(program, tile, job, &mut self.floats, |sum, x| sum + f32::from_bits(x));
            } else {
                memory.fold(program, tile, job, &mut self.floats, |sum, x| {
                    sum + f32::from_bits(x) * f32::from_bits(x)
                });
            }
            self.totals.iter_mut().zip(&self.floats).for_each(|(total, &sum)| *total = word(sum));
        } else {
            memory.fold(program, tile, job, &mut self.totals, |total, x| {
                combine(op, working, total, x)
            });
        }
    }
}

/// Machines differ in the sign of the NaNs that they make; one pattern keeps results the same on all.
fn word(x: f32) -> Word {
    if x.is_nan() { f32::NAN } else { x }.to_bits()
}

#[inline]
fn cast(x: Word, from: ElementType, to: ElementType) -> Word {
    match (from, to) {
        _ if from == to => x,
        (ElementType::Half, ElementType::Float) => x,
        (ElementType::Int, ElementType::Unsigned) | (ElementType::Unsigned, ElementType::Int) => x,
        _ => to.encode(from.decode(x)),
    }
}

/// Takes one more input into a running result. Floats round and integers wrap.
#[inline]
fn combine(op: Op, element: ElementType, total: Word, x: Word) -> Word {
    if element.is_floating() {
        let (total, x) = (f32::from_bits(total), f32::from_bits(x));
        let result = match op {
            Op::Max => return if x > total { x } else { total }.to_bits(),
            Op::Min => return if x < total { x } else { total }.to_bits(),
            _ => op.exactly(total.into(), x.into()) as f32,
        };
        return word(if element == ElementType::Half { round_to_half(result) } else { result });
    }
    let result = match op {
        Op::Add => total.wrapping_add(x),
        Op::SquareAdd => total.wrapping_add(x.wrapping_mul(x)),
        Op::Mul => total.wrapping_mul(x),
        _ => element.encode(op.exactly(element.decode(total), element.decode(x))),
    };
    if element == ElementType::Bool { result.min(1) } else { result }
}
