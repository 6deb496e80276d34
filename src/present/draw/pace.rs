//! How long a step's animation lasts, in the page and in a GIF.

use crate::core::index::StepNumber;
use std::time::Duration;

/// A whole plan plays in about this long, within the limits on one step.
const WHOLE_PLAN: Duration = Duration::from_secs(24);
const SHORTEST_PLAYED: Duration = Duration::from_millis(110);
const LONGEST_PLAYED: Duration = Duration::from_millis(1_800);
const SHORTEST_STEPPED: Duration = Duration::from_millis(500);
const LONGEST_STEPPED: Duration = Duration::from_millis(1_400);

/// A played step rests for this fraction of its animation before the next begins.
pub const REST: f64 = 0.1;

/// Each step of a run that ends at `last`, when they are played through.
pub fn played(last: StepNumber) -> Duration {
    even(last).clamp(SHORTEST_PLAYED, LONGEST_PLAYED)
}

/// The same when they are taken one at a time.
pub fn stepped(last: StepNumber) -> Duration {
    even(last).clamp(SHORTEST_STEPPED, LONGEST_STEPPED)
}

fn even(last: StepNumber) -> Duration {
    WHOLE_PLAN / last.0.max(1) as u32
}
