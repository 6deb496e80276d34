//! The whole engine, built for speed. `static/workers.js` loads it on demand.

use std::cell::RefCell;
use tilescope::internals::engine::{Engine, not_loaded};
use tilescope::internals::problem::Result;
use tilescope::internals::render::Job;
use tilescope::internals::worker::{Page, request};
use wasm_bindgen::prelude::*;

thread_local!(static ENGINE: RefCell<Engine> = Engine::rendering_with(send_to_renderer).into());

#[wasm_bindgen]
extern "C" {
    /// The worker's script defines this.
    #[wasm_bindgen(js_name = renderJob)]
    fn render_job(job: &[u8]) -> Option<Vec<u8>>;
}

fn send_to_renderer(job: Job) -> Result<Vec<u8>> {
    let outcome = render_job(&postcard::to_allocvec(&job).unwrap_throw());
    postcard::from_bytes(&outcome.ok_or_else(not_loaded)?).unwrap_throw()
}

#[wasm_bindgen(js_name = needsRenderer)]
pub fn needs_renderer(bytes: &[u8]) -> bool {
    request(bytes).needs_renderer()
}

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
