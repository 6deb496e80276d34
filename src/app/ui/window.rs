//! What the window as a whole listens for: keys, drops, pastes, history and leaving.

use super::files::Brought;
use super::{AppScope, Happening, browser, keys, mode_on_screen, option, storage};
use crate::app::store::{LessonMove, Message, Mode, WorkId};
use crate::present::draw::ViewOption;
use crate::present::lessons::Topic;
use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, DataTransfer, DragEvent, Event, EventTarget, PageTransitionEvent};

const FIELDS: &str = "textarea, input:is([type=text], [type=number])";

type Handler = fn(&Event, &AppScope);

fn on(
    target: &EventTarget,
    name: &'static str,
    scope: &AppScope,
    handle: Handler,
) -> EventListener {
    let scope = scope.clone();
    let options = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(target, name, options, move |event| handle(event, &scope))
}

pub fn listen(mode: Mode, scope: &AppScope) -> Vec<EventListener> {
    let window = browser::window();
    let mut listeners = vec![on(&window, "keydown", scope, keys::press)];
    if let Ok(Some(scheme)) = window.match_media(browser::DARK) {
        listeners.push(on(&scheme, "change", scope, |_, scope| {
            scope.send_message(option(ViewOption::Dark(browser::prefers(browser::DARK))));
        }));
    }
    match mode {
        Mode::Workbench | Mode::Presenting => listeners.extend(listen_for_own_work(scope)),
        Mode::Lesson => listeners.push(on(&window, "popstate", scope, |_, scope| {
            if let Some(topic) = topic_in_address() {
                scope.send_message(Message::Turn(LessonMove::To(topic)));
            }
        })),
        Mode::Embedded => listeners.push(on(&window, "hashchange", scope, |_, scope| {
            scope.send_message(arrival(Mode::Embedded));
        })),
    }
    listeners
}

fn listen_for_own_work(scope: &AppScope) -> Vec<EventListener> {
    let on = |target: &EventTarget, name, handle: Handler| on(target, name, scope, handle);
    let window = browser::window();
    vec![
        on(&window, "dragover", |event, _| allow_drop(event)),
        on(&window, "drop", |event, scope| {
            bring(event, event.unchecked_ref::<DragEvent>().data_transfer(), scope);
        }),
        on(&window, "paste", |event, scope| {
            bring(event, event.unchecked_ref::<ClipboardEvent>().clipboard_data(), scope);
        }),
        on(&window, "popstate", |_, scope| {
            if !is_move_within_lesson(scope) {
                scope.send_message(arrival(Mode::Workbench));
            }
            scope.send_message(lesson_in_address());
        }),
        on(&window, "pageshow", |event, scope| {
            // The page was frozen, and other tabs may have taken its work meanwhile.
            if event.unchecked_ref::<PageTransitionEvent>().persisted() {
                scope.send_message(arrival(Mode::Workbench));
            }
        }),
        // The browser keeps Escape for itself while the page fills the screen.
        on(&browser::document(), "fullscreenchange", |_, scope| {
            if !browser::fills_screen() {
                scope.send_message(Message::Present(false));
            }
        }),
        // These two send no message, as yew may put one off until the page has gone.
        on(&window, "pagehide", |_, scope| {
            if let Some(app) = scope.get_component() {
                app.keep_at_once();
                app.storage.release_claims();
            }
        }),
        on(&browser::document(), "visibilitychange", |_, scope| {
            if browser::document().hidden()
                && let Some(app) = scope.get_component()
            {
                app.keep_at_once();
            }
        }),
    ]
}

pub fn arrival(mode: Mode) -> Message {
    let fragment = browser::fragment();
    if mode.has_own_work() {
        Message::Arrive { entry: browser::entry().map(WorkId), fragment, latest: storage::latest() }
    } else {
        Message::Arrive { entry: None, fragment, latest: None }
    }
}

pub fn lesson_in_address() -> Message {
    Message::SetAsideFor(topic_in_address())
}

fn topic_in_address() -> Option<Topic> {
    browser::query(browser::LESSON)?.parse().ok()
}

/// Whether Back or Forward has only entered, left or paged a lesson, so that the work stays as it is.
fn is_move_within_lesson(scope: &AppScope) -> bool {
    scope.get_component().is_some_and(|app| {
        let involves_lesson = app.store.set_aside_for.is_some() || topic_in_address().is_some();
        involves_lesson && browser::entry().as_ref() == Some(&app.store.work.id.0)
    })
}

/// Text that is dragged over a field is left to the field.
fn allow_drop(event: &Event) {
    let transfer = event.unchecked_ref::<DragEvent>().data_transfer();
    let has_files = transfer.is_some_and(|transfer| transfer.types().includes(&"Files".into(), 0));
    if has_files || !browser::is_within(event, FIELDS) {
        event.prevent_default();
    }
}

/// Text is preferred to images, as spreadsheets put a picture of it on the clipboard too.
fn bring(event: &Event, transfer: Option<DataTransfer>, scope: &AppScope) {
    let Some(transfer) = transfer else { return };
    let mut brought = Brought::files(transfer.files());
    let text = transfer.get_data("text/plain").unwrap_or_default();
    let is_image = |file: &Brought| file.contents.raw_mime_type().starts_with("image/");
    if !text.trim().is_empty() && brought.iter().all(is_image) {
        if browser::is_within(event, FIELDS) {
            return;
        }
        brought = vec![Brought::text(&text)];
    }
    if !brought.is_empty() {
        event.prevent_default();
        if mode_on_screen(scope).is_some() {
            scope.send_message(Happening::Brought(brought));
        }
    }
}
