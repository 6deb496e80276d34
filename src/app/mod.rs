//! The page, the command line and the public library.

#[cfg(feature = "cli")]
pub mod cli;
pub mod engine;
pub mod library;
pub mod store;
#[cfg(feature = "page")]
pub mod ui;
#[cfg(feature = "page")]
pub mod worker;
