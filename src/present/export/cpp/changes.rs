//! The lines of C++ that differ between two workloads.

use super::statements;
use crate::core::scenario::Workload;
use similar::{Algorithm, ChangeTag, capture_diff_slices};

#[derive(Clone, Debug, PartialEq)]
pub struct ChangedLine {
    /// Otherwise it is removed.
    pub is_added: bool,
    pub text: String,
}

pub fn changed_lines(before: &Workload, after: &Workload) -> Vec<ChangedLine> {
    let texts = [before, after].map(statements);
    let [old, new] = texts.each_ref().map(|text| text.lines().map(str::trim).collect::<Vec<_>>());
    let edits = capture_diff_slices(Algorithm::Myers, &old, &new);
    let changes = edits.iter().flat_map(|edit| edit.iter_changes(&old, &new));
    changes
        .filter(|change| change.tag() != ChangeTag::Equal)
        .map(|change| ChangedLine {
            is_added: change.tag() == ChangeTag::Insert,
            text: change.value().to_owned(),
        })
        .collect()
}
