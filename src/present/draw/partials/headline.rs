//! The line that says what a stage achieves, and how much of the plan is left.

use crate::core::funnel::Funnel;
use crate::core::index::{StageIndex, StepNumber};
use crate::core::study::Study;
use crate::core::words::{count, plural};
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::{NARROW, Space, TextSize};
use kurbo::Rect;

pub const COPY: &str = "The input is copied into another layout";

pub fn draw_titled(
    sheet: &mut SceneBuilder,
    study: &Study,
    step: StepNumber,
    title: &str,
    area: &mut Rect,
) {
    const ONE_LINE_FROM: f64 = 760.0;
    let size = if area.width() < NARROW { TextSize::HEADING } else { TextSize::TITLE };
    let bold = sheet.style(size).bold();
    let quiet = sheet.quiet(if area.width() < NARROW { TextSize::SMALL } else { TextSize::BODY });
    let mut line = area.cut_top(bold.line_height());
    sheet.paragraph(&mut line.clone(), title, bold, 1);
    if area.width() < ONE_LINE_FROM {
        sheet.label(area.cut_top(quiet.line_height()), &progress(study, step), quiet);
    } else {
        line.cut_left(bold.width(title) + Space::LARGE);
        line.cut_top(Space::TIGHT);
        sheet.label(line, &progress(study, step), quiet.at_end());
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

/// The same for any stage that has steps. One that is not in the funnel is the copy.
pub fn stage_change(funnel: &Funnel, stage: StageIndex) -> String {
    let place = funnel.stages.iter().position(|own| own.stage == stage);
    place.map_or(COPY.into(), |place| change(funnel, place))
}

/// From the fullest form to the shortest.
fn progress(study: &Study, step: StepNumber) -> Vec<String> {
    let cost = &study.cost;
    let when = if step == StepNumber::START { "before " } else { "" };
    let index = study.routine.step(step).map_or(StageIndex(0), |step| step.stage);
    let stage = format!("{when}stage {} of {}", index + 1, study.routine.stages.len());
    let steps_left = study.routine.steps.len() - study.routine.steps_until(step).len();
    if steps_left == 0 {
        return vec![format!("{stage} · the last step"), stage];
    }
    let steps = plural(steps_left, "step");
    let cycles = count(cost.cycles().beyond(cost.begins(step + 1)).0);
    vec![
        format!("{stage} · {steps} and ≈{cycles} of ≈{} to go", cost.cycles()),
        format!("{stage} · {steps} to go"),
        stage,
    ]
}
