//! The page, and the starter that draws its first picture. `static/workers.js` calls the starter.

use std::cell::RefCell;
use tilescope::internals::engine::{Caller, Reply, Request, Starter, not_loaded};
use tilescope::internals::worker::{Page, request};
use wasm_bindgen::prelude::*;

thread_local!(static STARTER: RefCell<Starter> = RefCell::default());

/// Returns false if the request is for the whole engine. Once that is ready, every new plan is.
#[wasm_bindgen]
pub fn receive(bytes: &[u8], files: JsValue, is_engine_ready: bool) -> bool {
    let request = request(bytes);
    if is_engine_ready && matches!(request, Request::Load { .. }) {
        return false;
    }
    STARTER.with_borrow_mut(|starter| starter.handle(&request, &mut Page::new(files)))
}

#[wasm_bindgen(js_name = isInUse)]
pub fn is_in_use() -> bool {
    STARTER.with_borrow(Starter::is_in_use)
}

#[wasm_bindgen]
pub fn retire() -> Option<Vec<u8>> {
    let last_load = STARTER.with_borrow_mut(Starter::retire)?;
    Some(postcard::to_allocvec(&last_load).unwrap_throw())
}

#[wasm_bindgen]
pub fn apologise() {
    Page::new(JsValue::UNDEFINED).send(Reply::Refused(not_loaded()));
}

/// The same module runs in the worker, where there is no window and nothing to render.
fn main() {
    if web_sys::window().is_some() {
        yew::Renderer::<tilescope::internals::ui::App>::new().render();
    }
}
