//! The plan diagram: every stage at once, with its cost and the reason for it.

mod funnel;
mod pieces;

pub(super) use funnel::funnel;

use super::layout::{
    Block, StyledText, Width, by_width, column, heading, named, paragraph, row, rule, text,
};
use super::sizes::{NARROW, Space, TextSize};
use super::view::{Picture, View};
use super::{Subject, groups, network, ribbon};
use crate::core::index::{GroupIndex, StageIndex};
use crate::core::program::{Fold, Goal};
use crate::core::words::capitalised;
use crate::present::explain::{self, captions};

/// Stages stand side by side if each has this much room, and otherwise in a list.
const NARROWEST_STAGE: f64 = 170.0;
const MOST_GROUPS: usize = 8;

pub struct PlanView;

impl View for PlanView {
    fn shows_one_group(&self) -> bool {
        false
    }

    fn is_timeless(&self) -> bool {
        true
    }

    fn picture<'a>(&self, subject: &Subject<'a>) -> Picture<'a> {
        let whole = subject.whole;
        let block =
            if whole.only_group().is_some() { diagram(subject) } else { each_group(subject) };
        Picture::whole(captions::plan::whole(whole), block)
    }
}

/// The diagram of the subject's own group, at no step in particular.
pub(super) fn diagram<'a>(subject: &Subject<'a>) -> Block<'a> {
    let mut subject = subject.clone();
    subject.medium.marks_step = false;
    // On screen the clock would be the page's own, which shows a step.
    subject.medium.has_clock &= !subject.medium.is_live && !subject.medium.is_column;
    let study = subject.study;
    let quiet = subject.medium.theme.quiet(TextSize::BODY);
    let diagram = match &study.routine.goal {
        Goal::Fold(fold) if !study.funnel(fold).stages.is_empty() => Some(of_fold(subject, fold)),
        Goal::Map(_) => Some(text(captions::map::summary(subject.result(), study), quiet)),
        _ => network::diagram(&subject),
    };
    diagram.unwrap_or_else(|| text(captions::plan::idle(study), quiet))
}

/// All the groups at once, at no step in particular.
pub(super) fn overview<'a>(subject: &Subject<'a>) -> Block<'a> {
    if !subject.whole.is_chain {
        return groups::lanes(subject);
    }
    let mut first = subject.of_group(subject.whole.kept_group(GroupIndex(0)));
    first.medium.marks_step = false;
    first.medium.has_clock = false;
    ribbon::ribbon(&first)
}

fn each_group<'a>(subject: &Subject<'a>) -> Block<'a> {
    if let Some(brief) = subject.medium.is_column.then(|| ribbon::diagram(subject)).flatten() {
        return brief;
    }
    let groups = &subject.whole.program.groups;
    let mut blocks = vec![overview(subject)];
    for (index, _) in subject.whole.program.each_group().take(MOST_GROUPS) {
        let group = subject.whole.kept_group(index);
        blocks.extend([rule(), of_group(&subject.of_group(group))]);
    }
    if let left_out @ 1.. = groups.len().saturating_sub(MOST_GROUPS) {
        let quiet = subject.medium.theme.quiet(TextSize::LABEL);
        blocks.push(text(captions::plan::groups_left_out(left_out), quiet));
    }
    column(Space::MEDIUM, blocks)
}

/// One group's diagram under its name.
pub(super) fn of_group<'a>(subject: &Subject<'a>) -> Block<'a> {
    let whole = subject.whole;
    if whole.only_group().is_some() {
        return diagram(subject);
    }
    let name = capitalised(&explain::group_name(&whole.program, subject.study.index));
    let label = explain::group_labels(whole, subject.study.index).remove(0);
    let remark = if whole.runs_alone(subject.study.index) {
        label
    } else {
        captions::plan::as_if_alone(&label)
    };
    let name = heading(subject.medium.theme, &name, &remark);
    named("group", column(Space::SMALL, [name, diagram(subject)]))
}

fn of_fold<'a>(subject: Subject<'a>, fold: &'a Fold) -> Block<'a> {
    by_width(move |width| {
        let study = subject.study;
        let theme = subject.medium.theme;
        let size = if width < NARROW { TextSize::SMALL } else { TextSize::LABEL };
        let stages = StageIndex::each(study.routine.all_stages());
        let is_abreast =
            width / study.routine.stages.len() as f64 >= NARROWEST_STAGE && width >= NARROW;
        let stages = stages.map(|stage| about_stage(&subject, fold, stage, size, is_abreast));
        let stages = if is_abreast {
            row(Space::SECTION, stages.map(|stage| (Width::Shares(1.0), stage)))
        } else {
            column(Space::HAIR, stages)
        };
        let mut notes = Vec::new();
        if !subject.medium.omits.legend {
            notes.push(captions::plan::legend(study.funnel(fold)));
        }
        // The start-up of several groups is paid once, by the whole.
        if subject.whole.only_group().is_some() {
            notes.insert(0, captions::plan::start_up(&study.cost));
        }
        let notes = named("legend", text(notes.join(" "), theme.quiet(TextSize::SMALL)));
        let gap = if is_abreast { Space::MEDIUM } else { Space::TIGHT };
        column(gap, [funnel(&subject, fold, None), stages, notes])
    })
}

fn about_stage<'a>(
    subject: &Subject,
    fold: &Fold,
    stage: StageIndex,
    size: f64,
    is_abreast: bool,
) -> Block<'a> {
    let study = subject.study;
    let theme = subject.medium.theme;
    let titles = explain::stage_titles(&study.routine, stage);
    let title = titles.get(1).filter(|_| subject.medium.is_column).unwrap_or(&titles[0]);
    let mut spans = vec![
        StyledText::new(
            format!("{}. {title}{} ", stage + 1, if is_abreast { "" } else { ":" }),
            theme.text(size).bold(),
        ),
        StyledText::new(
            format!("{}. ", captions::plan::stage_figures(study, study.funnel(fold), stage)),
            theme.text(size),
        ),
    ];
    if !subject.medium.omits.reasons {
        spans
            .push(StyledText::new(explain::stage_reason(&study.routine, stage), theme.quiet(size)));
    }
    let block = if is_abreast {
        column(Space::HAIR, spans.into_iter().map(|span| paragraph([span])))
    } else {
        paragraph(spans)
    };
    named("stage", block)
}
