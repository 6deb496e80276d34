//! What a workload and its parts are called.

use super::{Call, Settings, Workload};
use crate::core::index::{CallIndex, OperationIndex, TensorIndex};
use crate::core::scenario::Dim;
use crate::core::words::{self, plural, printable};

impl Workload {
    pub fn title_or_description(&self) -> String {
        self.title.clone().unwrap_or_else(|| self.describe())
    }

    /// The calls and their target, in one line.
    pub fn describe(&self) -> String {
        let mark = if self.planner.is_poplibs() { "" } else { " (what if: not PopLibs' plan)" };
        self.describe_calls() + mark
    }

    fn describe_calls(&self) -> String {
        let first = self.scenario_to_plan(OperationIndex(0));
        if self.is_single() {
            return first.describe();
        }
        let calls = match &self.calls[..] {
            [only] if only.is_many => self.call_label(CallIndex(0)),
            calls => plural(calls.len(), "call"),
        };
        let tensors = match &self.tensors[..] {
            [only] => format!("{} {}", only.tensor.element, words::shape(&only.tensor.shape)),
            tensors => plural(tensors.len(), "tensor"),
        };
        format!("{calls} over {tensors}, {}", first.describe_target())
    }

    /// Its name, or else its number.
    pub fn tensor_label(&self, tensor: TensorIndex) -> String {
        match &self.tensors[tensor.0].name {
            Some(name) => printable(name),
            None => format!("tensor {}", tensor + 1),
        }
    }

    /// `mean of x over [1]`.
    pub fn operation_label(&self, operation: OperationIndex) -> String {
        let entry = self.entry(operation);
        let tensor = self.tensor_label(entry.tensor);
        let shape = &self.tensors[entry.tensor.0].tensor.shape;
        match &entry.settings {
            Settings::Reduce(reduce) => {
                let dims = Dim::indices(&reduce.dims, shape.len());
                if (0..shape.len()).all(|dim| dims.contains(&dim)) {
                    format!("{} of {tensor}", reduce.op)
                } else {
                    format!("{} of {tensor} over {}", reduce.op, words::shape(&dims))
                }
            }
            Settings::Conv(_) => format!("sum of partials {tensor}"),
            Settings::TopK(top_k) => match top_k.k {
                Some(k) => format!("top {} of {tensor}", words::count(k)),
                None => format!("sort of {tensor}"),
            },
        }
    }

    /// The PopLibs function that a call is.
    pub fn call_label(&self, call: CallIndex) -> String {
        let Call { is_many, entries } = &self.calls[call.0];
        match &entries[0].settings {
            _ if *is_many => format!("reduceMany ({})", plural(entries.len(), "reduction")),
            Settings::Reduce(reduce) if reduce.output_mapping.is_some() => {
                "reduceWithOutput".into()
            }
            Settings::Reduce(_) => "reduce".into(),
            Settings::Conv(_) => "multiStageGroupedReduce".into(),
            Settings::TopK(_) => "topK".into(),
        }
    }
}
