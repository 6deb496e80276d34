//! The captions of an element-wise step, and of the exchange that brings it its inputs.

use super::Sentence;
use crate::core::cost::StepCost;
use crate::core::program::{Elementwise, Step, VertexStats};
use crate::core::study::GroupStudy;
use crate::core::words::{count, plural};
use crate::present::explain::phrases::tiles_do;
use crate::present::explain::{formula, read_names};
use itertools::Itertools;

/// What is to be done, before the first step.
pub fn task(study: &GroupStudy, goal: &Elementwise) -> String {
    let outputs = study.routine.outputs[0].elements();
    let formula = formula(goal.formula, &read_names(study));
    format!("{} will be computed as {formula}.", plural(outputs, "output"))
}

pub fn applying(study: &GroupStudy, goal: &Elementwise, step: &Step) -> Sentence {
    let outputs: usize = step.action.vertex_stats().map(VertexStats::all_outputs).sum();
    let what = format!(
        "{} {} for {}.",
        tiles_do(step.action.tile_steps().len(), "compute"),
        formula(goal.formula, &read_names(study)),
        plural(outputs, "element")
    );
    Sentence { heading: "Compute", what }
}

pub fn fetching(study: &GroupStudy, cost: &StepCost) -> Sentence {
    let routine = &study.routine;
    let names = read_names(study);
    // An input that lies as the output does is already where it is needed.
    let output = &routine.outputs[0];
    let moved = routine.inputs.iter().zip(names).filter(|(input, _)| {
        input.elements() != output.elements() || input.mapping != output.mapping
    });
    let cargo = moved.map(|(_, name)| name).unique().join(" and ");
    let cargo = if cargo.is_empty() { "the input" } else { &cargo };
    let traffic = &cost.traffic;
    let receivers = traffic.receivers();
    let mut what = format!(
        "{} values of {cargo} to the {} them.",
        tiles_do(traffic.senders(), "send"),
        match receivers {
            1 => "one tile that needs".into(),
            tiles => format!("{} tiles that need", count(tiles)),
        }
    );
    let sent = routine.target.each_tile().map(|tile| traffic.sent(tile)).sum();
    if traffic.total > sent {
        what += &format!(
            " A value is sent once for all its readers, so {sent} arrive as {}.",
            traffic.total
        );
    }
    Sentence { heading: "Exchange", what }
}
