//! `KEY=VALUE`: an edit that names its setting by key path, as `--set` and the lessons do.
//!
//! A key that has a field in the editor is set by that field, with all that follows from it. Any
//! other key is set in the scenario's JSON, which is then read again.

use super::{Document, OperationKind, form};
use crate::core::problem::{Problem, Result, refuse};
use crate::core::scenario::{Owner, Workload, parse_sizes};
use crate::core::words::{excerpt, plural};
use json::{Map, Value};

#[derive(Clone, Debug)]
pub struct Assignment {
    /// A path, which may write an index as `calls[1]` or `calls.1`.
    pub key: String,
    /// JSON, a name without quotes, or for a shape, sizes in any form that the editor takes.
    pub text: String,
}

impl Assignment {
    pub fn new(key: impl Into<String>, text: impl Into<String>) -> Self {
        Self { key: key.into(), text: text.into() }
    }
}

impl std::str::FromStr for Assignment {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let (key, text) = text.split_once('=').ok_or("write KEY=VALUE, as in target.tiles=16")?;
        Ok(Self::new(key.trim(), text))
    }
}

impl Document {
    /// The keys that a path passes through. At its start, `tensor` stands for the chosen
    /// operation's tensor, and the key of that operation's kind for the operation.
    pub fn keys(&self, path: &str) -> Vec<String> {
        let mut keys = split(path);
        let start = match (keys.first().map(String::as_str), &self.tensor().name) {
            (Some("tensor"), Some(name)) => vec!["tensors".into(), name.clone()],
            (Some("tensor"), None) => split(&self.workload.path(Owner::Tensor(self.input()))),
            (Some(kind), _) if kind == self.workload.operation(self.chosen).key() => {
                split(&self.workload.path(Owner::Operation(self.chosen)))
            }
            _ => return keys,
        };
        keys.splice(..1, start);
        keys
    }

    /// Makes assignments in order. Between two of them the scenario need not be readable, so one
    /// can remove an operation and the next give another.
    pub fn assign(&mut self, assignments: &[Assignment]) -> Result<()> {
        let mut unreadable: Option<(Value, Problem)> = None;
        for Assignment { key, text } in assignments {
            let at_key = |cause| Problem::at(excerpt(key), cause);
            let (mut scenario, is_readable) = match unreadable.take() {
                Some((scenario, _)) => (scenario, false),
                None => (self.workload.to_value(), true),
            };
            if is_readable {
                self.check_operation(key)?;
            }
            let mut keys = self.keys(key);
            check_way_to(&scenario, &keys).map_err(at_key)?;
            let mut value = read_value(&keys[keys.len() - 1], text.trim()).map_err(at_key)?;
            widen_to_list(&scenario, &mut keys, &mut value);
            let field = form::fields(self).into_iter().find(|field| self.keys(&field.id) == keys);
            if let Some(field) = field.filter(|_| is_readable) {
                let before = self.workload.clone();
                field.set(self, &as_typed(&value)).map_err(at_key)?;
                self.workload.derive_results();
                // The fields of a workload with a wrong target or size cannot be listed.
                if let Err(problem) = self.workload.validate_frame() {
                    let wrong = std::mem::replace(&mut self.workload, before);
                    unreadable = Some((wrong.to_value(), problem));
                }
                continue;
            }
            put(&mut scenario, &keys, value);
            match Workload::of_value(&scenario) {
                Ok(workload) => self.workload = workload,
                Err(problem) => unreadable = Some((scenario, problem)),
            }
            if keys == self.keys("tensor.view") {
                let input = self.input();
                let tensor = &mut self.workload[input];
                tensor.set_view(tensor.view.clone());
            }
        }
        unreadable.map_or(Ok(()), |(_, problem)| Err(problem))
    }

    /// A setting of one kind of operation means nothing beside another kind.
    fn check_operation(&self, key: &str) -> Result<()> {
        let present = self.workload.operation(self.chosen).key();
        if let [named, _, ..] = &split(key)[..]
            && named != present
            && OperationKind::ALL.iter().any(|kind| kind.keys().contains(&named.as_str()))
        {
            refuse!(excerpt(key), "the operation is {present}, not {named}");
        }
        Ok(())
    }
}

pub(super) fn split(path: &str) -> Vec<String> {
    path.split(['.', '[', ']']).filter(|key| !key.is_empty()).map(str::to_owned).collect()
}

/// Every key but the last must lead to an object, to an item of a list, or to nothing yet.
fn check_way_to(scenario: &Value, keys: &[String]) -> std::result::Result<(), String> {
    if keys.is_empty() {
        return Err("there is no key; write KEY=VALUE, as in target.tiles=16".into());
    }
    for (depth, next) in keys.iter().enumerate() {
        let holder = keys[..depth].join(".");
        match at(scenario, &keys[..depth]) {
            Value::Null if next.parse::<usize>().is_ok() => {
                return Err(format!("there is no list {holder} to take an item of"));
            }
            Value::Null | Value::Object(_) => {}
            Value::Array(items) if next.parse().is_ok_and(|it: usize| it < items.len()) => {}
            Value::Array(items) => {
                let (items, next) = (plural(items.len(), "item"), excerpt(next));
                return Err(format!(
                    "{holder} is a list of {items}, counted from 0, and has no \"{next}\""
                ));
            }
            _ => return Err(format!("{holder} is a single value, and has no keys")),
        }
    }
    Ok(())
}

/// What a key takes decides how text without quotes or brackets is read.
fn read_value(key: &str, text: &str) -> std::result::Result<Value, String> {
    let as_json = |text: &str| json::from_str::<Value>(text).ok();
    Ok(match key {
        _ if text == "null" => Value::Null,
        "shape" | "stored_shape" | "padded_shape" | "split" | "shuffle" => {
            parse_sizes(text)?.into()
        }
        "dims" if !text.starts_with('[') => as_json(&format!("[{text}]")).unwrap_or(text.into()),
        "title" => as_json(text).filter(Value::is_string).unwrap_or(text.into()),
        _ => as_json(text).unwrap_or(text.into()),
    })
}

/// One item of a list is set as the whole list, so that all that follows from the list is done.
fn widen_to_list(scenario: &Value, keys: &mut Vec<String>, value: &mut Value) {
    while let Some((last, parent)) = keys.split_last()
        && let (Value::Array(items), Ok(index)) = (at(scenario, parent), last.parse::<usize>())
    {
        let mut items = items.clone();
        items[index] = value.take();
        *value = items.into();
        keys.pop();
    }
}

fn as_typed(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        value => value.to_string(),
    }
}

/// Null if there is nothing there.
fn at<'a>(root: &'a Value, keys: &[String]) -> &'a Value {
    keys.iter().fold(root, |value, key| match key.parse::<usize>() {
        Ok(index) if value.is_array() => &value[index],
        _ => &value[key],
    })
}

/// Null removes the key. Objects on the way are made as needed.
fn put(root: &mut Value, keys: &[String], value: Value) {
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
        *child = Value::Object(Map::new());
    }
    Some(child)
}
