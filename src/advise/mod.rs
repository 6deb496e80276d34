//! Why a plan costs what it does, and what would cost less.

mod candidates;
mod crossing;
mod findings;
mod search;
mod sweep;
mod workers;

pub use findings::{Finding, findings};
pub use search::{Suggestion, search};
pub use sweep::{Axis, Sweep, SweepPoint, sweep};
