//! The whole engine, built for speed. `static/worker.js` loads it on demand.

use std::cell::RefCell;
use tilescope::engine::Engine;
use tilescope::worker::{Page, request};
use wasm_bindgen::prelude::*;

thread_local!(static ENGINE: RefCell<Engine> = RefCell::default());

#[wasm_bindgen]
pub fn receive(bytes: &[u8], files: JsValue) {
    ENGINE.with_borrow_mut(|engine| engine.handle(request(bytes), &mut Page::new(files)));
}

/// Takes what the page's own module returned when it retired.
#[wasm_bindgen]
pub fn inherit(last_load: Option<Vec<u8>>) {
    ENGINE.with_borrow_mut(|engine| engine.inherit(last_load.as_deref().map(request)));
}

fn main() {}
