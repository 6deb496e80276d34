//! The words of the pictures: each view's headline and line of why, and the labels of its parts.

pub mod cards;
pub mod charts;
pub mod fold;
pub mod groups;
pub mod layer;
pub mod map;
pub mod network;
pub mod piece;
pub mod plan;
pub mod quantity;
pub mod sweep;
pub mod tensor;
pub mod tiles;
pub mod timeline;

use super::SectionBlock;
use super::{Text, comparison as differences, headline, memory_verdict, narrate_for, not_poplibs};
use crate::core::cost::Verdict;
use crate::core::index::{OperationIndex, StepNumber};
use crate::core::study::{GroupStudy, Study};
use crate::core::words::{count, percent};
use serde::{Deserialize, Serialize};

/// What a picture says in words.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Caption {
    /// What is happening, or what the picture finds. It has no full stop.
    pub headline: String,
    /// One line on why that is, and on what to follow.
    pub why: Text,
}

/// The note above cells in which [`Number::digits`](super::Number::digits) has left out a mark.
pub const ROUNDED: &str = "values are rounded";

/// What the clock calls the steps of other groups.
pub const EARLIER: &str = "earlier";
pub const LATER: &str = "later";

/// A headline in a figure, which has no clock to number its step.
pub fn at_step(step: StepNumber, last: StepNumber, headline: &str) -> String {
    format!("Step {step} of {last} · {headline}")
}

/// The caption of a view of one group, in a step in which only other groups have work.
pub fn waiting(whole: &Study, operation: OperationIndex, step: StepNumber) -> Caption {
    let why = narrate_for(whole, operation, step).what.into();
    Caption { headline: "This operation has no work in this step".into(), why }
}

/// A step of a plan that has no words of its own here.
pub fn any_step(study: &GroupStudy, step: StepNumber) -> Caption {
    let story = super::narrate_group(study, step);
    Caption { headline: format!("{}: {}", story.heading, story.stage), why: story.what.into() }
}

/// The line under a figure's title.
pub fn totals(study: &Study) -> String {
    let (verdict, _) = memory_verdict(study);
    format!("{} · {verdict}", headline(study))
}

/// The memory verdict, unless the plan simply fits.
pub fn memory_warning(study: &Study) -> Option<String> {
    let (verdict, _) = memory_verdict(study);
    (study.footprint.verdict() != Verdict::Fits).then_some(verdict)
}

/// The caption of plan A beside plan B.
pub fn comparison(a: &Study, b: &Study) -> Caption {
    let [of_a, of_b] = [a, b].map(|study| study.cost.cycles().0);
    let headline = if of_a == of_b {
        "A and B take the same estimated time".into()
    } else if of_b >= 2 * of_a {
        format!("B takes ≈{:.1} times as many cycles as A", of_b as f64 / of_a as f64)
    } else {
        let way = if of_b < of_a { "fewer" } else { "more" };
        format!("B takes an estimated {} {way} cycles than A", percent(of_a.abs_diff(of_b), of_a))
    };
    let mut why = Text::from(format!("A takes ≈{} cycles and B ≈{}.", count(of_a), count(of_b)));
    for block in differences(a, b).blocks {
        if let SectionBlock::Text(remark) | SectionBlock::Note(remark) = block {
            why += " ";
            why += remark;
        }
    }
    Caption { headline, why }
}

/// The headline of the shorter of two compared plans, while the other goes on.
pub fn finished(last: StepNumber) -> String {
    format!("It finished in step {last}")
}

/// What follows the name of one of two compared plans.
pub fn compared_plan(study: &Study) -> String {
    let mark = if study.program.planner.is_poplibs() { "" } else { " · not PopLibs' plan" };
    format!("{}{mark}", headline(study))
}

/// A figure's last line. Even a bare figure must not pass for PopLibs' plan if it is not.
pub fn footnote(
    study: &Study,
    pinned: Option<&Study>,
    is_bare: bool,
    is_brief: bool,
) -> Option<String> {
    const FOLLOWS: &str = "The plan follows PopLibs 3.4.";
    let departure = |study: &Study| not_poplibs(study.program.planner);
    let own = departure(study);
    let origins = match pinned.map(departure) {
        Some(of_pinned) if of_pinned != own => {
            let [a, b] = [of_pinned, own].map(|origin| origin.unwrap_or(FOLLOWS.into()));
            Some(format!("A: {a} B: {b}"))
        }
        _ => own,
    };
    if is_bare {
        return origins;
    }
    let origins = origins.unwrap_or(FOLLOWS.into());
    if is_brief {
        return Some(format!("{origins} ≈ is approximate. By tilescope."));
    }
    Some(format!("{origins} Numbers marked ≈ are estimated or rounded. Drawn by tilescope."))
}
