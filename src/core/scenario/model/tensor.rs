//! A scenario's tensor: its shape and type, how it is stored and mapped, and its values.

use super::{CopyTo, is_default};
use crate::core::ipu::ElementType;
use crate::core::layout::shape;
use crate::core::named::named;
use crate::core::scenario::{MappingSpec, Number};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a tensor object with a shape")]
pub struct Tensor {
    /// Sizes, outermost first.
    pub shape: Vec<usize>,
    #[serde(default, rename = "type")]
    pub element: ElementType,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub view: Option<ViewSpec>,
    /// Which tile holds each element of the stored variable.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mapping: Option<MappingSpec>,
    /// It is first copied into this layout, and the operation reads the copy.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub copy_to: Option<CopyTo>,
    /// The values, flat and row-major over `shape`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data: Option<Vec<Number>>,
    /// Built-in values, in place of `data`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sample: Option<Sample>,
    /// An `.npy` file in base64, in place of `data`. Saved files hold large tensors this way.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub npy: Option<String>,
    /// Chooses the values when none are given.
    #[serde(default, skip_serializing_if = "is_default")]
    pub seed: u32,
    /// Its memory is free once it has been read. Otherwise the caller keeps it throughout.
    #[serde(default, skip_serializing_if = "is_default")]
    pub freed: bool,
}

/// The variable is stored row-major as `stored_shape`, shuffled, then reshaped to the tensor's shape.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "an object with stored_shape and shuffle")]
pub struct ViewSpec {
    pub stored_shape: Vec<usize>,
    pub shuffle: Vec<usize>,
    /// If given, it is reshaped to this instead, and the tensor is the start of each dimension.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub padded_shape: Option<Vec<usize>>,
}

named! {
    /// A tensor that ships with tilescope, as `samples/NAME.npy`.
    pub enum Sample {
        Gpt2Hidden = "gpt2-hidden",
        Gpt2Logits = "gpt2-logits",
    }
}

impl Tensor {
    /// A copy that lists and embeds no values, made without copying them.
    pub fn without_listed_values(&self) -> Self {
        Self {
            shape: self.shape.clone(),
            view: self.view.clone(),
            mapping: self.mapping.clone(),
            copy_to: self.copy_to.clone(),
            data: None,
            npy: None,
            ..*self
        }
    }

    pub fn elements(&self) -> usize {
        shape::elements(&self.shape)
    }
}
