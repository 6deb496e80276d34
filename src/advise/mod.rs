//! Why a plan costs what it does, and what would cost less.

mod candidates;
mod findings;
mod search;
mod sweep;

pub use findings::{Finding, findings};
pub use search::{Suggestion, search};
pub use sweep::{Axis, Sweep, SweepPoint, sweep};

use crate::scenario::Scenario;

/// The scenario without its values, which no plan needs, so that trial copies are cheap.
fn bare(scenario: &Scenario) -> Scenario {
    let mut bare = scenario.clone();
    let tensor = bare.tensor_mut();
    (tensor.data, tensor.npy, tensor.sample) = (None, None, None);
    bare.reduce.iter_mut().for_each(|reduce| reduce.initial = None);
    bare.top_k.iter_mut().for_each(|top_k| top_k.values = None);
    bare
}
