//! The work in hand. The scenario is plain JSON, so that it can be edited while it is wrong.

use crate::engine::Source;
use crate::scenario::{ViewSpec, examples, storage_orders};
use json::{Value, json};
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsValue;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Document {
    pub scenario: Value,
    pub file: Option<DataFile>,
    /// It came by a link that was too small for its data.
    pub data_left_out: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DataFile {
    pub id: String,
    pub name: String,
    #[serde(skip)]
    pub blob: JsValue,
}

/// Each operation's key, the key of its tensor, and its name.
pub const OPERATIONS: [[&str; 3]; 3] = [
    ["reduce", "input", "Reduce"],
    ["conv_reduce", "partials", "Conv partials"],
    ["top_k", "keys", "Top-k"],
];

impl Document {
    pub fn new(scenario: &str) -> Self {
        Self {
            scenario: json::from_str(scenario).unwrap_or_default(),
            file: None,
            data_left_out: false,
        }
    }

    /// The same data under another scenario.
    pub fn with_scenario(&self, scenario: &str) -> Self {
        Self { scenario: Self::new(scenario).scenario, ..self.clone() }.untitled_if_example()
    }

    pub fn get(&self, path: &str) -> &Value {
        path.split('.').fold(&self.scenario, |value, key| &value[key])
    }

    fn names(&self) -> [&'static str; 3] {
        OPERATIONS
            .into_iter()
            .find(|[key, ..]| self.scenario[key].is_object())
            .unwrap_or(OPERATIONS[0])
    }

    pub fn operation(&self) -> &'static str {
        self.names()[0]
    }

    pub fn is_top_k(&self) -> bool {
        self.operation() == "top_k"
    }

    /// The path of one of the tensor's keys.
    pub fn in_tensor(&self, key: &str) -> String {
        format!("{}.{}.{key}", self.names()[0], self.names()[1])
    }

    pub fn sizes(&self, path: &str) -> Vec<usize> {
        self.get(path)
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|size| Some(size.as_u64()? as usize))
            .collect()
    }

    pub fn shape(&self) -> Vec<usize> {
        self.sizes(&self.in_tensor("shape"))
    }

    pub fn view(&self) -> Option<ViewSpec> {
        let [stored_shape, shuffle] =
            ["view.stored_shape", "view.shuffle"].map(|key| self.sizes(&self.in_tensor(key)));
        self.get(&self.in_tensor("view")).is_object().then_some(ViewSpec { stored_shape, shuffle })
    }

    pub fn sample(&self) -> Option<&str> {
        self.get(&self.in_tensor("sample")).as_str()
    }

    /// What the worker needs, and the file or the sample's address that goes with it.
    pub fn source(&self) -> (Source, JsValue) {
        let sample = self
            .sample()
            .map(|name| super::browser::site_file(&format!("samples/{name}.npy")))
            .map(|address| (address.clone(), address.into()));
        let (data, file) =
            sample.or(self.file.as_ref().map(|file| (file.id.clone(), file.blob.clone()))).unzip();
        (Source { scenario: self.scenario.to_string(), data }, file.unwrap_or_default())
    }

    /// Null removes the key.
    fn set(&mut self, path: &str, value: Value) {
        let (parents, key) = path.rsplit_once('.').unwrap_or(("", path));
        let mut keys = parents.split('.').filter(|key| !key.is_empty());
        if value.is_null() {
            keys.try_fold(&mut self.scenario, |parent, key| parent.get_mut(key))
                .and_then(Value::as_object_mut)
                .map(|parent| parent.remove(key));
        } else {
            keys.fold(&mut self.scenario, |parent, key| &mut parent[key])[key] = value;
        }
    }

    /// An example's title would no longer be true of what it has become.
    fn untitled_if_example(mut self) -> Self {
        if examples::ALL.iter().any(|example| self.scenario["title"] == example.title) {
            self.set("title", Value::Null);
        }
        self
    }

    /// Sets one key, and whatever must change with it.
    pub fn edited(&self, path: &str, value: Value) -> Self {
        let mut next = self.clone().untitled_if_example();
        let (parent, key) = path.rsplit_once('.').unwrap_or(("", path));
        if parent.ends_with("mapping") && self.get(parent).is_null() {
            next.set(parent, json!({"kind": "linear"}));
        }
        next.set(path, value.clone());
        match key {
            "shape" => next.follow_shape(self),
            "view" => next.fit_split(),
            "kind" => next.set(parent, self.usual_mapping(parent, &value)),
            "data" | "seed" => {
                next.set(&self.in_tensor("sample"), Value::Null);
                (next.file, next.data_left_out) = (None, false);
            }
            "carry" if value != "values" => ["top_k.values", "top_k.value_type"]
                .into_iter()
                .for_each(|key| next.set(key, Value::Null)),
            "update" if value != true => next.set("reduce.initial", Value::Null),
            "update" if self.get("reduce.output_mapping").is_null() => {
                next.set("reduce.output_mapping", json!({"kind": "linear"}))
            }
            _ => {}
        }
        next
    }

    fn follow_shape(&mut self, before: &Self) {
        let (old, new) = (before.shape(), self.shape());
        if elements(&old) != elements(&new) {
            self.set(&self.in_tensor("sample"), Value::Null);
        }
        if let Some(view) = before.view().filter(|_| is_plannable(&old) && is_plannable(&new)) {
            // A named order that the new shape lacks gives way to row-major. A view of the user's own is theirs to mend.
            let is_named =
                storage_orders(&old).iter().any(|(_, named)| named.as_ref() == Some(&view));
            let fitted = Some(view.for_shape(&old, &new))
                .filter(|fitted| !is_named || elements(&fitted.stored_shape) == elements(&new));
            self.set(&self.in_tensor("view"), json!(fitted));
        }
        self.fit_split();
    }

    fn stored_shape(&self) -> Vec<usize> {
        self.view().map_or(self.shape(), |view| view.stored_shape)
    }

    fn fit_split(&mut self) {
        let path = self.in_tensor("mapping.split");
        if self.get(&path).is_array() {
            let mut split = self.sizes(&path);
            split.resize(self.stored_shape().len(), 1);
            self.set(&path, split.into());
        }
    }

    /// A working mapping of a kind, to start from.
    fn usual_mapping(&self, path: &str, kind: &Value) -> Value {
        let shape = if path.ends_with("output_mapping") {
            crate::layout::shape::without(&self.shape(), &self.sizes("reduce.dims"))
        } else {
            self.stored_shape()
        };
        let mut tiles =
            self.get("target.tiles").as_u64().map_or(1024, |tiles| tiles as usize).max(1);
        let cut = |&size: &usize| {
            let parts = size.clamp(1, tiles);
            tiles = if parts > 1 { 1 } else { tiles };
            parts
        };
        match kind.as_str() {
            None => Value::Null,
            Some("single") => json!({"kind": kind, "tile": 0}),
            Some("cyclic") => {
                json!({"kind": kind, "grain": (elements(&shape) / 4096).max(2).next_power_of_two()})
            }
            Some("grid") => {
                json!({"kind": kind, "split": shape.iter().map(cut).collect::<Vec<_>>()})
            }
            Some("explicit") => json!({"kind": kind, "tiles": [[[0, elements(&shape)]]]}),
            Some(_) => json!({"kind": kind}),
        }
    }
}

fn elements(shape: &[usize]) -> u64 {
    shape
        .iter()
        .fold(1_u64, |product, &size| product.saturating_mul(size as u64))
        .min(u32::MAX.into())
}

/// Whether storage orders can be listed for it.
pub fn is_plannable(shape: &[usize]) -> bool {
    shape.len() <= crate::scenario::limits::RANK
}
