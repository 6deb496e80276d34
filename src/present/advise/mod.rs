//! Why a plan costs what it does, and what would cost less.

mod crossing;
mod findings;
mod network;
mod search;
mod sweep;
mod workers;

pub use findings::{Finding, findings};
pub use search::{Advice, Changes, Demand, Freedom, News, Share, Suggestion, search};
pub use sweep::{Axis, Figures, Sweep, SweepPoint, SweepRange, sweep};
