//! Where each step of a chain lies on the page's clock, under the band of its call.

use super::links::Link;
use crate::core::index::StepNumber;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::parts::{clock_labels, with_other_steps};
use crate::present::draw::sizes::{Space, TextSize};
use crate::present::draw::{StepRow, Subject};
use crate::present::explain::captions::layer as words;
use itertools::Itertools;
use kurbo::Rect;
use std::ops::Range;

/// A call is one bar, and its steps share that equally. The running call's bar shows its steps.
pub fn clock<'l>(
    subject: &Subject,
    calls: impl Iterator<Item = (&'l Link<'l>, Range<f64>)>,
    rect: Rect,
) -> StepRow {
    let style = subject.medium.theme.text(TextSize::BODY);
    let now = subject.whole_step;
    let mut clock = StepRow { rect, steps: Vec::new(), labels: Vec::new() };
    let mut numbers = Vec::new();
    for (link, span) in calls {
        let steps = StepNumber::each(link.steps.clone()).collect_vec();
        numbers.extend(&steps);
        let under = Rect { x0: span.start + Space::TIGHT, x1: span.end - Space::TIGHT, ..rect };
        let places = under.columns(steps.len(), 0.0);
        clock.steps.extend(places.iter().map(|place| place.x0..place.x1));

        let is_running = link.steps.contains(&now);
        let name = |step| words::step(link.results[0], step);
        let has_room = |(&step, place): (&StepNumber, &Rect)| {
            style.bold().first_fitting(place.width() - Space::HAIR, &name(step)).is_some()
        };
        let sections = if is_running && steps.iter().zip(&places).all(has_room) {
            steps.iter().map(|&step| (step.alone(), name(step))).collect()
        } else {
            vec![(link.steps.clone(), words::call(&link.results))]
        };
        let over = |steps: Range<StepNumber>| {
            let place = |step: StepNumber| places[step.0 - link.steps.start.0];
            if steps.is_empty() { 0.0..0.0 } else { place(steps.start).x0..place(steps.end - 1).x1 }
        };
        let present = is_running.then(|| (now, name(now)));
        clock.labels.extend(clock_labels(subject.medium, sections, present, over));
    }
    with_other_steps(subject, numbers, clock)
}
