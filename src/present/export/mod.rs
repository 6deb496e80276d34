//! Other people's formats, going out.

mod cpp;
mod dot;
mod figure;
mod iframe;
mod json_line;
mod npy;
mod operations;
mod plan;
mod repaint;
mod request;
mod result;
mod saved;
mod svg;
mod sweep;
mod table;
mod trace;

pub use cpp::{ChangedLine, changed_lines, cpp, statements};
pub use dot::dot;
pub use figure::{Figure, FileKind, Preview, parse_dpi, parse_steps};
pub use iframe::iframe;
pub use json_line::{json_line, write_json_line};
pub use npy::npy;
pub use operations::operations_csv;
pub use plan::plan_json;
pub use request::{Export, ExportedFile, Format, Material, scenario_file};
pub use result::GatheredResults;
pub use saved::{self_contained, with_data};
pub use svg::svg;
pub use sweep::{SweptRow, sweep_csv};
pub use table::tile_csv;
pub use trace::trace;
