//! The settings of each operation, and the defaults of those that are left out.

use super::{CopyTo, Dim, ReduceOp, Tensor, is_default};
use crate::core::ipu::ElementType;
use crate::core::layout::{BatchRows, shape};
use crate::core::named::named;
use crate::core::scenario::{MappingSpec, Number};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// `popops::reduce`, or `reduceWithOutput` when there is an output mapping.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "an object with input and dims")]
pub struct Reduce<T = Tensor> {
    pub input: T,
    /// The dimensions to reduce. Negative ones count from the end.
    pub dims: Vec<Dim>,
    /// `mean` is `add` scaled by one over the count.
    #[serde(default)]
    pub op: ReduceOp,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output_type: Option<ElementType>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output_mapping: Option<MappingSpec>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale: Option<f64>,
    /// Add to the existing output.
    #[serde(default, skip_serializing_if = "is_default")]
    pub update: bool,
    /// With `update`, the output's old values.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub initial: Option<Vec<Number>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub in_vertex_type: Option<ElementType>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inter_tile_type: Option<ElementType>,
}

/// `poplin::multiStageGroupedReduce`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "an object with partials")]
pub struct ConvReduce<T = Tensor> {
    /// The first dimension is the depth, and the last the channels per group.
    pub partials: T,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output_type: Option<ElementType>,
    /// True unless given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub multi_stage: Option<bool>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub fast_reduce: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub start_tile: usize,
    #[serde(default, skip_serializing_if = "is_default")]
    pub descending: bool,
}

/// `popops::topK`, `topKKeyValue` or `topKWithPermutation`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "an object with keys")]
pub struct TopK<T = Tensor> {
    /// One dimension is ranked, and the others are the batch.
    pub keys: T,
    /// The dimension to rank; by default, the last. A negative one counts from the end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dim: Option<Dim>,
    /// How many to keep; by default all, which is a sort.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub k: Option<usize>,
    /// True unless given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub largest: Option<bool>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub order: Order,
    #[serde(default, skip_serializing_if = "is_default")]
    pub carry: Carry,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value_type: Option<ElementType>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub values: Option<Vec<Number>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub stable: bool,
}

named! {
    #[derive(Default)]
    pub enum Order {
        #[default]
        Descending = "descending" | "desc",
        Ascending = "ascending" | "asc",
        None = "none",
    }
}

named! {
    #[derive(Default)]
    pub enum Carry {
        #[default]
        Nothing = "nothing" | "none",
        Values = "values",
        Indices = "indices",
    }
}

impl<T> Reduce<T> {
    pub fn sum(input: T, dims: Vec<Dim>) -> Self {
        Self {
            input,
            dims,
            op: ReduceOp::default(),
            output_type: None,
            output_mapping: None,
            scale: None,
            update: false,
            initial: None,
            in_vertex_type: None,
            inter_tile_type: None,
        }
    }

    /// The same settings for another tensor, and the one that they had.
    pub fn with_tensor<U>(self, input: U) -> (Reduce<U>, T) {
        let Self {
            input: old,
            dims,
            op,
            output_type,
            output_mapping,
            scale,
            update,
            initial,
            in_vertex_type,
            inter_tile_type,
        } = self;
        let settings = Reduce {
            input,
            dims,
            op,
            output_type,
            output_mapping,
            scale,
            update,
            initial,
            in_vertex_type,
            inter_tile_type,
        };
        (settings, old)
    }
}

impl<T> ConvReduce<T> {
    /// The same settings for another tensor, and the one that they had.
    pub fn with_tensor<U>(self, partials: U) -> (ConvReduce<U>, T) {
        let Self { partials: old, output_type, multi_stage, fast_reduce, start_tile, descending } =
            self;
        (
            ConvReduce { partials, output_type, multi_stage, fast_reduce, start_tile, descending },
            old,
        )
    }
}

impl<T> TopK<T> {
    /// The same settings for another tensor, and the one that they had.
    pub fn with_tensor<U>(self, keys: U) -> (TopK<U>, T) {
        let Self { keys: old, dim, k, largest, order, carry, value_type, values, stable } = self;
        (TopK { keys, dim, k, largest, order, carry, value_type, values, stable }, old)
    }

    /// The dimension to rank in keys of this rank, counted from 0.
    pub fn dim_of(&self, rank: usize) -> usize {
        // Validation refuses a dimension that the shape lacks. Until then it has no rows.
        self.dim.unwrap_or(Dim::LAST).index(rank).unwrap_or(rank)
    }
}

impl Reduce {
    pub fn output_type(&self) -> ElementType {
        self.output_type.unwrap_or(self.input.element)
    }

    pub fn output_shape(&self) -> Vec<usize> {
        shape::without(&self.input.shape, &self.reduced_dims())
    }

    /// The dimensions to reduce, counted from 0.
    pub fn reduced_dims(&self) -> Vec<usize> {
        Dim::indices(&self.dims, self.input.shape.len())
    }

    /// How many inputs go into each output.
    pub fn count(&self) -> usize {
        self.reduced_dims().into_iter().unique().map(|dim| self.input.shape[dim]).product()
    }

    /// The scale that PopLibs is given. That of a mean also divides by the count.
    pub fn planned_scale(&self) -> Option<f64> {
        match self.op {
            ReduceOp::Plain(_) => self.scale,
            ReduceOp::Mean => Some(self.scale.unwrap_or(1.0) / self.count() as f64),
        }
    }
}

impl ConvReduce {
    pub fn output_type(&self) -> ElementType {
        self.output_type.unwrap_or(self.partials.element)
    }

    pub fn multi_stage(&self) -> bool {
        self.multi_stage.unwrap_or(true)
    }
}

impl TopK {
    /// The dimension to rank, counted from 0.
    pub fn ranked_dim(&self) -> usize {
        self.dim_of(self.keys.shape.len())
    }

    /// Whether PopLibs, which ranks only the last dimension, needs the keys shuffled.
    pub fn is_shuffled(&self) -> bool {
        self.ranked_dim() + 1 < self.keys.shape.len()
    }

    pub fn rows(&self) -> BatchRows {
        BatchRows::along(&self.keys.shape, self.ranked_dim())
    }

    pub fn n(&self) -> usize {
        self.rows().row_len()
    }

    pub fn batch(&self) -> usize {
        self.rows().count()
    }

    /// The keys' shape, with `k` along the ranked dimension.
    pub fn output_shape(&self) -> Vec<usize> {
        let mut shape = self.keys.shape.clone();
        if let Some(size) = shape.get_mut(self.ranked_dim()) {
            *size = self.k();
        }
        shape
    }

    pub fn k(&self) -> usize {
        self.k.unwrap_or(self.n())
    }

    pub fn largest(&self) -> bool {
        self.largest.unwrap_or(true)
    }

    pub fn carried_type(&self) -> Option<ElementType> {
        match self.carry {
            Carry::Nothing => None,
            Carry::Values => Some(self.value_type.unwrap_or(ElementType::Unsigned)),
            Carry::Indices => Some(ElementType::Unsigned),
        }
    }

    /// Whether the keys are laid out by `createTopKInput`.
    pub fn has_own_layout(&self) -> bool {
        self.keys.mapping.is_none() && self.keys.view.is_none()
    }

    /// Whether the keys are copied into a tensor from `createTopKInput`.
    pub fn copies_to_own_layout(&self) -> bool {
        self.keys.copy_to == Some(CopyTo::default())
    }
}
