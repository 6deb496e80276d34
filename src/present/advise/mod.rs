//! Why a plan costs what it does, and what would cost less.

mod cores;
mod findings;
mod search;
mod sweep;

pub use findings::{Finding, findings};
#[cfg(feature = "internals")]
pub use search::Demand;
pub use search::{Advice, Freedom, News, Suggestion, search};
pub use sweep::{Axis, Figures, Sweep, SweepPoint, SweepRange, plan_each, sweep};
