//! Every group, and every result, a row each.

use super::{choose_group, group_labels, group_name};
use crate::core::index::OperationIndex;
use crate::core::program::Group;
use crate::core::study::{Selection, Study};
use crate::core::words::{self, count};
use crate::present::explain::{Jump, Section, error_size};

/// `None` for a single operation.
pub fn group_table(study: &Study) -> Option<Section> {
    if study.only_group().is_some() {
        return None;
    }
    let program = &study.program;
    let row = |(index, group): (_, &Group)| {
        let workers = match group.plan().grouping {
            Some(grouping) => grouping.share.workers().map_or("–".into(), count),
            None => "all".into(),
        };
        let name = format!("{}: {}", group_name(program, index), group_labels(study, index)[0]);
        let cells = vec![name, count(group.plan().inputs[0].elements()), workers];
        (cells, Some(choose_group(program, index)))
    };
    let mut section = Section::new("Groups and calls");
    section.table(&["planned as one", "values", "workers"], program.each_group().map(row));
    Some(section)
}

/// Nothing for a single operation, or without values. Choosing a row traces its first element.
pub fn result_table(study: &Study) -> Option<Section> {
    const DIGITS: usize = 6;
    if study.workload.is_single() || !study.has_values() {
        return None;
    }
    let row = |operation: OperationIndex| {
        let result = study.outcomes(operation).remove(0);
        let first = result.values.and_then(|values| values.iter().next());
        let selection = first.map(|_| Selection::Output(study.member(operation).output.first));
        let cells = vec![
            study.workload.operation_label(operation),
            words::shape(&result.shape),
            first.map_or("–".into(), |value| words::value(value, DIGITS)),
            study.errors_of(operation).map_or("–".into(), |errors| error_size(errors.total)),
            study.overflows_of(operation).map_or("–".into(), count),
        ];
        (cells, Some(Jump { selection, ..Jump::choose(operation) }))
    };
    let mut section = Section::new("All results");
    section.table(
        &["result", "shape", "first value", "worst error", "overflows"],
        study.workload.operations().map(|(it, _)| row(it)),
    );
    Some(section)
}
