//! The engine in a Web Worker. `static/worker.js` passes it each message.

use crate::engine::{Caller, Engine, Reply};
use crate::problem::{Problem, Result};
use crate::scenario::limits::NPY_FILE_BYTES;
use js_sys::{Array, Uint8Array};
use std::cell::RefCell;
use wasm_bindgen::prelude::*;
use web_sys::{
    Blob, DedicatedWorkerGlobalScope, FileReaderSync, XmlHttpRequest, XmlHttpRequestResponseType,
};

/// The file that came with a request: a blob, or the address of a sample.
struct Page(JsValue);

impl Caller for Page {
    fn file(&mut self) -> Result<Vec<u8>> {
        let buffer = match self.0.dyn_ref::<Blob>() {
            Some(blob) if blob.size() > NPY_FILE_BYTES as f64 => {
                return Err(Problem::new(format!(
                    "the file is over the limit of {} MiB",
                    NPY_FILE_BYTES >> 20
                )));
            }
            Some(blob) => FileReaderSync::new()
                .and_then(|reader| reader.read_as_array_buffer(blob))
                .ok()
                .map(JsValue::from),
            None => self.0.as_string().and_then(|address| fetch(&address)),
        };
        buffer
            .map(|buffer| Uint8Array::new(&buffer).to_vec())
            .ok_or_else(|| Problem::new("the file could not be read"))
    }

    fn send(&mut self, reply: Reply, file: Option<Vec<u8>>) {
        let parts = [postcard::to_allocvec(&reply).ok(), file].into_iter().flatten();
        let buffers: Array = parts.map(|bytes| Uint8Array::from(&bytes[..]).buffer()).collect();
        let scope: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
        scope.post_message_with_transfer(&buffers, &buffers).unwrap_throw();
    }
}

fn fetch(address: &str) -> Option<JsValue> {
    let request = XmlHttpRequest::new().ok()?;
    request.open_with_async("GET", address, false).ok()?;
    request.set_response_type(XmlHttpRequestResponseType::Arraybuffer);
    request.send().ok()?;
    request.response().ok().filter(|_| request.status() == Ok(200))
}

#[wasm_bindgen]
pub fn receive(request: &[u8], file: JsValue) {
    thread_local!(static ENGINE: RefCell<Engine> = RefCell::default());
    ENGINE.with_borrow_mut(|engine| {
        engine.handle(postcard::from_bytes(request).unwrap_throw(), &mut Page(file))
    });
}
