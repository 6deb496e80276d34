//! tilescope shows what Graphcore's PopLibs does with a reduction, a convolution's partial sums or a top-k.
//! `docs/architecture.md` maps the modules.

pub mod advise;
pub mod check;
#[cfg(feature = "cli")]
pub mod cli;
pub mod cost;
pub mod draw;
pub mod engine;
pub mod explain;
pub mod export;
pub mod funnel;
pub mod import;
pub mod index;
pub mod ipu;
pub mod layout;
mod named;
pub mod plan;
pub mod problem;
pub mod program;
pub mod scenario;
pub mod sim;
pub mod store;
pub mod study;
#[cfg(feature = "page")]
pub mod ui;
pub mod words;
#[cfg(feature = "page")]
mod worker;
