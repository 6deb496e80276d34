//! The whole scenario as text, which can be edited beside the plan.

use super::{Document, Store};
use crate::core::problem::Result;
use crate::core::scenario::Workload;

/// The id of the field that holds the whole scenario.
pub const SCENARIO: &str = "$";

/// A scenario that lists more values and ranges than this would be slow to edit as text.
const MOST_ITEMS: usize = 10_000;

impl Store {
    /// What has been typed, or else the document. It is `None` if that is too long to edit.
    pub fn scenario_text(&self) -> Option<String> {
        let workload = &self.document().workload;
        let written =
            || (listed_items(workload) <= MOST_ITEMS).then(|| workload.to_readable_json());
        self.draft(SCENARIO).map(|draft| draft.text).or_else(written)
    }
}

fn listed_items(workload: &Workload) -> usize {
    let copies = workload.tensors.iter().filter_map(|it| it.copy_to.as_ref()?.mapping.as_ref());
    let inputs = workload.tensors.iter().filter_map(|it| it.mapping.as_ref());
    let ranges = inputs.chain(copies).map(|mapping| mapping.listed_ranges());
    let of_operations = workload.operations().map(|(_, operation)| {
        let initial = operation.reduce().and_then(|reduce| reduce.initial.as_ref());
        let values = initial.or(operation.top_k().and_then(|top_k| top_k.values.as_ref()));
        values.map_or(0, Vec::len) + operation.output_mapping().map_or(0, |it| it.listed_ranges())
    });
    let data = workload.tensors.iter().filter_map(|it| it.data.as_ref()).map(Vec::len);
    let labels = workload.tensors.iter().filter_map(|it| it.labels.as_ref()).map(Vec::len);
    ranges.chain(labels).chain(of_operations).chain(data).sum()
}

impl Document {
    /// A tensor names its file in the text, so the data follows it wherever it is moved.
    pub(super) fn replace_scenario(&mut self, text: &str) -> Result<()> {
        let mut workload = Workload::parse_unchecked(text)?;
        for tensor in &mut workload.tensors {
            // Values that have been typed take the place of a file.
            if tensor.data.is_some() || tensor.sample.is_some() {
                tensor.file = None;
                tensor.array = None;
            }
        }
        if workload.operation_count() != self.workload.operation_count() {
            self.shelves.clear();
        }
        self.workload = workload;
        self.unread = None;
        Ok(())
    }
}
