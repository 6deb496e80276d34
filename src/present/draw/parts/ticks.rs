//! Ticks at round figures, as plotters chooses them.

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordi64;
use std::ops::Range;

/// At most `most` round whole numbers within a range, ends included.
pub fn whole_ticks(range: Range<f64>, most: usize) -> Vec<f64> {
    let first = range.start.ceil() as i64;
    let last = range.end.floor() as i64;
    if most == 0 || last < first {
        return Vec::new();
    }
    let ticks = RangedCoordi64::from(first..last).key_points(most);
    ticks.into_iter().map(|tick| tick as f64).collect()
}
