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
    let title = change(moment.funnel, moment.place);
    sheet.paragraph(&mut line.clone(), &title, bold, 1);
    if area.width() < ONE_LINE_FROM {
        sheet.label(area.cut_top(quiet.line_height()), &progress(moment), quiet);
    } else {
        line.cut_left(bold.width(&title) + Space::LARGE);
        line.cut_top(Space::TIGHT);
        sheet.label(line, &progress(moment), quiet.at_end());
    }
    area.cut_top(Space::SMALL);
}

/// What the stage at a place does to each output: `1,465 partials per output become 87`.
pub fn change(funnel: &Funnel, place: usize) -> String {
    let before = funnel.level_depth(place);
    let each = if funnel.columns == 1 { "" } else { " per output" };
    let is_between_partials = funnel.level_noun(place) == funnel.level_noun(place + 1);
    let after = if is_between_partials {
        funnel.levels[place + 1].depth.to_string()
    } else {
        funnel.level_depth(place + 1)
    };
    match funnel.levels[place].depth.most {
        0 => "With no values to fold, the output is filled".into(),
        1 => format!("{before}{each} becomes {after}"),
        _ => format!("{before}{each} become {after}"),
    }
}

/// From the fullest form to the shortest.
fn progress(moment: &Moment) -> Vec<String> {
    let cost = &moment.study.cost;
    let when = if moment.step == StepNumber::START { "before " } else { "" };
    let stage = format!("{when}stage {} of {}", moment.place + 1, moment.funnel.stages.len());
    let steps_left = StepNumber::each(moment.step..moment.study.last_step()).count();
    if steps_left == 0 {
        return vec![format!("{stage} · the last step"), stage];
    }
    let steps = plural(steps_left, "step");
    let cycles = count(cost.cycles().beyond(cost.begins(moment.step + 1)).0);
    vec![
        format!("{stage} · {steps} and ≈{cycles} of ≈{} to go", cost.cycles()),
        format!("{stage} · {steps} to go"),
        stage,
    ]
}
