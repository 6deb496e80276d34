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

mod library;
mod named;

pub use library::{Memory, Plan, Run, Scenario, Stage, Step, StepKind, Tensor};
#[doc(inline)]
pub use problem::Problem;

// The modules below are no part of the interface, and change freely. The binaries, the tests and
// the benchmarks are other crates, and need to reach them. `docs/architecture.md` maps them.
#[doc(hidden)]
pub mod advise;
#[doc(hidden)]
pub mod check;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod cost;
#[doc(hidden)]
pub mod draw;
#[doc(hidden)]
pub mod engine;
#[doc(hidden)]
pub mod explain;
#[doc(hidden)]
pub mod export;
#[doc(hidden)]
pub mod funnel;
#[doc(hidden)]
pub mod import;
#[doc(hidden)]
pub mod index;
#[doc(hidden)]
pub mod ipu;
#[doc(hidden)]
pub mod layout;
#[doc(hidden)]
pub mod lessons;
#[doc(hidden)]
pub mod plan;
#[doc(hidden)]
pub mod problem;
#[doc(hidden)]
pub mod program;
#[doc(hidden)]
pub mod render;
#[doc(hidden)]
pub mod scenario;
#[doc(hidden)]
pub mod sim;
#[doc(hidden)]
pub mod store;
#[doc(hidden)]
pub mod study;
#[doc(hidden)]
pub mod thresholds;
#[cfg(feature = "page")]
#[doc(hidden)]
pub mod ui;
#[doc(hidden)]
pub mod words;
#[cfg(feature = "page")]
#[doc(hidden)]
pub mod worker;
