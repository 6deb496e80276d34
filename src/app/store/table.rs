//! The table of operations: whether it is on screen, and the runs in half that fill it in.
//!
//! The runs have a worker of their own, so they never hold up an edit or a step.

use super::{Document, Edition, Effect, Message, Mode, Store, Timer, WorkerRole};
use crate::app::engine::{Reply, Request, Revision};
use crate::core::index::{OperationIndex, StepNumber};
use crate::core::problem::Problem;
use crate::core::scenario::Part;
use crate::present::draw::{Pick, ViewOption};
use crate::present::explain::{HalfRuns, OperationTable};
use crate::present::export;
use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;
use std::time::Duration;

const EDITING_PAUSE: Duration = Duration::from_millis(200);

#[derive(Default)]
pub(super) struct HalfTrials {
    /// What the runs are of, which is the edition in the picture.
    edition: Option<Edition>,
    runs: Rc<HalfRuns>,
    /// Editing has paused since that edition was planned.
    is_due: bool,
}

impl Message {
    /// Whether it asks for something that only the picture can show.
    pub(super) fn leaves_table(&self) -> bool {
        use Message::*;
        match self {
            Pick(self::Pick::Option(option)) => matches!(option, ViewOption::Kind(_)),
            Go(_) | TogglePlay | NthView(_) | SelectNext(_) => true,
            Brush(Some(_)) | Sweep(_) | SweepOver(_) | OpenFigure { .. } | Screenshot => true,
            ToggleComparison | CompareOneByOne => true,
            _ => false,
        }
    }
}

impl Store {
    /// The table of the plan in the picture. A single operation has none.
    pub fn table(&self) -> Option<&Rc<OperationTable>> {
        self.outline()?.operations.as_ref()
    }

    pub fn is_long_list(&self) -> bool {
        self.table().is_some_and(|table| table.is_long)
    }

    /// Whether the table is on screen in place of the picture.
    pub fn shows_table(&self) -> bool {
        self.screen.shows_table && self.mode == Mode::Workbench && self.table().is_some()
    }

    pub fn half_runs(&self) -> &Rc<HalfRuns> {
        &self.trials.runs
    }

    pub(super) fn show_table(&mut self) {
        if self.table().is_some() {
            self.pause();
            self.brush = None;
            self.screen.shows_table = true;
        }
    }

    /// In a long list only one operation is in the editor, so that follows the picture.
    pub(super) fn choose_running_operation(&mut self) {
        let is_current = self.is_long_list() && self.is_picture_current();
        let Some(outline) = self.outline().filter(|_| is_current) else { return };
        let (steps, step) =
            (&outline.operation_steps, self.screen.view.step.max(StepNumber::FIRST));
        let chosen = &steps[self.document().workload.nearest(self.document().chosen).0];
        if !chosen.contains(&step)
            && !chosen.is_empty()
            && let Some(running) = steps.iter().position(|own| own.contains(&step))
        {
            self.choose(OperationIndex(running));
        }
    }

    /// An edit moves the steps of a long list's operations, and the picture stays with the chosen one.
    pub(super) fn stay_with_chosen_operation(&mut self) {
        let is_current = self.is_long_list() && self.is_picture_current();
        let Some(outline) = self.outline().filter(|_| is_current) else { return };
        let chosen = self.document().workload.nearest(self.document().chosen);
        let Range { start, end } = outline.operation_steps[chosen.0];
        let step = self.screen.view.step;
        if start < end && !(start..end).contains(&step.max(StepNumber::FIRST)) {
            self.move_to(step.clamp(start, end.previous()));
        }
    }

    /// The part that holds the chosen operation, if it has floats that could be halves.
    pub fn chosen_part_in_float(&self) -> Option<Part> {
        let Document { workload, chosen, .. } = self.document();
        let part = workload.parts().into_iter().find(|part| part.operations.contains(chosen))?;
        workload.reads_floats(&part).then_some(part)
    }

    pub(super) fn use_half(&mut self) {
        if let Some(part) = self.chosen_part_in_float() {
            self.change(|document| document.workload.use_half(&part));
        }
    }

    pub(super) fn save_table(&mut self) {
        let Some(table) = self.table() else { return };
        let text = export::operations_csv(table, self.half_runs());
        self.effects.push(Effect::DownloadTable(text));
    }

    pub(super) fn feed_table_worker(&mut self) {
        let planned = self.picture.as_ref().filter(|_| self.table().is_some());
        let edition = planned.map(|picture| picture.edition.clone());
        let revision = |edition: &Option<Edition>| edition.as_ref().map(|it| it.revision);
        if revision(&edition) != revision(&self.trials.edition) {
            self.begin_trials(edition);
        }
        let is_wanted = self.shows_table() || self.is_long_list() && self.mode == Mode::Workbench;
        if !is_wanted || !self.trials.is_due || self.job(WorkerRole::Table).is_some() {
            return;
        }
        self.trials.is_due = false;
        let untried = self.untried();
        if let Some(edition) = self.trials.edition.as_ref().filter(|_| !untried.is_empty()) {
            self.ask(WorkerRole::Table, Request::TryHalf(edition.source(), untried));
        }
    }

    fn begin_trials(&mut self, edition: Option<Edition>) {
        self.stop(WorkerRole::Table);
        let HalfTrials { edition: before, runs, .. } = std::mem::take(&mut self.trials);
        let Some(edition) = edition else { return };
        let kept = before.map(|before| still_true(&runs, &before.document, &edition.document));
        let timer = Timer::TryHalf(edition.revision);
        self.effects.push(Effect::Wake { after: EDITING_PAUSE, timer });
        let mut runs = kept.unwrap_or_default();
        let wanted: BTreeSet<_> = self.table().iter().flat_map(|it| it.with_values()).collect();
        runs.retain(|operation, _| wanted.contains(operation));
        self.trials = HalfTrials { edition: Some(edition), runs: Rc::new(runs), is_due: false };
    }

    pub(super) fn allow_trials(&mut self, revision: Revision) {
        self.trials.is_due |=
            self.trials.edition.as_ref().is_some_and(|it| it.revision == revision);
    }

    fn untried(&self) -> BTreeSet<OperationIndex> {
        let wanted = self.table().into_iter().flat_map(|table| table.with_values());
        wanted.filter(|operation| !self.trials.runs.contains_key(operation)).collect()
    }

    pub(super) fn hear_half_runs(&mut self, reply: Reply) {
        match reply {
            Reply::HalfRunsSoFar(runs) | Reply::HalfRuns(runs) => {
                Rc::make_mut(&mut self.trials.runs).extend(runs);
            }
            Reply::Refused(problem) => self.give_up_trials(&problem),
            _ => {}
        }
    }

    pub(super) fn table_worker_died(&mut self) {
        self.give_up_trials(&Problem::new("the worker stopped, perhaps for lack of memory"));
    }

    fn give_up_trials(&mut self, problem: &Problem) {
        let refused = self.untried().into_iter().map(|operation| (operation, Err(problem.clone())));
        Rc::make_mut(&mut self.trials.runs).extend(refused);
    }
}

/// The runs of those parts that an edit left alone. A model can take minutes to run again in full.
fn still_true(runs: &HalfRuns, before: &Document, after: &Document) -> HalfRuns {
    let (old, new) = (&before.workload, &after.workload);
    let mut kept = HalfRuns::new();
    if old.target != new.target || old.planner != new.planner {
        return kept;
    }
    for (was, is) in old.parts().iter().zip(&new.parts()) {
        let (was_alone, is_alone) = (old.only(was), new.only(is));
        let mut files = is_alone.tensors.iter().filter_map(|tensor| tensor.file.as_ref());
        let is_same = was_alone.calls == is_alone.calls
            && was_alone.tensors == is_alone.tensors
            && files.all(|name| before.files.get(name) == after.files.get(name));
        for (old_index, &new_index) in was.operations.iter().zip(&is.operations) {
            if let Some(run @ Ok(_)) = runs.get(old_index).filter(|_| is_same) {
                kept.insert(new_index, run.clone());
            }
        }
    }
    kept
}
