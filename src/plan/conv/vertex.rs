//! The vertex that adds a convolution's partials: its variant, and PopLibs' estimate for it.

use crate::ipu::{Chip, ElementType, WORKERS};
use crate::program::{Kernel, Slow, VertexKind};

/// The single-input vertex keeps its fetched rows within two memory elements, which a Mk1 cannot spare.
const SINGLE_INPUT_BYTES: u64 = 32_768;

pub fn choose(
    chip: Chip,
    element: ElementType,
    rows: usize,
    columns: usize,
    fast: bool,
) -> (VertexKind, Option<Slow>) {
    if rows == 1 {
        (VertexKind::Cast, None)
    } else if !columns.is_multiple_of(element.accumulator_width()) {
        (VertexKind::ConvGeneral, Some(Slow::RaggedWidth))
    } else if fast {
        (VertexKind::ConvFast, None)
    } else if chip != Chip::Mk1 && element.bytes((rows - 1) * columns).0 <= SINGLE_INPUT_BYTES {
        (VertexKind::ConvSingleInput, None)
    } else {
        (VertexKind::ConvGeneral, Some(Slow::TooManyFetchedRows))
    }
}

/// In tile cycles.
pub fn estimate(kind: VertexKind, kernel: Kernel, rows: usize, columns: usize) -> u64 {
    let (half_in, float_out) = (
        u64::from(kernel.input == ElementType::Half),
        u64::from(kernel.output == ElementType::Float),
    );
    let (vector, rows, workers) = (kernel.input.accumulator_width(), rows as u64, WORKERS as u64);
    let (whole, ragged) = ((columns / vector) as u64, columns % vector);
    match kind {
        VertexKind::Cast => 0,
        VertexKind::ConvGeneral => {
            let loops = whole + u64::from(ragged.count_ones());
            let short_last_turn = loops % workers != 0 && ragged != 0;
            let (turns, last) = if short_last_turn {
                (loops / workers, 2 * rows + 13 - 2 * half_in)
            } else {
                (loops.div_ceil(workers), 0)
            };
            workers * (32 + last + turns * (3 * rows + 6 + float_out + 2 * half_in))
        }
        _ => {
            let per_row = if kind == VertexKind::ConvFast { 1 } else { 2 };
            33 + workers
                * (20
                    + whole.div_ceil(workers)
                        * (per_row * (rows - 1) + 7 + float_out + 2 * half_in))
        }
    }
}
