//! The finding that a plan does not fit, and whether its batch would fit a part at a time.

use super::finding::{Finding, at};
use crate::core::cost::Verdict;
use crate::core::index::{OperationIndex, TensorIndex};
use crate::core::scenario::{Operation, Workload};
use crate::core::study::Study;
use crate::core::words::count;
use crate::present::advise::search::judge;
use crate::present::explain::{self, text};

const PARTS: [usize; 4] = [2, 4, 8, 16];

pub fn memory(study: &Study) -> Option<Finding> {
    let footprint = &study.footprint;
    if footprint.verdict() == Verdict::Fits {
        return None;
    }
    let (short, long) = explain::memory_verdict(study);
    let mut text = text![short, ". ", long];
    if let Some(remedy) = batch_in_parts(&study.workload) {
        text += remedy;
    }
    let culprit = at(footprint.worst.step, footprint.worst.tile);
    Some(Finding { kind: "memory".into(), text, cycles: None, culprit })
}

/// A sentence on the fewest parts in which a lone operation fits, if any will do. Its temporary
/// memory shrinks with the part, though all of its input is still held.
fn batch_in_parts(workload: &Workload) -> Option<String> {
    if !workload.is_single() {
        return None;
    }
    let shape = &workload.input(OperationIndex(0)).shape;
    let worked_along = match workload.operation(OperationIndex(0)) {
        Operation::Reduce(reduce) => reduce.reduced_dims(shape),
        Operation::TopK(top_k) => vec![top_k.ranked_dim(shape)],
        _ => return None,
    };
    let dim = (0..shape.len()).find(|dim| !worked_along.contains(dim) && shape[*dim] > 1)?;
    PARTS.into_iter().filter(|&parts| parts <= shape[dim]).find_map(|parts| {
        let score = judge(in_parts(workload, dim, parts)).filter(|score| score.fits)?;
        let share = if parts == 2 { "Half".into() } else { format!("1/{parts}") };
        Some(format!(
            " {share} of the batch at a time fits: {parts} calls, each on a tensor of its own with \
             up to {} along dimension {dim}, take ≈{} in all.",
            count(shape[dim].div_ceil(parts)),
            score.cycles
        ))
    })
}

/// The operation as a call for each part of one dimension.
fn in_parts(workload: &Workload, dim: usize, parts: usize) -> Workload {
    let mut split = workload.without_values();
    let (whole, call) = (split.tensors.remove(0), split.calls.remove(0));
    for part in 0..parts {
        let mut shape = whole.shape.clone();
        shape[dim] = (whole.shape[dim] + part) / parts;
        let mut tensor = whole.clone();
        tensor.name = Some(format!("part{part}"));
        tensor.reshape(&shape);
        split.tensors.push(tensor);
        split.calls.push(call.clone());
        split.calls[part].renumber_inputs(|_| TensorIndex(part));
    }
    split
}
