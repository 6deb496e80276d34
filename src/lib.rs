//! tilescope shows what Graphcore's PopLibs does with a reduction, a convolution's partial sums or a top-k.
//! `docs/architecture.md` maps the modules.

pub mod ipu;
pub mod layout;
mod named;
pub mod plan;
pub mod problem;
pub mod program;
pub mod scenario;
pub mod words;
