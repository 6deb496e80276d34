//! The contents of the files that the store knows only by name.

use super::browser;
use crate::app::engine::{Expected, FileId, Request};
use crate::app::store::{Incoming, Record, Store};
use gloo_file::{Blob, File, FileList};
use js_sys::Map;
use std::collections::BTreeMap;
use wasm_bindgen::JsValue;

#[derive(Default)]
pub struct OpenedFiles(BTreeMap<FileId, Blob>);

/// What the user has opened, dropped or pasted.
pub struct Brought {
    /// `None` for a paste.
    pub name: Option<String>,
    pub contents: Blob,
    pub expected: Expected,
}

/// A file that already has its name in the store.
pub struct Stored {
    pub id: FileId,
    pub contents: Blob,
}

impl Brought {
    pub fn text(text: &str) -> Self {
        Self { name: None, contents: Blob::new(text), expected: Expected::Anything }
    }

    pub fn files(list: Option<web_sys::FileList>) -> Vec<Self> {
        let brought = |file: &File| Self {
            name: Some(file.name()),
            contents: Blob::clone(file),
            expected: Expected::Anything,
        };
        list.map(|list| FileList::from(list).iter().map(brought).collect()).unwrap_or_default()
    }
}

impl OpenedFiles {
    pub fn bring(&mut self, Brought { name, contents, expected }: Brought) -> Incoming {
        let file = FileId(browser::unique_name());
        self.0.insert(file.clone(), contents);
        Incoming { expected, ..Incoming::new(file, name) }
    }

    pub fn hold(&mut self, files: Vec<Stored>) {
        self.0.extend(files.into_iter().map(|file| (file.id, file.contents)));
    }

    /// Lets go of the files that the store has finished with. A request may still be adding some.
    pub fn keep_only(&mut self, store: &Store) {
        if !self.0.is_empty() && !store.is_busy() {
            let in_use = store.files_in_use();
            self.0.retain(|id, _| in_use.contains(id));
        }
    }

    pub fn of_record(&self, record: &Record) -> Vec<Stored> {
        let stored =
            |id: &FileId| Some(Stored { id: id.clone(), contents: self.0.get(id)?.clone() });
        record.files().filter_map(stored).collect()
    }

    /// A request's files by name: a blob for each, and every sample's address.
    pub fn for_worker(&self, request: &Request) -> Map {
        let files = Map::new();
        for FileId(name) in FileId::built_in() {
            files.set(&name.as_str().into(), &browser::site_file(&name).into());
        }
        for id in request.files() {
            if let Some(blob) = self.0.get(id) {
                files.set(&id.0.as_str().into(), &JsValue::from(blob.clone()));
            }
        }
        files
    }
}
