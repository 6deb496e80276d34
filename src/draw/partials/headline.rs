//! The line that says what a stage achieves, and how much of the plan is left.

use super::moment::Moment;
use crate::draw::builder::SceneBuilder;
use crate::draw::geometry::RectExt;
use crate::draw::sizes::{NARROW, Space, TextSize};
use crate::funnel::Funnel;
use crate::index::StepNumber;
use crate::words::{count, plural};
use kurbo::Rect;

pub fn draw(sheet: &mut SceneBuilder, moment: &Moment, area: &mut Rect) {
    const ONE_LINE_FROM: f64 = 760.0;
    let size = if area.width() < NARROW { TextSize::HEADING } else { TextSize::TITLE };
    let bold = sheet.style(size).bold();
    let quiet = sheet.quiet(if area.width() < NARROW { TextSize::SMALL } else { TextSize::BODY });
    let mut line = area.cut_top(bold.line_height());
    let title = if moment.step == StepNumber::START {
        format!("First, {}", change(moment.funnel, moment.place))
    } else {
        change(moment.funnel, moment.place)
    };
    sheet.paragraph(&mut line.clone(), &title, bold, 1);
    if area.width() < ONE_LINE_FROM {
        sheet.label(area.cut_top(quiet.line_height()), &progress(moment), quiet);
    } else {
        line.cut_left(bold.width(&title) + Space::LARGE);
        line.cut_top(Space::TIGHT);
        sheet.label(line, &progress(moment), quiet.at_end());
    }
    area.cut_top(Space::TIGHT);
}

/// What the stage at a place does to each output: `1,465 partials per output become 87`.
pub fn change(funnel: &Funnel, place: usize) -> String {
    let before = funnel.levels[place].depth;
    let is_last = place + 1 == funnel.stages.len();
    let noun = if place == 0 { "value" } else { "partial" };
    let each = if funnel.columns == 1 { "" } else { " per output" };
    let after =
        if is_last { "1 result".into() } else { funnel.levels[place + 1].depth.to_string() };
    match before.most {
        0 => "with no values to fold, the output is filled".into(),
        1 => format!("1 {noun}{each} becomes {after}"),
        _ => format!("{before} {noun}s{each} become {after}"),
    }
}

/// From the fullest form to the shortest.
fn progress(moment: &Moment) -> Vec<String> {
    let cost = &moment.study.cost;
    let stage = format!("stage {} of {}", moment.place + 1, moment.funnel.stages.len());
    let steps_left = StepNumber::each(moment.step..moment.study.last_step()).count();
    if steps_left == 0 {
        return vec![format!("{stage} · the last step"), stage];
    }
    let steps = plural(steps_left, "step");
    let cycles = count(cost.cycles().beyond(cost.begins(moment.step + 1)).0);
    vec![
        format!("{stage} · {steps} and ≈{cycles} of {} to go", cost.cycles()),
        format!("{stage} · {steps} to go"),
        stage,
    ]
}
