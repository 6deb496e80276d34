//! PopLibs' own estimates for its reduce vertices, in worker cycles, quirks and all.

use super::reduction::Reduction;
use crate::ipu::{ElementType, Op};
use crate::program::Kernel;

/// PopLibs counts one output too few here, so a one-output vertex seems free of its length.
pub fn continuous(kernel: Kernel, outputs: usize, length: usize) -> u64 {
    kernel.continuous_cycles(outputs - 1, length)
}

/// `repeats` walks of `rows` rows each.
pub fn strided(kernel: Kernel, outputs: usize, rows: usize, repeats: usize) -> u64 {
    use ElementType::{Float, Half};
    let Kernel { op, input, output, update, .. } = kernel;
    let [set, add_to] = match (input, op, output) {
        // PopLibs' table has no entry for this, so it stores for free.
        (Half, Op::SquareAdd, _) => [0, 0],
        (Half, Op::Add, Half) => [7, 9],
        (Half, Op::Add, _) => [6, 11],
        (Half, Op::LogAdd, Half) => [7, 22],
        (Half, Op::LogAdd, _) => [7, 56],
        (Half, ..) => [7, 10],
        (_, Op::LogAdd, Half) => [2, 13],
        (_, Op::LogAdd, _) => [2, 27],
        (_, _, Half) => [2, 4],
        _ => [2, 5],
    };
    let drain = match (input, op) {
        (Half, _) => 1,
        (_, Op::Add) => 3,
        _ => 2,
    };
    let per_row = match (op, input) {
        (Op::LogAdd, _) if repeats > 1 => 20,
        (Op::LogAdd, Float) => 23,
        (Op::LogAdd, _) => 13,
        _ => 1,
    };
    let per_vector = 3
        + drain
        + if update { add_to } else { set }
        + repeats as u64 * (3 + per_row * (rows as u64 - 1));
    16 + per_vector * outputs.div_ceil(input.vector_width()) as u64
}

/// The general and scalar-output vertices, given each reduction and how many like it there are.
pub fn listed<'a>(kernel: Kernel, reductions: impl Iterator<Item = (&'a Reduction, usize)>) -> u64 {
    let compiled = matches!(kernel.op, Op::LogAdd | Op::LogicalAnd | Op::LogicalOr);
    let each = |reduction| {
        if compiled {
            compiled_reduction(kernel, reduction)
        } else {
            vectorised_reduction(kernel, reduction)
        }
    };
    (if compiled { 31 } else { 33 })
        + reductions.map(|(reduction, like)| each(reduction) * like as u64).sum::<u64>()
}

fn compiled_reduction(kernel: Kernel, reduction: &Reduction) -> u64 {
    let per_value = 24
        + if kernel.op == Op::LogAdd { 12 } else { 1 }
        + u64::from(kernel.input != kernel.output);
    8 + 22 * reduction.list_len() as u64 + per_value * reduction.elements as u64
}

/// Whole vectors of columns go through one loop, and each power of two in the remainder through another.
fn vectorised_reduction(kernel: Kernel, reduction: &Reduction) -> u64 {
    let accumulates = u64::from(kernel.op.accumulates());
    let vector = if kernel.op.accumulates() {
        kernel.input.accumulator_width()
    } else {
        kernel.input.vector_width()
    };
    let loads = |width: usize| width.div_ceil(kernel.input.vector_width()) as u64;
    let store = |width: usize| {
        (2 + u64::from(kernel.update)) * width.min(kernel.output.vector_width()) as u64
            + accumulates
    };
    let (pointers, rows) = (10 * reduction.list_len() as u64, reduction.rows() as u64);

    let whole = 4
        + 2 * accumulates
        + store(vector)
        + pointers
        + rows * (5 + 2 * accumulates + loads(vector));
    let remainders =
        (0..vector.ilog2()).map(|bit| 1 << bit).filter(|width| reduction.width & width != 0);
    let ragged: u64 = remainders
        .map(|width| 2 + 2 * accumulates + store(width) + pointers + rows * (5 + loads(width)))
        .sum();
    24 + 2 * u64::from(vector.ilog2()) + (reduction.width / vector) as u64 * whole + ragged
}
