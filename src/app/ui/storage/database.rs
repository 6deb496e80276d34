//! The IndexedDB database: records as JSON in `works`, and their data in `files`.

use crate::app::engine::FileId;
use crate::app::store::{self, Record, SortedOut, WorkId};
use crate::app::ui::files::Stored;
use crate::core::scenario::limits::NPY_FILE_BYTES;
use gloo_file::Blob;
use js_sys::ArrayBuffer;
use rexie::{ObjectStore, Rexie, Store, Transaction, TransactionMode};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;

/// The library's own messages mean nothing to a user, and there are only these two usual causes.
const REFUSED: &str = "its storage is full or switched off";

struct Open {
    transaction: Transaction,
    works: Store,
    files: Store,
}

async fn open(mode: TransactionMode) -> rexie::Result<Open> {
    let database = Rexie::builder("tilescope")
        .version(1)
        .add_object_store(ObjectStore::new("works"))
        .add_object_store(ObjectStore::new("files"))
        .build()
        .await?;
    let transaction = database.transaction(&["works", "files"], mode)?;
    let works = transaction.store("works")?;
    let files = transaction.store("files")?;
    database.close();
    Ok(Open { transaction, works, files })
}

/// Writes a record and any of its files that are new, or else nothing at all.
pub async fn write(id: &WorkId, record: &Record, data: &[Stored]) -> Result<(), String> {
    let new_files = new_files(data).await.ok_or(REFUSED)?;
    let Open { transaction, works, files } =
        open(TransactionMode::ReadWrite).await.map_err(|_| REFUSED)?;
    let puts = async {
        for (key, bytes) in &new_files {
            files.put(bytes, Some(key)).await?;
        }
        works.put(&record.to_json().into(), Some(&id.0.as_str().into())).await
    };
    if puts.await.is_err() {
        transaction.abort().await.ok();
        return Err(REFUSED.into());
    }
    match transaction.done().await {
        Ok(outcome) if outcome.is_committed() => Ok(()),
        _ => Err(REFUSED.into()),
    }
}

/// The key and the bytes of each file that the database lacks.
///
/// Safari's private windows refuse to store a blob. Its bytes must be read before the transaction
/// that writes them begins, since one that waits for anything else is closed.
async fn new_files(data: &[Stored]) -> Option<Vec<(JsValue, JsValue)>> {
    if data.is_empty() {
        return Some(Vec::new());
    }
    let Open { files, .. } = open(TransactionMode::ReadOnly).await.ok()?;
    let stored = files.get_all_keys(None, None).await.ok()?;
    let mut new_files = Vec::new();
    for Stored { id, contents } in data {
        let key = JsValue::from(&id.0);
        // Only an archive can be larger. It is left on the user's disk, to be opened again.
        let is_small = contents.size() <= NPY_FILE_BYTES as u64;
        if is_small && !stored.contains(&key) {
            let blob: &web_sys::Blob = contents.as_ref();
            new_files.push((key, JsFuture::from(blob.array_buffer()).await.ok()?));
        }
    }
    Some(new_files)
}

/// A record with its files. `unwritten` is a later state of it than the database has, if any.
pub async fn read(
    id: &WorkId,
    unwritten: Option<Record>,
) -> Result<Option<(Record, Vec<Stored>)>, String> {
    let refused = |_| REFUSED.to_owned();
    let Open { works, files, .. } = open(TransactionMode::ReadOnly).await.map_err(refused)?;
    let stored = works.get(id.0.as_str().into()).await.map_err(refused)?;
    let record = match (unwritten, stored) {
        (Some(record), _) => record,
        (None, Some(text)) => Record::parse(&text.as_string().unwrap_or_default())?,
        (None, None) => return Ok(None),
    };
    let mut data = Vec::new();
    for id in record.files() {
        if let Some(file) = files.get(id.0.as_str().into()).await.map_err(refused)? {
            // Releases up to 0.2.0 stored blobs.
            let contents = match file.dyn_into::<web_sys::Blob>() {
                Ok(blob) => blob.into(),
                Err(bytes) => Blob::new(bytes.unchecked_into::<ArrayBuffer>()),
            };
            data.push(Stored { id: id.clone(), contents });
        }
    }
    Ok(Some((record, data)))
}

/// Lists the edited work, and clears out the oldest records with their files.
pub async fn sort_out() -> rexie::Result<SortedOut> {
    let Open { works, files, .. } = open(TransactionMode::ReadWrite).await?;
    let stored = works.scan(None, None, None, None).await?;
    let parse = |(id, text): &(JsValue, JsValue)| {
        Some((WorkId(id.as_string()?), Record::parse(&text.as_string()?).ok()?))
    };
    let records: Vec<_> = stored.iter().filter_map(parse).collect();
    // A record from a newer release may need any of the files.
    let knows_all_records = records.len() == stored.len();
    let sorted = store::sort_out(records);
    for WorkId(id) in &sorted.expired {
        works.delete(id.into()).await?;
    }
    for key in files.get_all_keys(None, None).await? {
        let id = FileId(key.as_string().unwrap_or_default());
        if knows_all_records && !sorted.needed_files.contains(&id) {
            files.delete(key).await?;
        }
    }
    Ok(sorted)
}
