//! A lone operation's batch done in parts, which needs less temporary memory at a time.

use crate::core::index::{OperationIndex, TensorIndex};
use crate::core::scenario::{Operation, Workload};
use serde::{Deserialize, Serialize};

const COUNTS: [usize; 4] = [2, 4, 8, 16];

/// One dimension of the input is cut into parts. Each part is a tensor and a call of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BatchParts {
    pub dim: usize,
    pub count: usize,
}

/// The ways to cut the batch, from the fewest parts. There are none unless the workload is one
/// reduction or top-k.
pub fn ways_to_cut(workload: &Workload) -> Vec<BatchParts> {
    let shape = &workload.input(OperationIndex(0)).shape;
    let worked_along = match workload.operation(OperationIndex(0)) {
        _ if !workload.is_single() => return Vec::new(),
        Operation::Reduce(reduce) => reduce.reduced_dims(shape),
        Operation::TopK(top_k) => vec![top_k.ranked_dim(shape)],
        Operation::Conv(_) | Operation::Map(_) | Operation::Layer(_) => return Vec::new(),
    };
    let is_batch = |dim: &usize| !worked_along.contains(dim) && shape[*dim] > 1;
    let Some(dim) = (0..shape.len()).find(is_batch) else { return Vec::new() };
    let counts = COUNTS.into_iter().filter(|&count| count <= shape[dim]);
    counts.map(|count| BatchParts { dim, count }).collect()
}

/// The workload's one operation as a call for each part. Any values that it lists are left out.
pub fn in_parts(workload: &Workload, BatchParts { dim, count }: BatchParts) -> Workload {
    let mut split = workload.without_values();
    let whole = split.input(OperationIndex(0)).clone();
    let call = split.calls.remove(0);
    split.tensors.clear();
    for part in 0..count {
        let mut shape = whole.shape.clone();
        shape[dim] = (whole.shape[dim] + part) / count;
        let mut tensor = whole.clone();
        tensor.name = Some(format!("part{}", part + 1));
        tensor.seed = whole.seed.wrapping_add(part as u32);
        tensor.reshape(&shape);
        split.tensors.push(tensor);
        split.calls.push(call.clone());
        split.calls[part].renumber_inputs(|_| TensorIndex(part));
    }
    split
}
