//! The row of steps under a picture of the plan, on the same axis as that picture.
//!
//! On screen the row is left empty, and the page lays its scrubber there. A figure paints it.

use super::plain_cell;
use crate::core::cost::Cost;
use crate::core::index::StepNumber;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::{Space, TextSize};
use crate::present::draw::{Medium, StepRow, Subject};
use crate::present::explain::captions;
use itertools::Itertools;
use kurbo::Rect;
use std::ops::Range;

/// The room that the page needs at each end of the row, for its buttons and for the step's number.
const BUTTONS: f64 = 132.0;

/// The room at each end for the steps of other groups, in a picture of only one.
const OTHER_STEPS: f64 = 48.0;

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
    let for_others = if medium.clock_has_other_steps { OTHER_STEPS } else { 0.0 };
    let end = if medium.has_clock && medium.is_live { BUTTONS + for_others } else { 0.0 };
    room.x0 + end..room.x1 - end
}

/// `clock` has a place for each of the steps of the subject's own study.
pub fn clock(builder: &mut SceneBuilder, subject: &Subject, clock: StepRow) {
    let numbers = subject.study.cost.numbered_steps().map(|(number, _)| number).collect();
    let clock = with_other_steps(subject, numbers, clock);
    lay(builder, subject.medium, &subject.study.cost, subject.step, clock);
}

/// The page's clock counts every step of the program. Those before and after the pictured ones, whose
/// `numbers` are given, share the room at each end, and any between them have no width.
pub fn with_other_steps(subject: &Subject, numbers: Vec<StepNumber>, clock: StepRow) -> StepRow {
    if !subject.medium.clock_has_other_steps {
        return clock;
    }
    let StepRow { rect, steps: own, mut labels } = clock;
    let span = clock_span(subject.medium, rect);
    let all = subject.whole.last_step().0;
    let earlier = numbers.first().map_or(0, |first| first.0 - 1);
    let later = all - numbers.last().map_or(0, |last| last.0);
    let spread = |start: f64, steps| {
        let places = Rect::at(start, 0.0, OTHER_STEPS, 0.0).columns(steps, 0.0);
        places.into_iter().map(|place| place.x0..place.x1)
    };
    let mut steps = spread(span.start - OTHER_STEPS, earlier).collect_vec();
    for (number, place) in numbers.into_iter().zip(own) {
        steps.resize(number.0 - 1, place.start..place.start);
        steps.push(place);
    }
    steps.extend(spread(span.end, later));
    if earlier > 0 {
        labels.insert(0, (span.start - OTHER_STEPS..span.start, captions::EARLIER.into()));
    }
    if later > 0 {
        labels.push((span.end..span.end + OTHER_STEPS, captions::LATER.into()));
    }
    StepRow { rect, steps, labels }
}

/// The clock of a picture of the whole program. `begins` places each step, and one past the last.
pub fn program_clock(
    builder: &mut SceneBuilder,
    subject: &Subject,
    rect: Rect,
    begins: impl Fn(StepNumber) -> f64,
) {
    let Subject { whole, whole_step, medium, .. } = *subject;
    let span = |steps: Range<StepNumber>| begins(steps.start)..begins(steps.end);
    let steps =
        StepNumber::each(whole.program.all_steps()).map(|step| span(step.alone())).collect();
    let present = whole.cost.step(whole_step).filter(|_| medium.marks_step);
    let present = present.map(|cost| (whole_step, captions::timeline::step_name(cost.is_exchange)));
    let labels = clock_labels(medium, captions::timeline::sections(whole), present, span);
    lay(builder, medium, &whole.cost, whole_step, StepRow { rect, steps, labels });
}

/// Names each section of a clock by the first of its forms that fits. The present step parts its
/// section, so that its mark hides no words, and the section's name goes to the longer side.
pub fn clock_labels(
    medium: Medium,
    sections: Vec<(Range<StepNumber>, Vec<String>)>,
    present: Option<(StepNumber, Vec<String>)>,
    span: impl Fn(Range<StepNumber>) -> Range<f64>,
) -> Vec<(Range<f64>, String)> {
    let style = medium.theme.text(if medium.is_live { TextSize::BODY } else { TextSize::SMALL });
    let width = |steps: &Range<StepNumber>| {
        let Range { start, end } = span(steps.clone());
        end - start
    };
    let mut labels = Vec::new();
    let mut name = |steps: Range<StepNumber>, forms: &[String]| {
        if !steps.is_empty() {
            let fitting = style.first_fitting(width(&steps) - Space::HAIR, forms);
            labels.push((span(steps), fitting.unwrap_or_default().to_owned()));
        }
    };
    // Sections that are too narrow to be seen alone are put together.
    let sections = sections.into_iter().coalesce(|(steps, forms), (next, next_forms)| {
        if width(&(steps.start..next.end)) < Space::MEDIUM {
            Ok((steps.start..next.end, Vec::new()))
        } else {
            Err(((steps, forms), (next, next_forms)))
        }
    });
    for (steps, forms) in sections {
        let Some((now, own_forms)) = present.as_ref().filter(|(now, _)| steps.contains(now)) else {
            name(steps, &forms);
            continue;
        };
        let (before, after) = (steps.start..*now, *now + 1..steps.end);
        let [for_before, for_after]: [&[String]; 2] =
            if width(&before) > width(&after) { [&forms, &[]] } else { [&[], &forms] };
        name(before, for_before);
        name(now.alone(), own_forms);
        name(after, for_after);
    }
    labels
}

/// `clock` has a place for each of the steps of `cost`.
fn lay(builder: &mut SceneBuilder, medium: Medium, cost: &Cost, now: StepNumber, clock: StepRow) {
    let Medium { theme, has_clock, is_live, marks_step, .. } = medium;
    if !has_clock {
        return;
    }
    if is_live {
        builder.clock = Some(clock);
        return;
    }
    let row = Rect { y0: clock.rect.y0 + Space::TIGHT, ..clock.rect };
    let steps = || clock.steps.iter().zip(cost.numbered_steps());
    // As on the page, each label has a segment, which may hold several steps.
    for (span, words) in &clock.labels {
        let own = || steps().filter(|(step, _)| span.contains(&step.start.midpoint(step.end)));
        let is_exchange = own().all(|(_, (_, step))| step.is_exchange);
        let is_present = marks_step && own().all(|(_, (number, _))| number == now);
        let hue = if is_exchange { theme.exchange } else { theme.compute };
        let fill = if is_present { hue } else { theme.wash(hue) };
        let segment = Rect { x0: span.start, x1: span.end.max(span.start), ..row };
        builder.push(plain_cell(segment.inflate(-(segment.width() / 8.0).min(1.0), 0.0), fill));
        if !words.is_empty() {
            let style = theme.text(TextSize::SMALL).centred().coloured(fill.ink());
            builder.label(segment.shrunk(1.0), &[words], style);
        }
    }
}
