//! Makes PNG, PDF and GIF files for the engine. `static/workers.js` loads it on demand.

use std::cell::RefCell;
use tilescope::internals::render::Renderer;
use wasm_bindgen::prelude::*;

thread_local!(static RENDERER: RefCell<Renderer> = RefCell::default());

#[wasm_bindgen]
pub fn render(job: &[u8]) -> Vec<u8> {
    let job = postcard::from_bytes(job).unwrap_throw();
    let outcome = RENDERER.with_borrow_mut(|renderer| renderer.render(job));
    postcard::to_allocvec(&outcome).unwrap_throw()
}

fn main() {}
