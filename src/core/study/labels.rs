//! The word that goes with each value, such as the token that a logit scores.
//!
//! A tensor's labels run along its last dimension. They pass to any result that keeps that
//! dimension, and they go wherever a top-k takes its keys.

use super::Study;
use crate::core::index::{OperationIndex, SeenIndex, TensorIndex};
use crate::core::layout::shape;
use crate::core::scenario::{Files, Operation, Tensor, Workload};
use std::rc::Rc;

/// Where each tensor and each operation's result gets its labels, if it has any.
#[derive(Default)]
pub(super) struct LabelSources {
    of_tensors: Vec<Option<Source>>,
    of_results: Vec<Option<Source>>,
}

#[derive(Clone)]
enum Source {
    /// A word for each place along the last dimension.
    Words(Rc<[String]>),
    /// Each value has the label of the key of this top-k that it came from.
    Ranked(OperationIndex),
    /// Each value has the label of the one that it was computed from in this input.
    Input { input: TensorIndex, result_shape: Vec<usize> },
}

impl LabelSources {
    pub fn of(workload: &Workload, files: &Files) -> Self {
        let own = |(index, tensor): (_, &Tensor)| {
            let listed = tensor.labels.as_deref().map(Rc::from);
            let words = listed.or_else(|| files.get(&index)?.labels.clone())?;
            (tensor.shape.last() == Some(&words.len())).then_some(Source::Words(words))
        };
        let mut labels =
            Self { of_tensors: workload.each_tensor().map(own).collect(), of_results: Vec::new() };
        for (index, operation) in workload.operations() {
            let mut inputs = operation.inputs().into_iter();
            let source =
                inputs.find_map(|input| labels.passed_on(workload, index, operation, input));
            for result in operation.named_results() {
                labels.of_tensors[result.0].clone_from(&source);
            }
            labels.of_results.push(source);
        }
        labels
    }

    /// The labels that one of an operation's inputs gives to its result.
    fn passed_on(
        &self,
        workload: &Workload,
        index: OperationIndex,
        operation: Operation,
        input: TensorIndex,
    ) -> Option<Source> {
        let source = self.of_tensors[input.0].as_ref()?;
        let shape = &workload[input].shape;
        let result_shape = operation.result(workload).shape;
        let keeps_last = match operation {
            Operation::TopK(_) => return Some(Source::Ranked(index)),
            Operation::Reduce(reduce) => !reduce.reduced_dims(shape).contains(&(shape.len() - 1)),
            _ => result_shape.last() == shape.last(),
        };
        match source {
            _ if !keeps_last => None,
            Source::Words(_) => Some(source.clone()),
            // After a top-k each row has labels of its own, so a sum of rows has none.
            _ => operation.keeps_layout().then_some(Source::Input { input, result_shape }),
        }
    }
}

impl Study {
    /// The label of an element of a tensor. It is `None` until the study has values.
    pub fn label(&self, tensor: TensorIndex, element: SeenIndex) -> Option<&str> {
        self.follow_label(self.labels.of_tensors.get(tensor.0)?.as_ref()?, element)
    }

    /// The label of an element of an operation's result, whether or not that has a name.
    pub fn result_label(&self, operation: OperationIndex, element: SeenIndex) -> Option<&str> {
        self.follow_label(self.labels.of_results.get(operation.0)?.as_ref()?, element)
    }

    fn follow_label<'a>(
        &'a self,
        mut source: &'a Source,
        mut element: SeenIndex,
    ) -> Option<&'a str> {
        loop {
            let input = match source {
                Source::Words(words) => return Some(&words[element.0.checked_rem(words.len())?]),
                Source::Ranked(operation) => {
                    let ranking = self.simulated_group(self.group_of(*operation))?;
                    element = ranking.key_in_result_at(element)?;
                    self.workload.operation(*operation).input()
                }
                Source::Input { input, result_shape } => {
                    let shape = &self.workload[*input].shape;
                    element = SeenIndex(shape::before_broadcast(shape, result_shape, element.0));
                    *input
                }
            };
            source = self.labels.of_tensors[input.0].as_ref()?;
        }
    }
}
