//! The marks that several views share, so that each thing looks the same wherever it is drawn.

mod arrow;
mod cell;
mod chip_grid;
mod chip_map;
mod clock;
mod table;

pub use arrow::Arrow;
pub use cell::{Lettering, empty_cell, plain_cell};
pub use chip_grid::ChipGrid;
pub use chip_map::{ChipMap, Fan, TileLabel};
pub use clock::{clock, clock_height, clock_span};
pub use table::table;
