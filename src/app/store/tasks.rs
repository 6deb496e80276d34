//! Things that the user asked for once: opening, painting, exporting and sharing.
//!
//! They are done in order, and each ends in its result or in an alert.

use super::purpose::{RequestPurpose, Task, TaskKind};
use super::{Alert, Dialog, Edition, Effect, Incoming, Notice, Store};
use crate::app::engine::{Edit, FileId, Patch, Reply, Request};
use crate::core::problem::Problem;
use crate::core::scenario::{Tensor, Workload};
use crate::present::export::{Export, Figure, Format};
use crate::present::import::{Doubt, Question, TableAnswers};
use std::collections::VecDeque;

#[derive(Default)]
pub(super) struct Queue {
    waiting: VecDeque<Task>,
    /// The file that was opened last, unless it was a scenario.
    last_data: Option<EarlierData>,
}

/// A data file whose scenario may yet be opened.
struct EarlierData {
    incoming: Incoming,
    /// The names of its arrays, if it is an archive and none of them has been used.
    unused_arrays: Vec<String>,
}

impl EarlierData {
    /// Whether a scenario names this file, or has a tensor for an array that found no other use.
    fn belongs_to(&self, workload: &Workload) -> bool {
        let names_file =
            |tensor: &Tensor| tensor.file.is_some() && tensor.file == self.incoming.name;
        workload.tensors.iter().any(names_file)
            || workload.array_names().iter().any(|name| self.unused_arrays.contains(name))
    }
}

impl Queue {
    pub fn next_is_export(&self) -> bool {
        let next = self.waiting.front().map(|task| &task.kind);
        match next {
            Some(TaskKind::Export(export)) => *export != Format::Scenario.into(),
            next => matches!(next, Some(TaskKind::Figure(_) | TaskKind::Screenshot)),
        }
    }

    /// Whether the next task opens other work, so that the plan in hand is no longer wanted.
    pub fn has_other_work(&self) -> bool {
        let next = self.waiting.front().map(|task| &task.kind);
        matches!(next, Some(TaskKind::Open(_) | TaskKind::OpenLink(_)))
    }
}

impl Store {
    fn queue(&mut self, kind: TaskKind) {
        let edition = self.work.edition.clone();
        let follows = edition.revision;
        let task = Task { kind, edition, follows, is_second_try: false, is_withdrawn: false };
        self.tasks.waiting.push_back(task);
    }

    /// Scenarios go first, so that data dropped with one is fitted to it.
    pub(super) fn open_files(&mut self, mut files: Vec<Incoming>) {
        let is_json = |name: &String| name.to_ascii_lowercase().contains(".json");
        files.sort_by_key(|file| !file.name.as_ref().is_some_and(is_json));
        self.alert = None;
        self.dialog = None;
        self.last_read = None;
        for file in files {
            self.queue(TaskKind::Open(file));
        }
    }

    pub(super) fn queue_link(&mut self, fragment: String) {
        self.queue(TaskKind::OpenLink(fragment));
    }

    pub(super) fn queue_edit(&mut self, edit: Edit) {
        self.queue(TaskKind::Edit(edit));
    }

    pub(super) fn queue_export(&mut self, export: Export) {
        self.queue_output(TaskKind::Export(export));
    }

    pub(super) fn queue_screenshot(&mut self) {
        self.queue_output(TaskKind::Screenshot);
    }

    pub(super) fn queue_figure(&mut self, figure: Figure) {
        self.queue(TaskKind::Figure(figure.into()));
    }

    pub fn is_saving_figure(&self) -> bool {
        self.all_tasks().any(|task| matches!(task.kind, TaskKind::Figure(_)))
    }

    pub(super) fn queue_share(&mut self) {
        self.queue_output(TaskKind::Share);
    }

    /// What is written must be what the editor shows, so a mistake there stops it.
    fn queue_output(&mut self, kind: TaskKind) {
        self.dialog = None;
        self.alert = None;
        match self.draft_mistake() {
            Some(mistake) => self.alert = Some(Alert::NotWritten(mistake.into())),
            None => self.queue(kind),
        }
    }

    fn all_tasks(&self) -> impl Iterator<Item = &Task> {
        let sent = match &self.workers.purpose {
            Some(RequestPurpose::Task(task)) => Some(task),
            _ => None,
        };
        sent.into_iter().chain(&self.tasks.waiting)
    }

    pub(super) fn task_files(&self) -> impl Iterator<Item = FileId> {
        let of_tasks = self.all_tasks().flat_map(|task| match &task.kind {
            TaskKind::Open(incoming) => vec![incoming.file.clone()],
            _ => task.edition.document.files.values().cloned().collect(),
        });
        of_tasks.chain(self.tasks.last_data.iter().map(|data| data.incoming.file.clone()))
    }

    /// Whether the last thing that the user did is a change that has not reached the document.
    pub(super) fn has_pending_change(&self) -> bool {
        let is_last = |task: &Task| task.follows == self.work.edition.revision;
        self.all_tasks().any(|task| task.is_change() && is_last(task))
    }

    pub(super) fn withdraw_pending_change(&mut self) -> bool {
        if !self.has_pending_change() {
            return false;
        }
        if let Some(last) = self.tasks.waiting.iter().rposition(Task::is_change) {
            self.tasks.waiting.remove(last);
        } else if let Some(RequestPurpose::Task(task)) = &mut self.workers.purpose {
            task.is_withdrawn = true;
        }
        true
    }

    pub(super) fn next_task(&mut self) -> Option<(Request, RequestPurpose)> {
        while let Some(mut task) = self.tasks.waiting.pop_front() {
            if let Some(request) = self.request_for(&mut task) {
                return Some((request, RequestPurpose::Task(task)));
            }
        }
        None
    }

    /// A task is about the document as it is when the task's turn comes, with all that came before
    /// it applied. Nothing, with the reason given, if it can no longer be done.
    fn request_for(&mut self, task: &mut Task) -> Option<Request> {
        let asked_of = task.edition.document.clone();
        if !matches!(task.kind, TaskKind::Open(_) | TaskKind::OpenLink(_)) {
            task.edition = self.work.edition.clone();
        }
        Some(match &task.kind {
            TaskKind::Open(Incoming { file, expected, reading, .. }) => Request::Open {
                file: file.clone(),
                expected: *expected,
                reading: TableAnswers {
                    tensors: self.document().workload.array_names(),
                    ..reading.clone()
                },
                keep_as: FileId(self.names.text()),
            },
            TaskKind::OpenLink(fragment) => {
                Request::OpenLink { fragment: fragment.clone(), keep_as: FileId(self.names.text()) }
            }
            TaskKind::Edit(Edit::Paint { .. }) if !self.document().edits_same_tensor(&asked_of) => {
                self.notice = Some(Notice::StrokeOutdated);
                return None;
            }
            TaskKind::Edit(edit) => Request::Edit(task.edition.source(), edit.clone()),
            TaskKind::Export(Export::Data(Format::Scenario)) if self.workers.lacks_engine => {
                self.save_without_engine();
                return None;
            }
            TaskKind::Export(_) | TaskKind::Figure(_) | TaskKind::Screenshot | TaskKind::Share
                if self.refusal().is_some() =>
            {
                self.alert = self.mistake_in_editor().map(|it| Alert::NotWritten(it.into()));
                return None;
            }
            TaskKind::Export(Export::Data(Format::Scenario)) => Request::Save {
                source: task.edition.source(),
                pinned: self.work.pinned.as_ref().map(Edition::source),
            },
            TaskKind::Export(export) => {
                Request::Export { source: task.edition.source(), export: export.clone() }
            }
            TaskKind::Figure(figure) => Request::Export {
                source: task.edition.source(),
                export: Export::Figure(figure.clone()),
            },
            TaskKind::Screenshot => Request::Screenshot(self.screen.view.clone()),
            TaskKind::Share => Request::Share {
                source: task.edition.source(),
                pinned: self.work.pinned.as_ref().map(Edition::source),
                screen: json::json!(self.screen.to_share()).to_string(),
            },
        })
    }

    fn save_without_engine(&mut self) {
        self.effects.push(Effect::DownloadScenario(self.work.edition.source().scenario));
        if !self.document().files.is_empty() || self.work.pinned.is_some() {
            self.notice = Some(Notice::SavedWithoutFiles);
        }
    }

    pub(super) fn finish_task(&mut self, task: Task, reply: Reply) {
        let before = self.work.edition.revision;
        if !task.is_withdrawn {
            self.take_reply(task, reply);
        }
        for later in self.tasks.waiting.iter_mut().filter(|later| later.follows == before) {
            later.follows = self.work.edition.revision;
        }
    }

    /// Opens a data file again for a scenario that came after it, so that their order is no matter.
    fn reopen_earlier_data(&mut self) {
        if let Some(data) = self.tasks.last_data.take()
            && data.belongs_to(&self.document().workload)
            && !self.tasks.has_other_work()
        {
            self.queue(TaskKind::Open(Incoming::new(data.incoming.file, data.incoming.name)));
        }
    }

    fn note_data(&mut self, incoming: &Incoming, reply: &Reply) {
        let unused_arrays = match reply {
            Reply::Question(Question { doubt: Doubt::Array(arrays), .. }) => {
                arrays.iter().map(|array| array.name.clone()).collect()
            }
            Reply::OpenedData { .. } | Reply::OpenedArrays { .. } => Vec::new(),
            _ => return,
        };
        self.tasks.last_data = Some(EarlierData { incoming: incoming.clone(), unused_arrays });
    }

    fn take_reply(&mut self, task: Task, reply: Reply) {
        if let TaskKind::Open(incoming) = &task.kind {
            self.note_data(incoming, &reply);
        }
        match (&task.kind, reply) {
            (_, Reply::Refused(problem)) => self.fail_task(task, problem),
            (TaskKind::Open(incoming), Reply::OpenedScenario { work, pinned }) => {
                self.opened_scenario(work, pinned, incoming);
                self.reopen_earlier_data();
            }
            (
                TaskKind::Open(incoming),
                Reply::OpenedData { file, shape, element, remarks, preview },
            ) => {
                let dialog = self.dialog.take_if(|dialog| matches!(dialog, Dialog::Reading));
                self.opened_data(file, &shape, element, remarks, incoming);
                self.note_reading(incoming, preview, shape);
                self.dialog = dialog.or(self.dialog.take());
            }
            (TaskKind::Open(incoming), Reply::OpenedArrays { arrays, copies, others }) => {
                self.opened_arrays(arrays, copies, others, incoming);
            }
            (TaskKind::Open(incoming), Reply::Question(question)) => {
                self.note_question(incoming, question);
            }
            (_, Reply::OpenedMapping(text)) => {
                self.dialog = Some(Dialog::Mapping { text, problem: None });
            }
            (_, Reply::OpenedLink { work, pinned, screen }) => {
                self.opened_link(work, pinned, &screen);
            }
            (_, Reply::Patch(patch)) => self.finish_edit(&patch, &task.edition),
            (kind, Reply::File { name, media_type }) => {
                let is_saved = matches!(kind, TaskKind::Export(Export::Data(Format::Scenario)));
                if is_saved && task.edition.document.data_left_out {
                    self.notice = Some(Notice::SavedWithoutData);
                } else if is_saved && task.edition.document.workload.has_large_archive() {
                    self.notice = Some(Notice::SavedWithoutArchive);
                }
                if let TaskKind::Figure(_) = kind {
                    self.close_figure();
                }
                self.effects.push(Effect::Download { name, media_type });
            }
            (_, Reply::Picture { name, scene }) => {
                self.effects.push(Effect::DownloadPicture { name, scene: Box::new(scene) });
            }
            (_, Reply::Link { fragment, data_left_out }) => {
                self.effects.push(Effect::CopyLink(fragment.clone()));
                self.dialog = Some(Dialog::Share { fragment, data_left_out });
            }
            _ => {}
        }
    }

    fn finish_edit(&mut self, patch: &Patch, base: &Edition) {
        self.dialog.take_if(|dialog| matches!(dialog, Dialog::Mapping { .. }));
        if self.document().edits_same_tensor(&base.document) {
            let tiles_before = self.document().workload.target().tiles;
            self.change_for_comparison(|document| {
                patch.apply(&mut document.workload, document.chosen, &base.document.workload);
            });
            let tiles = self.document().workload.target().tiles;
            if tiles != tiles_before {
                self.notice = Some(Notice::TilesRaised(tiles));
            }
        } else {
            self.notice = Some(Notice::StrokeOutdated);
        }
    }

    /// Makes an edit, and remembers what it replaces for Compare.
    pub(super) fn change_for_comparison(&mut self, edit: impl FnOnce(&mut super::Document)) {
        let present = self.work.edition.clone();
        let before = self.history.before_new_layout().unwrap_or(&present).clone();
        self.change(edit);
        if self.work.edition.revision != present.revision {
            self.history.set_before_new_layout(before);
        }
    }

    fn fail_task(&mut self, task: Task, problem: Problem) {
        self.abandon_task(&task);
        match task.kind {
            TaskKind::Open(Incoming { name, .. }) => {
                self.dialog.take_if(|dialog| matches!(dialog, Dialog::Reading));
                self.last_read = None;
                self.alert = Some(Alert::CouldNotOpen { name, problem });
            }
            TaskKind::OpenLink(_) => self.alert = Some(Alert::CouldNotOpenLink(problem)),
            TaskKind::Edit(Edit::Map { text, .. }) => {
                self.dialog = Some(Dialog::Mapping { text, problem: Some(problem) });
            }
            TaskKind::Edit(Edit::Paint { .. }) => self.alert = Some(Alert::CouldNotDo(problem)),
            TaskKind::Figure(figure) => self.fail_figure(*figure, problem),
            TaskKind::Export(_) | TaskKind::Screenshot | TaskKind::Share => {
                self.alert = Some(Alert::NotWritten(problem))
            }
        }
    }

    /// Without its link, the page must find something else to show.
    pub(super) fn abandon_task(&mut self, task: &Task) {
        if matches!(task.kind, TaskKind::OpenLink(_)) {
            self.fall_back();
        }
    }

    pub(super) fn retry_task(&mut self, task: Task) {
        if task.is_withdrawn {
            return;
        }
        if task.is_second_try {
            self.fail_task(task, Problem::new("the worker stopped, perhaps for lack of memory"));
        } else {
            self.tasks.waiting.push_front(Task { is_second_try: true, ..task });
        }
    }
}
