//! A study as the page shows it.

use super::{Frame, Outline, Panel, StepMark, Wanted};
use crate::advise::{Finding, Sweep, findings};
use crate::cost::{START, StepCost};
use crate::explain::{self, Jump, JumpLink, Narration};
use crate::index::{SeenIndex, StepNumber};
use crate::problem::Problem;
use crate::scenario::Dataset;
use crate::study::{Selection, Study};
use crate::{draw, program::Step};
use std::cell::OnceCell;
use std::rc::Rc;

pub struct Shown {
    pub study: Study,
    pub data: Option<Rc<Dataset>>,
    /// Why it has no values, if they were refused.
    pub problem: Option<Problem>,
    /// Those of the plan alone, and those with its values.
    findings: [OnceCell<Vec<Finding>>; 2],
}

impl Shown {
    pub fn new(study: Study) -> Self {
        Self { study, data: None, problem: None, findings: Default::default() }
    }

    pub fn outline(&self, pinned: Option<&Study>) -> Outline {
        let (study, Study { program, cost, .. }) = (&self.study, &self.study);
        let ((label, memory_detail), worst) =
            (explain::memory_verdict(study), cost.footprint.worst);
        let mut steps = step_marks(study);
        steps.extend(pinned.into_iter().flat_map(step_marks).skip(steps.len()));
        Outline {
            description: study.scenario.describe(),
            headline: explain::headline(study),
            memory: JumpLink { label, jump: Jump::to(worst.step, Selection::Tile(worst.tile)) },
            memory_detail,
            fits: cost.footprint.excess(program).is_none(),
            overflow: explain::overflow(study),
            notices: explain::caveats(program).into_iter().chain(explain::notices(study)).collect(),
            problem: self.problem.clone(),
            steps,
            tiles: program.target.tiles,
            batch: program.batch(),
            result: explain::result(study),
            stages: explain::stage_table(study),
        }
    }

    pub fn frame(
        &self,
        pinned: Option<&Study>,
        sweep: Option<&Sweep>,
        Wanted { look, panels }: &Wanted,
    ) -> Frame {
        let (study, step) = (&self.study, look.step.min(self.study.last_step()));
        let stages = match study.program.step(step.max(StepNumber::FIRST)) {
            Some(now) if study.program.is_ranking() => now.stage..now.stage + 1,
            _ => study.program.all_stages(),
        };
        let panel = |&panel: &Panel| match panel {
            Panel::Findings => None,
            Panel::Choices => Some((panel, explain::decisions(study, stages.clone()))),
            Panel::Rounding => Some((panel, explain::rounding(study))),
            Panel::Tiles => Some((panel, explain::tile_table(study, step))),
        };
        let known = &self.findings[usize::from(study.simulation.is_some())];
        let beyond = pinned.filter(|pinned| pinned.last_step().min(look.step) > step);
        let (shown, narration) = beyond.map_or_else(
            || (step, explain::narrate(study, step)),
            |pinned| {
                let step = look.step.min(pinned.last_step());
                let story = explain::narrate(pinned, step);
                (step, Narration { stage: format!("B has finished. A: {}", story.stage), ..story })
            },
        );
        let first_output = match look.selection {
            Some(Selection::Output(SeenIndex(index))) => index - index % explain::LISTED_OUTPUTS,
            _ => {
                look.row.0.min(study.program.batch() - 1)
                    * (study.program.outputs[0].elements() / study.program.batch())
            }
        };
        Frame {
            step: shown,
            outputs: explain::outputs(study, first_output),
            scene: draw::screen(study, pinned, sweep, look),
            narration,
            selected: explain::selected(study, &study.focus(look.selection), step),
            comparison: pinned.map(|pinned| explain::comparison(pinned, study)),
            findings: panels
                .contains(&Panel::Findings)
                .then(|| known.get_or_init(|| findings(study)).clone()),
            panels: panels.iter().filter_map(panel).collect(),
        }
    }
}

fn step_marks(Study { program, cost, .. }: &Study) -> Vec<StepMark> {
    let openings: Vec<_> =
        program.phases().into_iter().map(|stages| program.steps_of(stages).start).collect();
    let mark = |((number, step), cost): ((StepNumber, &Step), &StepCost)| StepMark {
        is_exchange: step.action.is_exchange(),
        cycles: cost.cycles(),
        opens_phase: openings.contains(&number),
    };
    let start = StepMark { is_exchange: false, cycles: START, opens_phase: true };
    [start].into_iter().chain(program.numbered_steps().zip(&cost.steps).map(mark)).collect()
}
