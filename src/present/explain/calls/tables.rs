//! Every group, and every result, a row each.

use super::{group_labels, group_name};
use crate::core::index::OperationIndex;
use crate::core::program::Group;
use crate::core::study::{Selection, Study};
use crate::core::words::{self, count};
use crate::present::explain::{Jump, Section, error_size};

/// Nothing for a single operation.
pub fn group_table(study: &Study) -> Option<Section> {
    let schedule = study.routine.schedule()?;
    let row = |((index, group), part): ((_, &Group), &Study)| {
        let workers = match group.grouping {
            Some(grouping) => grouping.share.workers().map_or("–".into(), count),
            None => "all".into(),
        };
        let name = format!("{}: {}", group_name(schedule, index), group_labels(part)[0]);
        let cells = vec![name, count(part.routine.inputs[0].elements()), workers];
        (cells, Some(Jump::choose(part.routine.members[0].operation)))
    };
    let mut section = Section::new("Groups and calls");
    section.table(
        &["planned as one", "values", "workers"],
        schedule.each_group().zip(&study.groups).map(row),
    );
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
            words::shape(&result.port.shape),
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
