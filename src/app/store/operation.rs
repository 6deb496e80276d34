//! The kinds of operation that a call can be switched between.

use crate::core::index::TensorIndex;
use crate::core::ipu::Function;
use crate::core::scenario::{
    Call, Carry, ConvReduce, Dim, Layer, LayerKind, Map, Operation, Order, Reduce, Tensor, TopK,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperationKind {
    Reduce,
    ConvReduce,
    TopK,
    Map,
    Layer,
}

impl OperationKind {
    pub const ALL: [Self; 5] = [Self::Reduce, Self::TopK, Self::Layer, Self::Map, Self::ConvReduce];

    pub fn of(operation: Operation) -> Self {
        match operation {
            Operation::Reduce(_) => Self::Reduce,
            Operation::Map(_) => Self::Map,
            Operation::Layer(_) => Self::Layer,
            Operation::Conv(_) => Self::ConvReduce,
            Operation::TopK(_) => Self::TopK,
        }
    }

    /// The keys that its calls have in a scenario.
    pub fn keys(self) -> &'static [&'static str] {
        match self {
            Self::Reduce => &["reduce"],
            Self::ConvReduce => &["conv_reduce"],
            Self::TopK => &["top_k"],
            Self::Map => &["map"],
            Self::Layer => LayerKind::NAMES,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Reduce => "Reduce",
            Self::ConvReduce => "Conv partials",
            Self::TopK => "Top-k",
            Self::Map => "Element-wise",
            Self::Layer => "Softmax or norm",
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
            Self::Map => Call::Map(Map::unary(Function::Square, index)),
            Self::Layer => Call::Layer(Layer::usual(LayerKind::Softmax, index)),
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
