//! The row of steps under a picture of the plan, on the same axis as that picture.
//!
//! On screen the row is left empty, and the page lays its scrubber there. A figure paints it.

use super::plain_cell;
use crate::core::index::StepNumber;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::{Space, TextSize};
use crate::present::draw::{Clock, Medium, Subject};
use kurbo::Rect;
use std::ops::Range;

/// The room that the page needs at each end of the row, for its buttons and for the step's number.
const BUTTONS: f64 = 132.0;

/// The height to leave for it, which is 0 where there is to be none.
pub fn clock_height(medium: Medium) -> f64 {
    match medium {
        Medium { has_clock: false, .. } => 0.0,
        Medium { is_live: true, .. } => 44.0,
        Medium { is_live: false, .. } => 22.0,
    }
}

/// The part of a room's width in which steps may lie.
pub fn clock_span(medium: Medium, room: Rect) -> Range<f64> {
    let end = if medium.has_clock && medium.is_live { BUTTONS } else { 0.0 };
    room.x0 + end..room.x1 - end
}

/// `clock` has a place for each of the steps of the subject's own study.
pub fn clock(builder: &mut SceneBuilder, subject: &Subject, clock: Clock) {
    let Medium { theme, has_clock, is_live, marks_step, .. } = subject.medium;
    if !has_clock {
        return;
    }
    if is_live {
        builder.clock = Some(clock);
        return;
    }
    let row = Rect { y0: clock.rect.y0 + Space::TIGHT, ..clock.rect };
    let segment = |span: &Range<f64>| Rect { x0: span.start, x1: span.end.max(span.start), ..row };
    let now = if marks_step { subject.step } else { StepNumber::NEVER };
    let steps = || clock.steps.iter().zip(subject.study.routine.numbered_steps());
    // As on the page, each label has a segment, which may hold several steps.
    for (span, words) in &clock.labels {
        let own = || steps().filter(|(step, _)| span.contains(&step.start.midpoint(step.end)));
        let is_exchange = own().all(|(_, (_, step))| step.action.is_exchange());
        let hue = if is_exchange { theme.exchange } else { theme.compute };
        let fill = if own().all(|(_, (number, _))| number == now) { hue } else { theme.wash(hue) };
        let gap = (segment(span).width() / 8.0).min(1.0);
        builder.push(plain_cell(segment(span).inflate(-gap, 0.0), fill));
        if !words.is_empty() {
            let style = theme.text(TextSize::SMALL).centred().coloured(fill.ink());
            builder.label(segment(span).shrunk(1.0), &[words], style);
        }
    }
}
