//! A change of layout, as the few keys that it sets.

use crate::core::index::OperationIndex;
use crate::core::scenario::Workload;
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
    pub fn of_layout(before: &Workload, after: &Workload, operation: OperationIndex) -> Self {
        let mut changes = Vec::new();
        for ((path, old), (_, new)) in
            layout(before, operation).into_iter().zip(layout(after, operation))
        {
            if old != new {
                changes.push(Change { path: path.to_owned(), value: new.to_string() });
            }
        }
        Self { changes }
    }
}

fn layout(workload: &Workload, operation: OperationIndex) -> [(&'static str, Value); 5] {
    [
        ("target.ipus", json!(workload.target.ipus)),
        ("target.tiles", json!(workload.target.tiles)),
        ("tensor.view", json!(workload.input(operation).view)),
        ("tensor.mapping", json!(workload.input(operation).mapping)),
        ("reduce.output_mapping", json!(workload.operation(operation).output_mapping())),
    ]
}
