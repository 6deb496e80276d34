//! Reductions and top-ks as a file has them. The comments on their keys become the schema's
//! descriptions.

use super::reader::{Reader, result_name};
use super::tensor_ref::TensorRef;
use crate::core::ipu::ElementType;
use crate::core::problem::{Result, refuse};
use crate::core::scenario::{
    AccumTypes, Call, Carry, ConvReduce, Dim, MappingSpec, Number, Order, Reduce, ReduceOp, TopK,
    Workload, is_default,
};
use serde::{Deserialize, Serialize};

/// A file repeats the options of a `reduceMany` in each of its reductions.
pub fn read_many(members: Vec<WrittenReduce>, reader: &mut Reader) -> Result<Call> {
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
        reductions.push(member.read(&path, reader)?);
    }
    Ok(Call::ReduceMany { reductions, accum })
}

/// `popops::reduce`, or `reduceWithOutput` when there is an output mapping.
#[derive(Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(rename = "Reduce", deny_unknown_fields, expecting = "an object with input")]
pub struct WrittenReduce {
    input: TensorRef,
    /// The dimensions to reduce. Negative ones count from the end. By default, all of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    dims: Option<WrittenDims>,
    /// The reduced dimensions stay in the result, with size 1.
    #[serde(default, skip_serializing_if = "is_default")]
    keepdims: bool,
    /// Cut the lowest reduced dimension into this many equal segments, and reduce each separately.
    #[serde(skip_serializing_if = "Option::is_none")]
    segments: Option<usize>,
    /// The `dimShuffle` through which PopLibs is handed the input. It changes no value.
    #[serde(skip_serializing_if = "Option::is_none")]
    dim_order: Option<Vec<usize>>,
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
    /// A name by which later calls can read the result.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<String>,
}

/// A list of dimensions, or just one.
#[derive(Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(rename = "Dims", untagged, expecting = "expected a whole number, or a list of them")]
enum WrittenDims {
    List(Vec<Dim>),
    One(Dim),
}

impl WrittenDims {
    fn into_list(self) -> Vec<Dim> {
        match self {
            Self::List(dims) => dims,
            Self::One(dim) => vec![dim],
        }
    }
}

impl WrittenReduce {
    pub fn accum(&self) -> AccumTypes {
        AccumTypes { in_vertex: self.in_vertex_type, inter_tile: self.inter_tile_type }
    }

    pub fn read(self, path: &str, reader: &mut Reader) -> Result<Reduce> {
        Ok(Reduce {
            input: reader.input(&format!("{path}.input"), self.input)?,
            dims: self.dims.map(WrittenDims::into_list),
            keepdims: self.keepdims,
            segments: self.segments,
            dim_order: self.dim_order,
            op: self.op,
            output_type: self.output_type,
            output_mapping: self.output_mapping,
            scale: self.scale,
            update: self.update,
            initial: self.initial,
            result: reader.result(&format!("{path}.result"), self.result)?,
        })
    }

    pub fn of(reduce: &Reduce, accum: AccumTypes, workload: &Workload) -> Self {
        Self {
            input: TensorRef::of(&workload[reduce.input]),
            dims: reduce.dims.clone().map(WrittenDims::List),
            keepdims: reduce.keepdims,
            segments: reduce.segments,
            dim_order: reduce.dim_order.clone(),
            op: reduce.op,
            output_type: reduce.output_type,
            output_mapping: reduce.output_mapping.clone(),
            scale: reduce.scale,
            update: reduce.update,
            initial: reduce.initial.clone(),
            in_vertex_type: accum.in_vertex,
            inter_tile_type: accum.inter_tile,
            result: result_name(workload, reduce.result),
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
    /// A name by which later calls can read the result.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<String>,
}

impl WrittenConv {
    pub fn read(self, reader: &mut Reader) -> Result<Call> {
        Ok(Call::Conv(ConvReduce {
            partials: reader.input("conv_reduce.partials", self.partials)?,
            output_type: self.output_type,
            multi_stage: self.multi_stage.unwrap_or(true),
            fast_reduce: self.fast_reduce,
            start_tile: self.start_tile,
            descending: self.descending,
            result: reader.result("conv_reduce.result", self.result)?,
        }))
    }

    pub fn of(conv: &ConvReduce, workload: &Workload) -> Self {
        Self {
            partials: TensorRef::of(&workload[conv.partials]),
            output_type: conv.output_type,
            multi_stage: (!conv.multi_stage).then_some(false),
            fast_reduce: conv.fast_reduce,
            start_tile: conv.start_tile,
            descending: conv.descending,
            result: result_name(workload, conv.result),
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
    /// A name by which later calls can read the result.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<String>,
    /// A name by which later calls can read what was carried.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub carried_result: Option<String>,
}

impl WrittenTopK {
    pub fn read(self, reader: &mut Reader) -> Result<Call> {
        Ok(Call::TopK(TopK {
            keys: reader.input("top_k.keys", self.keys)?,
            dim: self.dim,
            k: self.k,
            largest: self.largest.unwrap_or(true),
            order: self.order,
            carry: self.carry,
            value_type: self.value_type,
            values: self.values,
            stable: self.stable,
            result: reader.result("top_k.result", self.result)?,
            carried_result: reader.result("top_k.carried_result", self.carried_result)?,
        }))
    }

    pub fn of(top_k: &TopK, workload: &Workload) -> Self {
        Self {
            keys: TensorRef::of(&workload[top_k.keys]),
            dim: top_k.dim,
            k: top_k.k,
            largest: (!top_k.largest).then_some(false),
            order: top_k.order,
            carry: top_k.carry,
            value_type: top_k.value_type,
            values: top_k.values.clone(),
            stable: top_k.stable,
            result: result_name(workload, top_k.result),
            carried_result: result_name(workload, top_k.carried_result),
        }
    }
}
