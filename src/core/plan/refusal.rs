//! Why a call cannot be planned, and which of its parts is the cause.

use crate::core::index::{OperationIndex, TensorIndex};
use crate::core::problem::Problem;
use crate::core::scenario::Owner;

/// The owner counts within the call, and the problem's place is one of the owner's keys.
#[derive(Debug)]
pub struct Refusal {
    pub owner: Owner,
    pub problem: Problem,
}

impl Refusal {
    pub fn of_tensor(input: TensorIndex) -> impl Fn(Problem) -> Self {
        move |problem| Self { owner: Owner::Tensor(input), problem }
    }

    /// `place` is the operation's among those of its call.
    pub fn of_operation(place: usize) -> impl Fn(Problem) -> Self {
        move |problem| Self { owner: Owner::Operation(OperationIndex(place)), problem }
    }
}
