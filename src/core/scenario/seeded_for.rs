//! What a tensor's random values are chosen to suit.

use super::{Dim, ReduceOp};
use crate::core::ipu::Op;
use serde::{Deserialize, Serialize};

/// The operation that a tensor's seeded values are chosen to suit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum SeededFor {
    /// Values that keep the results of this reduction in range.
    Reduce { op: ReduceOp, dims: Vec<Dim> },
    /// Distinct values, shuffled along this dimension.
    TopK { dim: Dim },
    /// Values whose exponentials vary, and fit a half.
    Exponent,
    /// Values that can be divided by, and that have a logarithm and a square root.
    Positive,
}

impl SeededFor {
    pub(super) fn sum(dims: Vec<Dim>) -> Self {
        Self::Reduce { op: ReduceOp::Plain(Op::Add), dims }
    }

    pub(super) fn dims(&self) -> &[Dim] {
        match self {
            Self::Reduce { dims, .. } => dims,
            Self::TopK { dim } => std::slice::from_ref(dim),
            Self::Exponent | Self::Positive => &[],
        }
    }

    /// Whether a shape has its dimensions.
    pub(super) fn suits(&self, shape: &[usize]) -> bool {
        self.dims().iter().all(|dim| dim.index(shape.len()).is_some())
    }
}
