//! A workload as its file has it, and the way between the two.
//!
//! A file may write a tensor out where it is read, and a lone call at its top level. Those are
//! shorthands, which only this module and the key paths of problems know about.

mod calls;
mod tensor_ref;

use super::workload::Spelling;
use super::{TargetSpec, Tensor, Workload, limits};
use crate::core::problem::{Result, refuse};
use crate::core::thresholds::PlannerOptions;
use crate::core::words::{count, plural};
use calls::{KINDS, WrittenCall, WrittenConv, WrittenReduce, WrittenTopK};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use tensor_ref::{ByName, distinct_names};

pub const FORMAT_VERSION: u32 = 1;

/// A target, and one call or a list of them. Exactly one of `reduce`, `reduce_many`, `conv_reduce`,
/// `top_k` and `calls` is given.
#[derive(Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(rename = "Scenario", deny_unknown_fields, expecting = "a scenario object")]
pub struct File {
    /// For editors that validate against a JSON Schema; tilescope ignores it.
    #[serde(rename = "$schema", skip_serializing_if = "Option::is_none")]
    schema: Option<String>,
    /// The format version: 1.
    pub version: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    #[serde(default)]
    target: TargetSpec,
    #[serde(default, skip_serializing_if = "PlannerOptions::is_poplibs")]
    planner: PlannerOptions,
    /// Tensors that operations can give by name.
    #[serde(
        default,
        deserialize_with = "distinct_names",
        skip_serializing_if = "ByName::is_empty"
    )]
    tensors: ByName,
    #[serde(skip_serializing_if = "Option::is_none")]
    reduce: Option<WrittenReduce>,
    /// The reductions of one call of `popops::reduceMany`.
    #[serde(skip_serializing_if = "Option::is_none")]
    reduce_many: Option<Vec<WrittenReduce>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    conv_reduce: Option<WrittenConv>,
    #[serde(skip_serializing_if = "Option::is_none")]
    top_k: Option<WrittenTopK>,
    /// Calls that run in order.
    #[serde(skip_serializing_if = "Option::is_none")]
    calls: Option<Vec<WrittenCall>>,
    /// The scenario that the page shows beside this one, as A. The command line does not plan it.
    #[serde(skip_serializing_if = "Option::is_none")]
    compared_with: Option<Box<File>>,
}

impl File {
    /// Refuses a file whose calls cannot be told, or name a tensor that it lacks.
    pub fn into_workload(self) -> Result<Workload> {
        let Self {
            schema, title, target, planner, reduce, reduce_many, conv_reduce, top_k, ..
        } = self;
        let only = WrittenCall { reduce, reduce_many, conv_reduce, top_k };
        let lists_calls = self.calls.is_some();
        if only.keys_given() + usize::from(lists_calls) != 1 {
            refuse!("", "a scenario needs exactly one of {KINDS}, or else a list of calls");
        }
        let written = self.calls.unwrap_or_else(|| vec![only]);
        check_counts(&written, self.tensors.len(), lists_calls)?;

        let compared_with = self.compared_with.map(|other| other.into_compared()).transpose()?;
        let named = |(name, tensor)| Tensor { name: Some(name), ..tensor };
        let tensors = self.tensors.into_iter().map(named).collect();
        let spelling = Spelling { schema, lists_lone_call: lists_calls && written.len() == 1 };
        let mut workload = Workload {
            title,
            target,
            planner,
            tensors,
            calls: Vec::new(),
            compared_with,
            spelling,
        };
        for (index, call) in written.into_iter().enumerate() {
            match call.read(&mut workload) {
                Ok(call) => workload.calls.push(call),
                Err(problem) if lists_calls => {
                    return Err(problem.under(&format!("calls[{index}]")));
                }
                Err(problem) => return Err(problem),
            }
        }
        Ok(workload)
    }

    fn into_compared(self) -> Result<Box<Workload>> {
        if self.compared_with.is_some() {
            refuse!("compared_with.compared_with", "only two scenarios can be compared");
        }
        self.into_workload().map(Box::new).map_err(|problem| problem.under("compared_with"))
    }

    pub fn of(workload: &Workload) -> Self {
        let named = |tensor: &Tensor| Some((tensor.name.clone()?, tensor.clone()));
        let lists_calls = workload.lists_calls();
        let mut calls = workload.calls.iter().map(|it| WrittenCall::of(it, workload)).collect_vec();
        let only = if lists_calls { WrittenCall::default() } else { calls.remove(0) };
        Self {
            schema: workload.spelling.schema.clone(),
            version: FORMAT_VERSION,
            title: workload.title.clone(),
            target: workload.target,
            planner: workload.planner,
            tensors: workload.tensors.iter().filter_map(named).collect(),
            reduce: only.reduce,
            reduce_many: only.reduce_many,
            conv_reduce: only.conv_reduce,
            top_k: only.top_k,
            calls: lists_calls.then_some(calls),
            compared_with: workload.compared_with.as_deref().map(Self::of).map(Box::new),
        }
    }
}

fn check_counts(calls: &[WrittenCall], tensors: usize, lists_calls: bool) -> Result<()> {
    let most = count(limits::OPERATIONS);
    if calls.is_empty() {
        refuse!("calls", "the list is empty; give at least one call");
    }
    let operations: usize = calls.iter().map(WrittenCall::operation_count).sum();
    if operations.max(calls.len()) > limits::OPERATIONS {
        let key = if lists_calls { "calls" } else { "reduce_many" };
        refuse!(key, "has {}; the limit is {most}", plural(operations, "operation"));
    }
    if tensors > limits::OPERATIONS {
        refuse!("tensors", "has {}; the limit is {most}", plural(tensors, "tensor"));
    }
    Ok(())
}
