//! Work as the browser stores it.

use super::{Document, Screen, Work};
use crate::app::engine::FileId;
use crate::core::words;
use json::Value;
use serde::{Deserialize, Serialize};

const VERSION: u64 = 1;
/// This many records of edited work are kept, and as many of work that was only looked at.
const KEPT: usize = 50;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct WorkId(pub String);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub version: u64,
    /// Milliseconds since 1970. Whoever writes the record sets it.
    pub saved: f64,
    pub is_edited: bool,
    pub document: Document,
    pub pinned: Option<Document>,
    #[serde(rename = "look")]
    pub screen: Screen,
}

/// A record of edited work, as it is listed.
#[derive(Clone, Debug, PartialEq)]
pub struct Recent {
    pub id: WorkId,
    pub label: String,
    pub saved: f64,
}

/// Stored records, divided into those that stay and those that go.
#[derive(Default)]
pub struct SortedOut {
    /// Newest first.
    pub recent: Vec<Recent>,
    pub expired: Vec<WorkId>,
    /// The files of all that stay.
    pub needed_files: Vec<FileId>,
}

impl Record {
    pub(super) fn of(work: &Work, screen: &Screen) -> Self {
        Self {
            version: VERSION,
            saved: 0.0,
            is_edited: work.is_edited,
            document: Document::clone(&work.edition.document),
            pinned: work.pinned.as_ref().map(|pinned| Document::clone(&pinned.document)),
            screen: screen.clone(),
        }
    }

    pub fn parse(text: &str) -> Result<Self, String> {
        let value: Value = json::from_str(text).map_err(|error| error.to_string())?;
        match value["version"].as_u64() {
            Some(version) if version > VERSION => Err(format!(
                "it has format version {version}, from a newer tilescope; this one reads version \
                 {VERSION}"
            )),
            _ => json::from_value(value).map_err(|error| error.to_string()),
        }
    }

    pub fn to_json(&self) -> String {
        json::to_string(self).expect("a record holds only what JSON can")
    }

    pub fn files(&self) -> impl Iterator<Item = &FileId> {
        let documents = self.pinned.iter().chain([&self.document]);
        documents.flat_map(|document| document.files.values())
    }

    fn label(&self) -> String {
        let document = &self.document;
        if document.unread.is_some() {
            return "A scenario with a mistake".into();
        }
        if let Some(title) = document.title() {
            return title.to_owned();
        }
        if document.has_several() {
            return document.workload.describe();
        }
        let label =
            format!("{} {}", document.operation().label(), words::shape(&document.tensor().shape));
        match &document.tensor().file {
            Some(file) => format!("{label}, {file}"),
            None => label,
        }
    }
}

pub fn sort_out(mut records: Vec<(WorkId, Record)>) -> SortedOut {
    records.sort_by(|(_, a), (_, b)| b.saved.total_cmp(&a.saved));
    let (edited, looked_at): (Vec<_>, Vec<_>) =
        records.into_iter().partition(|(_, record)| record.is_edited);
    let mut sorted = SortedOut::default();
    for group in [edited, looked_at] {
        for (newer, (id, record)) in group.into_iter().enumerate() {
            if newer >= KEPT {
                sorted.expired.push(id);
                continue;
            }
            sorted.needed_files.extend(record.files().cloned());
            if record.is_edited {
                sorted.recent.push(Recent { id, label: record.label(), saved: record.saved });
            }
        }
    }
    sorted
}
