//! Facts about the hardware: chips, element types, operations and units.

mod chip;
mod element;
mod function;
mod op;
mod target;
mod units;

pub use chip::{Chip, EXCHANGE_BYTES_PER_CYCLE, Kernels, WORD_BYTES, WORKERS};
pub use element::{ElementType, HALF_MAX, Word, round_to_half};
pub use function::Function;
pub use op::Op;
pub use target::Target;
pub use units::{Bytes, Clock, Cycles, Ipu, Tile};
