//! Results that feed later calls: their shapes and types, and where each can be read.
//!
//! A named result is one of the workload's tensors. An operation in place that names its result
//! ends the life of the tensor that it overwrites. One that names none leaves the old name standing
//! for the new values.

use super::{Operation, Owner, Tensor, Workload, is_within_limits};
use crate::core::index::{OperationIndex, TensorIndex};
use crate::core::problem::{Problem, Result};
use itertools::Itertools;

impl Operation<'_> {
    /// The tensors that stand for those of its results that have names.
    pub fn named_results(self) -> impl Iterator<Item = TensorIndex> + use<> {
        self.results().into_iter().flatten()
    }

    /// The input that it overwrites under another name, so that no later call can read it.
    pub(super) fn consumed(self) -> Option<TensorIndex> {
        self.overwrites().filter(|_| self.named_results().next().is_some())
    }
}

impl Workload {
    /// The tensors that the caller provides, as opposed to results.
    pub fn given_tensors(&self) -> impl Iterator<Item = (TensorIndex, &Tensor)> {
        self.each_tensor().filter(|(_, tensor)| !tensor.is_result)
    }

    /// The names of the arrays that would fill the caller's tensors from an archive.
    pub fn array_names(&self) -> Vec<String> {
        let names = self.given_tensors().filter_map(|(_, tensor)| tensor.array_name());
        names.unique().cloned().collect()
    }

    /// The operation whose result a tensor is. It is `None` for a tensor that the caller provides.
    pub fn maker(&self, tensor: TensorIndex) -> Option<OperationIndex> {
        let mut makers = self.operations().filter(|(_, it)| it.results().contains(&Some(tensor)));
        makers.next().map(|(index, _)| index)
    }

    /// The caller's tensor that an operation's first input is, or comes from by way of the first
    /// inputs of earlier operations.
    pub fn origin(&self, operation: OperationIndex) -> TensorIndex {
        let mut tensor = self.operation(operation).input();
        let earlier: Vec<_> = self.operations().take(operation.0).collect();
        for (_, maker) in earlier.into_iter().rev() {
            if self[tensor].is_result && maker.results().contains(&Some(tensor)) {
                tensor = maker.input();
            }
        }
        tensor
    }

    /// Whether some operation reads a result or overwrites a tensor, so that the order of the calls
    /// matters.
    pub fn is_chained(&self) -> bool {
        self.operations().any(|(_, operation)| {
            let reads_result = operation.inputs().iter().any(|&input| self[input].is_result);
            reads_result || operation.overwrites().is_some()
        })
    }

    /// Whether it is best seen as one chain of tensors: it is chained, or has a map or a layer.
    pub fn is_chain(&self) -> bool {
        let is_elementwise = |it: Operation| matches!(it, Operation::Map(_) | Operation::Layer(_));
        self.is_chained() || self.operations().any(|(_, operation)| is_elementwise(operation))
    }

    /// Gives every named result the shape and type that now follow from its operation. Reading a
    /// file and the workload's own edits do this; so must any code that sets a field directly.
    pub fn derive_results(&mut self) {
        for call in 0..self.calls.len() {
            self.derive_results_of(call);
        }
    }

    pub(super) fn derive_results_of(&mut self, call: usize) {
        let mut derived = Vec::new();
        for operation in self.calls[call].operations() {
            // Validation refuses such an input, whose elements cannot even be counted.
            if !operation.inputs().iter().all(|&input| is_within_limits(&self[input].shape)) {
                continue;
            }
            let lanes = operation.results().into_iter().enumerate();
            let named = lanes.filter_map(|(lane, result)| Some((lane, result?)));
            derived.extend(named.map(|(lane, result)| (result, operation.lane(self, lane))));
        }
        for (result, Tensor { shape, element, .. }) in derived {
            self[result].shape = shape;
            self[result].element = element;
        }
    }

    /// Whether an operation could take a tensor as its first input, as far as their order goes.
    pub fn can_read(&self, reader: OperationIndex, tensor: TensorIndex) -> bool {
        let call = self.position(reader).call;
        let is_made = self.maker(tensor).is_none_or(|maker| self.position(maker).call < call);
        let is_gone = self.consumer(tensor).is_some_and(|consumer| consumer < reader);
        let would_consume = self.operation(reader).consumed().is_some();
        is_made && !is_gone && !(would_consume && self.is_read_after(tensor, reader))
    }

    pub(super) fn is_read_after(&self, tensor: TensorIndex, operation: OperationIndex) -> bool {
        self.readers(tensor).any(|reader| reader > operation)
    }

    /// The name that a tensor's memory has after the last call.
    pub(super) fn last_in_memory_of(&self, mut tensor: TensorIndex) -> TensorIndex {
        for (_, operation) in self.operations() {
            if operation.consumed() == Some(tensor) {
                tensor = operation.named_results().next().unwrap_or(tensor);
            }
        }
        tensor
    }

    fn consumer(&self, tensor: TensorIndex) -> Option<OperationIndex> {
        self.operations().find(|(_, it)| it.consumed() == Some(tensor)).map(|(index, _)| index)
    }

    /// Refuses an operation that reads a tensor before it is made, or after it is overwritten.
    pub(super) fn check_order(&self) -> Result<()> {
        let mut is_readable: Vec<_> = self.tensors.iter().map(|it| !it.is_result).collect();
        let mut reader = OperationIndex(0);
        for call in &self.calls {
            for operation in call.operations() {
                let inputs = operation.inputs();
                if let Some(position) = inputs.iter().position(|input| !is_readable[input.0]) {
                    let cause = self.why_unreadable(inputs[position], reader);
                    let problem = Problem::at(operation.input_path(position), cause);
                    return Err(self.at(Owner::Operation(reader), problem));
                }
                reader = reader + 1;
            }
            for operation in call.operations() {
                if let Some(consumed) = operation.consumed() {
                    is_readable[consumed.0] = false;
                }
                for result in operation.named_results() {
                    is_readable[result.0] = true;
                }
            }
        }
        Ok(())
    }

    fn why_unreadable(&self, tensor: TensorIndex, reader: OperationIndex) -> String {
        let name = self.tensor_label(tensor);
        match self.consumer(tensor).filter(|&consumer| consumer < reader) {
            Some(consumer) => format!(
                "\"{name}\" was overwritten in place by {}; read its result, \"{}\", or turn off \
                 its in_place",
                self.path(Owner::Operation(consumer)),
                self.operation_name(consumer)
            ),
            // A file that names the result of a later call is refused as it is read.
            None => format!(
                "\"{name}\" is a result of this same call, whose reductions run side by side; read \
                 it in a later call"
            ),
        }
    }
}
