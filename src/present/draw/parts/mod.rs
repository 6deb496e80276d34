//! The marks that several views share, so that each thing looks the same wherever it is drawn.

mod arrow;
mod band;
mod card;
mod cell;
mod chip_grid;
mod chip_map;
mod clock;
mod legend;
mod table;
mod ticks;
mod tile_labels;

pub use arrow::Arrow;
pub use band::band;
pub use card::TileCard;
pub use cell::{Lettering, empty_cell, plain_cell, trail_mark, value_tag};
pub use chip_grid::ChipGrid;
pub use chip_map::{ChipMap, Fan};
pub use clock::{clock, clock_height, clock_labels, clock_span, program_clock, with_other_steps};
pub use legend::legend;
pub use table::table;
pub use ticks::whole_ticks;
pub use tile_labels::TileLabel;
