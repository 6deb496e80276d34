//! The engine's WebAssembly module, which `static/workers.js` runs in each Web Worker.

#[wasm_bindgen::prelude::wasm_bindgen]
pub fn receive(request: &[u8], files: js_sys::Map) {
    tilescope::answer_request(request, files);
}

fn main() {}
