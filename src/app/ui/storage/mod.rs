//! Keeps work in the browser: records and files in IndexedDB, and small notes in web storage.

mod database;
mod notes;

pub use notes::{latest, note_screen};

use super::files::Stored;
use super::{AppScope, Happening};
use crate::app::store::{Message, Record, Restored, WorkId};
use std::cell::RefCell;
use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;

/// Does one thing at a time, in order, so that a read sees each write that was asked for before it.
#[derive(Clone)]
pub struct Storage(Rc<Inner>);

struct Inner {
    /// Tells this tab's claims from others'.
    tab: String,
    scope: AppScope,
    /// The first is in hand.
    queue: RefCell<VecDeque<Rc<Operation>>>,
    claimed: RefCell<BTreeSet<WorkId>>,
}

enum Operation {
    Write { id: WorkId, record: Box<Record>, files: Vec<Stored> },
    Read(WorkId),
    ListRecent,
}

impl Storage {
    pub fn new(tab: String, scope: AppScope) -> Self {
        Self(Rc::new(Inner { tab, scope, queue: RefCell::default(), claimed: RefCell::default() }))
    }

    pub fn write(&self, id: WorkId, record: Record, files: Vec<Stored>) {
        let record = Box::new(Record { saved: js_sys::Date::now(), ..record });
        self.queue(Operation::Write { id, record, files });
    }

    pub fn read(&self, id: WorkId) {
        self.queue(Operation::Read(id));
    }

    pub fn list_recent(&self) {
        self.queue(Operation::ListRecent);
    }

    /// The page may be gone before the database has answered, but web storage is written at once.
    pub fn note_unwritten(&self) {
        for operation in self.0.queue.borrow().iter() {
            if let Operation::Write { id, record, .. } = &**operation {
                notes::note_unwritten(id, record);
            }
        }
    }

    pub fn release_claims(&self) {
        for id in self.0.claimed.take() {
            notes::release(&id);
        }
    }

    /// Returns whether this tab may write to the record.
    pub fn claim(&self, id: &WorkId) -> bool {
        let is_own = notes::claim(id, &self.0.tab);
        if is_own {
            self.0.claimed.borrow_mut().insert(id.clone());
        }
        is_own
    }

    fn queue(&self, operation: Operation) {
        let mut queue = self.0.queue.borrow_mut();
        queue.push_back(Rc::new(operation));
        if queue.len() == 1 {
            wasm_bindgen_futures::spawn_local(self.clone().work_through_queue());
        }
    }

    async fn work_through_queue(self) {
        loop {
            let Some(operation) = self.0.queue.borrow().front().cloned() else { return };
            let outcome = self.perform(&operation).await;
            // The operation stays queued while the page is told, so that no second loop starts.
            if let Some(happening) = outcome {
                self.0.scope.send_message(happening);
            }
            self.0.queue.borrow_mut().pop_front();
        }
    }

    async fn perform(&self, operation: &Operation) -> Option<Happening> {
        match operation {
            Operation::Write { id, record, files } => {
                match database::write(id, record, files).await {
                    Ok(()) => notes::forget_unwritten(id, record.saved),
                    // An example or a link can be had again, so its loss is not worth an alert.
                    Err(_) if !record.is_edited => {}
                    Err(cause) => return Some(Happening::Message(Message::CouldNotKeep(cause))),
                }
                None
            }
            Operation::Read(id) => Some(self.restore(id.clone()).await),
            Operation::ListRecent => {
                let sorted = database::sort_out().await.unwrap_or_default();
                sorted.expired.iter().for_each(notes::forget);
                Some(Happening::Message(Message::Recent(sorted.recent)))
            }
        }
    }

    async fn restore(&self, id: WorkId) -> Happening {
        let unwritten = notes::unwritten(&id);
        let is_database_behind = unwritten.is_some();
        let (mut record, files) = match database::read(&id, unwritten).await {
            Ok(Some(found)) => found,
            Ok(None) => return Happening::Read { id, outcome: Ok(None), files: Vec::new() },
            Err(cause) => return Happening::Read { id, outcome: Err(cause), files: Vec::new() },
        };
        // Recent work is listed from the database alone.
        if is_database_behind && database::write(&id, &record, &files).await.is_ok() {
            notes::forget_unwritten(&id, record.saved);
        }
        if let Some(screen) = notes::screen(&id) {
            record.screen = screen;
        }
        let restored = Restored { record, is_own: self.claim(&id) };
        Happening::Read { id, outcome: Ok(Some(Box::new(restored))), files }
    }
}
