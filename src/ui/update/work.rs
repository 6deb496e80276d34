//! Opening work, keeping it, and coming back to it.

use super::{Link, Msg};
use crate::draw::{ViewKind, ViewState};
use crate::engine::{Opened, Request};
use crate::scenario::examples::{self, Example};
use crate::ui::document::{DataFile, Document};
use crate::ui::storage::{self, Work, WorkId};
use crate::ui::{App, browser};
use std::rc::Rc;
use wasm_bindgen::JsValue;
use web_sys::Blob;

impl App {
    /// Opens what this history entry names; else the link in the address; else the latest work.
    pub(in crate::ui) fn arrive(&mut self, link: &Link) {
        match (storage::entry(), browser::fragment()) {
            (Some(id), _) => read(id, link),
            (None, Some(fragment)) => {
                self.feed.queue(Request::OpenLink(fragment), JsValue::UNDEFINED)
            }
            (None, None) => self.fall_back(link),
        }
    }

    /// There is nothing in the address to open.
    pub(super) fn fall_back(&mut self, link: &Link) {
        match storage::latest() {
            _ if self.document.is_some() => storage::set_entry(&self.work.id, false, false),
            Some(id) => read(id, link),
            None => self.open_example(&examples::ALL[0], link),
        }
    }

    pub(super) fn reopen(&mut self, id: String, link: &Link) {
        storage::set_entry(&id, true, false);
        storage::set_latest(&id);
        self.popup = None;
        read(id, link);
    }

    pub(super) fn restore(
        &mut self,
        id: String,
        work: Result<Option<Box<Work>>, String>,
        link: &Link,
    ) {
        match work {
            Ok(Some(work)) => {
                storage::set_entry(&id, false, storage::entry().is_some());
                self.start_afresh(work.document, work.look);
                (self.pinned, self.work) = (work.pinned.map(Rc::new), WorkId { id, is_own: false });
            }
            missing => {
                self.alert = missing.err().map(|cause| {
                    format!("The stored work could not be opened, and is left as it is: {cause}.")
                });
                match browser::fragment() {
                    Some(fragment) if self.alert.is_none() => {
                        self.feed.queue(Request::OpenLink(fragment), JsValue::UNDEFINED)
                    }
                    _ if self.document.is_none() => self.open_example(&examples::ALL[0], link),
                    _ => {}
                }
            }
        }
    }

    fn start_afresh(&mut self, document: Document, look: ViewState) {
        self.pause();
        self.replace(document);
        self.drafts.clear();
        self.look = ViewState { size: self.look.size, dark: self.look.dark, ..look };
        (self.popup, self.notice, self.brush, self.tour, self.advisor.sweep) =
            (None, None, None, None, None);
        self.feed.keeps_step = true;
    }

    /// New work gets a record and a history entry of its own, so the work that it replaces is not lost.
    fn begin(&mut self, document: Document, look: Option<ViewState>, is_edited: bool, link: &Link) {
        let (is_link, had_work) = (look.is_some(), self.document.is_some());
        let view = if document.is_top_k() { ViewKind::Network } else { ViewKind::Chip };
        if had_work {
            self.alert = None;
        }
        self.start_afresh(document, look.unwrap_or(ViewState { view, ..ViewState::default() }));
        self.work = WorkId { id: storage::new_id(), is_own: true };
        storage::set_entry(&self.work.id, had_work && !is_link, is_link);
        if had_work && !is_link {
            storage::set_latest(&self.work.id);
        }
        self.save(is_edited, link);
    }

    pub(super) fn open_example(&mut self, example: &Example, link: &Link) {
        self.begin(Document::new(&example.json()), None, false, link);
    }

    /// Returns to the last work on that operation, or else opens its first example.
    pub(super) fn switch_operation(&mut self, key: &str, link: &Link) {
        let earlier = self
            .undo
            .iter()
            .rfind(|document| document.operation() == key)
            .map(|document| Document::clone(document));
        let first = || {
            examples::ALL
                .iter()
                .find(|example| example.operation == key)
                .map(|example| Document::new(&example.json()))
        };
        if let Some(document) = earlier
            .or_else(first)
            .filter(|_| self.document.as_ref().is_none_or(|now| now.operation() != key))
        {
            self.begin(document, None, false, link);
        }
    }

    /// Scenarios go first, so that data dropped with one is fitted to it.
    pub(super) fn open_files(&mut self, mut files: Vec<(String, Blob)>) {
        files.sort_by_key(|(name, _)| !name.to_ascii_lowercase().contains(".json"));
        self.alert = None;
        files.into_iter().for_each(|(name, file)| {
            self.feed.queue(Request::Open { name, scenario: String::new() }, file.into())
        });
    }

    /// `name` and `original` are those of the file that was read; `extracted` is data that a scenario held.
    pub(super) fn opened(
        &mut self,
        opened: Opened,
        name: &str,
        original: JsValue,
        extracted: JsValue,
        link: &Link,
    ) {
        let blob =
            if opened.is_new_scenario { browser::blob(&extracted, "").into() } else { original };
        let file = opened.has_file.then(|| DataFile {
            id: storage::new_id(),
            name: name.to_owned(),
            blob,
        });
        let document = Document {
            file,
            data_left_out: opened.data_left_out,
            ..Document::new(&opened.scenario)
        };
        if opened.is_new_scenario {
            let is_edited = opened.look.is_none();
            self.begin(document, opened.look, is_edited, link);
        } else {
            self.change(link, |_| document.with_scenario(&opened.scenario));
        }
        self.notice = opened.notice;
    }

    pub(super) fn save_edit(&mut self, link: &Link) {
        if !self.work.is_own {
            self.work = WorkId { id: storage::new_id(), is_own: true };
        }
        // Once edited, the work is no longer what a link in the address describes.
        if storage::entry().as_ref() != Some(&self.work.id) || browser::fragment().is_some() {
            storage::set_entry(&self.work.id, false, false);
        }
        storage::set_latest(&self.work.id);
        self.save(true, link);
    }

    fn save(&self, is_edited: bool, link: &Link) {
        let Some(document) = self.document.as_deref().cloned() else { return };
        let saved = storage::save(
            self.work.id.clone(),
            Work::new(document, self.pinned.as_deref().cloned(), self.look.clone(), is_edited),
        );
        link.send_future(async move {
            let warn = |cause| {
                format!(
                    "This browser could not keep your work ({cause}). Save it from the Export menu."
                )
            };
            saved
                .await
                .err()
                .filter(|_| is_edited)
                .map_or(Msg::Nothing, |cause| Msg::Alert(Some(warn(cause))))
        });
    }
}

fn read(id: String, link: &Link) {
    link.send_future(async move {
        let work = storage::load(&id).await;
        Msg::Restored(id, work.map(|work| work.map(Box::new)))
    });
}
