//! Where the editor's key paths lead in a document that may have several operations.
//!
//! In a path, `reduce`, `conv_reduce` and `top_k` stand for the chosen operation, and `tensor` for
//! the tensor that it reads. So `tensor.shape` may be `top_k.keys.shape`, or `tensors.x.shape`.

use super::OperationKind;
use crate::core::index::OperationIndex;
use json::Value;

const MANY: &str = "reduce_many";

/// Where an operation stands in a scenario's JSON.
pub struct Located {
    pub kind: OperationKind,
    /// The keys of the object that holds its call.
    pub call: Vec<String>,
    /// Its place in a `reduce_many`.
    pub entry: Option<usize>,
}

impl Located {
    /// The last operation, if there are not that many.
    pub fn find(scenario: &Value, OperationIndex(mut wanted): OperationIndex) -> Self {
        let listed = scenario["calls"].as_array().filter(|calls| !calls.is_empty());
        let calls = listed.map_or(std::slice::from_ref(scenario), Vec::as_slice);
        let entries = |call: &Value| call[MANY].as_array().map(|entries| entries.len().max(1));
        let mut index = 0;
        while index + 1 < calls.len() && wanted >= entries(&calls[index]).unwrap_or(1) {
            wanted -= entries(&calls[index]).unwrap_or(1);
            index += 1;
        }
        let is_given = |kind: &OperationKind| calls[index][kind.key()].is_object();
        Self {
            kind: OperationKind::ALL.into_iter().find(is_given).unwrap_or(OperationKind::Reduce),
            call: if listed.is_some() {
                vec!["calls".into(), index.to_string()]
            } else {
                Vec::new()
            },
            entry: entries(&calls[index]).map(|entries| wanted.min(entries - 1)),
        }
    }

    /// The keys of its settings, or of where those of another kind of operation would be.
    fn settings(&self, kind: OperationKind) -> Vec<String> {
        let mut keys = self.call.clone();
        match self.entry {
            Some(entry) if kind == self.kind => keys.extend([MANY.into(), entry.to_string()]),
            _ => keys.push(kind.key().into()),
        }
        keys
    }

    /// The keys at which it gives its tensor, or that tensor's name.
    pub fn input(&self) -> Vec<String> {
        let mut keys = self.settings(self.kind);
        keys.push(self.kind.tensor_key().into());
        keys
    }

    /// The keys that a path passes through.
    pub fn keys(&self, scenario: &Value, path: &str) -> Vec<String> {
        let mut rest = path.split('.');
        let first = rest.next().unwrap_or_default();
        let mut keys = match OperationKind::ALL.into_iter().find(|kind| kind.key() == first) {
            Some(kind) => self.settings(kind),
            None if first == "tensor" => match at(scenario, &self.input()).as_str() {
                Some(name) => vec!["tensors".into(), name.into()],
                None => self.input(),
            },
            None => vec![first.into()],
        };
        keys.extend(rest.map(str::to_owned));
        keys
    }
}

/// Null if there is nothing there.
pub fn at<'a>(root: &'a Value, keys: &[String]) -> &'a Value {
    keys.iter().fold(root, |value, key| match key.parse::<usize>() {
        Ok(index) if value.is_array() => &value[index],
        _ => &value[key],
    })
}

/// Null removes the key. Objects on the way are made as needed.
pub fn put(root: &mut Value, keys: &[String], value: Value) {
    let Some((last, parents)) = keys.split_last() else { return };
    if value.is_null() && at(root, parents).is_null() {
        return;
    }
    let Some(Value::Object(parent)) = parents.iter().try_fold(root, |it, key| child(it, key))
    else {
        return;
    };
    match value {
        Value::Null => parent.remove(last),
        value => parent.insert(last.clone(), value),
    };
}

fn child<'a>(parent: &'a mut Value, key: &str) -> Option<&'a mut Value> {
    let child = match parent {
        Value::Array(items) => items.get_mut(key.parse::<usize>().ok()?)?,
        Value::Object(keys) => keys.entry(key).or_insert(Value::Null),
        _ => return None,
    };
    if child.is_null() {
        *child = Value::Object(json::Map::new());
    }
    Some(child)
}
