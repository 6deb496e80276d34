//! PopLibs' own estimates for its reduce vertices, in worker cycles, quirks and all.
//!
//! The constants count instructions in PopLibs' vertices, and have no other meaning.

use super::reduction::Reduction;
use crate::core::ipu::ElementType::{Float, Half};
use crate::core::ipu::Op;
use crate::core::program::Kernel;

/// PopLibs counts one output too few here, so a one-output vertex seems free of its length.
pub fn continuous(kernel: Kernel, outputs: usize, length: usize) -> u64 {
    kernel.continuous_cycles(outputs - 1, length)
}

/// For each vector of outputs, `repeats` walks of `rows` rows each.
pub fn strided(kernel: Kernel, outputs: usize, rows: usize, repeats: usize) -> u64 {
    const SET_UP: u64 = 16;
    const LOOP_OVERHEAD: u64 = 3;
    let Kernel { op, input, .. } = kernel;
    let per_row = match (op, input) {
        (Op::LogAdd, _) if repeats > 1 => 20,
        (Op::LogAdd, Float) => 23,
        (Op::LogAdd, _) => 13,
        _ => 1,
    };
    let drain = match (op, input) {
        (_, Half) => 1,
        (Op::Add, _) => 3,
        _ => 2,
    };
    let walk = LOOP_OVERHEAD + per_row * (rows as u64 - 1);
    let per_vector = LOOP_OVERHEAD + repeats as u64 * walk + drain + strided_store(kernel);
    SET_UP + per_vector * outputs.div_ceil(input.vector_width()) as u64
}

fn strided_store(Kernel { op, input, output, update, .. }: Kernel) -> u64 {
    let (to_overwrite, to_update) = match (input, op, output) {
        // PopLibs' table has no entry for this, so it stores for free.
        (Half, Op::SquareAdd, _) => (0, 0),
        (Half, Op::Add, Half) => (7, 9),
        (Half, Op::Add, _) => (6, 11),
        (Half, Op::LogAdd, Half) => (7, 22),
        (Half, Op::LogAdd, _) => (7, 56),
        (Half, ..) => (7, 10),
        (_, Op::LogAdd, Half) => (2, 13),
        (_, Op::LogAdd, _) => (2, 27),
        (_, _, Half) => (2, 4),
        _ => (2, 5),
    };
    if update { to_update } else { to_overwrite }
}

/// A general or scalar-outputs vertex, less its reductions.
pub fn listed_set_up(kernel: Kernel) -> u64 {
    if is_compiled(kernel.op) { 31 } else { 33 }
}

/// One reduction in a general or scalar-outputs vertex.
pub fn listed_reduction(kernel: Kernel, reduction: &Reduction) -> u64 {
    if is_compiled(kernel.op) {
        compiled_reduction(kernel, reduction)
    } else {
        vectorised_reduction(kernel, reduction)
    }
}

/// Whether the estimate is for C++, and not for assembly.
fn is_compiled(op: Op) -> bool {
    matches!(op, Op::LogAdd | Op::LogicalAnd | Op::LogicalOr)
}

fn compiled_reduction(kernel: Kernel, reduction: &Reduction) -> u64 {
    const SET_UP: u64 = 8;
    const PER_LIST_ENTRY: u64 = 22;
    const LOOP_OVERHEAD: u64 = 24;
    let arithmetic = if kernel.op == Op::LogAdd { 12 } else { 1 };
    let conversion = u64::from(kernel.input != kernel.output);
    let per_value = LOOP_OVERHEAD + arithmetic + conversion;
    SET_UP + PER_LIST_ENTRY * reduction.list_len() as u64 + per_value * reduction.elements as u64
}

/// Whole vectors of columns go through one loop, and each power of two in the rest through another.
fn vectorised_reduction(kernel: Kernel, reduction: &Reduction) -> u64 {
    const SET_UP: u64 = 24;
    const PER_LIST_ENTRY: u64 = 10;
    const ROW_OVERHEAD: u64 = 5;
    let Kernel { op, input, output, update, .. } = kernel;
    let vector = if op.accumulates() { input.accumulator_width() } else { input.vector_width() };
    let accumulates = u64::from(op.accumulates());
    let rows = reduction.rows() as u64;
    let pass_over = |width: usize| {
        let pointers = PER_LIST_ENTRY * reduction.list_len() as u64;
        let loads = width.div_ceil(input.vector_width()) as u64;
        let stores = (2 + u64::from(update)) * width.min(output.vector_width()) as u64;
        pointers + rows * (ROW_OVERHEAD + loads) + stores + 3 * accumulates
    };

    let per_vector = 4 + pass_over(vector) + 2 * accumulates * rows;
    let mut cycles = SET_UP + (reduction.width / vector) as u64 * per_vector;
    for width in (0..vector.ilog2()).map(|bit| 1 << bit) {
        // Each narrower loop is tested for, whether or not it is needed.
        cycles += 2;
        if reduction.width & width != 0 {
            cycles += 2 + pass_over(width);
        }
    }
    cycles
}
