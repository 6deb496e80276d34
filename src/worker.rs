//! The engine in a Web Worker. `static/worker.js` passes it each message.
//!
//! A request comes with a map from the names of its files to blobs, or for samples, addresses. A
//! reply goes back as an array: its own bytes, the file that it delivers, and a map of files to keep.

use crate::engine::{Caller, Engine, FileId, Reply};
use crate::export;
use crate::problem::{Problem, Result, refuse};
use crate::scenario::Dataset;
use crate::scenario::limits::NPY_FILE_BYTES;
use js_sys::{Array, Map, Uint8Array};
use std::cell::RefCell;
use wasm_bindgen::prelude::*;
use web_sys::{
    Blob, DedicatedWorkerGlobalScope, FileReaderSync, XmlHttpRequest, XmlHttpRequestResponseType,
};

#[wasm_bindgen]
pub fn receive(request: &[u8], files: JsValue) {
    thread_local!(static ENGINE: RefCell<Engine> = RefCell::default());
    let request = postcard::from_bytes(request).unwrap_throw();
    let mut page = Page { files: files.unchecked_into(), delivered: None, kept: Vec::new() };
    ENGINE.with_borrow_mut(|engine| engine.handle(request, &mut page));
}

/// The engine's caller, as the worker sees it.
struct Page {
    files: Map,
    /// These two go with the next reply.
    delivered: Option<JsValue>,
    kept: Vec<(FileId, JsValue)>,
}

impl Caller for Page {
    fn read(&mut self, file: &FileId) -> Result<Vec<u8>> {
        let source = self.files.get(&file.0.as_str().into());
        let buffer = match source.dyn_ref::<Blob>() {
            Some(blob) if blob.size() > NPY_FILE_BYTES as f64 => {
                refuse!("", "the file is over the limit of {} MiB", NPY_FILE_BYTES >> 20)
            }
            Some(blob) => read_blob(blob),
            None => source.as_string().and_then(|address| fetch(&address)),
        };
        let buffer = buffer.ok_or_else(|| Problem::new("the file could not be read"))?;
        Ok(Uint8Array::new(&buffer).to_vec())
    }

    fn keep(&mut self, file: &FileId, data: &Dataset) {
        self.kept.push((file.clone(), buffer(&export::npy(data))));
    }

    fn deliver(&mut self, contents: Vec<u8>) {
        self.delivered = Some(buffer(&contents));
    }

    fn send(&mut self, reply: Reply) {
        let reply = buffer(&postcard::to_allocvec(&reply).unwrap_throw());
        let mut transferred = Array::of1(&reply);
        transferred.extend(&self.delivered);
        let kept = Map::new();
        for (file, contents) in self.kept.drain(..) {
            kept.set(&file.0.into(), &contents);
            transferred.push(&contents);
        }
        let message = Array::of3(&reply, &self.delivered.take().unwrap_or_default(), &kept);
        let scope: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
        scope.post_message_with_transfer(&message, &transferred).unwrap_throw();
    }
}

fn buffer(bytes: &[u8]) -> JsValue {
    Uint8Array::from(bytes).buffer().into()
}

fn read_blob(blob: &Blob) -> Option<JsValue> {
    Some(FileReaderSync::new().ok()?.read_as_array_buffer(blob).ok()?.into())
}

fn fetch(address: &str) -> Option<JsValue> {
    const OK: u16 = 200;
    let request = XmlHttpRequest::new().ok()?;
    request.open_with_async("GET", address, false).ok()?;
    request.set_response_type(XmlHttpRequestResponseType::Arraybuffer);
    request.send().ok()?;
    if request.status() == Ok(OK) { request.response().ok() } else { None }
}
