//! What is said of an exchange on several IPUs.

use crate::core::cost::{StepCost, link_bytes_per_cycle};
use crate::core::ipu::{Bytes, Target};
use crate::core::words::percent;

/// A sentence to follow another, on how much of it changes IPU. It is empty if nothing could.
pub fn share(target: Target, cost: &StepCost) -> String {
    let all = cost.traffic.total;
    let crossing = cost.traffic.crossing.total();
    if !target.has_several_ipus() || all == Bytes(0) {
        String::new()
    } else if crossing == Bytes(0) {
        " Nothing crosses between IPUs.".into()
    } else if crossing == all {
        " Every byte crosses between IPUs.".into()
    } else {
        format!(" IPU links carry {crossing} ({}).", percent(crossing.0, all.0))
    }
}

/// Why it takes longer than its tiles' own bytes would, if it does.
pub fn link_limit(target: Target, cost: &StepCost) -> Option<String> {
    let cycles = cost.held_by_links(target)?;
    let crossing = &cost.traffic.crossing;
    let ipu = crossing.busiest()?;
    let verb = if crossing.sent(ipu) > crossing.received(ipu) { "sends" } else { "receives" };
    Some(format!(
        "The links set the pace: {ipu} {verb} {} over them, which takes ≈{cycles} at an assumed {} \
         bytes per cycle.",
        crossing.load(ipu),
        link_bytes_per_cycle(target.chip)
    ))
}
