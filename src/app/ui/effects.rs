//! Does in the browser what the store asks for.

use super::canvas::{self, Motion};
use super::client::{Client, Heard};
use super::{App, AppScope, Happening, browser};
use crate::app::store::{Effect, Message, WorkerRole};
use gloo_file::Blob;
use gloo_timers::callback::Timeout;
use wasm_bindgen_futures::spawn_local;

impl App {
    pub(super) fn tell(&mut self, message: Message, scope: &AppScope) {
        self.tell_with_file(message, None, scope);
    }

    /// `delivered` is the file that came with a reply.
    fn tell_with_file(&mut self, message: Message, delivered: Option<&Blob>, scope: &AppScope) {
        for effect in self.store.update(message) {
            self.perform(effect, delivered, scope);
        }
        self.files.keep_only(&self.store);
    }

    pub(super) fn hear(&mut self, role: WorkerRole, heard: Heard, scope: &AppScope) {
        match heard {
            Heard::Died => self.tell(Message::Died(role), scope),
            Heard::Reply { ticket, reply, delivered, kept } => {
                self.files.hold(kept);
                self.tell_with_file(Message::Heard { ticket, reply }, delivered.as_ref(), scope);
            }
        }
    }

    /// The page is being hidden, and may never run again.
    pub(super) fn keep_at_once(&self) {
        if let Some(record) = self.store.unkept_record() {
            let files = self.files.of_record(&record);
            self.storage.write(self.store.work.id.clone(), record, files);
        }
        self.storage.note_unwritten();
    }

    /// Starts the worker if there is none.
    fn worker(&mut self, role: WorkerRole, scope: &AppScope) -> &mut Client {
        let start = || Client::start(scope.callback(move |heard| Happening::Heard(role, heard)));
        self.workers.entry(role).or_insert_with(start)
    }

    fn perform(&mut self, effect: Effect, delivered: Option<&Blob>, scope: &AppScope) {
        match effect {
            Effect::Ask { role, ticket, request } => {
                let files = self.files.for_worker(&request);
                self.worker(role, scope).ask(ticket, &request, &files);
            }
            Effect::Stop(role) => drop(self.workers.remove(&role)),
            Effect::Wake { after, timer } => {
                let scope = scope.clone();
                let wake = move || scope.send_message(Message::Timer(timer));
                Timeout::new(after.as_millis() as u32, wake).forget();
            }
            Effect::Animate { step, lasts } => {
                let motion =
                    Motion { step, began: browser::now(), lasts: lasts.as_millis() as f64 };
                self.motion = (!browser::prefers(browser::REDUCED_MOTION)).then_some(motion);
            }

            Effect::Keep { id, record } => {
                let files = self.files.of_record(&record);
                self.storage.claim(&id);
                self.storage.write(id, *record, files);
            }
            Effect::KeepScreen { id, screen } => super::storage::note_screen(&id, &screen),
            Effect::Read(id) => self.storage.read(id),
            Effect::ListRecent => self.storage.list_recent(),
            Effect::NameEntry { id, keeps_link } => browser::name_entry(&id.0, keeps_link),
            Effect::PushEntry(id) => browser::push_entry(&id.0),
            Effect::NameStop(topic) => {
                let query = topic.map(|topic| format!("?{}={topic}", browser::LESSON));
                browser::push_query(&query.unwrap_or_default());
                // On a phone the reader has scrolled down to Continue, and the new words are above.
                browser::window().scroll_to_with_x_and_y(0.0, 0.0);
            }
            Effect::LeaveLesson => self.on_leave.emit(()),

            Effect::Download { name, media_type } => {
                if let Some(file) = delivered {
                    browser::download(&name, &media_type, file);
                }
            }
            Effect::DownloadScenario(text) => {
                browser::download("scenario.json", "application/json", &Blob::new(text.as_str()));
            }
            Effect::DownloadTable(text) => {
                browser::download("operations.csv", "text/csv", &Blob::new(text.as_str()));
            }
            Effect::DownloadPicture { name, scene } => {
                browser::download_address(&name, &canvas::png(&scene));
            }
            Effect::FillScreen(fills) => browser::fill_screen(fills),
            // The link is shown as well, so a refusal needs no message.
            Effect::CopyLink(fragment) => spawn_local(async move {
                browser::copy(&browser::link(&fragment)).await;
            }),
        }
    }
}
