//! Keeps the picture up with the work.
//!
//! One request is out at a time, and the next is chosen only when it has been answered. So edits
//! and steps that are made meanwhile merge into one.

use super::purpose::RequestPurpose;
use super::{Alert, Edition, Mode, Store, WorkerRole};
use crate::app::engine::{Frame, Outline, Reply, Request, Revision, SideTab, Wanted};
use crate::core::problem::Problem;
use crate::core::study::Selection;
use crate::present::advise::Sweep;
use crate::present::draw::{Panel, ViewKind};
use std::rc::Rc;

#[derive(Clone)]
pub struct ShownPicture {
    pub edition: Edition,
    pub outline: Rc<Outline>,
    pub frame: Rc<Frame>,
}

#[derive(Default)]
pub(super) struct WorkerSync {
    held: HeldByWorker,
    /// The last revision that could not be shown in full, and how much of it is still attempted.
    reduced: Option<(Revision, Effort)>,
}

/// A new worker holds nothing.
#[derive(Default)]
struct HeldByWorker {
    shown: Option<Revision>,
    pinned: Option<Revision>,
    sweep: Option<Rc<Sweep>>,
    wanted: Option<Wanted>,
}

/// How much of a revision is attempted. Each refusal, cancel or crash lowers it.
#[derive(Clone)]
enum Effort {
    Whole,
    SecondTry,
    PlanOnly,
    /// It has no plan, so the last picture is shown in its place.
    GivenUp(Problem),
    /// Even the last picture cannot be made again.
    Halted(Problem),
}

impl Store {
    pub fn outline(&self) -> Option<&Rc<Outline>> {
        Some(&self.picture.as_ref()?.outline)
    }

    /// What is wrong with the document, as far as is known yet.
    pub fn problem(&self) -> Option<&Problem> {
        let current = self.picture.as_ref().filter(|_| self.is_picture_current());
        self.refusal().or_else(|| current?.outline.problem.as_ref())
    }

    /// What stops the scenario in the editor from being planned: text that is no value, or else a
    /// value that was refused.
    pub fn mistake(&self) -> Option<Problem> {
        let typed = self.draft_mistake().map(Problem::from);
        typed.or_else(|| self.refusal().cloned())
    }

    pub fn is_picture_current(&self) -> bool {
        self.picture.as_ref().is_some_and(|it| it.edition.revision == self.work.edition.revision)
    }

    /// Whether the picture is still to catch up.
    pub fn is_busy(&self) -> bool {
        let awaits_first_picture = self.picture.is_none() && self.problem().is_none();
        self.job(WorkerRole::Picture).is_some()
            || self.keeper.awaited.is_some()
            || awaits_first_picture
    }

    pub fn were_values_stopped(&self) -> bool {
        matches!(self.effort(), Effort::PlanOnly)
    }

    /// Why the document has no plan, if that is known.
    pub(super) fn refusal(&self) -> Option<&Problem> {
        match self.effort() {
            Effort::GivenUp(problem) | Effort::Halted(problem) => Some(problem),
            Effort::Whole | Effort::SecondTry | Effort::PlanOnly => None,
        }
    }

    fn effort(&self) -> &Effort {
        match &self.sync.reduced {
            Some((revision, effort)) if *revision == self.work.edition.revision => effort,
            _ => &Effort::Whole,
        }
    }

    fn is_given_up(&self) -> bool {
        matches!(self.effort(), Effort::GivenUp(_))
    }

    fn lower_effort(&mut self, effort: Effort) {
        self.sync.reduced = Some((self.work.edition.revision, effort));
    }

    /// Stops asking for the last picture, which stood in for a revision that was given up.
    fn halt(&mut self) {
        if let Effort::GivenUp(problem) = self.effort() {
            self.lower_effort(Effort::Halted(problem.clone()));
        }
    }

    /// The document, unless that has been given up, in which case the last picture's.
    pub(super) fn edition_to_show(&self) -> &Edition {
        match &self.picture {
            Some(picture) if self.is_given_up() => &picture.edition,
            _ => &self.work.edition,
        }
    }

    fn wanted(&self) -> Wanted {
        let mut view = self.screen.view.clone();
        view.hides_outcome = self.mode == Mode::Presenting;
        // Following a result would give it away before the step that makes it.
        if view.hides_outcome && view.step < self.last_step() {
            view.selection.take_if(|selection| matches!(selection, Selection::Output(_)));
        }
        let tab = self.screen.tab.filter(|_| self.mode == Mode::Workbench);
        Wanted { view, tab, topic: self.walk.as_ref().map(|walk| walk.topic) }
    }

    pub(super) fn feed_picture_worker(&mut self) {
        if self.is_slow_and_outdated() {
            self.stop_picture_worker();
        }
        if self.job(WorkerRole::Picture).is_none()
            && let Some((request, purpose)) = self.next_request()
        {
            self.workers.purpose = Some(purpose);
            self.ask(WorkerRole::Picture, request);
        }
    }

    fn is_slow_and_outdated(&self) -> bool {
        let Some(RequestPurpose::Load { edition, .. }) = &self.workers.purpose else {
            return false;
        };
        let is_outdated =
            edition.revision != self.edition_to_show().revision || self.tasks.has_other_work();
        is_outdated && self.job(WorkerRole::Picture).is_some_and(|job| job.is_slow)
    }

    fn stop_picture_worker(&mut self) -> Option<RequestPurpose> {
        self.stop(WorkerRole::Picture);
        self.sync.held = HeldByWorker::default();
        self.workers.purpose.take()
    }

    fn next_request(&mut self) -> Option<(Request, RequestPurpose)> {
        // An export waits, as it is made from what the picture's requests leave in the worker.
        if !self.tasks.next_is_export()
            && let Some(task) = self.next_task()
        {
            return Some(task);
        }
        self.next_change().or_else(|| self.next_task()).or_else(|| self.next_frame())
    }

    fn next_change(&mut self) -> Option<(Request, RequestPurpose)> {
        if !self.has_arrived
            || !self.screen.view.has_size()
            || matches!(self.effort(), Effort::Halted(_))
        {
            return None;
        }
        let held = &mut self.sync.held;
        let pinned = self.work.pinned.as_ref();
        if held.pinned != pinned.map(|pinned| pinned.revision) {
            held.pinned = pinned.map(|pinned| pinned.revision);
            held.wanted = None;
            return Some((Request::Pin(pinned.map(Edition::source)), RequestPurpose::Pin));
        }
        if held.sweep != self.advisor.sweep {
            held.sweep = self.advisor.sweep.clone();
            held.wanted = None;
            return Some((
                Request::SetSweep(held.sweep.as_deref().cloned()),
                RequestPurpose::SetSweep,
            ));
        }
        let edition = self.edition_to_show().clone();
        let has_nothing_to_show = self.is_given_up() && self.picture.is_none();
        if self.sync.held.shown == Some(edition.revision) || has_nothing_to_show {
            return None;
        }
        let mut wanted = self.wanted();
        wanted.view.step = self.step_for_new_plan();
        let with_values = !self.were_values_stopped();
        let request = Request::Load { source: edition.source(), with_values, wanted };
        Some((request, RequestPurpose::Load { edition, wanted: self.wanted(), has_plan: false }))
    }

    fn next_frame(&self) -> Option<(Request, RequestPurpose)> {
        self.sync.held.shown?;
        if self.sync.held.wanted == Some(self.wanted()) {
            return self.next_preview();
        }
        Some((Request::Show(self.wanted()), RequestPurpose::Show(self.wanted())))
    }

    pub(super) fn hear_picture_worker(&mut self, reply: Reply) {
        let Some(purpose) = self.workers.purpose.take() else { return };
        match (purpose, reply) {
            (RequestPurpose::Load { edition, wanted, .. }, Reply::Interim(outline, frame)) => {
                self.show_plan(&edition, *outline, *frame, &wanted);
                self.workers.purpose =
                    Some(RequestPurpose::Load { edition, wanted, has_plan: true });
            }
            (RequestPurpose::Load { edition, wanted, .. }, Reply::Loaded(outline, frame)) => {
                self.sync.held.shown = Some(edition.revision);
                self.show_plan(&edition, *outline, *frame, &wanted);
            }
            (RequestPurpose::Load { edition, .. }, Reply::Refused(problem)) => {
                self.give_up(&edition, problem);
            }
            (RequestPurpose::Pin, Reply::Pinned(Some(outline))) => self.show_pinned(*outline),
            (RequestPurpose::Pin, Reply::Refused(problem)) => {
                self.drop_comparison();
                self.alert = Some(Alert::CouldNotCompare(problem));
            }
            (RequestPurpose::Show(wanted), Reply::Frame(frame)) => {
                if frame.awaits_values {
                    self.sync.held.shown = None;
                }
                self.show_frame(frame.into(), &wanted)
            }
            (RequestPurpose::Preview(figure), reply) => self.hear_preview(figure, reply),
            (RequestPurpose::Task(task), reply) => self.finish_task(task, reply),
            (RequestPurpose::Show(wanted), Reply::Refused(problem)) => {
                self.sync.held.wanted = Some(wanted);
                self.alert = Some(Alert::CouldNotDo(problem));
            }
            _ => {}
        }
    }

    fn give_up(&mut self, edition: &Edition, problem: Problem) {
        if edition.revision == self.work.edition.revision {
            self.lower_effort(Effort::GivenUp(problem));
        } else {
            self.halt();
        }
    }

    fn show_plan(&mut self, edition: &Edition, outline: Outline, frame: Frame, wanted: &Wanted) {
        let is_first = self.picture.is_none();
        let frame = Rc::new(frame);
        let outline = Rc::new(outline);
        self.picture =
            Some(ShownPicture { edition: edition.clone(), outline, frame: frame.clone() });
        self.show_frame(frame, wanted);
        if self.is_picture_current() {
            self.finish_opening();
            self.stay_with_chosen_operation();
        }
        if is_first {
            self.start_if_playing();
        }
    }

    fn show_pinned(&mut self, outline: Outline) {
        let Some(picture) = &mut self.picture else { return };
        if outline.revision == self.work.edition.revision {
            self.screen.view.step = self.screen.view.step.min(outline.last_step());
        }
        if outline.revision == picture.edition.revision {
            picture.outline = Rc::new(outline);
        }
    }

    /// The worker settles the step and the batch row, unless the reader has moved on meanwhile.
    fn show_frame(&mut self, frame: Rc<Frame>, wanted: &Wanted) {
        let mut settled = wanted.clone();
        settled.view.step = frame.step;
        settled.view.row = frame.row;
        let is_of_this_work = !self.is_opening() || frame.revision == self.work.edition.revision;
        let view = &mut self.screen.view;
        if is_of_this_work && view.step == wanted.view.step {
            view.step = frame.step;
        }
        if is_of_this_work && view.row == wanted.view.row && view.selection == wanted.view.selection
        {
            view.row = frame.row;
        }
        // Painting needs the tensors, which a small screen leaves out first.
        if self.brush.is_some() && view.view == ViewKind::Chip && frame.scene.is_cramped {
            view.panel.get_or_insert(Panel::Tensors);
        }
        self.sync.held.wanted = Some(if is_of_this_work { settled } else { wanted.clone() });
        self.frame_came(frame.step);
        if let Some(picture) = &mut self.picture {
            picture.frame = frame;
        }
    }

    fn drop_comparison(&mut self) {
        self.work.pinned = None;
        self.close(SideTab::Comparison);
    }

    /// Stops what the worker is doing, and does not ask for the same again.
    pub(super) fn cancel(&mut self) {
        if self.job(WorkerRole::Picture).is_none() {
            return;
        }
        self.pause();
        match self.stop_picture_worker() {
            Some(RequestPurpose::Load { has_plan: true, .. }) => {
                self.lower_effort(Effort::PlanOnly)
            }
            Some(RequestPurpose::Load { .. }) => self.stop_planning(),
            Some(RequestPurpose::Pin) => self.drop_comparison(),
            Some(RequestPurpose::Show(_)) => self.clear_selection(),
            Some(RequestPurpose::Preview(_)) => self.close_figure(),
            Some(RequestPurpose::Task(task)) => self.abandon_task(&task),
            Some(RequestPurpose::SetSweep) | None => {}
        }
    }

    fn stop_planning(&mut self) {
        if self.is_given_up() {
            return self.halt();
        }
        let cause = "Planning was stopped. The picture is of the last plan that was finished.";
        self.lower_effort(Effort::GivenUp(Problem::new(cause)));
    }

    /// Only what the worker was doing is blamed for its death.
    pub(super) fn recover_picture_worker(&mut self) {
        self.pause();
        let purpose = self.stop_picture_worker();
        if !matches!(purpose, Some(RequestPurpose::Task(_))) {
            self.alert = Some(Alert::WorkerRestarted);
        }
        match purpose {
            Some(RequestPurpose::Load { edition, .. })
                if edition.revision == self.edition_to_show().revision =>
            {
                self.lower_effort_after_crash();
            }
            Some(RequestPurpose::Pin) if self.work.pinned.is_some() => {
                self.drop_comparison();
                self.alert = Some(Alert::CouldNotCompare(Problem::new("the worker stopped")));
            }
            Some(RequestPurpose::Pin | RequestPurpose::SetSweep) => self.lower_effort_after_crash(),
            Some(RequestPurpose::Preview(_)) => self.close_figure(),
            Some(RequestPurpose::Task(task)) => self.retry_task(task),
            _ => {}
        }
    }

    fn lower_effort_after_crash(&mut self) {
        match self.effort() {
            Effort::Whole => self.lower_effort(Effort::SecondTry),
            Effort::SecondTry => self.lower_effort(Effort::PlanOnly),
            Effort::PlanOnly => self.stop_planning(),
            Effort::GivenUp(_) | Effort::Halted(_) => {
                self.halt();
                self.alert = Some(Alert::WorkerKeepsStopping);
            }
        }
    }
}
