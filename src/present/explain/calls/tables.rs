//! The groups of a `reduceMany`, and the results of its reductions, a row each.

use super::{choose_group, group_labels, group_name};
use crate::core::index::OperationIndex;
use crate::core::program::Group;
use crate::core::study::{Selection, Study};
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

/// The results that are one number each, such as norms. It is `None` for a single operation, or if
/// there are none. Choosing a row traces that number.
pub fn scalar_results(study: &Study) -> Option<Section> {
    const DIGITS: usize = 6;
    let row = |(operation, _)| {
        let group = study.simulated_group(study.group_of(operation))?;
        let output = Some(&study.member(operation).output).filter(|it| it.range().len() == 1)?;
        let value = group.simulation.as_ref()?.outputs[0].at(output.first.0);
        let cells = vec![study.workload.operation_name(operation), words::value(value, DIGITS)];
        let selection = Some(Selection::Output(output.first));
        Some((cells, Some(Jump { selection, ..Jump::choose(operation) })))
    };
    let rows: Vec<_> = study.workload.operations().filter_map(row).collect();
    if study.workload.is_single() || rows.is_empty() {
        return None;
    }
    let mut section = Section::new("Results that are one number");
    section.table(&["result", "value"], rows);
    Some(section)
}
