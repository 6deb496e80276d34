//! A scenario with its data. It is plain JSON, so that it can be edited while it is wrong.
//!
//! A key is named by its path, such as `target.tiles`. [`super::paths`] says where one leads.

use super::form::DimPicker;
use super::paths::{self, Located};
use super::{OperationKind, SCENARIO};
use crate::app::engine::{FileId, Patch, Revision, Source};
use crate::core::index::{OperationIndex, TensorIndex};
use crate::core::layout::shape;
use crate::core::scenario::{
    Reset, Sample, StorageOrder, ViewSpec, Workload, examples, is_within_limits,
};
use json::{Map, Value, json};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::rc::Rc;

/// The path of a field that is no key of its own: the innermost size of a grouped view.
pub const GROUP_SIZE: &str = "tensor.group_size";
pub const COPY: &str = "tensor.copy_to";
pub const COPY_GROUP_SIZE: &str = "tensor.copy_to.group_size";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Document {
    pub scenario: Value,
    /// The values of the first operation's tensor, if that has no name.
    pub file: Option<DataFile>,
    /// Those of named tensors.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub named_files: BTreeMap<String, DataFile>,
    /// The operation that key paths lead to.
    #[serde(default)]
    pub chosen: OperationIndex,
    /// It came by a link that was too small for its data.
    pub data_left_out: bool,
    /// The settings of the operations that it has been switched from, by their keys.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub shelved: Map<String, Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DataFile {
    pub id: FileId,
    pub name: String,
}

/// A document as it stood at one revision.
#[derive(Clone, Debug)]
pub struct Edition {
    pub revision: Revision,
    pub document: Rc<Document>,
}

impl Edition {
    pub fn source(&self) -> Source {
        let document = &self.document;
        let named = document.named_files.iter().map(|(name, file)| (name.clone(), file.id.clone()));
        Source {
            revision: self.revision,
            scenario: document.scenario.to_string(),
            operation: document.chosen,
            data: document.file.as_ref().map(|file| file.id.clone()),
            named_data: named.collect(),
            data_left_out: document.data_left_out,
        }
    }
}

impl Document {
    pub fn new(scenario: &str) -> Self {
        let scenario = json::from_str(scenario).unwrap_or_default();
        Self {
            scenario,
            file: None,
            named_files: BTreeMap::new(),
            chosen: OperationIndex(0),
            data_left_out: false,
            shelved: Map::new(),
        }
    }

    fn located(&self) -> Located {
        Located::find(&self.scenario, self.chosen)
    }

    /// The kind of the chosen operation.
    pub fn operation(&self) -> OperationKind {
        self.located().kind
    }

    /// Whether the chosen operation is one of a `reduceMany`, and so can only be a reduction.
    pub fn is_in_reduce_many(&self) -> bool {
        self.located().entry.is_some()
    }

    /// That of the chosen operation's tensor.
    pub fn tensor_name(&self) -> Option<&str> {
        paths::at(&self.scenario, &self.located().input()).as_str()
    }

    /// The keys that a path passes through.
    pub fn keys(&self, path: &str) -> Vec<String> {
        self.located().keys(&self.scenario, path)
    }

    /// Null if the key is not set.
    pub fn get(&self, path: &str) -> &Value {
        if path == SCENARIO {
            return &self.scenario;
        }
        if let Some(owner) = path.strip_suffix(".group_size") {
            let stored = self.get(owner)["view"]["stored_shape"].as_array();
            return stored.and_then(|sizes| sizes.last()).unwrap_or(&Value::Null);
        }
        paths::at(&self.scenario, &self.keys(path))
    }

    pub fn sizes(&self, path: &str) -> Vec<usize> {
        json::from_value(self.get(path).clone()).unwrap_or_default()
    }

    pub fn shape(&self) -> Vec<usize> {
        self.sizes("tensor.shape")
    }

    /// Whether a mapping that was made for the other's chosen tensor is still one for this one's.
    pub(super) fn edits_same_tensor(&self, other: &Self) -> bool {
        self.chosen == other.chosen && self.shape() == other.shape()
    }

    /// Nothing if the tensor has a view or regions of its own.
    pub fn storage_order(&self) -> Option<StorageOrder> {
        self.storage_order_of("tensor")
    }

    /// The same for the tensor or its copy, whichever has this path.
    pub fn storage_order_of(&self, owner: &str) -> Option<StorageOrder> {
        let shape = self.shape();
        let layout = self.get(owner);
        if layout["mapping"]["kind"] == "regions" || !is_within_limits(&shape) {
            return None;
        }
        let view = Option::<ViewSpec>::deserialize(&layout["view"]).ok()?;
        StorageOrder::of(&shape, view.as_ref())
    }

    pub fn lists_regions(&self) -> bool {
        self.get("tensor.mapping.kind") == "regions"
    }

    pub fn title(&self) -> Option<&str> {
        self.get("title").as_str()
    }

    pub fn sample(&self) -> Option<Sample> {
        self.get("tensor.sample").as_str()?.parse().ok()
    }

    /// Whether its values were chosen by someone, rather than seeded.
    pub fn has_real_values(&self) -> bool {
        self.data_file().is_some() || self.sample().is_some() || !self.get("tensor.data").is_null()
    }

    /// Null removes the key.
    fn put(&mut self, path: &str, value: Value) {
        let keys = self.keys(path);
        paths::put(&mut self.scenario, &keys, value);
    }

    /// Changes the scenario by one of its own rules. Nothing if it cannot be read as one.
    pub(super) fn rework<T>(
        &mut self,
        change: impl FnOnce(&mut Workload, TensorIndex) -> T,
    ) -> Option<T> {
        let mut workload = self.workload()?;
        let input = workload.operation(self.chosen).input();
        let outcome = change(&mut workload, input);
        self.scenario = workload.to_value();
        Some(outcome)
    }

    /// An example's title would no longer be true of what it has become.
    pub(super) fn drop_example_title(&mut self) {
        if examples::ALL.iter().any(|example| self.title() == Some(example.title)) {
            self.put("title", Value::Null);
        }
    }

    /// The file that holds the chosen operation's values.
    pub fn data_file(&self) -> Option<&DataFile> {
        match self.tensor_name() {
            Some(name) => self.named_files.get(name),
            None => self.file.as_ref().filter(|_| self.chosen == OperationIndex(0)),
        }
    }

    pub fn files(&self) -> impl Iterator<Item = &DataFile> {
        self.file.iter().chain(self.named_files.values())
    }

    /// Gives the chosen operation's tensor a file.
    pub(super) fn attach(&mut self, file: DataFile) {
        self.drop_file();
        if self.tensor_name().is_none() && self.chosen == OperationIndex(0) {
            self.file = Some(file);
        } else if let Some(name) = self.name_tensor() {
            self.named_files.insert(name, file);
        }
    }

    pub(super) fn drop_file(&mut self) {
        match self.tensor_name().map(str::to_owned) {
            Some(name) => self.named_files.remove(&name),
            None => self.file.take_if(|_| self.chosen == OperationIndex(0)),
        };
        // Which of several tensors lost its data to a link is not known.
        self.data_left_out &= self.has_several();
    }

    /// Sets one key, and whatever must change with it.
    pub(super) fn set(&mut self, path: &str, value: Value) {
        if path == SCENARIO {
            return self.replace_scenario(value);
        }
        if path == "tensor.shape"
            && let Ok(shape) = Vec::<usize>::deserialize(&value)
            && self.rework(|workload, input| workload[input].reshape(&shape)).is_some()
        {
            return;
        }
        if let Some(owner) = path.strip_suffix(".group_size") {
            return self.set_group_size(owner, &value);
        }
        if path == "tensor.mapping.kind" && value == "regions" {
            /// The page itself writes these out, and must not stall.
            const MOST_INTERVALS: usize = 100_000;
            self.rework(|workload, input| workload.list_regions(input, MOST_INTERVALS));
            return;
        }
        let (parent, key) = path.rsplit_once('.').unwrap_or(("", path));
        if parent.ends_with("mapping") && key == "kind" {
            return self.put(parent, self.usual_mapping(parent, &value));
        }
        if parent.ends_with("mapping") && self.get(parent).is_null() && !value.is_null() {
            self.put(parent, json!({"kind": "linear"}));
        }
        self.put(path, value);
        self.follow(path);
    }

    fn set_group_size(&mut self, owner: &str, size: &Value) {
        if let Some(StorageOrder::Grouped { dim, .. }) = self.storage_order_of(owner)
            && let Ok(size @ 1..) = usize::deserialize(size)
        {
            let view = StorageOrder::Grouped { dim, size }.view(&self.shape());
            self.set(&format!("{owner}.view"), json!(view));
        }
    }

    fn follow(&mut self, changed: &str) {
        match changed {
            "tensor.view" => {
                self.rework(|workload, input| {
                    let view = workload[input].view.clone();
                    workload[input].set_view(view);
                });
            }
            "tensor.copy_to.view" => {
                self.rework(|workload, input| workload[input].fit_split());
            }
            "tensor.data" => {
                self.put("tensor.sample", Value::Null);
                self.drop_file();
            }
            "top_k.carry" if self.get(changed) != "values" => {
                self.put("top_k.values", Value::Null);
                self.put("top_k.value_type", Value::Null);
            }
            "reduce.update" if self.get(changed) != true => self.put("reduce.initial", Value::Null),
            "reduce.update" if self.get("reduce.output_mapping").is_null() => {
                self.put("reduce.output_mapping", json!({"kind": "linear"}));
            }
            _ => {}
        }
    }

    /// Applies a patch that was made for `base`. A key that has been edited since keeps that edit.
    pub(super) fn patch(&mut self, patch: &Patch, base: &Self) {
        for change in &patch.changes {
            let is_of_another_operation =
                change.path.starts_with("reduce.") && self.operation() != OperationKind::Reduce;
            if !is_of_another_operation && self.get(&change.path) == base.get(&change.path) {
                self.put(&change.path, json::from_str(&change.value).unwrap_or_default());
            }
        }
    }

    /// Carries the tensor to another operation, which takes up its settings where they were left.
    pub(super) fn switch_to(&mut self, kind: OperationKind) -> Vec<Reset> {
        let from = self.operation();
        let usual = kind.usual_settings(&self.shape());
        let input = self.located().input();
        let tensor = paths::at(&self.scenario, &input).clone();
        paths::put(&mut self.scenario, &input, Value::Null);
        self.shelved.insert(from.key().to_owned(), self.get(from.key()).clone());
        self.put(from.key(), Value::Null);

        let mut settings = self.shelved.remove(kind.key()).unwrap_or(usual);
        settings[kind.tensor_key()] = tensor;
        self.put(kind.key(), settings);
        self.rework(Workload::refit).unwrap_or_default()
    }

    /// A working mapping of a kind, to start from.
    fn usual_mapping(&self, path: &str, kind: &Value) -> Value {
        /// A cyclic mapping starts with about this many chunks, so that it is quick to plan.
        const USUAL_CHUNKS: usize = 4096;
        let shape = match path {
            "reduce.output_mapping" => shape::without(&self.shape(), &DimPicker::of(self).chosen()),
            _ => {
                let view = path.replace("mapping", "view");
                if self.get(&view).is_null() {
                    self.shape()
                } else {
                    self.sizes(&format!("{view}.stored_shape"))
                }
            }
        };
        let elements = if is_within_limits(&shape) { shape::elements(&shape) } else { 0 };
        match kind.as_str() {
            None => Value::Null,
            Some("single") => json!({"kind": kind, "tile": 0}),
            Some("cyclic") => {
                json!({"kind": kind, "grain": (elements / USUAL_CHUNKS).max(2).next_power_of_two()})
            }
            Some("grid") => json!({"kind": kind, "split": self.usual_split(&shape)}),
            Some("explicit") => json!({"kind": kind, "tiles": [[[0, elements]]]}),
            Some(_) => json!({"kind": kind}),
        }
    }

    /// Cuts only the first dimension that can be cut.
    fn usual_split(&self, shape: &[usize]) -> Vec<usize> {
        const MOST_OF_A_CHIP: usize = 1024;
        let tiles =
            self.get("target.tiles").as_u64().map_or(MOST_OF_A_CHIP, |tiles| tiles as usize);
        let tiles = tiles.saturating_mul(self.get("target.ipus").as_u64().unwrap_or(1) as usize);
        let mut split = vec![1; shape.len()];
        if let Some(dim) = shape.iter().position(|&size| size > 1) {
            split[dim] = shape[dim].min(tiles).max(1);
        }
        split
    }
}
