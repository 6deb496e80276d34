//! A workload as its file has it, and the way between the two.

use super::tensor_ref::{ByName, TensorRef, distinct_names};
use super::{Call, Entry, Held, Settings, Workload};
use crate::core::index::{CallIndex, TensorIndex};
use crate::core::problem::{Result, refuse};
use crate::core::scenario::{ConvReduce, FORMAT_VERSION, Reduce, TargetSpec, TopK, limits};
use crate::core::thresholds::PlannerOptions;
use crate::core::words::{count, excerpt, plural};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

const KINDS: &str = "reduce, reduce_many, conv_reduce and top_k";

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
    reduce: Option<Reduce<TensorRef>>,
    /// The reductions of one call of `popops::reduceMany`.
    #[serde(skip_serializing_if = "Option::is_none")]
    reduce_many: Option<Vec<Reduce<TensorRef>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    conv_reduce: Option<ConvReduce<TensorRef>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    top_k: Option<TopK<TensorRef>>,
    /// Calls that run in order.
    #[serde(skip_serializing_if = "Option::is_none")]
    calls: Option<Vec<WrittenCall>>,
}

/// One call. Exactly one of its keys is given.
#[derive(Default, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(rename = "Call", deny_unknown_fields, expecting = "an object with one operation")]
struct WrittenCall {
    #[serde(skip_serializing_if = "Option::is_none")]
    reduce: Option<Reduce<TensorRef>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reduce_many: Option<Vec<Reduce<TensorRef>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    conv_reduce: Option<ConvReduce<TensorRef>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    top_k: Option<TopK<TensorRef>>,
}

impl WrittenCall {
    fn keys_given(&self) -> usize {
        let Self { reduce, reduce_many, conv_reduce, top_k } = self;
        let given =
            [reduce.is_some(), reduce_many.is_some(), conv_reduce.is_some(), top_k.is_some()];
        given.into_iter().filter(|&given| given).count()
    }

    fn operation_count(&self) -> usize {
        self.reduce_many.as_ref().map_or(1, Vec::len)
    }

    fn into_operations(self) -> Vec<(Settings, TensorRef)> {
        let mut operations = Vec::new();
        for reduce in self.reduce.into_iter().chain(self.reduce_many.into_iter().flatten()) {
            let (settings, tensor) = reduce.with_tensor(());
            operations.push((Settings::Reduce(settings), tensor));
        }
        if let Some((settings, tensor)) = self.conv_reduce.map(|conv| conv.with_tensor(())) {
            operations.push((Settings::Conv(settings), tensor));
        }
        if let Some((settings, tensor)) = self.top_k.map(|top_k| top_k.with_tensor(())) {
            operations.push((Settings::TopK(settings), tensor));
        }
        operations
    }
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

        let named = |(name, tensor)| Held { name: Some(name), tensor };
        let tensors = self.tensors.into_iter().map(named).collect();
        let mut workload =
            Workload { schema, title, target, planner, tensors, calls: Vec::new(), lists_calls };
        for call in written {
            workload.add_written(call)?;
        }
        Ok(workload)
    }

    pub fn of(workload: &Workload) -> Self {
        let named = |held: &Held| Some((held.name.clone()?, held.tensor.clone()));
        let mut calls = workload.calls.iter().map(|call| workload.written(call)).collect_vec();
        let only = if workload.lists_calls { WrittenCall::default() } else { calls.remove(0) };
        Self {
            schema: workload.schema.clone(),
            version: FORMAT_VERSION,
            title: workload.title.clone(),
            target: workload.target,
            planner: workload.planner,
            tensors: workload.tensors.iter().filter_map(named).collect(),
            reduce: only.reduce,
            reduce_many: only.reduce_many,
            conv_reduce: only.conv_reduce,
            top_k: only.top_k,
            calls: workload.lists_calls.then_some(calls),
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

impl Workload {
    fn add_written(&mut self, written: WrittenCall) -> Result<()> {
        let index = self.calls.len();
        if written.keys_given() != 1 {
            refuse!(format!("calls[{index}]"), "a call needs exactly one of {KINDS}");
        }
        let prefix = self.call_prefix(CallIndex(index));
        if written.operation_count() == 0 {
            refuse!(
                prefix + "reduce_many",
                "the list is empty, which PopLibs' reduceMany cannot take; give at least one \
                 reduction"
            );
        }
        let is_many = written.reduce_many.is_some();
        let mut entries = Vec::new();
        for (settings, tensor) in written.into_operations() {
            let (key, tensor_key) = settings.keys();
            let key = if is_many { format!("reduce_many[{}]", entries.len()) } else { key.into() };
            let tensor = self.find_or_add(tensor, &format!("{prefix}{key}.{tensor_key}"))?;
            entries.push(Entry { tensor, settings });
        }
        self.calls.push(Call { is_many, entries });
        Ok(())
    }

    fn find_or_add(&mut self, tensor: TensorRef, place: &str) -> Result<TensorIndex> {
        /// More names than this would bury the message.
        const LISTED_NAMES: usize = 8;
        let name = match tensor {
            TensorRef::Named(name) => name,
            TensorRef::Written(tensor) => {
                self.tensors.push(Held { name: None, tensor: *tensor });
                return Ok(TensorIndex(self.tensors.len() - 1));
            }
        };
        if let Some(found) = self.tensor_named(&name) {
            return Ok(found);
        }
        let names = self.tensors.iter().filter_map(|held| held.name.as_deref()).collect_vec();
        let listed = names.iter().take(LISTED_NAMES).map(|name| excerpt(name)).join(", ");
        let known = match names.len() {
            0 => "the scenario has no `tensors`".to_owned(),
            1..=LISTED_NAMES => format!("`tensors` has {listed}"),
            all => format!("`tensors` has {listed} and {} more", count(all - LISTED_NAMES)),
        };
        refuse!(
            place,
            "there is no tensor named \"{}\": {known}. Results have no names, as one cannot be \
             the input of a later call",
            excerpt(&name)
        )
    }

    pub fn tensor_named(&self, name: &str) -> Option<TensorIndex> {
        self.tensors.iter().position(|held| held.name.as_deref() == Some(name)).map(TensorIndex)
    }

    fn written(&self, call: &Call) -> WrittenCall {
        let mut written = WrittenCall::default();
        for Entry { tensor, settings } in &call.entries {
            let tensor = match &self.tensors[tensor.0] {
                Held { name: Some(name), .. } => TensorRef::Named(name.clone()),
                Held { name: None, tensor } => TensorRef::Written(tensor.clone().into()),
            };
            match settings.clone() {
                Settings::Reduce(reduce) if call.is_many => {
                    written.reduce_many.get_or_insert_default().push(reduce.with_tensor(tensor).0);
                }
                Settings::Reduce(reduce) => written.reduce = Some(reduce.with_tensor(tensor).0),
                Settings::Conv(conv) => written.conv_reduce = Some(conv.with_tensor(tensor).0),
                Settings::TopK(top_k) => written.top_k = Some(top_k.with_tensor(tensor).0),
            }
        }
        written
    }
}
