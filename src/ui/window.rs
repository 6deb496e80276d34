//! What the window as a whole listens for: keys, drops, pastes, history and leaving.

use super::files::Brought;
use super::{AppScope, Happening, browser, keys, option, storage};
use crate::draw::ViewOption;
use crate::store::{Message, WorkId};
use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, DataTransfer, DragEvent, Event, EventTarget, PageTransitionEvent};

const FIELDS: &str = "textarea, input:is([type=text], [type=number])";

pub fn listen(scope: &AppScope) -> Vec<EventListener> {
    let on = |target: &EventTarget, name: &'static str, handle: fn(&Event, &AppScope)| {
        let scope = scope.clone();
        let options = EventListenerOptions::enable_prevent_default();
        EventListener::new_with_options(target, name, options, move |event| handle(event, &scope))
    };
    let window = browser::window();
    let mut listeners = vec![
        on(&window, "keydown", keys::press),
        on(&window, "dragover", |event, _| allow_drop(event)),
        on(&window, "drop", |event, scope| {
            bring(event, event.unchecked_ref::<DragEvent>().data_transfer(), scope);
        }),
        on(&window, "paste", |event, scope| {
            bring(event, event.unchecked_ref::<ClipboardEvent>().clipboard_data(), scope);
        }),
        on(&window, "popstate", |_, scope| scope.send_message(arrival())),
        on(&window, "pageshow", |event, scope| {
            // The page was frozen, and other tabs may have taken its work meanwhile.
            if event.unchecked_ref::<PageTransitionEvent>().persisted() {
                scope.send_message(arrival());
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
    ];
    if let Ok(Some(scheme)) = window.match_media(browser::DARK) {
        listeners.push(on(&scheme, "change", |_, scope| {
            scope.send_message(option(ViewOption::Dark(browser::prefers(browser::DARK))));
        }));
    }
    listeners
}

pub fn arrival() -> Message {
    Message::Arrive {
        entry: browser::entry().map(WorkId),
        fragment: browser::fragment(),
        latest: storage::latest(),
    }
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
        scope.send_message(Happening::Brought(brought));
    }
}
