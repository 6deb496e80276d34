//! Other work taking the place of the work in hand: examples, files, links and stored records.
//!
//! What is replaced is never lost. It keeps its record and its history entry, and Undo returns to it.

use super::message::Restored;
use super::{Alert, Document, Effect, Incoming, Notice, Screen, Store, Work, WorkId};
use crate::app::engine::{FileId, Opened, SideTab};
use crate::core::ipu::ElementType;
use crate::core::layout::shape;
use crate::core::scenario::Tensor;
use crate::core::scenario::examples::{self, Example};
use crate::present::draw::ViewKind;
use crate::present::import::{NamedArray, Remark};
use itertools::Itertools;
use std::rc::Rc;

impl Store {
    /// Opens what the history entry names; else the link in the address; else the latest work.
    pub(super) fn arrive(
        &mut self,
        entry: Option<WorkId>,
        fragment: Option<String>,
        latest: Option<WorkId>,
    ) {
        self.keep_if_changed();
        let may_read = self.mode.has_own_work();
        self.keeper.latest = latest.filter(|_| may_read);
        self.keeper.link = fragment;
        self.keeper.awaited = None;
        match entry.filter(|_| may_read) {
            Some(id) => self.read(id),
            None => self.fall_back(),
        }
    }

    /// Tries the next place that might say what to open.
    pub(super) fn fall_back(&mut self) {
        if let Some(fragment) = self.keeper.link.take() {
            self.queue_link(fragment);
        } else if self.has_arrived {
            self.name_entry();
        } else if let Some(id) = self.keeper.latest.take() {
            self.read(id);
        } else {
            self.open_example(&examples::ALL[0]);
        }
    }

    fn read(&mut self, id: WorkId) {
        self.keeper.awaited = Some(id.clone());
        self.effects.push(Effect::Read(id));
    }

    pub(super) fn reopen(&mut self, id: WorkId) {
        self.dialog = None;
        self.keep_if_changed();
        self.keeper.link = None;
        self.effects.push(Effect::PushEntry(id.clone()));
        self.read(id);
    }

    pub(super) fn restore(&mut self, id: WorkId, outcome: Result<Option<Box<Restored>>, String>) {
        if self.keeper.awaited.take_if(|awaited| *awaited == id).is_none() {
            return;
        }
        let Restored { record, is_own } = match outcome {
            Ok(Some(restored)) => *restored,
            Ok(None) => return self.fall_back(),
            Err(cause) => {
                self.fall_back();
                self.alert = Some(Alert::UnreadableRecord(cause));
                return;
            }
        };
        let work = Work {
            id: id.clone(),
            is_own,
            is_edited: record.is_edited,
            edition: self.names.edition(record.document),
            pinned: record.pinned.map(|pinned| self.names.edition(pinned)),
        };
        self.replace_work(work, record.screen);
        // Work that was left with a mistake has no picture to open on, so its text is shown.
        if self.document().unread.is_some() || self.document().workload.validate().is_err() {
            self.reveal(SideTab::Code);
        }
        self.keeper.has_link_in_address = self.keeper.link.take().is_some();
        self.effects.push(Effect::NameEntry { id, keeps_link: self.keeper.has_link_in_address });
    }

    fn replace_work(&mut self, work: Work, screen: Screen) {
        if self.has_arrived {
            self.history.remember_before_leaving(&self.work, &self.screen);
            self.alert = None;
        }
        self.take_up(work, screen);
        self.has_arrived = true;
    }

    /// Shows other work, just as `screen` had it.
    pub(super) fn take_up(&mut self, work: Work, screen: Screen) {
        self.keep_if_changed();
        self.pause();
        self.drafts.clear();
        self.dialog = None;
        self.notice = None;
        self.brush = None;
        self.keeper.awaited = None;
        self.begin_opening();
        self.show_edition(work.edition.clone());
        self.work = work;
        self.screen = Screen { view: screen.view.on_screen_of(&self.screen.view), ..screen };
        Rc::make_mut(&mut self.work.edition.document).chosen = self.screen.view.operation;
        self.suit_view_to_operation();
    }

    /// Starts work with a record and a history entry of its own. A comparison carries on into it.
    fn begin(&mut self, document: Document, screen: Screen, is_edited: bool) {
        let had_work = self.has_arrived;
        let work = Work {
            id: WorkId(self.names.text()),
            is_own: true,
            is_edited,
            edition: self.names.edition(document),
            pinned: self.work.pinned.clone(),
        };
        self.replace_work(work, screen);
        self.keep();
        if had_work {
            self.keeper.has_link_in_address = false;
            self.effects.push(Effect::PushEntry(self.work.id.clone()));
        } else {
            self.name_entry();
        }
    }

    fn begin_at_first_view(&mut self, document: Document, is_edited: bool) {
        self.begin(document, self.screen.for_new_work(), is_edited);
        self.screen.view.view = self.first_view();
        self.screen.shows_table = self.document().workload.is_long_list();
    }

    pub(super) fn open_example(&mut self, example: &Example) {
        self.begin_at_first_view(Document::new(&example.json()), false);
    }

    pub(super) fn opened_scenario(
        &mut self,
        opened: Opened,
        pinned: Option<Opened>,
        incoming: &Incoming,
    ) {
        let had_work = self.has_arrived;
        self.begin_at_first_view(document(opened), true);
        if let Some(pinned) = pinned {
            self.work.pinned = Some(self.names.edition(document(pinned)));
            self.keep();
        }
        if had_work {
            self.notice = Some(Notice::OpenedScenario { name: incoming.name.clone() });
        }
    }

    /// The data is fitted to the document as it is now, so edits made while it loaded are kept.
    pub(super) fn opened_data(
        &mut self,
        file: FileId,
        shape: &[usize],
        element: Option<ElementType>,
        remarks: Vec<Remark>,
        incoming: &Incoming,
    ) {
        let name = incoming.name.clone();
        if name.is_none() && shape::elements(shape) == 1 {
            self.notice = Some(Notice::LoneNumberIgnored);
            return;
        }
        let element = element.filter(|_| !incoming.keeps_type);
        let mut resets = Vec::new();
        let opened = self.document().edited(|next| {
            resets =
                next.open_data(next.input(), data_name(incoming), file.clone(), shape, element);
            Ok(())
        });
        let next = match opened {
            Ok(next) => next,
            Err(problem) => return self.alert = Some(Alert::CouldNotOpen { name, problem }),
        };
        self.begin_with_data(next);
        self.restore_pinned_data(data_name(incoming), file);
        let filled = self.document().tensor();
        let (shape, element) = (filled.shape.clone(), filled.element);
        self.notice = Some(Notice::OpenedData { name, shape, element, remarks, resets });
    }

    /// Gives each array to the tensor of its name. One whose tensor was removed while the file
    /// loaded counts among the `others`.
    pub(super) fn opened_arrays(
        &mut self,
        mut arrays: Vec<NamedArray>,
        copies: Option<Vec<FileId>>,
        others: usize,
        incoming: &Incoming,
    ) {
        let mut resets = Vec::new();
        let opened = self.document().edited(|next| {
            resets = next.open_archive(data_name(incoming), &incoming.file, &arrays, copies);
            Ok(())
        });
        let names = self.document().workload.array_names();
        let others = others + arrays.extract_if(.., |array| !names.contains(&array.name)).count();
        let name = incoming.name.clone();
        let next = match opened {
            Ok(next) => next,
            Err(problem) => return self.alert = Some(Alert::CouldNotOpen { name, problem }),
        };
        let is_seeded = |(_, tensor): &(_, &Tensor)| tensor.is_seeded();
        let seeded = next.workload.given_tensors().filter(is_seeded);
        let seeded = seeded.map(|(index, _)| next.workload.tensor_label(index)).collect();
        let is_missing = |(_, tensor): &(_, &Tensor)| {
            tensor.file.as_ref().is_some_and(|file| !next.files.contains_key(file))
        };
        let missing = next.workload.given_tensors().filter(is_missing);
        let missing = missing.map(|(index, _)| next.workload.tensor_label(index)).collect();
        self.begin_with_data(next);
        self.last_read = None;
        let resets = resets.into_iter().unique().collect();
        self.notice = Some(Notice::OpenedArrays { name, arrays, others, seeded, missing, resets });
    }

    /// Data opens as new work, which keeps what is on screen and whatever is being typed.
    fn begin_with_data(&mut self, next: Document) {
        let drafts = std::mem::take(&mut self.drafts);
        let before = self.work.edition.document.clone();
        self.begin(next, self.screen.clone(), true);
        self.drafts = drafts;
        self.drop_outdated_drafts(&before);
        self.finish_opening();
    }

    /// A comparison whose link left the data out gets it back on both sides, if they are alike.
    fn restore_pinned_data(&mut self, name: &str, file: FileId) {
        let Some(pinned) = self.work.pinned.as_ref().map(|it| &it.document) else { return };
        let tensor = pinned.workload.origin(self.document().chosen);
        let shape = &self.document().tensor().shape;
        if !pinned.data_left_out || pinned.workload[tensor].shape != *shape {
            return;
        }
        let mut restored = Document::clone(pinned);
        restored.open_data(tensor, name, file, shape, None);
        self.work.pinned = Some(self.names.edition(restored));
        self.keep();
    }

    /// The browser has already given a link a history entry of its own.
    pub(super) fn opened_link(&mut self, work: Opened, pinned: Option<Opened>, screen: &str) {
        let had_work = self.has_arrived;
        let work = Work {
            id: WorkId(self.names.text()),
            is_own: true,
            is_edited: false,
            edition: self.names.edition(document(work)),
            pinned: pinned.map(|pinned| self.names.edition(document(pinned))),
        };
        let screen = json::from_str::<Screen>(screen);
        let is_screen_damaged = screen.is_err();
        self.replace_work(work, screen.unwrap_or_default());
        self.keep();
        self.keeper.has_link_in_address = true;
        self.effects.push(Effect::NameEntry { id: self.work.id.clone(), keeps_link: true });
        if is_screen_damaged {
            self.screen.view.view = self.first_view();
            self.notice = Some(Notice::LinkViewDamaged);
        } else if had_work {
            self.notice = Some(Notice::OpenedLink);
        }
    }

    pub(super) fn first_view(&self) -> ViewKind {
        if self.document().has_several() && !self.document().workload.is_chain() {
            ViewKind::Groups
        } else {
            self.first_view_of_operation()
        }
    }

    pub(super) fn first_view_of_operation(&self) -> ViewKind {
        ViewKind::first_for(&self.document().workload, self.document().chosen)
    }
}

fn data_name(incoming: &Incoming) -> &str {
    incoming.name.as_deref().unwrap_or("pasted text")
}

fn document(Opened { scenario, files, data_left_out }: Opened) -> Document {
    Document { files, data_left_out, ..Document::new(&scenario) }
}
