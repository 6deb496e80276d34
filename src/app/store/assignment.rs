//! `KEY=VALUE`, as a shell gives it: the edit that it stands for.

use super::{Document, OperationKind, SCENARIO, paths};
use crate::core::problem::{Problem, Result, refuse};
use crate::core::scenario::parse_sizes;
use crate::core::words::{excerpt, plural};
use json::Value;

/// What the editor would set.
pub struct Assignment {
    pub path: String,
    pub value: Value,
}

impl Document {
    /// `key` is a path, which may write an index as `calls[1]` or `calls.1`. `text` is JSON, a name
    /// without quotes, or for a shape, sizes in any form that the editor takes.
    pub fn assignment(&self, key: &str, text: &str) -> Result<Assignment> {
        let parts = parts(key);
        let Some(last) = parts.last().filter(|_| parts != [SCENARIO]) else {
            refuse!("", "there is no key; write KEY=VALUE, as in target.tiles=16");
        };
        self.check_operation(key, &parts)?;
        let mut keys = self.keys_of_shell_path(key);
        self.check_way_to(key, &keys)?;
        let mut value =
            read_value(last, text.trim()).map_err(|cause| Problem::at(excerpt(key), cause))?;
        // One item of a list is set as the whole list, so that all that follows from it is done.
        while let Some((last, parent)) = keys.split_last()
            && let (Value::Array(items), Ok(index)) =
                (paths::at(&self.scenario, parent), last.parse::<usize>())
        {
            let mut items = items.clone();
            items[index] = value;
            value = items.into();
            keys.pop();
        }
        Ok(Assignment { path: self.editors_path(&keys), value })
    }

    pub fn assign(&mut self, Assignment { path, value }: Assignment) {
        self.set(&path, value);
        self.drop_example_title();
    }

    pub fn keys_of_shell_path(&self, key: &str) -> Vec<String> {
        self.keys(&parts(key).join("."))
    }

    /// A setting of one kind of operation means nothing beside another kind.
    fn check_operation(&self, key: &str, parts: &[&str]) -> Result<()> {
        let present = self.operation().key();
        if let [named, _, ..] = *parts
            && OperationKind::ALL.iter().any(|kind| kind.key() == named)
            && self.get(named).is_null()
            && !self.get(present).is_null()
        {
            refuse!(excerpt(key), "the operation is {present}, not {named}");
        }
        Ok(())
    }

    /// Every key but the last must lead to an object, to an item of a list, or to nothing yet.
    fn check_way_to(&self, key: &str, keys: &[String]) -> Result<()> {
        for (depth, next) in keys.iter().enumerate() {
            let holder = keys[..depth].join(".");
            match paths::at(&self.scenario, &keys[..depth]) {
                Value::Null if next.parse::<usize>().is_ok() => {
                    refuse!(excerpt(key), "there is no list {holder} to take an item of")
                }
                Value::Null | Value::Object(_) => {}
                Value::Array(items) if next.parse().is_ok_and(|it: usize| it < items.len()) => {}
                Value::Array(items) => refuse!(
                    excerpt(key),
                    "{holder} is a list of {}, counted from 0, and has no \"{}\"",
                    plural(items.len(), "item"),
                    excerpt(next)
                ),
                _ => refuse!(excerpt(key), "{holder} is a single value, and has no keys"),
            }
        }
        Ok(())
    }

    /// The editor has its own names for the chosen operation and its tensor, and rules for them.
    fn editors_path(&self, keys: &[String]) -> String {
        let within = |name: &'static str| {
            let rest = keys.strip_prefix(&self.keys(name)[..])?;
            Some([&[name.to_owned()], rest].concat().join("."))
        };
        within("tensor").or_else(|| within(self.operation().key())).unwrap_or(keys.join("."))
    }
}

fn parts(key: &str) -> Vec<&str> {
    key.split(['.', '[', ']']).filter(|part| !part.is_empty()).collect()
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
