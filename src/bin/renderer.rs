//! The WebAssembly module that makes PNG, PDF and GIF files. `static/workers.js` loads it on demand.

#[wasm_bindgen::prelude::wasm_bindgen]
pub fn render(job: &[u8]) -> Vec<u8> {
    tilescope::render_job(job)
}

fn main() {}
