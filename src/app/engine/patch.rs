//! A change of layout, as the few keys that it sets.

use crate::core::scenario::{MappingSpec, Scenario};
use json::{Value, json};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Patch {
    pub changes: Vec<Change>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    /// A key path, in which `tensor` stands for the operation's tensor.
    pub path: String,
    /// As JSON. Null removes the key.
    pub value: String,
}

impl Patch {
    /// The tiles, storage order and mappings in which `after` differs from `before`.
    pub fn of_layout(before: &Scenario, after: &Scenario) -> Self {
        let mut changes = Vec::new();
        for ((path, old), (_, new)) in layout(before).into_iter().zip(layout(after)) {
            if old != new {
                changes.push(Change { path: path.to_owned(), value: new.to_string() });
            }
        }
        Self { changes }
    }
}

fn layout(scenario: &Scenario) -> [(&'static str, Value); 5] {
    let output_mapping: Option<&MappingSpec> =
        scenario.reduce.as_ref().and_then(|reduce| reduce.output_mapping.as_ref());
    [
        ("target.ipus", json!(scenario.target.ipus)),
        ("target.tiles", json!(scenario.target.tiles)),
        ("tensor.view", json!(scenario.tensor().view)),
        ("tensor.mapping", json!(scenario.tensor().mapping)),
        ("reduce.output_mapping", json!(output_mapping)),
    ]
}
