//! The kinds of operation that a call can be switched between.

use crate::core::index::TensorIndex;
use crate::core::scenario::{Call, Carry, ConvReduce, Dim, Operation, Order, Reduce, Tensor, TopK};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperationKind {
    Reduce,
    ConvReduce,
    TopK,
}

impl OperationKind {
    pub const ALL: [Self; 3] = [Self::Reduce, Self::ConvReduce, Self::TopK];

    pub fn of(operation: Operation) -> Self {
        match operation {
            Operation::Reduce(_) | Operation::Map(_) | Operation::Layer(_) => Self::Reduce,
            Operation::Conv(_) => Self::ConvReduce,
            Operation::TopK(_) => Self::TopK,
        }
    }

    /// Its key in a scenario.
    pub fn key(self) -> &'static str {
        match self {
            Self::Reduce => "reduce",
            Self::ConvReduce => "conv_reduce",
            Self::TopK => "top_k",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Reduce => "Reduce",
            Self::ConvReduce => "Conv partials",
            Self::TopK => "Top-k",
        }
    }

    /// A call to start from, for a tensor that has come from another operation.
    pub(super) fn usual_call(self, index: TensorIndex, tensor: &Tensor) -> Call {
        const USUAL_K: usize = 8;
        match self {
            Self::Reduce => {
                let last = tensor.shape.len().checked_sub(1).map(Dim::from_start);
                Call::reduce(Reduce::usual(index, tensor.element, Vec::from_iter(last)))
            }
            Self::ConvReduce => Call::Conv(ConvReduce {
                partials: index,
                output_type: None,
                multi_stage: true,
                fast_reduce: false,
                start_tile: 0,
                descending: false,
                result: None,
            }),
            Self::TopK => Call::TopK(TopK {
                keys: index,
                dim: None,
                k: Some(tensor.shape.last().map_or(0, |keys| keys.div_ceil(2).min(USUAL_K))),
                largest: true,
                order: Order::default(),
                carry: Carry::Indices,
                value_type: None,
                values: None,
                stable: false,
                result: None,
                carried_result: None,
            }),
        }
    }
}
