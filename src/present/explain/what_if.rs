//! Saying that a plan is not PopLibs', because its thresholds are not.

use crate::core::thresholds::{PlannerOptions, Threshold};
use crate::core::words::count;
use itertools::Itertools;

/// Nothing for PopLibs' own plan.
pub fn not_poplibs(planner: PlannerOptions) -> Option<String> {
    let change = |threshold: Threshold| {
        format!("{threshold} is {}, not {}", count(planner.get(threshold)), threshold.usual())
    };
    let changes = planner.changed().map(change).join("; ");
    (!changes.is_empty()).then(|| format!("This is not PopLibs' plan: {changes}."))
}
