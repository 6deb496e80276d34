//! The whole plan on one page: its diagram, and then a frame for each stage or for some steps.

use super::layout::{Block, column, named, rule, text};
use super::sizes::{Space, TextSize};
use super::view::{Picture, View};
use super::{Subject, groups, layer, plan};
use crate::core::index::{StageIndex, StepNumber};
use crate::core::layout::even_cut;
use crate::core::study::GroupStudy;
use crate::present::explain::captions;
use itertools::Itertools;

pub struct StoryboardView;

impl View for StoryboardView {
    fn shows_one_group(&self) -> bool {
        true
    }

    fn is_timeless(&self) -> bool {
        true
    }

    fn picture<'a>(&self, subject: &Subject<'a>) -> Picture<'a> {
        if subject.whole.is_chain {
            return of_chain(subject);
        }
        let study = subject.study;
        let steps =
            if study.routine.is_ranking() { network_steps(study) } else { stage_steps(study) };
        let lanes = (subject.whole.only_group().is_none()).then(|| groups::lanes(subject));
        let frames = steps.into_iter().map(|step| frame(&subject.at(step)));
        let blocks = lanes.into_iter().chain([plan::diagram(subject)]).chain(frames);
        Picture::whole(captions::plan::whole(subject.whole), column(Space::LARGE, blocks))
    }
}

/// A frame for the first exchange of each call, or else for its last step.
fn of_chain<'a>(subject: &Subject<'a>) -> Picture<'a> {
    const MOST_FRAMES: usize = 12;
    let whole = subject.whole;
    let frames = whole.program.each_group().take(MOST_FRAMES).filter_map(|(index, group)| {
        let exchange = group.steps.iter().find(|&&step| whole.program.is_exchange(step));
        let step = *exchange.or(group.steps.last())?;
        Some(frame(&subject.of_group(whole.kept_group(index)).at(step)))
    });
    let mut blocks = [plan::overview(subject)].into_iter().chain(frames).collect_vec();
    if let left_out @ 1.. = whole.program.groups.len().saturating_sub(MOST_FRAMES) {
        let quiet = subject.medium.theme.quiet(TextSize::LABEL);
        blocks.push(text(captions::plan::groups_left_out(left_out), quiet));
    }
    Picture::whole(captions::plan::whole(whole), column(Space::LARGE, blocks))
}

/// One step's details, without the overview that the diagram stands for.
fn frame<'a>(subject: &Subject<'a>) -> Block<'a> {
    let theme = subject.medium.theme;
    let mut picture = layer::view_of(&subject.study.routine.goal).picture(subject);
    picture.overview.take_if(|_| !picture.details.is_empty());
    let last = subject.whole.last_step();
    let headline = captions::at_step(subject.step, last, &picture.caption.headline);
    let mut words = vec![text(headline, theme.text(TextSize::HEADING).bold())];
    if !subject.medium.omits.reasons {
        words.push(text(&*picture.caption.why, theme.quiet(TextSize::BODY)));
    }
    named("frame", column(Space::SMALL, [rule(), column(0.0, words), Box::new(picture)]))
}

/// For each stage, its first exchange, which shows the most, or else its last step; and then the end.
fn stage_steps(study: &GroupStudy) -> Vec<StepNumber> {
    let routine = &study.routine;
    let telling_step = |stage: StageIndex| {
        let mut steps = StepNumber::each(routine.steps_of(stage.alone()));
        let exchange = steps
            .clone()
            .find(|&it| routine.step(it).is_some_and(|step| step.action.is_exchange()));
        exchange.or(steps.next_back())
    };
    let end = routine.steps.last().map(|step| step.number);
    StageIndex::each(routine.all_stages()).filter_map(telling_step).chain(end).dedup().collect()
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
