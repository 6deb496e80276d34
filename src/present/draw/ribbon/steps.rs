//! Where each step of a chain lies on the page's clock, under the band of its call.

use crate::core::index::StepNumber;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::{Space, TextSize};
use crate::present::draw::{StepRow, Subject};
use crate::present::explain::captions::timeline::step_name;
use itertools::Itertools;
use kurbo::Rect;
use std::ops::Range;

/// Each call's steps share its span equally, and are named if they are few.
pub fn clock(
    subject: &Subject,
    calls: impl Iterator<Item = (Range<StepNumber>, Range<f64>)>,
    rect: Rect,
) -> StepRow {
    let style = subject.medium.theme.text(TextSize::BODY);
    let mut clock = StepRow { rect, steps: Vec::new(), labels: Vec::new() };
    for (steps, span) in calls {
        let steps = StepNumber::each(steps).collect_vec();
        let under = Rect { x0: span.start + Space::TIGHT, x1: span.end - Space::TIGHT, ..rect };
        let places = under.columns(steps.len(), 0.0);
        clock.steps.extend(places.iter().map(|place| place.x0..place.x1));
        if places.first().is_some_and(|place| place.width() < Space::SMALL) {
            clock.labels.push((under.x0..under.x1, String::new()));
            continue;
        }
        for (&step, place) in steps.iter().zip(places) {
            let mut names = step_name(subject.whole.program.is_exchange(step));
            // Calls have steps of many widths, and one kind of step must not go by two names.
            names.drain(..names.len() - 1);
            let name = style.first_fitting(place.width() - Space::SMALL, &names);
            clock.labels.push((place.x0..place.x1, name.unwrap_or_default().into()));
        }
    }
    clock
}
