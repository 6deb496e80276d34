//! The settings of each operation, and the defaults of those that are left out.

use super::{Tensor, is_default};
use crate::ipu::{ElementType, Op};
use crate::layout::shape;
use crate::named::named;
use crate::scenario::{MappingSpec, Number};
use serde::{Deserialize, Serialize};

/// `popops::reduce`, or `reduceWithOutput` when there is an output mapping.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "an object with input and dims")]
pub struct Reduce {
    pub input: Tensor,
    pub dims: Vec<usize>,
    #[serde(default)]
    pub op: Op,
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
pub struct ConvReduce {
    /// The first dimension is the depth, and the last the channels per group.
    pub partials: Tensor,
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
pub struct TopK {
    /// The last dimension is sorted; the others are the batch.
    pub keys: Tensor,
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

impl Reduce {
    pub fn output_type(&self) -> ElementType {
        self.output_type.unwrap_or(self.input.element)
    }

    pub fn output_shape(&self) -> Vec<usize> {
        shape::without(&self.input.shape, &self.dims)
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
    pub fn n(&self) -> usize {
        self.keys.shape.last().copied().unwrap_or(0)
    }

    pub fn batch(&self) -> usize {
        self.keys.shape.split_last().map_or(1, |(_, batch)| shape::elements(batch))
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
}
