//! The vertex that adds a convolution's partials: its variant, and PopLibs' estimate for it.

use crate::core::ipu::{Chip, ElementType, WORKERS};
use crate::core::program::{Kernel, Slow, VertexKind};

/// The single-input vertex keeps its fetched rows within two memory elements.
const SINGLE_INPUT_BYTES: u64 = 32_768;

/// What one vertex adds.
#[derive(Clone, Copy)]
pub struct Sum {
    pub kernel: Kernel,
    pub rows: usize,
    pub columns: usize,
}

impl Sum {
    /// The variant, and why it is the slow one if it is.
    pub fn choose_vertex(self, chip: Chip, fast_reduce: bool) -> (VertexKind, Option<Slow>) {
        let element = self.kernel.input;
        if self.rows == 1 {
            (VertexKind::Cast, None)
        } else if !self.columns.is_multiple_of(element.accumulator_width()) {
            (VertexKind::ConvGeneral, Some(Slow::RaggedWidth))
        } else if fast_reduce {
            (VertexKind::ConvFast, None)
        } else if chip == Chip::Mk1 {
            (VertexKind::ConvGeneral, Some(Slow::NoSingleInputOnChip))
        } else if element.bytes((self.rows - 1) * self.columns).0 > SINGLE_INPUT_BYTES {
            (VertexKind::ConvGeneral, Some(Slow::TooManyFetchedRows))
        } else {
            (VertexKind::ConvSingleInput, None)
        }
    }

    /// Estimates a vertex's tile cycles. The constants count instructions in PopLibs' vertices.
    pub fn estimate(self, kind: VertexKind) -> u64 {
        match kind {
            VertexKind::Cast => 0,
            VertexKind::ConvGeneral => self.general_cycles(),
            VertexKind::ConvFast => self.single_input_cycles(1),
            _ => self.single_input_cycles(2),
        }
    }

    /// Workers take turns at the whole vectors of columns, and at each power of two in the rest.
    fn general_cycles(self) -> u64 {
        const WORKER_SET_UP: u64 = 32;
        let workers = WORKERS as u64;
        let rows = self.rows as u64;
        let vector = self.kernel.input.accumulator_width();
        let ragged = self.columns % vector;
        let loops = (self.columns / vector) as u64 + u64::from(ragged.count_ones());
        let per_turn = 3 * rows + 6 + self.conversion_cycles();
        let last_turn_is_short = ragged != 0 && !loops.is_multiple_of(workers);
        let turns = if last_turn_is_short {
            let set_up = if self.kernel.input == ElementType::Half { 11 } else { 13 };
            loops / workers * per_turn + set_up + 2 * rows
        } else {
            loops.div_ceil(workers) * per_turn
        };
        workers * (WORKER_SET_UP + turns)
    }

    fn single_input_cycles(self, cycles_per_row: u64) -> u64 {
        const SUPERVISOR_SET_UP: u64 = 33;
        const WORKER_SET_UP: u64 = 20;
        let vectors = self.columns / self.kernel.input.accumulator_width();
        let turns = vectors.div_ceil(WORKERS) as u64;
        let per_turn = cycles_per_row * (self.rows as u64 - 1) + 7 + self.conversion_cycles();
        SUPERVISOR_SET_UP + WORKERS as u64 * (WORKER_SET_UP + turns * per_turn)
    }

    /// What the types add to each vector's store.
    fn conversion_cycles(self) -> u64 {
        let from_half = if self.kernel.input == ElementType::Half { 2 } else { 0 };
        let to_float = if self.kernel.output == ElementType::Float { 1 } else { 0 };
        from_half + to_float
    }
}
