//! Plans and simulates reductions, top-k, softmax and norms on a Graphcore IPU, as PopLibs runs them.
//!
//! A [`Scenario`] gives a [`Plan`], with its stages and estimated costs, and a [`Run`], with the
//! values that the plan computes. Bad input gives a [`Problem`], never a panic.
//!
//! ```
//! use tilescope::{Memory, Scenario};
//!
//! let scenario = Scenario::parse(
//!     r#"{
//!         "version": 1,
//!         "target": {"tiles": 2},
//!         "reduce": {
//!             "input": {
//!                 "shape": [2, 3],
//!                 "data": [1, 2, 3, 10, 20, 30],
//!                 "mapping": {"kind": "grid", "split": [2, 1]}
//!             },
//!             "dims": [0]
//!         }
//!     }"#,
//! )?;
//!
//! // Each tile holds one row, so some values must be sent between tiles.
//! let plan = scenario.plan()?;
//! assert!(plan.exchanged_bytes > 0);
//! assert_eq!(plan.memory, Memory::Fits);
//!
//! assert_eq!(scenario.run()?.output.values, [11.0, 22.0, 33.0]);
//! # Ok::<(), tilescope::Problem>(())
//! ```

#![deny(missing_docs)]
// The page and the command line each use part of the crate, so only a build of both can find dead code.
#![cfg_attr(not(all(feature = "cli", feature = "page")), allow(dead_code, unused_imports))]

#[doc(hidden)]
mod app;
#[doc(hidden)]
mod core;
#[doc(hidden)]
mod present;

pub use crate::app::library::{Memory, Plan, Run, Scenario, Stage, Step, StepKind, Tensor};
pub use crate::core::problem::Problem;

/// The entry point of the command line.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use crate::app::cli::main as run_command_line;

/// The entry points of the site's three WebAssembly modules.
#[cfg(feature = "page")]
#[doc(hidden)]
pub use crate::app::{
    ui::start_page,
    worker::{answer_request, render_job},
};

/// Every module, for the tests and benchmarks, which are other crates. None of it is part of the
/// library's interface.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    pub use crate::app::*;
    pub use crate::core::*;
    pub use crate::present::*;
}
