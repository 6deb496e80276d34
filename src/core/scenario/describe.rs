//! What a workload and its parts are called.

use super::{Operation, Tensors, Workload};
use crate::core::index::{CallIndex, OperationIndex, TensorIndex};
use crate::core::words::{capitalised, plural};
use itertools::Itertools;

impl Operation<'_> {
    /// The name of its result, or else its label.
    pub fn name(self, workload: &Workload) -> String {
        match self.named_results().next() {
            Some(result) => workload.tensor_label(result),
            None => self.label(workload),
        }
    }
}

impl Workload {
    pub fn title_or_description(&self) -> String {
        self.title.clone().unwrap_or_else(|| self.describe())
    }

    /// The calls and their target, in one line.
    pub fn describe(&self) -> String {
        let mark = if self.planner.is_poplibs() { "" } else { " (what if: not PopLibs' plan)" };
        capitalised(&self.describe_calls()) + mark
    }

    fn describe_calls(&self) -> String {
        let target = self.target.describe();
        if self.is_single() {
            return format!("{}, {target}", self.operation(OperationIndex(0)).describe(self));
        }
        let calls = match &self.calls[..] {
            [only] if only.is_many() => only.label(),
            calls => plural(calls.len(), "call"),
        };
        let tensors = match self.given_tensors().exactly_one() {
            Ok((_, only)) => only.in_words(),
            Err(several) => plural(several.count(), "tensor"),
        };
        format!("{calls} over {tensors}, {target}")
    }

    /// A tensor's name, or else its number.
    pub fn tensor_label(&self, tensor: TensorIndex) -> String {
        Tensors::label(self, tensor)
    }

    /// `mean of x over [1]`.
    pub fn operation_label(&self, operation: OperationIndex) -> String {
        self.operation(operation).label(self)
    }

    /// The name of an operation's result, or else its label.
    pub fn operation_name(&self, operation: OperationIndex) -> String {
        self.operation(operation).name(self)
    }

    /// The PopLibs function that a call is.
    pub fn call_label(&self, call: CallIndex) -> String {
        self.calls[call.0].label()
    }
}
