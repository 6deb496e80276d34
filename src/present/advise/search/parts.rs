//! The parts of a workload: sets of operations that share no tensor with any other set.

use crate::core::index::{OperationIndex, TensorIndex};
use crate::core::scenario::{Call, Operation, Tensor, Workload};
use itertools::Itertools;
use std::collections::BTreeMap;

/// Its tensors and its operations are each in the workload's order.
#[derive(Default)]
pub struct WorkloadPart {
    pub tensors: Vec<TensorIndex>,
    pub operations: Vec<OperationIndex>,
}

pub fn parts(workload: &Workload) -> Vec<WorkloadPart> {
    // Each tensor is labelled with the lowest tensor that it is connected to.
    let mut labels = (0..workload.tensors.len()).map(TensorIndex).collect_vec();
    for (_, operation) in workload.operations() {
        let joined =
            tensors_of(operation).map(|tensor| labels[tensor.0]).sorted().dedup().collect_vec();
        if let [lowest, others @ ..] = &joined[..]
            && !others.is_empty()
        {
            labels
                .iter_mut()
                .filter(|label| others.contains(label))
                .for_each(|label| *label = *lowest);
        }
    }
    let mut parts = BTreeMap::<TensorIndex, WorkloadPart>::new();
    for (index, operation) in workload.operations() {
        parts.entry(labels[operation.input().0]).or_default().operations.push(index);
    }
    for (tensor, _) in workload.each_tensor() {
        parts.entry(labels[tensor.0]).and_modify(|part| part.tensors.push(tensor));
    }
    parts.into_values().collect()
}

fn tensors_of(operation: Operation) -> impl Iterator<Item = TensorIndex> {
    operation.inputs().into_iter().chain(operation.named_results())
}

impl WorkloadPart {
    /// The part as a workload of its own. Its tensors have no names or seeds of their own, so
    /// parts that would be planned alike are equal.
    pub fn alone(&self, whole: &Workload) -> Workload {
        let anonymous = |(place, &tensor): (usize, &TensorIndex)| Tensor {
            name: Some(format!("x{place}")),
            seed: 0,
            ..whole[tensor].clone()
        };
        let calls = self.operations.iter().map(|&operation| whole.position(operation).call).dedup();
        let mut alone = whole.alone(self.operations[0]);
        alone.tensors = self.tensors.iter().enumerate().map(anonymous).collect();
        alone.calls = calls.map(|call| self.share_of(&whole.calls[call.0])).collect();
        alone
    }

    /// The part's own operations in a call, reading the tensors as the part numbers them.
    fn share_of(&self, call: &Call) -> Call {
        let mut share = match call {
            Call::ReduceMany { reductions, accum } => {
                let own = reductions.iter().filter(|it| self.tensors.contains(&it.input));
                Call::ReduceMany { reductions: own.cloned().collect(), accum: *accum }
            }
            _ => call.clone(),
        };
        share.renumber_tensors(|tensor| {
            TensorIndex(self.tensors.partition_point(|&own| own < tensor))
        });
        share
    }
}
