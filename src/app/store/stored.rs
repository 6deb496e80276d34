//! A document as a record holds it, including the forms that earlier releases wrote.

use super::Document;
use crate::app::engine::FileId;
use crate::core::index::OperationIndex;
use crate::core::scenario::{FORMAT_VERSION, Workload, examples};
use json::{Map, Value, json};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::collections::BTreeMap;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Stored {
    scenario: Value,
    files: BTreeMap<String, FileId>,
    chosen: OperationIndex,
    data_left_out: bool,
    shelves: Vec<(OperationIndex, Value)>,

    /// Up to 0.2.0: the file of the first operation's tensor, if that has no name.
    #[serde(skip_serializing)]
    file: Option<OldFile>,
    /// In 0.2.0: the files of named tensors.
    #[serde(skip_serializing)]
    named_files: BTreeMap<String, OldFile>,
    /// Up to 0.2.0: the settings of other kinds of operation, by their keys.
    #[serde(skip_serializing)]
    shelved: Map<String, Value>,
}

#[derive(Serialize, Deserialize)]
struct OldFile {
    id: FileId,
    name: String,
}

/// Each kind of operation that 0.2.0 had, with the key of its tensor.
const OLD_OPERATIONS: [(&str, &str); 4] = [
    ("reduce", "input"),
    ("reduce_many/0", "input"),
    ("conv_reduce", "partials"),
    ("top_k", "keys"),
];

impl Stored {
    fn migrate(&mut self) {
        let named = std::mem::take(&mut self.named_files).into_iter().map(|(name, file)| {
            (format!("/tensors/{}", name.replace('~', "~0").replace('/', "~1")), file)
        });
        let mut first_tensors = ["", "/calls/0"].into_iter().flat_map(|call| {
            OLD_OPERATIONS.map(|(operation, tensor)| format!("{call}/{operation}/{tensor}"))
        });
        let first = first_tensors.find(|pointer| self.scenario.pointer(pointer).is_some());
        for (pointer, OldFile { id, mut name }) in named.chain(first.zip(self.file.take())) {
            let Some(Value::Object(tensor)) = self.scenario.pointer_mut(&pointer) else { continue };
            if self.files.get(&name).is_some_and(|known| *known != id) {
                name = format!("{name} ({})", self.files.len() + 1);
            }
            tensor.insert("file".into(), name.clone().into());
            self.files.insert(name, id);
        }
        for (operation, tensor) in OLD_OPERATIONS {
            if let Some(Value::Object(mut settings)) = self.shelved.remove(operation) {
                settings.insert(tensor.into(), json!({"shape": []}));
                let alone = json!({"version": FORMAT_VERSION, operation: settings});
                self.shelves.push((self.chosen, alone));
            }
        }
    }
}

impl Serialize for Document {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let unread = self.unread.as_deref().and_then(|text| json::from_str(text).ok());
        let shelves = self.shelves.iter().flat_map(|(&operation, shelf)| {
            shelf.iter().map(move |alone| (operation, alone.to_value()))
        });
        let stored = Stored {
            scenario: unread.unwrap_or_else(|| self.workload.to_value()),
            files: self.files.clone(),
            chosen: self.chosen,
            data_left_out: self.data_left_out,
            shelves: shelves.collect(),
            ..Stored::default()
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Document {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut stored = Stored::deserialize(deserializer)?;
        stored.migrate();
        let Stored { scenario, files, chosen, data_left_out, shelves, .. } = stored;
        let mut document = match Workload::of_value(&scenario) {
            Ok(workload) => Self::of(workload),
            Err(_) => {
                let stand_in = Self::new(&examples::ALL[0].json());
                Self { unread: Some(format!("{scenario:#}")), ..stand_in }
            }
        };
        for (operation, alone) in shelves {
            document.shelves.entry(operation).or_default().extend(Workload::of_value(&alone));
        }
        Ok(Self { files, chosen, data_left_out, ..document })
    }
}
