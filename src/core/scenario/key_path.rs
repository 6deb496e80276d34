//! Where each part of a workload stands in its file, so that a problem can name its key.

use super::{Position, Workload};
use crate::core::index::{CallIndex, OperationIndex, TensorIndex};
use crate::core::problem::Problem;

/// A part of a workload that has keys of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner {
    Target,
    Tensor(TensorIndex),
    Operation(OperationIndex),
}

impl Workload {
    /// The key path of a part, such as `tensors.x` or `calls[1].reduce_many[0]`.
    pub fn path(&self, owner: Owner) -> String {
        match owner {
            Owner::Target => "target".into(),
            Owner::Tensor(tensor) => self.tensor_path(tensor),
            Owner::Operation(operation) => {
                let Position { call, member } = self.position(operation);
                let path = self.call_path(call);
                if self.calls[call.0].is_many() { format!("{path}[{member}]") } else { path }
            }
        }
    }

    /// Takes a problem whose place is a key of one part, and gives it its place in the file.
    pub fn at(&self, owner: Owner, problem: Problem) -> Problem {
        problem.under(&self.path(owner))
    }

    pub(super) fn at_output_mapping(&self, operation: OperationIndex, problem: Problem) -> Problem {
        self.at(Owner::Operation(operation), problem.under("output_mapping"))
    }

    /// Whether the file has a list of `calls`, rather than one call at its top level.
    pub(super) fn lists_calls(&self) -> bool {
        self.calls.len() > 1 || self.spelling.lists_lone_call
    }

    fn call_path(&self, call: CallIndex) -> String {
        let key = self.calls[call.0].key();
        if self.lists_calls() { format!("calls[{call}].{key}") } else { key.into() }
    }

    fn tensor_path(&self, tensor: TensorIndex) -> String {
        match (&self[tensor].name, self.readers(tensor).next()) {
            (None, Some(reader)) => {
                let key = self.operation(reader).input_key();
                format!("{}.{key}", self.path(Owner::Operation(reader)))
            }
            (name, _) => format!("tensors.{}", name.as_deref().unwrap_or_default()),
        }
    }
}
