//! A study as the page shows it.

use super::{Frame, Outline, Revision, SideTab, StepMark, Wanted};
use crate::core::index::{BatchRow, OperationIndex, Place, SeenIndex, StepNumber};
use crate::core::problem::Problem;
use crate::core::program::Goal;
use crate::core::study::{Focus, GroupStudy, Selection, Study};
use crate::present::advise::{Finding, findings};
use crate::present::draw::{self, Alternatives, ViewState};
use crate::present::explain::{self, Jump, JumpLink, Narration, Section, Text};
use crate::present::export;
use crate::present::lessons::teach;
use std::cell::OnceCell;

pub struct Shown {
    pub revision: Revision,
    pub study: Study,
    /// Why it has no values, if they were refused.
    pub problem: Option<Problem>,
    findings_of_plan: OnceCell<Vec<Finding>>,
    findings_with_values: OnceCell<Vec<Finding>>,
}

impl Shown {
    /// The study is turned to the chain that is in view, but is not simulated.
    pub fn new(revision: Revision, mut study: Study, wanted: &Wanted) -> Self {
        study.turn_to_operation(operation_in_view(&study, wanted));
        study.set_awaits_values(false);
        Self {
            revision,
            study,
            problem: None,
            findings_of_plan: OnceCell::new(),
            findings_with_values: OnceCell::new(),
        }
    }

    /// If the view has moved to another chain, the study turns to that and awaits its values.
    pub fn follow(&mut self, wanted: &Wanted) {
        let operation = operation_in_view(&self.study, wanted);
        if !self.study.chain().contains(operation) {
            self.study.turn_to_operation(operation);
            self.study.set_awaits_values(true);
        }
    }

    pub fn outline(&self, alternatives: Alternatives) -> Outline {
        let study = &self.study;
        let Study { program, cost, footprint, .. } = study;
        let (memory_detail, _) = explain::memory_verdict(study);
        let label = explain::memory_verdict_briefly(study);
        let worst = footprint.worst;
        let mut steps = step_marks(study);
        if let Some(pinned) = alternatives.pinned {
            steps.extend(step_marks(pinned).into_iter().skip(steps.len()));
        }
        // A long list has its note above its table.
        let note = study.workload.note.clone().filter(|_| !study.is_long_list);
        let note = Vec::from_iter(note.map(Text::from));
        Outline {
            revision: self.revision,
            description: study.workload.describe(),
            headline: explain::headline(study),
            cycles: cost.cycles(),
            verdict: footprint.verdict(),
            memory: JumpLink { label, jump: Jump::to(worst.step, Selection::Tile(worst.tile)) },
            memory_detail,
            notices: [note, explain::caveats(program), explain::notices(study)].concat(),
            problem: self.problem.clone(),
            has_values: study.has_values(),
            steps,
            operation_steps: study
                .workload
                .operations()
                .map(|(it, _)| study.steps_of(it))
                .collect(),
            operations: (study.workload.operation_count() > 1)
                .then(|| explain::OperationTable::of(study).into()),
            tiles: program.target.tiles,
            terms: explain::terms(study),
        }
    }

    pub fn frame(&self, alternatives: Alternatives, wanted: &Wanted) -> Frame {
        let pinned = alternatives.pinned;
        let study = &self.study;
        let shown = study.is_chain.then(|| wanted.view.shown_group(study));
        let part = selected_part(study, &wanted.view);
        let chosen = part.routine.member(study.workload.nearest(wanted.view.operation));
        let member = chosen.unwrap_or(&part.routine.members[0]);
        let batch = shown.map_or(part, |group| study.kept_group(group)).routine.batch();
        let row = match &*part.focus(wanted.view.selection) {
            Focus::Key(journey) => journey.row,
            // A chain keeps the row of its network while its other calls run.
            _ if study.is_chain && batch == 1 => wanted.view.row,
            _ => wanted.view.row.min(BatchRow(batch - 1)),
        };
        let view = ViewState { row, ..wanted.view.clone() };
        let (step, narration) = self.narrate(pinned, &view);
        Frame {
            revision: self.revision,
            step,
            awaits_values: study.awaits_values,
            group: shown,
            row,
            batch,
            inputs: member.input.range(),
            outputs: member.output.range(),
            has_carried_values: study.part(view.operation).routine.outputs.len() > 1,
            scene: draw::screen(study, alternatives, &view),
            narration,
            overflow: match study.is_long_list {
                true => explain::overflow_in(study, study.workload.nearest(view.operation)),
                false => explain::overflow(study),
            },
            teaching: wanted.topic.and_then(|topic| teach(topic, study)),
            tab: wanted.tab,
            sections: wanted.tab.map(|tab| self.sections(tab, pinned, &view)).unwrap_or_default(),
            findings: match wanted.tab {
                Some(SideTab::Advice) => self.findings().to_vec(),
                _ => Vec::new(),
            },
            code: match wanted.tab {
                Some(SideTab::Code) => export::cpp(study),
                _ => String::new(),
            },
        }
    }

    /// The step that is shown, and its story. Past the end of the study, that is the pinned one's.
    fn narrate(&self, pinned: Option<&Study>, view: &ViewState) -> (StepNumber, Narration) {
        let narrate = |study, step| {
            if view.view.shows_one_group() {
                explain::narrate_for(study, view.operation, step)
            } else {
                explain::narrate(study, step)
            }
        };
        let wanted = view.step;
        let own_step = wanted.min(self.study.last_step());
        match pinned {
            Some(pinned) if wanted.min(pinned.last_step()) > own_step => {
                let step = wanted.min(pinned.last_step());
                let story = narrate(pinned, step);
                (step, Narration { stage: format!("B has finished. A: {}", story.stage), ..story })
            }
            _ => (own_step, narrate(&self.study, own_step)),
        }
    }

    fn findings(&self) -> &[Finding] {
        let known = if self.study.has_values() {
            &self.findings_with_values
        } else {
            &self.findings_of_plan
        };
        known.get_or_init(|| findings(&self.study))
    }

    fn sections(&self, tab: SideTab, pinned: Option<&Study>, view: &ViewState) -> Vec<Section> {
        let study = &self.study;
        let step = view.step.min(study.last_step());
        let part = study.part(view.operation);
        match tab {
            SideTab::Selection => {
                let part = selected_part(study, view);
                let own = explain::selected(study, part, &part.focus(view.selection), step);
                let across =
                    view.selection.and_then(|it| explain::through_calls(study, part.index, it));
                own.into_iter().chain(across).map(|section| section.within(part.index)).collect()
            }
            SideTab::Result => {
                let mut sections = Vec::from_iter(explain::result_list(study));
                sections.push(explain::result(study, view.operation));
                if let Goal::Fold(_) = part.routine.goal {
                    sections.push(explain::rounding(part));
                }
                sections.push(explain::outputs(
                    study,
                    view.operation,
                    first_listed_output(study, view),
                ));
                sections.into_iter().map(|section| section.within(part.index)).collect()
            }
            SideTab::Plan => {
                let group = if study.is_chain { view.shown_group(study) } else { part.index };
                let part = study.kept_group(group);
                // A network has a stage for each round, which would be too many to list.
                let now = part.routine.steps_until(step).last().or(part.routine.steps.first());
                let stages = match (&part.routine.goal, now) {
                    (Goal::Ranking(_), Some(now)) => now.stage.alone(),
                    _ => part.routine.all_stages(),
                };
                let mut sections = Vec::from_iter(explain::grouping(study, group));
                sections.extend([
                    explain::stage_table(study, view.operation),
                    explain::decisions(part, stages),
                ]);
                sections
            }
            SideTab::Tiles => vec![explain::tile_table(study, step)],
            SideTab::Comparison => {
                Vec::from_iter(pinned.map(|pinned| explain::comparison(pinned, study)))
            }
            SideTab::Advice | SideTab::Code | SideTab::Sweep => Vec::new(),
        }
    }
}

/// The operation whose values are wanted: the one whose result is listed, or else is drawn.
fn operation_in_view(study: &Study, wanted: &Wanted) -> OperationIndex {
    if wanted.tab == Some(SideTab::Result) {
        return study.workload.nearest(wanted.view.operation);
    }
    study.program.group(wanted.view.shown_group(study)).members[0].operation
}

/// The group that the selection is followed through. A tile is seen in the group that is drawn.
fn selected_part<'a>(study: &'a Study, view: &ViewState) -> &'a GroupStudy {
    study.kept_group(match view.selection {
        Some(Selection::Tile(_)) if study.is_chain => view.shown_group(study),
        _ => study.selected_group(view.operation, view.group),
    })
}

/// The page of outputs that holds the selected one, or else begins the batch row.
fn first_listed_output(study: &Study, view: &ViewState) -> SeenIndex {
    let first = study.member(view.operation).output.first;
    let is_own = selected_part(study, view).index == study.group_of(view.operation);
    if let Some(Selection::Output(selected)) = view.selection.filter(|_| is_own) {
        return selected - selected.0.saturating_sub(first.0) % explain::LISTED_OUTPUTS;
    }
    match study.part(view.operation).routine.goal {
        Goal::Ranking(ranking) if view.row.0 < ranking.batch => {
            ranking.output_rows().element(view.row, Place(0))
        }
        _ => first,
    }
}

fn step_marks(study: &Study) -> Vec<StepMark> {
    let cost = &study.cost;
    let openings: Vec<_> = explain::phases(study).iter().map(|phase| phase.steps.start).collect();
    let name = "start-up".into();
    let mut marks =
        vec![StepMark { name, is_exchange: false, cycles: cost.start_up(), opens_phase: true }];
    for (number, cost) in cost.numbered_steps() {
        marks.push(StepMark {
            name: explain::step_name(study, number, cost.is_exchange).into(),
            is_exchange: cost.is_exchange,
            cycles: cost.cycles(),
            opens_phase: openings.binary_search(&number).is_ok(),
        });
    }
    marks
}
