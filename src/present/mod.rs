//! Words, pictures and other people's file formats. It knows nothing of the page or the terminal.

pub mod advise;
pub mod draw;
pub mod explain;
pub mod export;
pub mod import;
pub mod lessons;
pub mod render;
