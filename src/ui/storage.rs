//! Keeps work in the browser. Each history entry names a record of its own, and a page writes only to
//! records that it made, so Back returns to earlier work and two tabs never overwrite each other.

use super::browser::{self, window};
use super::document::{DataFile, Document};
use crate::draw::ViewState;
use rexie::{ObjectStore, Rexie, Store, Transaction, TransactionMode};
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsValue;

const VERSION: u64 = 1;
const LATEST: &str = "tilescope.latest";
/// This many pieces of edited work are kept, and as many that were only looked at.
const KEPT: usize = 50;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct WorkId {
    pub id: String,
    /// This page made the record, and so may write to it.
    pub is_own: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Work {
    version: u64,
    /// Milliseconds since 1970.
    saved: f64,
    /// It is more than an example or a link, which can be had again.
    pub is_edited: bool,
    pub document: Document,
    pub pinned: Option<Document>,
    pub look: ViewState,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Recent {
    pub id: String,
    pub label: String,
    pub saved: f64,
}

type Outcome<T> = Result<T, String>;

pub fn new_id() -> String {
    format!("{:x}-{:x}", js_sys::Date::now() as u64, (js_sys::Math::random() * 1e15) as u64)
}

impl Work {
    pub fn new(
        document: Document,
        pinned: Option<Document>,
        look: ViewState,
        is_edited: bool,
    ) -> Self {
        Self { version: VERSION, saved: js_sys::Date::now(), is_edited, document, pinned, look }
    }

    fn parse(record: &JsValue) -> Outcome<Self> {
        let value: json::Value = json::from_str(&record.as_string().unwrap_or_default())
            .map_err(|error| error.to_string())?;
        match value["version"].as_u64() {
            Some(version) if version > VERSION => Err(format!(
                "it has format version {version}, from a newer tilescope; this one reads version {VERSION}"
            )),
            _ => json::from_str(&value.to_string()).map_err(|error| error.to_string()),
        }
    }

    fn files(&mut self) -> impl Iterator<Item = &mut DataFile> {
        [Some(&mut self.document), self.pinned.as_mut()]
            .into_iter()
            .flatten()
            .filter_map(|document| document.file.as_mut())
    }
}

/// The work that this history entry names.
pub fn entry() -> Option<String> {
    window().history().ok()?.state().ok()?.as_string()
}

/// Names this history entry's work, or that of a new entry.
pub fn set_entry(id: &str, push: bool, keep_fragment: bool) {
    let (Ok(history), address) = (window().history(), (!keep_fragment).then(browser::address))
    else {
        return;
    };
    let set = if push {
        web_sys::History::push_state_with_url
    } else {
        web_sys::History::replace_state_with_url
    };
    set(&history, &id.into(), "", address.as_deref()).ok();
}

/// The work that a new tab opens on.
pub fn latest() -> Option<String> {
    window().local_storage().ok()??.get_item(LATEST).ok()?
}

pub fn set_latest(id: &str) {
    window().local_storage().ok().flatten().map(|storage| storage.set_item(LATEST, id));
}

/// The view and step change far more often than the work, so the tab keeps them apart from it.
pub fn remember_look(id: &str, look: &ViewState) {
    let text = json::to_string(look).unwrap_or_default();
    window()
        .session_storage()
        .ok()
        .flatten()
        .map(|storage| storage.set_item(&format!("tilescope.look.{id}"), &text));
}

fn remembered_look(id: &str) -> Option<ViewState> {
    json::from_str(
        &window().session_storage().ok()??.get_item(&format!("tilescope.look.{id}")).ok()??,
    )
    .ok()
}

fn plain(error: rexie::Error) -> String {
    error.to_string()
}

async fn stores(mode: TransactionMode) -> rexie::Result<(Transaction, Store, Store)> {
    let builder =
        Rexie::builder("tilescope").version(1).add_object_store(ObjectStore::new("works"));
    let database = builder.add_object_store(ObjectStore::new("files")).build().await?;
    let transaction = database.transaction(&["works", "files"], mode)?;
    let (works, files) = (transaction.store("works")?, transaction.store("files")?);
    database.close();
    Ok((transaction, works, files))
}

pub async fn save(id: String, mut work: Work) -> Outcome<()> {
    let (transaction, works, files) = stores(TransactionMode::ReadWrite).await.map_err(plain)?;
    let text = json::to_string(&work).map_err(|error| error.to_string())?;
    works.put(&text.into(), Some(&id.into())).await.map_err(plain)?;
    for DataFile { id, blob, .. } in work.files() {
        let key = JsValue::from(&*id);
        if !files.key_exists(key.clone()).await.map_err(plain)? {
            files.put(blob, Some(&key)).await.map_err(plain)?;
        }
    }
    let committed = transaction.done().await.map_err(plain)?.is_committed();
    if committed { Ok(()) } else { Err("its storage may be full".into()) }
}

pub async fn load(id: &str) -> Outcome<Option<Work>> {
    let (_transaction, works, files) = stores(TransactionMode::ReadOnly).await.map_err(plain)?;
    let Some(record) = works.get(id.into()).await.map_err(plain)? else { return Ok(None) };
    let mut work = Work::parse(&record)?;
    for file in work.files() {
        file.blob = files.get(file.id.as_str().into()).await.map_err(plain)?.unwrap_or_default();
    }
    work.look = remembered_look(id).unwrap_or(work.look);
    Ok(Some(work))
}

/// Lists edited work, newest first, and clears out the oldest records with their files.
pub async fn recent() -> rexie::Result<Vec<Recent>> {
    let (_transaction, works, files) = stores(TransactionMode::ReadWrite).await?;
    let records = works.scan(None, None, None, None).await?;
    let mut known: Vec<_> = records
        .iter()
        .filter_map(|(id, record)| Some((id.as_string()?, Work::parse(record).ok()?)))
        .collect();
    let understands_all = known.len() == records.len();
    known.sort_by(|(_, a), (_, b)| b.saved.total_cmp(&a.saved));
    let (mut seen, mut needed, mut recent) = ([0; 2], Vec::new(), Vec::new());
    for (id, mut work) in known {
        seen[usize::from(work.is_edited)] += 1;
        if seen[usize::from(work.is_edited)] > KEPT {
            works.delete(id.into()).await?;
            continue;
        }
        needed.extend(work.files().map(|file| JsValue::from(&file.id)));
        let document = &work.document;
        let untitled = || {
            format!(
                "{} {}",
                document.operation().replace('_', " "),
                crate::words::shape(&document.shape())
            )
        };
        let label = document.scenario["title"].as_str().map_or_else(untitled, str::to_owned);
        recent.extend(work.is_edited.then_some(Recent { id, label, saved: work.saved }));
    }
    for key in files
        .get_all_keys(None, None)
        .await?
        .into_iter()
        .filter(|key| understands_all && !needed.contains(key))
    {
        files.delete(key).await?;
    }
    Ok(recent)
}
