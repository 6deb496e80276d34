//! The layout that a tensor is copied into before its operation reads it.

use super::{Tensor, ViewSpec};
use crate::core::problem::{Result, refuse};
use crate::core::scenario::MappingSpec;
use serde::{Deserialize, Serialize};

/// One new variable. What is left out has the same default as in a tensor.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "an object with mapping and view")]
pub struct CopyTo {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub view: Option<ViewSpec>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mapping: Option<MappingSpec>,
}

impl Tensor {
    /// A tensor of this shape and type in another layout, without values.
    pub fn laid_out_as(&self, CopyTo { view, mapping }: CopyTo) -> Self {
        Self { view, mapping, ..Self::new(self.shape.clone(), self.element) }
    }

    /// The copy that its operation reads, if it has one.
    pub fn copy(&self) -> Option<Self> {
        Some(self.laid_out_as(self.copy_to.clone()?))
    }

    /// Needs every shape to be within the limits.
    pub(in crate::core::scenario) fn check_copy(&self) -> Result<()> {
        let Some(copy) = self.copy() else { return Ok(()) };
        if copy.lists_regions() {
            refuse!(
                "copy_to.mapping.kind",
                "regions are only for inputs; a copy is one variable, so use explicit"
            );
        }
        if copy.is_padded() {
            refuse!(
                "copy_to.view.padded_shape",
                "a copy cannot be padded; use a group size that divides the dimension"
            );
        }
        copy.check_view().map_err(|problem| problem.under("copy_to"))
    }

    /// Checks the copy's mapping too, which validation leaves to the planners.
    pub(in crate::core::scenario) fn check_copy_fits(&self, tiles: usize) -> Result<()> {
        self.check_copy()?;
        let Some(copy) = self.copy() else { return Ok(()) };
        copy.stored_mapping(tiles).map(drop).map_err(|problem| problem.under("copy_to"))
    }
}
