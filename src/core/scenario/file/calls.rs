//! Calls as a file has them. The comments on their keys become the schema's descriptions.

use super::tensor_ref::TensorRef;
use crate::core::ipu::ElementType;
use crate::core::problem::{Result, refuse};
use crate::core::scenario::{
    AccumTypes, Call, Carry, ConvReduce, Dim, MappingSpec, Number, Order, Reduce, ReduceOp, TopK,
    Workload, is_default,
};
use serde::{Deserialize, Serialize};

pub const KINDS: &str = "reduce, reduce_many, conv_reduce and top_k";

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
}

impl WrittenCall {
    pub fn keys_given(&self) -> usize {
        let Self { reduce, reduce_many, conv_reduce, top_k } = self;
        let given =
            [reduce.is_some(), reduce_many.is_some(), conv_reduce.is_some(), top_k.is_some()];
        given.into_iter().filter(|&given| given).count()
    }

    pub fn operation_count(&self) -> usize {
        self.reduce_many.as_ref().map_or(1, Vec::len)
    }

    /// Adds to the workload any tensors that the call writes out.
    pub fn read(self, workload: &mut Workload) -> Result<Call> {
        let is_one = self.keys_given() == 1;
        match self {
            Self { reduce: Some(written), .. } if is_one => {
                let accum = written.accum();
                Ok(Call::Reduce { reduce: written.read("reduce", workload)?, accum })
            }
            Self { reduce_many: Some(written), .. } if is_one => read_many(written, workload),
            Self { conv_reduce: Some(written), .. } if is_one => written.read(workload),
            Self { top_k: Some(written), .. } if is_one => written.read(workload),
            _ => refuse!("", "a call needs exactly one of {KINDS}"),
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
        }
        written
    }
}

/// A file repeats the options of a `reduceMany` in each of its reductions.
fn read_many(members: Vec<WrittenReduce>, workload: &mut Workload) -> Result<Call> {
    const IS_AN_OPTION: &str =
        "is an option of the whole reduceMany, so every reduction must give the same, or none";
    let Some(accum) = members.first().map(WrittenReduce::accum) else {
        refuse!(
            "reduce_many",
            "the list is empty, which PopLibs' reduceMany cannot take; give at least one reduction"
        );
    };
    let mut reductions = Vec::new();
    for (index, member) in members.into_iter().enumerate() {
        let path = format!("reduce_many[{index}]");
        if member.in_vertex_type != accum.in_vertex {
            refuse!(path + ".in_vertex_type", "{IS_AN_OPTION}");
        }
        if member.inter_tile_type != accum.inter_tile {
            refuse!(path + ".inter_tile_type", "{IS_AN_OPTION}");
        }
        reductions.push(member.read(&path, workload)?);
    }
    Ok(Call::ReduceMany { reductions, accum })
}

/// `popops::reduce`, or `reduceWithOutput` when there is an output mapping.
#[derive(Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(rename = "Reduce", deny_unknown_fields, expecting = "an object with input and dims")]
pub struct WrittenReduce {
    input: TensorRef,
    /// The dimensions to reduce. Negative ones count from the end.
    dims: Vec<Dim>,
    /// `mean` is `add` scaled by one over the count, and `mean_square` is `square_add` so scaled.
    #[serde(default)]
    op: ReduceOp,
    #[serde(skip_serializing_if = "Option::is_none")]
    output_type: Option<ElementType>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output_mapping: Option<MappingSpec>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scale: Option<f64>,
    /// Add to the existing output.
    #[serde(default, skip_serializing_if = "is_default")]
    update: bool,
    /// With `update`, the output's old values.
    #[serde(skip_serializing_if = "Option::is_none")]
    initial: Option<Vec<Number>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    in_vertex_type: Option<ElementType>,
    #[serde(skip_serializing_if = "Option::is_none")]
    inter_tile_type: Option<ElementType>,
}

impl WrittenReduce {
    fn accum(&self) -> AccumTypes {
        AccumTypes { in_vertex: self.in_vertex_type, inter_tile: self.inter_tile_type }
    }

    fn read(self, path: &str, workload: &mut Workload) -> Result<Reduce> {
        let Self { input, dims, op, output_type, output_mapping, scale, update, initial, .. } =
            self;
        let input = input.read(&format!("{path}.input"), workload)?;
        Ok(Reduce { input, dims, op, output_type, output_mapping, scale, update, initial })
    }

    fn of(reduce: &Reduce, accum: AccumTypes, workload: &Workload) -> Self {
        Self {
            input: TensorRef::of(&workload[reduce.input]),
            dims: reduce.dims.clone(),
            op: reduce.op,
            output_type: reduce.output_type,
            output_mapping: reduce.output_mapping.clone(),
            scale: reduce.scale,
            update: reduce.update,
            initial: reduce.initial.clone(),
            in_vertex_type: accum.in_vertex,
            inter_tile_type: accum.inter_tile,
        }
    }
}

/// `poplin::multiStageGroupedReduce`.
#[derive(Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(rename = "ConvReduce", deny_unknown_fields, expecting = "an object with partials")]
pub struct WrittenConv {
    /// The first dimension is the depth, and the last the channels per group.
    partials: TensorRef,
    #[serde(skip_serializing_if = "Option::is_none")]
    output_type: Option<ElementType>,
    /// True unless given.
    #[serde(skip_serializing_if = "Option::is_none")]
    multi_stage: Option<bool>,
    #[serde(default, skip_serializing_if = "is_default")]
    fast_reduce: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    start_tile: usize,
    #[serde(default, skip_serializing_if = "is_default")]
    descending: bool,
}

impl WrittenConv {
    fn read(self, workload: &mut Workload) -> Result<Call> {
        Ok(Call::Conv(ConvReduce {
            partials: self.partials.read("conv_reduce.partials", workload)?,
            output_type: self.output_type,
            multi_stage: self.multi_stage.unwrap_or(true),
            fast_reduce: self.fast_reduce,
            start_tile: self.start_tile,
            descending: self.descending,
        }))
    }

    fn of(conv: &ConvReduce, workload: &Workload) -> Self {
        Self {
            partials: TensorRef::of(&workload[conv.partials]),
            output_type: conv.output_type,
            multi_stage: (!conv.multi_stage).then_some(false),
            fast_reduce: conv.fast_reduce,
            start_tile: conv.start_tile,
            descending: conv.descending,
        }
    }
}

/// `popops::topK`, `topKKeyValue` or `topKWithPermutation`.
#[derive(Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(rename = "TopK", deny_unknown_fields, expecting = "an object with keys")]
pub struct WrittenTopK {
    /// One dimension is ranked, and the others are the batch.
    keys: TensorRef,
    /// The dimension to rank; by default, the last. A negative one counts from the end.
    #[serde(skip_serializing_if = "Option::is_none")]
    dim: Option<Dim>,
    /// How many to keep; by default all, which is a sort.
    #[serde(skip_serializing_if = "Option::is_none")]
    k: Option<usize>,
    /// True unless given.
    #[serde(skip_serializing_if = "Option::is_none")]
    largest: Option<bool>,
    #[serde(default, skip_serializing_if = "is_default")]
    order: Order,
    #[serde(default, skip_serializing_if = "is_default")]
    carry: Carry,
    #[serde(skip_serializing_if = "Option::is_none")]
    value_type: Option<ElementType>,
    #[serde(skip_serializing_if = "Option::is_none")]
    values: Option<Vec<Number>>,
    #[serde(default, skip_serializing_if = "is_default")]
    stable: bool,
}

impl WrittenTopK {
    fn read(self, workload: &mut Workload) -> Result<Call> {
        let Self { keys, dim, k, largest, order, carry, value_type, values, stable } = self;
        let keys = keys.read("top_k.keys", workload)?;
        let largest = largest.unwrap_or(true);
        Ok(Call::TopK(TopK { keys, dim, k, largest, order, carry, value_type, values, stable }))
    }

    fn of(top_k: &TopK, workload: &Workload) -> Self {
        let TopK { keys, dim, k, largest, order, carry, value_type, values, stable } =
            top_k.clone();
        let keys = TensorRef::of(&workload[keys]);
        let largest = (!largest).then_some(false);
        Self { keys, dim, k, largest, order, carry, value_type, values, stable }
    }
}
