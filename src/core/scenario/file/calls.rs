//! One call as a file has it: an object whose only key says what kind of call it is.

use super::layers::{WrittenMap, WrittenNorm, WrittenSoftmax};
use super::reader::Reader;
use super::reductions::{WrittenConv, WrittenReduce, WrittenTopK, read_many};
use crate::core::problem::{Result, refuse};
use crate::core::scenario::{Call, LayerKind, Workload};
use itertools::chain;
use serde::{Deserialize, Serialize};

/// The key of each kind of call.
pub const CALL_KEYS: [&str; 9] = [
    "reduce",
    "reduce_many",
    "conv_reduce",
    "top_k",
    "map",
    "softmax",
    "log_softmax",
    "layer_norm",
    "batch_norm",
];

/// One call. Exactly one of its keys is given.
#[derive(Default, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(rename = "Call", deny_unknown_fields, expecting = "an object with one operation")]
pub struct WrittenCall {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reduce: Option<WrittenReduce>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reduce_many: Option<Vec<WrittenReduce>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conv_reduce: Option<WrittenConv>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub top_k: Option<WrittenTopK>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub map: Option<WrittenMap>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub softmax: Option<WrittenSoftmax>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub log_softmax: Option<WrittenSoftmax>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layer_norm: Option<WrittenNorm>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub batch_norm: Option<WrittenNorm>,
}

impl WrittenCall {
    pub fn keys_given(&self) -> usize {
        let given: [bool; CALL_KEYS.len()] = [
            self.reduce.is_some(),
            self.reduce_many.is_some(),
            self.conv_reduce.is_some(),
            self.top_k.is_some(),
            self.map.is_some(),
            self.softmax.is_some(),
            self.log_softmax.is_some(),
            self.layer_norm.is_some(),
            self.batch_norm.is_some(),
        ];
        given.into_iter().filter(|&given| given).count()
    }

    pub fn operation_count(&self) -> usize {
        self.reduce_many.as_ref().map_or(1, Vec::len)
    }

    /// The names that it gives to its results.
    pub fn result_names(&self) -> impl Iterator<Item = &String> {
        let names = chain!(
            chain!(&self.reduce, self.reduce_many.iter().flatten()).map(|it| &it.result),
            self.conv_reduce.iter().map(|it| &it.result),
            self.top_k.iter().flat_map(|it| [&it.result, &it.carried_result]),
            self.map.iter().map(|it| &it.result),
            chain!(&self.softmax, &self.log_softmax).map(|it| &it.result),
            chain!(&self.layer_norm, &self.batch_norm).map(|it| &it.result),
        );
        names.flatten()
    }

    /// Adds to the reader's workload the tensors that the call writes out, and its named results.
    pub fn read(self, reader: &mut Reader) -> Result<Call> {
        let call = if self.keys_given() == 1 { self } else { Self::default() };
        match call {
            Self { reduce: Some(written), .. } => {
                let accum = written.accum();
                Ok(Call::Reduce { reduce: written.read("reduce", reader)?, accum })
            }
            Self { reduce_many: Some(written), .. } => read_many(written, reader),
            Self { conv_reduce: Some(written), .. } => written.read(reader),
            Self { top_k: Some(written), .. } => written.read(reader),
            Self { map: Some(written), .. } => written.read(reader),
            Self { softmax: Some(written), .. } => written.read(LayerKind::Softmax, reader),
            Self { log_softmax: Some(written), .. } => written.read(LayerKind::LogSoftmax, reader),
            Self { layer_norm: Some(written), .. } => written.read(LayerKind::LayerNorm, reader),
            Self { batch_norm: Some(written), .. } => written.read(LayerKind::BatchNorm, reader),
            _ => refuse!("", "a call needs exactly one of {}", CALL_KEYS.join(", ")),
        }
    }

    pub fn of(call: &Call, workload: &Workload) -> Self {
        let mut written = Self::default();
        let reduction = |reduce| WrittenReduce::of(reduce, call.accum(), workload);
        match call {
            Call::Reduce { reduce, .. } => written.reduce = Some(reduction(reduce)),
            Call::ReduceMany { reductions, .. } => {
                written.reduce_many = Some(reductions.iter().map(reduction).collect());
            }
            Call::Conv(conv) => written.conv_reduce = Some(WrittenConv::of(conv, workload)),
            Call::TopK(top_k) => written.top_k = Some(WrittenTopK::of(top_k, workload)),
            Call::Map(map) => written.map = Some(WrittenMap::of(map, workload)),
            Call::Layer(layer) => {
                let softmax = || Some(WrittenSoftmax::of(layer, workload));
                let norm = || Some(WrittenNorm::of(layer, workload));
                match layer.kind {
                    LayerKind::Softmax => written.softmax = softmax(),
                    LayerKind::LogSoftmax => written.log_softmax = softmax(),
                    LayerKind::LayerNorm => written.layer_norm = norm(),
                    LayerKind::BatchNorm => written.batch_norm = norm(),
                }
            }
        }
        written
    }
}
