//! The whole plan on one page: its diagram, and then a frame for each stage or for some steps.

use super::builder::SceneBuilder;
use super::geometry::RectExt;
use super::sizes::{Radius, Space, TextSize, Weight};
use super::{Subject, chip, partials};
use crate::explain::narrate;
use crate::index::{StageIndex, StepNumber};
use crate::layout::even_cut;
use crate::program::{Fold, Goal};
use crate::study::Study;
use kurbo::Rect;
use std::ops::Range;

/// The picture in a stage's frame.
const STAGE_PICTURE: f64 = 400.0;
const STORY_LINE: f64 = 18.0;
/// A network's frames are two abreast, and each is this high.
const STEP_FRAME: f64 = 520.0;
const FRAMES_ABREAST: usize = 2;

/// The room that it needs.
pub(super) fn height(study: &Study) -> f64 {
    let frames = match &study.program.goal {
        Goal::Fold(_) => staged_steps(study).map(|(_, steps)| stage_frame_height(steps)).sum(),
        Goal::Ranking(_) => STEP_FRAME * network_steps(study).len().div_ceil(FRAMES_ABREAST) as f64,
        Goal::Several(_) => 0.0,
    };
    partials::whole_plan_height(study) + Space::LARGE + frames
}

pub(super) fn draw(sheet: &mut SceneBuilder, subject: &Subject, mut area: Rect) {
    let study = subject.study;
    partials::whole_plan(sheet, study, area.cut_top(partials::whole_plan_height(study)));
    area.cut_top(Space::LARGE);
    match &study.program.goal {
        Goal::Fold(fold) => stage_frames(sheet, subject, fold, area),
        Goal::Ranking(_) => step_frames(sheet, subject, area),
        Goal::Several(_) => {}
    }
}

/// The stages that have steps, with those steps.
fn staged_steps(study: &Study) -> impl Iterator<Item = (StageIndex, Range<StepNumber>)> {
    let with_steps = |stage: StageIndex| (stage, study.program.steps_of(stage.alone()));
    let all = StageIndex::each(study.program.all_stages()).map(with_steps);
    all.filter(|(_, steps)| !steps.is_empty())
}

fn stage_frame_height(steps: Range<StepNumber>) -> f64 {
    let story = STORY_LINE * StepNumber::each(steps).count() as f64;
    SceneBuilder::CAPTION_HEIGHT + story + STAGE_PICTURE + 2.0 * Space::SECTION
}

/// Each stage as it ends, under the story of its steps.
fn stage_frames(sheet: &mut SceneBuilder, subject: &Subject, fold: &Fold, mut area: Rect) {
    let study = subject.study;
    for (stage, steps) in staged_steps(study) {
        let room = area.cut_top(stage_frame_height(steps.clone()));
        // A screen may have room for only the first few.
        if room.height() < STAGE_PICTURE {
            return;
        }
        let mut inner = frame(sheet, room);
        let last = steps.end - 1;
        let name = format!("Stage {}: {}", stage + 1, narrate(study, last).stage);
        sheet.caption(&mut inner, &name, &partials::stage_change(study.funnel(fold), stage));
        for step in StepNumber::each(steps).filter(|&it| study.program.step(it).is_some()) {
            let story = format!("Step {step}: {}", narrate(study, step).what);
            sheet.paragraph(
                &mut inner.cut_top(STORY_LINE),
                &story,
                sheet.style(TextSize::LABEL),
                1,
            );
        }
        inner.cut_top(Space::SMALL);
        partials::stage_alone(sheet, &subject.at(last), fold, inner);
    }
}

fn step_frames(sheet: &mut SceneBuilder, subject: &Subject, mut area: Rect) {
    for steps in network_steps(subject.study).chunks(FRAMES_ABREAST) {
        let row = area.cut_top(STEP_FRAME);
        if row.height() < STEP_FRAME / 2.0 {
            return;
        }
        for (&step, room) in steps.iter().zip(row.columns(FRAMES_ABREAST, Space::SMALL)) {
            let mut inner = frame(sheet, room);
            let story = narrate(subject.study, step);
            sheet.caption(&mut inner, &format!("Step {step}: {}", story.heading), &story.stage);
            let style = sheet.style(TextSize::LABEL);
            sheet.paragraph(&mut inner.cut_top(2.0 * STORY_LINE), &story.what, style, 2);
            chip::tiles_alone(sheet, &subject.at(step), inner);
        }
    }
}

/// Draws a border, and returns the room inside it.
fn frame(sheet: &mut SceneBuilder, mut room: Rect) -> Rect {
    room.cut_bottom(Space::SMALL);
    sheet.boxed(room, Radius::CARD, None, sheet.theme.line.stroke(Weight::THIN));
    room.shrunk(Space::MEDIUM)
}

/// Every step of a short plan; of a long one, the heaviest exchange of even stretches, and the end.
fn network_steps(study: &Study) -> Vec<StepNumber> {
    const STRETCHES: usize = 8;
    let last = study.last_step();
    let all = study.program.all_steps();
    let before_last = study.program.steps.len().saturating_sub(1);
    if before_last <= STRETCHES {
        return [StepNumber::START].into_iter().chain(StepNumber::each(all)).collect();
    }
    let edge = |stretch| all.start + even_cut(before_last, stretch, STRETCHES);
    let mut steps = vec![StepNumber::START];
    for stretch in 0..STRETCHES {
        let own = StepNumber::each(edge(stretch)..edge(stretch + 1));
        steps.extend(own.max_by_key(|&step| study.cost.exchanged_in(step.alone())));
    }
    steps.push(last);
    steps
}
