//! What Graphcore's PopLibs does with a reduction, a convolution's partial sums or a top-k.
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
//! // Each tile holds one row, so some values must change tile.
//! let plan = scenario.plan()?;
//! assert!(plan.exchanged_bytes > 0);
//! assert_eq!(plan.memory, Memory::Fits);
//!
//! assert_eq!(scenario.run()?.output.values, [11.0, 22.0, 33.0]);
//! # Ok::<(), tilescope::Problem>(())
//! ```

#![deny(missing_docs)]

#[doc(hidden)]
mod app;
#[doc(hidden)]
mod core;
#[doc(hidden)]
mod present;

pub use crate::app::library::{Memory, Plan, Run, Scenario, Stage, Step, StepKind, Tensor};
pub use crate::core::problem::Problem;

/// The entry points of the site's three WebAssembly modules.
#[cfg(feature = "page")]
#[doc(hidden)]
pub use crate::app::{
    ui::start_page,
    worker::{answer_request, render_job},
};

/// Every module, for the tests and benchmarks, which are other crates. None of it is part of the
/// library's interface.
#[doc(hidden)]
pub mod internals {
    pub use crate::app::*;
    pub use crate::core::*;
    pub use crate::present::*;
}
