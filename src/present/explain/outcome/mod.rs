//! How a plan turned out: its values, and whether it fits.

mod kernels;
mod memory;
mod notices;
mod outputs;
mod proof;
mod result;

pub use kernels::kernel_notes;
pub use memory::{memory_verdict, memory_verdict_briefly, part_name, tile_memory, tile_shortage};
pub use notices::{notices, overflow, overflow_in, wrong_choices};
pub use outputs::{LISTED_OUTPUTS, outputs};
pub use result::{error_words, result, rounding};
