//! The page's end of a worker. Dropping it stops the worker, whatever that is doing.

use super::browser;
use crate::engine::{Reply, Request};
use gloo_events::{EventListener, EventListenerOptions};
use gloo_timers::callback::Timeout;
use js_sys::{Array, Uint8Array};
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::{MessageEvent, Url, Worker};
use yew::Callback;

/// A live worker acknowledges a request at once, though a new one must first start.
const ACKNOWLEDGE_MS: [u32; 2] = [30_000, 3_000];

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(thread_local_v2, js_namespace = ["import", "meta"], js_name = url)]
    static BINDINGS: JsValue;
}

thread_local! {
    static SCRIPT: String = {
        let script = browser::blob(&include_str!("../../static/worker.js").into(), "text/javascript");
        Url::create_object_url_with_blob(&script).unwrap_throw()
    };
}

pub enum Heard {
    /// With the file that came beside it, if any.
    Reply(Reply, JsValue),
    Died,
}

pub struct Client {
    worker: Worker,
    heard: Callback<Heard>,
    watchdog: Rc<RefCell<Option<Timeout>>>,
    has_asked: bool,
    _listeners: [EventListener; 2],
}

impl Client {
    pub fn start(heard: Callback<Heard>) -> Self {
        let worker = SCRIPT.with(|script| Worker::new(script).unwrap_throw());
        BINDINGS.with(|bindings| {
            worker.post_message(&Array::of2(bindings, &wasm_bindgen::module())).unwrap_throw()
        });
        let watchdog = Rc::<RefCell<Option<Timeout>>>::default();
        let (answered, died, silence) = (heard.clone(), heard.clone(), watchdog.clone());
        let on_message = EventListener::new(&worker, "message", move |event| {
            silence.take();
            let parts: Array = event.unchecked_ref::<MessageEvent>().data().unchecked_into();
            if parts.length() > 0 {
                let reply = postcard::from_bytes(&Uint8Array::new(&parts.get(0)).to_vec());
                answered.emit(reply.map_or(Heard::Died, |reply| Heard::Reply(reply, parts.get(1))));
            }
        });
        let on_error = EventListener::new_with_options(
            &worker,
            "error",
            EventListenerOptions::enable_prevent_default(),
            move |event| {
                event.prevent_default();
                died.emit(Heard::Died);
            },
        );
        Self { worker, heard, watchdog, has_asked: false, _listeners: [on_message, on_error] }
    }

    pub fn ask(&mut self, request: &Request, file: &JsValue) {
        let (bytes, heard) = (postcard::to_allocvec(request).unwrap_throw(), self.heard.clone());
        self.worker.post_message(&Array::of2(&Uint8Array::from(&bytes[..]), file)).unwrap_throw();
        let patience = ACKNOWLEDGE_MS[usize::from(std::mem::replace(&mut self.has_asked, true))];
        self.watchdog.replace(Some(Timeout::new(patience, move || heard.emit(Heard::Died))));
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}
