//! Searches and sweeps. Each is about one revision, and an edit ends it.

use super::{Alert, Document, Store, SweepSetting, WorkerRole};
use crate::app::engine::{Reply, Request, SideTab};
use crate::core::index::OperationIndex;
use crate::core::problem::Problem;
use crate::present::advise::{Advice, Axis, Freedom, Sweep, SweepRange};
use crate::present::draw::ViewKind;
use std::rc::Rc;

#[derive(Default)]
pub struct Advisor {
    /// What the search has found, though it may still be running or have been cancelled.
    pub advice: Option<Advice>,
    /// The search ran to its end.
    pub is_complete: bool,
    /// The operation that was chosen when the search began.
    searched: OperationIndex,
    /// It outlasts edits.
    pub freedom: Freedom,
    pub sweep: Option<Rc<Sweep>>,
    /// What the worker was last asked was a sweep, not a search.
    pub is_sweeping: bool,
    /// The sweep was refused or cancelled, and waits to be asked for again.
    pub is_sweep_stopped: bool,
}

impl Store {
    /// The settings of the document that can be swept.
    pub fn sweep_axes(&self) -> Vec<Axis> {
        let Document { workload, chosen, .. } = self.document();
        if workload.validate().is_ok() { Axis::all_of(workload, *chosen) } else { Vec::new() }
    }

    pub(super) fn advise(&mut self) {
        self.reveal(SideTab::Advice);
        if !self.is_searching() && self.advisor.advice.is_none() {
            self.search();
        }
    }

    /// Whether a search for the chosen operation has run to its end.
    pub fn has_advice_for_chosen(&self) -> bool {
        self.advisor.is_complete && self.advisor.searched == self.screen.view.operation
    }

    pub(super) fn search(&mut self) {
        self.advisor.searched = self.screen.view.operation;
        self.stop(WorkerRole::Advice);
        self.advisor.is_sweeping = false;
        self.advisor.advice = None;
        self.advisor.is_complete = false;
        self.ask(
            WorkerRole::Advice,
            Request::Search(self.work.edition.source(), self.advisor.freedom),
        );
    }

    pub fn is_searching(&self) -> bool {
        !self.advisor.is_sweeping && self.job(WorkerRole::Advice).is_some()
    }

    /// A search that has begun begins again, as its suggestions were for the other choice.
    pub(super) fn set_freedom(&mut self, freedom: Freedom) {
        self.advisor.freedom = freedom;
        if self.is_searching() || self.advisor.advice.is_some() {
            self.search();
        }
    }

    pub(super) fn sweep_over(&mut self, reach: SweepRange) {
        self.alert = None;
        self.start_sweep(self.screen.sweep.map_or(Axis::Tiles, |setting| setting.axis), reach);
    }

    pub(super) fn start_sweep(&mut self, axis: Axis, reach: SweepRange) {
        self.stop(WorkerRole::Advice);
        self.advisor.sweep = None;
        self.advisor.is_sweep_stopped = false;
        self.screen.sweep = Some(SweepSetting { axis, reach });
        self.screen.view.view = ViewKind::Sweep;
    }

    /// While the sweep is on screen it follows the document, once that has been planned.
    pub(super) fn feed_advice_worker(&mut self) {
        let picture = self.picture.as_ref();
        let is_planned =
            picture.is_some_and(|picture| picture.edition.revision == self.work.edition.revision);
        let is_wanted = self.screen.view.view == ViewKind::Sweep
            && self.advisor.sweep.is_none()
            && !self.advisor.is_sweep_stopped;
        if !is_planned || !is_wanted || self.job(WorkerRole::Advice).is_some() {
            return;
        }
        let usual = SweepSetting { axis: Axis::Tiles, reach: SweepRange::default() };
        let setting = self.screen.sweep.filter(|setting| self.sweep_axes().contains(&setting.axis));
        let SweepSetting { axis, reach } = *self.screen.sweep.insert(setting.unwrap_or(usual));
        self.advisor.is_sweeping = true;
        self.ask(
            WorkerRole::Advice,
            Request::Sweep { source: self.work.edition.source(), axis, reach },
        );
    }

    pub(super) fn cancel_advice(&mut self) {
        self.stop(WorkerRole::Advice);
        self.advisor.is_sweep_stopped |= self.advisor.is_sweeping;
    }

    pub(super) fn hear_advice(&mut self, reply: Reply) {
        match reply {
            Reply::AdviceSoFar(advice) => self.advisor.advice = Some(advice),
            Reply::Advice(advice) => {
                self.advisor.advice = Some(advice);
                self.advisor.is_complete = true;
            }
            Reply::Swept(sweep) => self.advisor.sweep = Some(Rc::new(sweep)),
            Reply::Refused(problem) => self.fail_advice(problem),
            _ => {}
        }
    }

    pub(super) fn advice_died(&mut self) {
        self.fail_advice(Problem::new("the worker stopped before it had finished"));
    }

    fn fail_advice(&mut self, problem: Problem) {
        self.advisor.is_sweep_stopped |= self.advisor.is_sweeping;
        self.alert = Some(Alert::CouldNotDo(problem));
    }

    pub(super) fn forget_advice(&mut self) {
        self.stop(WorkerRole::Advice);
        self.advisor = Advisor { freedom: self.advisor.freedom, ..Advisor::default() };
        self.forget_sweep();
    }

    /// A sweep is of the chosen operation. Suggestions name theirs, so they outlast a new choice.
    pub(super) fn forget_sweep(&mut self) {
        if self.advisor.is_sweeping {
            self.stop(WorkerRole::Advice);
        }
        self.advisor.sweep = None;
        self.advisor.is_sweep_stopped = false;
        if let Some(setting) = &mut self.screen.sweep {
            setting.reach.around = None;
        }
    }

    /// An edit ends the advice, so a suggestion is always of the document as it stands.
    pub(super) fn apply_offer(&mut self, index: usize) {
        let suggestion = self.advisor.advice.iter().flat_map(Advice::all).nth(index);
        let Some(suggestion) = suggestion else { return };
        let changed = suggestion.changes.applied_to(&self.document().workload);
        let chosen =
            suggestion.changes.successor(&self.document().workload, self.document().chosen);
        self.change_for_comparison(|document| {
            document.workload = changed;
            document.chosen = chosen;
        });
        self.screen.view.selection = None;
        self.reveal(SideTab::Advice);
    }

    /// A sweep outlives the opening of one of its own points, as the other points still hold.
    pub(super) fn open_swept(&mut self, value: usize) {
        let (Some(sweep), Some(setting)) = (self.advisor.sweep.clone(), self.screen.sweep) else {
            return;
        };
        let Document { workload, chosen, .. } = self.document();
        let changed = match sweep.axis.set(workload, *chosen, value) {
            Ok(changed) => changed,
            Err(problem) => return self.alert = Some(Alert::CouldNotDo(problem)),
        };
        self.change(|document| document.workload = changed);
        let around = setting.reach.around.or(Some(sweep.present));
        self.screen.sweep =
            Some(SweepSetting { reach: SweepRange { around, ..setting.reach }, ..setting });
        self.advisor.sweep = Some(Rc::new(Sweep { present: value, ..Sweep::clone(&sweep) }));
    }
}
