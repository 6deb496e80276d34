//! Worker cycles for casts, maps and fills. Those of a cast are PopLibs' own estimates.

use crate::core::ipu::{ElementType, Op, WORKERS};
use crate::core::program::{Kernel, VertexKind, VertexStats};

/// Entering the inner loop and leaving it.
const PROLOGUE: u64 = 19;
/// Dividing the elements among the six workers.
const DIVISION: u64 = 20;
/// Reading the state of a vertex that has one worker.
const LONE_ENTRY: u64 = 5;
/// PopLibs gives a cast of up to this many vectors to one worker, as dividing it would cost more.
const LONE_VECTORS: usize = 6;

/// How long the vertex keeps each worker that it takes.
pub fn worker_cycles(vertex: &VertexStats) -> u64 {
    let pass = Pass::of(vertex.kernel);
    if is_lone_cast(vertex) {
        return LONE_ENTRY + PROLOGUE + pass.cast_cycles(vertex.outputs);
    }
    let elements = vertex.outputs.div_ceil(WORKERS);
    let work = if is_cast(vertex) {
        pass.cast_cycles(elements)
    } else {
        let vectors = elements.div_ceil(pass.width) as u64;
        vectors * pass.cycles_per_vector * (1 + operations(vertex.kernel))
    };
    DIVISION + PROLOGUE + work
}

/// Whether it is a cast so short that it takes only one worker.
pub fn is_lone_cast(vertex: &VertexStats) -> bool {
    let Kernel { input, output, .. } = vertex.kernel;
    let width = input.vector_width().min(output.vector_width());
    is_cast(vertex) && vertex.outputs <= LONE_VECTORS * width
}

/// A map that only changes the type is a cast, and a cast that changes no bits is a copy.
fn is_cast(vertex: &VertexStats) -> bool {
    matches!(vertex.kind, VertexKind::Cast | VertexKind::Map)
        && operations(vertex.kernel) == 0
        && !vertex.kernel.input.has_bits_of(vertex.kernel.output)
}

/// How many of squaring, scaling and updating it does.
fn operations(kernel: Kernel) -> u64 {
    u64::from(kernel.op == Op::SquareAdd)
        + u64::from(kernel.scale.is_some())
        + u64::from(kernel.update)
}

/// One trip through the elements.
struct Pass {
    width: usize,
    cycles_per_vector: u64,
}

impl Pass {
    fn of(Kernel { input, output, .. }: Kernel) -> Self {
        match (input, output) {
            _ if input.has_bits_of(output) => {
                Self { width: output.vector_width(), cycles_per_vector: 1 }
            }
            // Four floats take two loads.
            (ElementType::Float, ElementType::Half) => Self { width: 4, cycles_per_vector: 2 },
            (ElementType::Half, ElementType::Float) => Self { width: 2, cycles_per_vector: 1 },
            _ => Self { width: 1, cycles_per_vector: 2 },
        }
    }

    /// After the whole vectors, each bit of the remainder takes a test, and if set a cast and a store.
    fn cast_cycles(&self, elements: usize) -> u64 {
        let tests = self.width.ilog2();
        let leftovers = (elements % self.width).count_ones();
        (elements / self.width) as u64 * self.cycles_per_vector + u64::from(tests + 2 * leftovers)
    }
}
