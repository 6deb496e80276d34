//! Runs the engine and the renderer in a Web Worker. `static/workers.js` passes them each message.
//!
//! A request comes with a map from the names of its files to blobs, or for samples, addresses. A
//! reply goes back as an array: its own bytes, the file that it delivers, and a map of files to keep.

use crate::app::engine::{Caller, Engine, FileId, Reply, not_loaded};
use crate::core::problem::{Problem, Result};
use crate::core::scenario::Dataset;
use crate::present::export;
use crate::present::import::SeekableFile;
use crate::present::render::{RenderJob, Renderer};
use js_sys::{Array, Map, Uint8Array};
use std::cell::RefCell;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use wasm_bindgen::prelude::*;
use web_sys::{
    Blob, DedicatedWorkerGlobalScope, FileReaderSync, XmlHttpRequest, XmlHttpRequestResponseType,
};

/// Faster than the standard allocator, and plans are mostly small allocations.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

thread_local! {
    static ENGINE: RefCell<Engine> = Engine::rendering_with(send_to_renderer).into();
    static RENDERER: RefCell<Renderer> = RefCell::default();
}

#[wasm_bindgen]
extern "C" {
    /// The worker's script defines this. It returns `None` if the renderer could not be loaded.
    #[wasm_bindgen(js_name = renderJob)]
    fn call_renderer(job: &[u8]) -> Option<Vec<u8>>;
}

/// Answers one of the page's requests, and posts each reply to the page.
pub fn answer_request(request: &[u8], files: Map) {
    let request = postcard::from_bytes(request).unwrap_throw();
    let mut page = Page { files, delivered: None, kept: Vec::new() };
    ENGINE.with_borrow_mut(|engine| engine.handle(request, &mut page));
}

/// Does one of the engine's rendering jobs, and returns the encoded outcome.
pub fn render_job(job: &[u8]) -> Vec<u8> {
    let job = postcard::from_bytes(job).unwrap_throw();
    let outcome = RENDERER.with_borrow_mut(|renderer| renderer.render(job));
    postcard::to_allocvec(&outcome).unwrap_throw()
}

fn send_to_renderer(job: RenderJob) -> Result<Vec<u8>> {
    let outcome = call_renderer(&postcard::to_allocvec(&job).unwrap_throw());
    postcard::from_bytes(&outcome.ok_or_else(not_loaded)?).unwrap_throw()
}

/// The engine's caller, as the worker sees it.
struct Page {
    files: Map,
    /// These two go with the next reply.
    delivered: Option<JsValue>,
    kept: Vec<(FileId, JsValue)>,
}

impl Caller for Page {
    fn open(&mut self, file: &FileId) -> Result<Box<dyn SeekableFile>> {
        let source = self.files.get(&file.0.as_str().into());
        if let Some(blob) = source.dyn_ref::<Blob>() {
            return Ok(Box::new(BlobFile { blob: blob.clone(), position: 0 }));
        }
        let fetched = source.as_string().and_then(|address| fetch(&address));
        let buffer = fetched.ok_or_else(|| Problem::new("the file could not be read"))?;
        Ok(Box::new(Cursor::new(Uint8Array::new(&buffer).to_vec())))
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

/// Reads only the parts of a blob that are asked for.
struct BlobFile {
    blob: Blob,
    position: u64,
}

impl Read for BlobFile {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let start = self.position as f64;
        let part = self.blob.slice_with_f64_and_f64(start, start + into.len() as f64);
        let read = part.and_then(|part| FileReaderSync::new()?.read_as_array_buffer(&part));
        let buffer = read.map_err(|_| io::Error::other("it may have been moved or changed"))?;
        let bytes = Uint8Array::new(&buffer);
        let len = bytes.length() as usize;
        bytes.copy_to(&mut into[..len]);
        self.position += len as u64;
        Ok(len)
    }
}

impl Seek for BlobFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(by) => self.position.checked_add_signed(by),
            SeekFrom::End(by) => (self.blob.size() as u64).checked_add_signed(by),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

fn fetch(address: &str) -> Option<JsValue> {
    const OK: u16 = 200;
    let request = XmlHttpRequest::new().ok()?;
    request.open_with_async("GET", address, false).ok()?;
    request.set_response_type(XmlHttpRequestResponseType::Arraybuffer);
    request.send().ok()?;
    if request.status() == Ok(OK) { request.response().ok() } else { None }
}
