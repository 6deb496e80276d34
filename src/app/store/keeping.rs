//! When the work is written to storage, and under which name.
//!
//! Each history entry names a record. A tab writes only to records that no other tab has open, and
//! moves its work to a new record rather than overwrite another's.

use super::{Effect, Record, Screen, Store, Timer, WorkId};
use std::time::Duration;

/// A large document is slow to write, so it is not written at each keystroke.
const TYPING_PAUSE: Duration = Duration::from_millis(300);

#[derive(Default)]
pub(super) struct Keeper {
    /// The record is behind the document.
    is_behind: bool,
    /// What was last noted as being on screen.
    noted: Option<(WorkId, Screen)>,
    pub has_link_in_address: bool,

    /// The record that is being read.
    pub awaited: Option<WorkId>,
    /// What to open if that record is missing: a link, and then the latest work.
    pub link: Option<String>,
    pub latest: Option<WorkId>,
}

impl Store {
    /// The work's record, if it has changes that no [`Effect::Keep`] has held yet. A page that is
    /// being left must write it itself.
    pub fn unkept_record(&self) -> Option<Record> {
        self.keeper.is_behind.then(|| Record::of(&self.work, &self.screen))
    }

    pub(super) fn mark_edited(&mut self) {
        self.work.is_edited = true;
        let is_borrowed = !self.work.is_own;
        if is_borrowed {
            let id = WorkId(self.names.text());
            self.history.rename(&self.work.id, &id);
            self.work.id = id;
            self.work.is_own = true;
        }
        // Once edited, the work is no longer what a link in the address describes.
        if is_borrowed || self.keeper.has_link_in_address {
            self.name_entry();
        }
    }

    pub(super) fn name_entry(&mut self) {
        self.keeper.has_link_in_address = false;
        self.effects.push(Effect::NameEntry { id: self.work.id.clone(), keeps_link: false });
    }

    pub(super) fn keep(&mut self) {
        self.keeper.is_behind = false;
        let record = Box::new(Record::of(&self.work, &self.screen));
        self.effects.push(Effect::Keep { id: self.work.id.clone(), record });
    }

    pub(super) fn keep_if_changed(&mut self) {
        if self.keeper.is_behind {
            self.keep();
        }
    }

    pub(super) fn keep_when_typing_pauses(&mut self) {
        if self.work.is_own {
            self.keeper.is_behind = true;
            let timer = Timer::Keep(self.work.edition.revision);
            self.effects.push(Effect::Wake { after: TYPING_PAUSE, timer });
        }
    }

    /// The screen changes far more often than the work, so it is kept apart from the record.
    pub(super) fn keep_screen(&mut self) {
        let now = (self.work.id.clone(), self.screen.clone());
        if self.has_arrived && self.keeper.noted.as_ref() != Some(&now) {
            let screen = Box::new(self.screen.clone());
            self.effects.push(Effect::KeepScreen { id: self.work.id.clone(), screen });
            self.keeper.noted = Some(now);
        }
    }
}
