//! What is said of an exchange on several IPUs.

use crate::core::cost::StepCost;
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
    let links = cost.held_by_links(target)?;
    let verb = if links.is_sending { "sends" } else { "receives" };
    let which =
        if links.is_between_pairs { "the slower ones between pairs of IPUs" } else { "them" };
    Some(format!(
        "The links set the pace: {} {verb} {} over {which}, which takes ≈{} at an assumed {} \
         bytes per cycle.",
        links.ipu,
        links.bytes,
        links.cycles(),
        links.bytes_per_cycle
    ))
}
