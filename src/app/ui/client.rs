//! The page's end of a worker. Dropping it stops the worker, whatever that is doing.

use super::files::Stored;
use crate::app::engine::{FileId, Reply, Request};
use crate::app::store::Ticket;
use gloo_events::{EventListener, EventListenerOptions};
use gloo_file::Blob;
use gloo_timers::callback::Timeout;
use js_sys::{Array, ArrayBuffer, Map, Uint8Array};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::{Event, MessageEvent, Worker};
use yew::Callback;

/// A live worker acknowledges a request at once, though a new one must first start.
const START_MS: u32 = 30_000;
const ACKNOWLEDGE_MS: u32 = 3_000;

#[wasm_bindgen]
extern "C" {
    /// `static/workers.js` defines this.
    #[wasm_bindgen(js_name = startWorker)]
    fn start_worker() -> Worker;
}

pub enum Heard {
    Reply { ticket: Ticket, reply: Reply, delivered: Option<Blob>, kept: Vec<Stored> },
    Died,
}

pub struct Client {
    worker: Worker,
    line: Rc<Line>,
    _listeners: [EventListener; 2],
}

/// What the client shares with its listeners.
struct Line {
    heard: Callback<Heard>,
    /// That of the request that is out, or was last.
    ticket: Cell<Option<Ticket>>,
    watchdog: RefCell<Option<Timeout>>,
}

impl Client {
    pub fn start(heard: Callback<Heard>) -> Self {
        let worker = start_worker();
        let line = Rc::new(Line { heard, ticket: Cell::new(None), watchdog: RefCell::default() });
        let receiver = line.clone();
        let on_message = EventListener::new(&worker, "message", move |event| receiver.hear(event));
        let heard = line.heard.clone();
        let options = EventListenerOptions::enable_prevent_default();
        let on_error = EventListener::new_with_options(&worker, "error", options, move |event| {
            event.prevent_default();
            heard.emit(Heard::Died);
        });
        Self { worker, line, _listeners: [on_message, on_error] }
    }

    pub fn ask(&mut self, ticket: Ticket, request: &Request, files: &Map) {
        let bytes = postcard::to_allocvec(request).unwrap_throw();
        let needs_renderer = request.needs_renderer().into();
        let message = Array::of3(&Uint8Array::from(&bytes[..]), files, &needs_renderer);
        self.worker.post_message(&message).unwrap_throw();
        let is_first = self.line.ticket.replace(Some(ticket)).is_none();
        let patience = if is_first { START_MS } else { ACKNOWLEDGE_MS };
        let heard = self.line.heard.clone();
        self.line.watchdog.replace(Some(Timeout::new(patience, move || heard.emit(Heard::Died))));
    }
}

impl Line {
    fn hear(&self, event: &Event) {
        self.watchdog.take();
        let message = event.unchecked_ref::<MessageEvent>().data();
        let heard = match message.as_string().as_deref() {
            Some("alive") => return,
            Some("not loaded") => self.refusal(),
            _ => self.unpack(message.unchecked_ref()),
        };
        self.heard.emit(heard.unwrap_or(Heard::Died));
    }

    /// The reply of a worker that has no engine to make one.
    fn refusal(&self) -> Option<Heard> {
        let reply = Reply::NotLoaded;
        Some(Heard::Reply { ticket: self.ticket.get()?, reply, delivered: None, kept: Vec::new() })
    }

    fn unpack(&self, parts: &Array) -> Option<Heard> {
        let reply = postcard::from_bytes(&Uint8Array::new(&parts.get(0)).to_vec()).ok()?;
        let delivered = parts.get(1).dyn_into::<ArrayBuffer>().ok().map(Blob::new);
        let mut kept = Vec::new();
        parts.get(2).unchecked_into::<Map>().for_each(&mut |contents, name| {
            let id = FileId(name.as_string().unwrap_or_default());
            kept.push(Stored { id, contents: Blob::new(contents.unchecked_into::<ArrayBuffer>()) });
        });
        Some(Heard::Reply { ticket: self.ticket.get()?, reply, delivered, kept })
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}
