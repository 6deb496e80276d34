//! The parts of a workload that share no tensor, with like ones together. Unlike in
//! [`Workload::parts`], the reductions of one `reduceMany` may be in different parts.

use crate::core::index::{CallIndex, OperationIndex, TensorIndex};
use crate::core::scenario::{Call, Part, Tensor, Workload};
use itertools::Itertools;
use std::iter::repeat_n;

/// Parts that are the same workload when each stands alone.
pub struct AlikeParts {
    pub alone: Workload,
    pub parts: Vec<Part>,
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
        let alone = alone(&part, workload, frame.clone());
        match kinds.iter_mut().find(|known| known.alone == alone) {
            Some(known) => known.parts.push(part),
            None => kinds.push(AlikeParts { alone, parts: vec![part] }),
        }
    }
    kinds
}

fn parts(workload: &Workload) -> Vec<Part> {
    let calls = workload.calls.iter().enumerate();
    let call_of =
        calls.flat_map(|(index, call)| repeat_n(CallIndex(index), call.operation_count()));
    let call_of = call_of.collect_vec();
    let mut parts = workload.one_by_one().parts();
    for part in &mut parts {
        part.calls = part.operations.iter().map(|operation| call_of[operation.0]).dedup().collect();
    }
    parts
}

/// A part as a workload of its own, on the target of `frame`. Its tensors have no names or seeds of
/// their own, so parts that would be planned alike are equal.
fn alone(part: &Part, whole: &Workload, mut frame: Workload) -> Workload {
    let anonymous = |(place, &tensor): (usize, &TensorIndex)| Tensor {
        name: Some(format!("x{place}")),
        seed: 0,
        ..whole[tensor].clone()
    };
    frame.tensors = part.tensors.iter().enumerate().map(anonymous).collect();
    frame.calls = part.calls.iter().map(|call| share_of(part, &whole.calls[call.0])).collect();
    frame
}

/// A part's own operations in a call, reading the tensors as the part numbers them.
fn share_of(part: &Part, call: &Call) -> Call {
    let mut share = match call {
        Call::ReduceMany { reductions, accum } => {
            let own = reductions.iter().filter(|it| part.tensors.contains(&it.input));
            Call::ReduceMany { reductions: own.cloned().collect(), accum: *accum }
        }
        _ => call.clone(),
    };
    share.renumber_tensors(|tensor| TensorIndex(part.tensors.partition_point(|&own| own < tensor)));
    share
}
