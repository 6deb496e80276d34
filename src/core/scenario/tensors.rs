//! The part of a workload that an operation can see.

use super::Tensor;
use crate::core::index::TensorIndex;
use crate::core::words::printable;
use std::ops::Index;

/// A workload's tensors and tiles. An operation is checked and described from these alone, and
/// knows nothing of the other calls.
pub trait Tensors: Index<TensorIndex, Output = Tensor> {
    /// How many tiles the target has.
    fn tiles(&self) -> usize;

    /// A tensor's name, or else its number.
    fn label(&self, tensor: TensorIndex) -> String {
        match &self[tensor].name {
            Some(name) => printable(name),
            None => format!("tensor {}", tensor + 1),
        }
    }
}
