//! tilescope shows what Graphcore's PopLibs does with a reduction, a convolution's partial sums or a top-k.
//! `docs/architecture.md` maps the modules.

pub mod advise;
pub mod check;
pub mod draw;
#[cfg(not(target_arch = "wasm32"))]
pub mod cli;
pub mod engine;
pub mod export;
pub mod import;
pub mod report;
pub mod study;
pub mod cost;
pub mod ipu;
pub mod layout;
mod named;
pub mod plan;
pub mod problem;
pub mod program;
pub mod scenario;
pub mod sim;
pub mod words;
