//! The whole plan on one page: its diagram, and then a frame for each stage or for some steps.

use super::builder::SceneBuilder;
use super::geometry::RectExt;
use super::sizes::{NARROW, Radius, Space, TextSize, Weight};
use super::{Subject, chip, partials};
use crate::core::index::{StageIndex, StepNumber};
use crate::core::layout::even_cut;
use crate::core::program::{Fold, Goal};
use crate::core::study::Study;
use crate::present::explain::narrate;
use kurbo::Rect;
use std::ops::Range;

/// The picture in a stage's frame, with its parts abreast and one above the other.
const STAGE_PICTURE: f64 = 400.0;
const STACKED_STAGE_PICTURE: f64 = 520.0;
/// The height of each of a network's frames.
const STEP_FRAME: f64 = 520.0;
const STORY_LINE: f64 = 18.0;

/// How the frames are arranged at some width.
#[derive(Clone, Copy)]
struct Board {
    /// How many of a network's frames stand in a row.
    abreast: usize,
    /// The lines that a step's sentence has, across the whole width.
    story_lines: usize,
    stage_picture: f64,
}

impl Board {
    fn of(width: f64) -> Self {
        /// The width of a long sentence.
        const SENTENCE: f64 = 1100.0;
        let is_wide = width >= 1.5 * NARROW;
        Self {
            abreast: if is_wide { 2 } else { 1 },
            story_lines: (SENTENCE / width.max(1.0)).ceil() as usize,
            stage_picture: if is_wide { STAGE_PICTURE } else { STACKED_STAGE_PICTURE },
        }
    }

    fn story_height(self) -> f64 {
        self.story_lines as f64 * STORY_LINE
    }

    fn stage_frame_height(self, steps: Range<StepNumber>) -> f64 {
        let story = self.story_height() * StepNumber::each(steps).count() as f64;
        SceneBuilder::CAPTION_HEIGHT + story + self.stage_picture + 2.0 * Space::SECTION
    }
}

/// The room that it needs.
pub(super) fn height(study: &Study, width: f64) -> f64 {
    let board = Board::of(width);
    let frames = match &study.routine.goal {
        Goal::Fold(_) => {
            staged_steps(study).map(|(_, steps)| board.stage_frame_height(steps)).sum()
        }
        Goal::Ranking(_) => STEP_FRAME * network_steps(study).len().div_ceil(board.abreast) as f64,
        Goal::Several(_) => 0.0,
    };
    partials::whole_plan_height(study, width) + Space::LARGE + frames
}

pub(super) fn draw(sheet: &mut SceneBuilder, subject: &Subject, mut area: Rect) {
    let study = subject.study;
    let room = area.cut_top(partials::whole_plan_height(study, area.width()));
    partials::whole_plan(sheet, study, room);
    area.cut_top(Space::LARGE);
    match &study.routine.goal {
        Goal::Fold(fold) => stage_frames(sheet, subject, fold, area),
        Goal::Ranking(_) => step_frames(sheet, subject, area),
        Goal::Several(_) => {}
    }
}

/// The stages that have steps, with those steps.
fn staged_steps(study: &Study) -> impl Iterator<Item = (StageIndex, Range<StepNumber>)> {
    let with_steps = |stage: StageIndex| (stage, study.routine.steps_of(stage.alone()));
    let all = StageIndex::each(study.routine.all_stages()).map(with_steps);
    all.filter(|(_, steps)| !steps.is_empty())
}

/// Each stage as it ends, under the story of its steps.
fn stage_frames(sheet: &mut SceneBuilder, subject: &Subject, fold: &Fold, mut area: Rect) {
    let study = subject.study;
    let board = Board::of(area.width());
    for (stage, steps) in staged_steps(study) {
        let room = area.cut_top(board.stage_frame_height(steps.clone()));
        // A screen may have room for only the first few.
        if room.height() < STAGE_PICTURE {
            return;
        }
        let mut inner = frame(sheet, room);
        let last = steps.end - 1;
        let name = format!("Stage {}: {}", stage + 1, narrate(study, last).stage);
        sheet.caption(&mut inner, &name, &partials::stage_change(study.funnel(fold), stage));
        for step in StepNumber::each(steps).filter(|&it| study.routine.step(it).is_some()) {
            let story = format!("Step {step}: {}", narrate(study, step).what);
            sheet.paragraph(&mut inner, &story, sheet.style(TextSize::LABEL), board.story_lines);
        }
        inner.cut_top(Space::SMALL);
        partials::stage_alone(sheet, &subject.at(last), fold, inner);
    }
}

fn step_frames(sheet: &mut SceneBuilder, subject: &Subject, mut area: Rect) {
    let board = Board::of(area.width());
    for steps in network_steps(subject.study).chunks(board.abreast) {
        let row = area.cut_top(STEP_FRAME);
        if row.height() < STEP_FRAME / 2.0 {
            return;
        }
        for (&step, room) in steps.iter().zip(row.columns(board.abreast, Space::SMALL)) {
            let mut inner = frame(sheet, room);
            let story = narrate(subject.study, step);
            sheet.caption(&mut inner, &format!("Step {step}: {}", story.heading), &story.stage);
            let style = sheet.style(TextSize::LABEL);
            let mut room = inner.cut_top(board.abreast as f64 * board.story_height());
            sheet.paragraph(&mut room, &story.what, style, board.abreast * board.story_lines);
            chip::tiles_alone(sheet, &subject.at(step), inner);
        }
    }
}

/// Draws a border, and returns the room inside it.
fn frame(sheet: &mut SceneBuilder, mut room: Rect) -> Rect {
    sheet.begin_part("frame");
    room.cut_bottom(Space::SMALL);
    sheet.boxed(room, Radius::CARD, None, sheet.theme.line.stroke(Weight::THIN));
    room.shrunk(Space::MEDIUM)
}

/// Every step of a short plan; of a long one, the heaviest exchange of even stretches, and the end.
fn network_steps(study: &Study) -> Vec<StepNumber> {
    const STRETCHES: usize = 8;
    let last = study.last_step();
    let all = study.routine.all_steps();
    let before_last = study.routine.steps.len().saturating_sub(1);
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
