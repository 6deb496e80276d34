//! How often a value is rounded to half on its way to a result. This needs no values.

use crate::core::ipu::{ElementType, Kernels, Op};
use crate::core::program::{Routine, Step, VertexKind, VertexStats};

/// The longest chain of roundings to half, taking the longest vertex of each step. A result's
/// error grows with it: a long `log_add` in half stalls, where a tree of short ones does not.
pub fn half_roundings(routine: &Routine) -> usize {
    let longest = |step: &Step| {
        step.action.vertex_stats().map(|stats| of_vertex(stats, routine.target.kernels)).max()
    };
    routine.steps.iter().filter_map(longest).sum()
}

fn of_vertex(stats: &VertexStats, kernels: Kernels) -> usize {
    let kernel = stats.kernel;
    let only_chooses = matches!(kernel.op, Op::Min | Op::Max | Op::LogicalAnd | Op::LogicalOr);
    // A chip sums a convolution's last few columns in half, unless they fill a vector.
    let has_half_tail = kernels == Kernels::Chip
        && stats.kind == VertexKind::ConvGeneral
        && !stats.outputs.is_multiple_of(ElementType::Half.vector_width());
    let works_in_half =
        kernel.input == ElementType::Half && (has_half_tail || !kernel.op.accumulates());
    if stats.kind.applies_formula() {
        usize::from(kernel.output == ElementType::Half)
    } else if only_chooses {
        0
    } else if works_in_half {
        stats.inputs / stats.outputs.max(1)
    } else {
        usize::from(kernel.output == ElementType::Half)
    }
}
