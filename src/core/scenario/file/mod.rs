//! A workload as its file has it, and the way between the two.
//!
//! A file may write a tensor out where it is read, and a lone call at its top level. Those are
//! shorthands, which only this module and the key paths of problems know about.

mod calls;
mod layers;
mod reader;
mod reductions;
mod tensor_ref;

pub(super) use calls::CALL_KEYS;

use super::workload::Spelling;
use super::{TargetSpec, Tensor, Workload, limits};
use crate::core::problem::{Result, refuse};
use crate::core::thresholds::PlannerOptions;
use crate::core::words::{count, plural};
use calls::WrittenCall;
use itertools::Itertools;
use layers::{WrittenMap, WrittenNorm, WrittenSoftmax};
use reader::Reader;
use reductions::{WrittenConv, WrittenReduce, WrittenTopK};
use serde::{Deserialize, Serialize};
use tensor_ref::{ByName, distinct_names};

pub const FORMAT_VERSION: u32 = 1;

/// A target, and one call or a list of them. Either `calls` is given, or the key of exactly one
/// kind of call.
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
    /// What a reader should know, such as what was assumed. It is shown with the plan.
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    map: Option<WrittenMap>,
    #[serde(skip_serializing_if = "Option::is_none")]
    softmax: Option<WrittenSoftmax>,
    #[serde(skip_serializing_if = "Option::is_none")]
    log_softmax: Option<WrittenSoftmax>,
    #[serde(skip_serializing_if = "Option::is_none")]
    layer_norm: Option<WrittenNorm>,
    #[serde(skip_serializing_if = "Option::is_none")]
    batch_norm: Option<WrittenNorm>,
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
        let Self { schema, title, note, target, planner, .. } = self;
        let only = WrittenCall {
            reduce: self.reduce,
            reduce_many: self.reduce_many,
            conv_reduce: self.conv_reduce,
            top_k: self.top_k,
            map: self.map,
            softmax: self.softmax,
            log_softmax: self.log_softmax,
            layer_norm: self.layer_norm,
            batch_norm: self.batch_norm,
        };
        let lists_calls = self.calls.is_some();
        if only.keys_given() + usize::from(lists_calls) != 1 {
            let kinds = CALL_KEYS.join(", ");
            refuse!("", "a scenario needs exactly one of {kinds}, or else a list of calls");
        }
        let written = self.calls.unwrap_or_else(|| vec![only]);
        check_counts(&written, self.tensors.len(), lists_calls)?;

        let compared_with = self.compared_with.map(|other| other.into_compared()).transpose()?;
        let named = |(name, tensor)| Tensor { name: Some(name), ..tensor };
        let tensors = self.tensors.into_iter().map(named).collect();
        let spelling = Spelling { schema, lists_lone_call: lists_calls && written.len() == 1 };
        let workload = Workload {
            title,
            note,
            target,
            planner,
            tensors,
            calls: Vec::new(),
            compared_with,
            spelling,
        };
        let result_names = written.iter().flat_map(WrittenCall::result_names).cloned().collect();
        let mut reader = Reader::new(workload, result_names);
        for (index, call) in written.into_iter().enumerate() {
            match call.read(&mut reader) {
                Ok(call) => reader.workload.calls.push(call),
                Err(problem) if lists_calls => {
                    return Err(problem.under(&format!("calls[{index}]")));
                }
                Err(problem) => return Err(problem),
            }
        }
        reader.workload.derive_results();
        Ok(reader.workload)
    }

    fn into_compared(self) -> Result<Box<Workload>> {
        if self.compared_with.is_some() {
            refuse!("compared_with.compared_with", "only two scenarios can be compared");
        }
        self.into_workload().map(Box::new).map_err(|problem| problem.under("compared_with"))
    }

    pub fn of(workload: &Workload) -> Self {
        let named = |(_, tensor): (_, &Tensor)| Some((tensor.name.clone()?, tensor.clone()));
        let lists_calls = workload.lists_calls();
        let mut calls = workload.calls.iter().map(|it| WrittenCall::of(it, workload)).collect_vec();
        let only = if lists_calls { WrittenCall::default() } else { calls.remove(0) };
        Self {
            schema: workload.spelling.schema.clone(),
            version: FORMAT_VERSION,
            title: workload.title.clone(),
            note: workload.note.clone(),
            target: workload.target,
            planner: workload.planner,
            tensors: workload.given_tensors().filter_map(named).collect(),
            reduce: only.reduce,
            reduce_many: only.reduce_many,
            conv_reduce: only.conv_reduce,
            top_k: only.top_k,
            map: only.map,
            softmax: only.softmax,
            log_softmax: only.log_softmax,
            layer_norm: only.layer_norm,
            batch_norm: only.batch_norm,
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
