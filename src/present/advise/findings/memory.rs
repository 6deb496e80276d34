//! The finding that a plan does not fit, and whether its batch would fit a part at a time.

use super::finding::{Finding, at};
use crate::core::cost::Verdict;
use crate::core::index::OperationIndex;
use crate::core::scenario::Workload;
use crate::core::study::Study;
use crate::core::words::count;
use crate::present::advise::search::batch::{self, BatchParts};
use crate::present::advise::search::judge;
use crate::present::explain::{self, text};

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
    batch::ways_to_cut(workload).into_iter().find_map(|way| {
        let score = judge(batch::in_parts(workload, way)).filter(|score| score.fits)?;
        let BatchParts { dim, count: parts } = way;
        let share = if parts == 2 { "Half".into() } else { format!("1/{parts}") };
        Some(format!(
            " {share} of the batch at a time fits: {parts} calls, each on a tensor of its own with \
             up to {} along dimension {dim}, take ≈{} in all.",
            count(workload.input(OperationIndex(0)).shape[dim].div_ceil(parts)),
            score.cycles
        ))
    })
}
