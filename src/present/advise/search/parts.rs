//! The parts of a workload: sets of operations that share no tensor with any other set.

use crate::core::index::{CallIndex, OperationIndex, TensorIndex};
use crate::core::scenario::{Call, Tensor, Workload};
use itertools::Itertools;
use std::collections::BTreeMap;

/// Each list is in the workload's order.
#[derive(Default)]
pub struct OperationSet {
    pub tensors: Vec<TensorIndex>,
    pub operations: Vec<OperationIndex>,
    pub calls: Vec<CallIndex>,
}

/// Parts that are the same workload when each stands alone.
pub struct AlikeParts {
    pub alone: Workload,
    pub parts: Vec<OperationSet>,
}

impl AlikeParts {
    /// The operations of all the parts.
    pub fn operations(&self) -> impl Iterator<Item = OperationIndex> {
        self.parts.iter().flat_map(|part| &part.operations).copied()
    }
}

pub fn alike_parts(workload: &Workload) -> Vec<AlikeParts> {
    let frame = workload.alone(OperationIndex(0));
    let mut kinds: Vec<AlikeParts> = Vec::new();
    for part in parts(workload) {
        let alone = part.alone(workload, frame.clone());
        match kinds.iter_mut().find(|known| known.alone == alone) {
            Some(known) => known.parts.push(part),
            None => kinds.push(AlikeParts { alone, parts: vec![part] }),
        }
    }
    kinds
}

fn parts(workload: &Workload) -> Vec<OperationSet> {
    // Each tensor links to a lower tensor of its part, and the lowest links to itself.
    let mut links = (0..workload.tensors.len()).map(TensorIndex).collect_vec();
    for (_, operation) in workload.operations() {
        let tensors = operation.inputs().into_iter().chain(operation.named_results());
        let joined = tensors.map(|tensor| lowest(&links, tensor)).sorted().collect_vec();
        joined.iter().for_each(|tensor| links[tensor.0] = joined[0]);
    }
    let mut parts = BTreeMap::<TensorIndex, OperationSet>::new();
    let mut index = OperationIndex(0);
    for (call, own) in workload.calls.iter().enumerate() {
        for operation in own.operations() {
            let part = parts.entry(lowest(&links, operation.input())).or_default();
            part.operations.push(index);
            if part.calls.last() != Some(&CallIndex(call)) {
                part.calls.push(CallIndex(call));
            }
            index = index + 1;
        }
    }
    for (tensor, _) in workload.each_tensor() {
        parts.entry(lowest(&links, tensor)).and_modify(|part| part.tensors.push(tensor));
    }
    parts.into_values().collect()
}

fn lowest(links: &[TensorIndex], mut tensor: TensorIndex) -> TensorIndex {
    while links[tensor.0] != tensor {
        tensor = links[tensor.0];
    }
    tensor
}

impl OperationSet {
    /// The part as a workload of its own, on the target of `frame`. Its tensors have no names or
    /// seeds of their own, so parts that would be planned alike are equal.
    fn alone(&self, whole: &Workload, mut frame: Workload) -> Workload {
        let anonymous = |(place, &tensor): (usize, &TensorIndex)| Tensor {
            name: Some(format!("x{place}")),
            seed: 0,
            ..whole[tensor].clone()
        };
        frame.tensors = self.tensors.iter().enumerate().map(anonymous).collect();
        frame.calls = self.calls.iter().map(|call| self.share_of(&whole.calls[call.0])).collect();
        frame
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
