//! The operations that a document can hold, and where each keeps its tensor.

use json::{Value, json};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperationKind {
    Reduce,
    ConvReduce,
    TopK,
}

impl OperationKind {
    pub const ALL: [Self; 3] = [Self::Reduce, Self::ConvReduce, Self::TopK];

    /// Its key in a scenario.
    pub fn key(self) -> &'static str {
        match self {
            Self::Reduce => "reduce",
            Self::ConvReduce => "conv_reduce",
            Self::TopK => "top_k",
        }
    }

    pub fn tensor_key(self) -> &'static str {
        match self {
            Self::Reduce => "input",
            Self::ConvReduce => "partials",
            Self::TopK => "keys",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Reduce => "Reduce",
            Self::ConvReduce => "Conv partials",
            Self::TopK => "Top-k",
        }
    }

    /// Settings to start from, for a tensor that has come from another operation.
    pub(super) fn usual_settings(self, shape: &[usize]) -> Value {
        const USUAL_K: usize = 8;
        match self {
            Self::Reduce => json!({"dims": Vec::from_iter(shape.len().checked_sub(1))}),
            Self::ConvReduce => json!({}),
            Self::TopK => {
                let keys = shape.last().copied().unwrap_or(0);
                json!({"k": keys.div_ceil(2).min(USUAL_K), "carry": "indices"})
            }
        }
    }
}
