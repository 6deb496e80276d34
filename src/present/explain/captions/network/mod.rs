//! The words of a network's pictures.

pub mod labels;
pub mod meeting;
pub mod runs;
mod step;

pub use step::caption;
