//! Plain sentences about where the cycles go.

mod calls;
mod crossing;
mod finding;
mod layers;
mod memory;
mod network;
mod stages;
mod steps;
mod workers;

pub use finding::Finding;

use crate::core::ipu::Cycles;
use crate::core::program::PlannedCall;
use crate::core::study::Study;
use crate::present::explain;
use memory::memory;
use network::{cliff, idle_rounds, stable_order, top_one};
use stages::{casts, extra_stages};
use std::cmp::Reverse;
use steps::{crowded_exchange, idle_tiles, imbalance, slow_vertices};

/// A cause is worth a finding if it puts at least one in this many of the cycles at stake.
const WORTH_ONE_IN: u64 = 50;

/// Worst first. Stakes overlap, so they do not add up.
pub fn findings(study: &Study) -> Vec<Finding> {
    let rules = [
        slow_vertices,
        imbalance,
        idle_tiles,
        crowded_exchange,
        calls::longest_call,
        layers::statistics_moved_away,
        layers::small_input_first,
        workers::starved_group,
        crossing::traffic_between_ipus,
    ];
    let mut costly: Vec<_> = rules.into_iter().filter_map(|rule| rule(study)).collect();
    // These take a step's cycles to be one operation's, which in a `reduceMany` they are not.
    let least = Cycles(study.cost.cycles().0.div_ceil(WORTH_ONE_IN));
    let is_long_call = |call: &&PlannedCall| {
        !call.plan.is_many() && study.cost.cycles_of(call.steps.clone()) >= least
    };
    for call in study.program.calls.iter().filter(is_long_call) {
        let part = &study.group(call.groups.start);
        let rules = [extra_stages, casts, stable_order, cliff, idle_rounds, top_one];
        for finding in rules.into_iter().filter_map(|rule| rule(part)) {
            let culprit = finding.culprit.choosing(part.routine.members[0].operation);
            costly.push(Finding {
                text: explain::about_part(part, finding.text),
                culprit,
                ..finding
            });
        }
    }
    costly.retain(|finding| finding.cycles.is_some_and(|cycles| cycles >= least));
    costly.sort_by_key(|finding| Reverse(finding.cycles));
    [memory(study), overflow(study)].into_iter().flatten().chain(costly).collect()
}

fn overflow(study: &Study) -> Option<Finding> {
    let link = explain::overflow(study)?;
    Some(Finding {
        kind: "overflow".into(),
        text: link.label.into(),
        cycles: None,
        culprit: link.jump,
    })
}
