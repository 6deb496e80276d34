//! Small notes about each record, in web storage, which is written at once.
//!
//! A browser may refuse it altogether, or be full. Then notes are simply not kept. They are written as
//! plain text, since gloo's typed calls would bring a second JSON library into the page.

use crate::app::store::{Record, Screen, WorkId};
use crate::app::ui::browser::window;
use gloo_storage::{LocalStorage, SessionStorage, Storage};

const LATEST: &str = "tilescope.latest";

#[derive(Clone, Copy)]
enum Note {
    /// What was on screen.
    Screen,
    /// The tab that has the record open.
    Claim,
    /// The record itself, if the page was left before the database had taken it.
    Unwritten,
}

impl Note {
    fn key(self, WorkId(id): &WorkId) -> String {
        match self {
            Self::Screen => format!("tilescope.look.{id}"),
            Self::Claim => format!("tilescope.claim.{id}"),
            Self::Unwritten => format!("tilescope.unwritten.{id}"),
        }
    }
}

/// gloo takes storage for granted, so this is asked first.
fn is_allowed() -> bool {
    matches!(window().local_storage(), Ok(Some(_)))
}

/// The work that was last on screen.
pub fn latest() -> Option<WorkId> {
    window().local_storage().ok()??.get_item(LATEST).ok()?.map(WorkId)
}

/// The tab's own note outlives a reload, and the shared one a restart.
pub fn note_screen(id: &WorkId, screen: &Screen) {
    if is_allowed() {
        let text = json::to_string(screen).expect("a screen holds only what JSON can");
        for storage in [SessionStorage::raw(), LocalStorage::raw()] {
            storage.set_item(&Note::Screen.key(id), &text).ok();
        }
        LocalStorage::raw().set_item(LATEST, &id.0).ok();
    }
}

pub fn screen(id: &WorkId) -> Option<Screen> {
    if !is_allowed() {
        return None;
    }
    let key = Note::Screen.key(id);
    let read = |storage: web_sys::Storage| json::from_str(&storage.get_item(&key).ok()??).ok();
    read(SessionStorage::raw()).or_else(|| read(LocalStorage::raw()))
}

/// Returns whether the tab now has the record. After a crash a claim stays, so the work is copied.
pub fn claim(id: &WorkId, tab: &str) -> bool {
    if !is_allowed() {
        return false;
    }
    let key = Note::Claim.key(id);
    match LocalStorage::raw().get_item(&key) {
        Ok(Some(holder)) => holder == tab,
        _ => LocalStorage::raw().set_item(&key, tab).is_ok(),
    }
}

pub fn release(id: &WorkId) {
    LocalStorage::delete(Note::Claim.key(id));
}

pub fn note_unwritten(id: &WorkId, record: &Record) {
    if is_allowed() {
        LocalStorage::raw().set_item(&Note::Unwritten.key(id), &record.to_json()).ok();
    }
}

pub fn unwritten(id: &WorkId) -> Option<Record> {
    let text = window().local_storage().ok()??.get_item(&Note::Unwritten.key(id)).ok()??;
    Record::parse(&text).ok()
}

/// The database now holds the record as it was at `written`.
pub fn forget_unwritten(id: &WorkId, written: f64) {
    if unwritten(id).is_some_and(|record| record.saved <= written) {
        LocalStorage::delete(Note::Unwritten.key(id));
    }
}

pub fn forget(id: &WorkId) {
    if is_allowed() {
        for note in [Note::Screen, Note::Claim, Note::Unwritten] {
            LocalStorage::delete(note.key(id));
        }
    }
}
