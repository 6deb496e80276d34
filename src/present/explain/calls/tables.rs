//! The groups of a `reduceMany`, and the results of a short program, a row each.

use super::{choose_group, group_labels, group_name};
use crate::core::index::OperationIndex;
use crate::core::program::Group;
use crate::core::study::{Outcome, Selection, Study};
use crate::core::words::{self, count};
use crate::present::explain::{Jump, Section};

/// The groups of the `reduceMany` that an operation belongs to. It is `None` for any other call.
pub fn group_table(study: &Study, operation: OperationIndex) -> Option<Section> {
    if !study.workload.call_of(operation).is_many() {
        return None;
    }
    let program = &study.program;
    let call = program.group(study.group_of(operation)).call;
    let row = |(index, group): (_, &Group)| {
        let workers = match group.plan().grouping {
            Some(grouping) => grouping.share.workers().map_or("–".into(), count),
            None => "all".into(),
        };
        let name = format!("{}: {}", group_name(program, index), group_labels(study, index)[0]);
        let cells = vec![name, count(group.plan().inputs[0].elements()), workers];
        (cells, Some(choose_group(program, index)))
    };
    let mut section = Section::new("Groups");
    section.table(&["planned as one", "values", "workers"], program.groups_of(call).map(row));
    Some(section)
}

/// Each result of a short program: its value if it is one number, and otherwise its shape. It is
/// `None` for a single operation, or without values. Choosing a row traces its first element.
pub fn result_list(study: &Study) -> Option<Section> {
    const DIGITS: usize = 6;
    let row = |(operation, _)| {
        let Outcome { shape, values, .. } = study.outcomes(operation).remove(0);
        let values = values?;
        let value = match values.words.len() {
            1 => words::value(values.at(0), DIGITS),
            _ => format!("a {} tensor", words::join(shape, " × ")),
        };
        let first = Selection::Output(study.member(operation).output.first);
        let selection = (!values.words.is_empty()).then_some(first);
        let cells = vec![study.workload.operation_label(operation), value];
        Some((cells, Some(Jump { selection, ..Jump::choose(operation) })))
    };
    if study.workload.is_single() || study.is_long_list || !study.has_values() {
        return None;
    }
    let mut section = Section::new("All results");
    section.table(&["result", "value"], study.workload.operations().filter_map(row));
    Some(section)
}
