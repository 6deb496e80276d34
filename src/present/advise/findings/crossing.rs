//! The finding about traffic between IPUs.

use super::finding::Finding;
use crate::core::ipu::Cycles;
use crate::core::study::Study;
use crate::core::words::{count, percent};
use crate::present::explain::{Jump, text};

/// It points at the first of the steps in which most bytes cross.
pub fn traffic_between_ipus(study: &Study) -> Option<Finding> {
    let steps = study.cost.numbered_steps();
    let steps: Vec<_> = steps.filter(|(_, cost)| !cost.traffic.crossing.is_empty()).collect();
    let &(number, worst) =
        steps.iter().rev().max_by_key(|(_, cost)| cost.traffic.crossing.total())?;
    let added: Cycles = steps.iter().map(|(_, cost)| cost.added_by_crossing).sum();

    let crossing = worst.traffic.crossing.total().0;
    let figures = format!(
        ", {} of {} ({}) cross between IPUs.",
        count(crossing),
        worst.traffic.total,
        percent(crossing, worst.traffic.total.0)
    );
    let mut text = text!["PopLibs takes no care to keep traffic on one chip: in ", number, figures];
    if steps.len() > 1 {
        let in_all = study.cost.exchanged_between_ipus();
        text += format!(" In all, {in_all} cross in {} exchanges.", count(steps.len()));
    }
    text += format!(" The links and the wider sync add ≈{added}, at assumed speeds.");
    Some(Finding {
        kind: "traffic between IPUs".into(),
        text,
        cycles: Some(added),
        culprit: Jump::step(number),
    })
}
