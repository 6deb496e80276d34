//! Where each part of a workload stands in its file, so that a problem can name its key.

use super::{Position, Workload};
use crate::core::index::{OperationIndex, TensorIndex};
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
            Owner::Operation(operation) if self.lists_calls() => self.listed_path(operation),
            Owner::Operation(operation) => self.path_in_call(operation),
        }
    }

    /// Takes a problem whose place is a key of one part, and gives it its place in the file.
    pub fn at(&self, owner: Owner, problem: Problem) -> Problem {
        match owner {
            // A result has no keys of its own.
            Owner::Tensor(tensor) if self[tensor].is_result => {
                Problem { place: self.path(owner), ..problem }
            }
            _ => problem.under(&self.path(owner)),
        }
    }

    /// Places a problem with the shape or type of an input. A file states neither for a result, so
    /// the problem then says what they are, beside the operation that cannot read it.
    pub(super) fn at_input(
        &self,
        reader: OperationIndex,
        input: TensorIndex,
        problem: Problem,
    ) -> Problem {
        if !self[input].is_result {
            return self.at(Owner::Tensor(input), problem);
        }
        let Problem { place: key, cause, .. } = problem;
        let name = self.tensor_label(input);
        let cause = format!("\"{name}\" is {}, but its {key} {cause}", self[input].describe());
        Problem::at(self.input_path(reader, input), cause)
    }

    pub(super) fn at_output_mapping(&self, operation: OperationIndex, problem: Problem) -> Problem {
        self.at(Owner::Operation(operation), problem.under("output_mapping"))
    }

    /// Whether the file has a list of `calls`, rather than one call at its top level.
    pub(super) fn lists_calls(&self) -> bool {
        self.calls.len() > 1 || self.spelling.lists_lone_call
    }

    /// The key path of an operation in a file that has a list of `calls`.
    pub(super) fn listed_path(&self, operation: OperationIndex) -> String {
        format!("calls[{}].{}", self.position(operation).call, self.path_in_call(operation))
    }

    fn path_in_call(&self, operation: OperationIndex) -> String {
        let Position { call, member } = self.position(operation);
        let call = &self.calls[call.0];
        if call.is_many() { format!("{}[{member}]", call.key()) } else { call.key().into() }
    }

    fn input_path(&self, reader: OperationIndex, input: TensorIndex) -> String {
        let operation = self.operation(reader);
        let position = operation.inputs().iter().take_while(|&&it| it != input).count();
        format!("{}.{}", self.path(Owner::Operation(reader)), operation.input_path(position))
    }

    fn tensor_path(&self, tensor: TensorIndex) -> String {
        if let Some(maker) = self.maker(tensor) {
            let is_carried = self.operation(maker).results()[0] != Some(tensor);
            let key = if is_carried { "carried_result" } else { "result" };
            return format!("{}.{key}", self.path(Owner::Operation(maker)));
        }
        match (&self[tensor].name, self.readers(tensor).next()) {
            (None, Some(reader)) => self.input_path(reader, tensor),
            (name, _) => format!("tensors.{}", name.as_deref().unwrap_or_default()),
        }
    }
}
