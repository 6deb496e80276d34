//! The whole plan on one page: its diagram, and then a frame for each stage or for some steps.

use super::layout::{Block, column, named, rule, text};
use super::sizes::{Space, TextSize};
use super::view::{Picture, View};
use super::{Panel, Subject, chip, groups, partials, plan};
use crate::core::index::{StageIndex, StepNumber};
use crate::core::layout::even_cut;
use crate::core::study::GroupStudy;
use crate::present::explain::captions;

pub struct Storyboard;

impl View for Storyboard {
    fn shows_one_group(&self) -> bool {
        true
    }

    fn is_timeless(&self) -> bool {
        true
    }

    fn picture<'a>(&self, subject: &Subject<'a>) -> Picture<'a> {
        let study = subject.study;
        let steps =
            if study.routine.is_ranking() { network_steps(study) } else { stage_ends(study) };
        let lanes = (subject.whole.only_group().is_none()).then(|| groups::lanes(subject));
        let frames = steps.into_iter().map(|step| frame(&subject.at(step)));
        let blocks = lanes.into_iter().chain([plan::diagram(subject)]).chain(frames);
        Picture::whole(captions::plan::whole(subject.whole), column(Space::LARGE, blocks))
    }
}

/// One step's details, without the overview that the diagram stands for.
fn frame<'a>(subject: &Subject<'a>) -> Block<'a> {
    let theme = subject.medium.theme;
    let mut picture = if subject.study.routine.is_ranking() {
        chip::Chip.picture(subject)
    } else {
        partials::Partials.picture(subject)
    };
    if subject.study.routine.is_ranking() {
        picture.keep_only(Panel::Chip);
    }
    picture.overview.take_if(|_| !picture.details.is_empty());
    let last = subject.whole.last_step();
    let headline = captions::at_step(subject.step, last, &picture.caption.headline);
    let mut words = vec![text(headline, theme.text(TextSize::HEADING).bold())];
    if !subject.medium.omits.reasons {
        words.push(text(&*picture.caption.why, theme.quiet(TextSize::BODY)));
    }
    named("frame", column(Space::SMALL, [rule(), column(0.0, words), Box::new(picture)]))
}

/// The last step of each stage that has any.
fn stage_ends(study: &GroupStudy) -> Vec<StepNumber> {
    let routine = &study.routine;
    let steps = StageIndex::each(routine.all_stages()).map(|stage| routine.steps_of(stage.alone()));
    steps.filter(|steps| !steps.is_empty()).map(|steps| steps.end - 1).collect()
}

/// Every step of a short plan; of a long one, the heaviest exchange of even stretches, and the end.
fn network_steps(study: &GroupStudy) -> Vec<StepNumber> {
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
