//! How a plan turned out: its values, and whether it fits.

mod memory;
mod proof;
mod result;

pub use memory::{memory_verdict, part_name, tile_memory};
pub use result::{LISTED_OUTPUTS, error_words, notices, outputs, overflow, result, rounding};
