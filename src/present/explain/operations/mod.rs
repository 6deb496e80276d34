//! The table of operations: what each costs, and what half precision does to it.
//!
//! The page, the command line's text and the CSV all show these rows. The costs come with the plan.
//! The runs in half take far longer, so they are kept apart and filled in as they arrive.

mod arrange;
mod columns;
mod finding;
mod rows;
mod table_column;

pub use arrange::{LineKind, Rearrangement, SortOrder, TableLine, TableOptions};
pub use rows::{OperationRow, OperationTable, ValueSource};
pub use table_column::TableColumn;

use super::Section;
use crate::core::index::OperationIndex;
use crate::core::problem::Result;
use crate::core::study::HalfRun;
use std::collections::BTreeMap;

/// For each operation that has been tried in half, its run or why it could not be run.
pub type HalfRuns = BTreeMap<OperationIndex, Result<HalfRun>>;

/// The table as the command line prints it. Without `runs`, it has only the costs.
pub fn operations_section(table: &OperationTable, runs: Option<&HalfRuns>) -> Section {
    let no_runs = HalfRuns::new();
    let columns = table.columns(runs.is_some());
    let mut section = Section::new("Operations");
    section.text(table.headline(runs.unwrap_or(&no_runs)) + ".");
    if let Some(runs) = runs {
        section.text(table.other_findings(runs));
    }
    let open = table.rows.iter().map(|row| row.family).collect();
    let arrangement = TableOptions { open, ..TableOptions::default() };
    let row = |line: TableLine| {
        let mut cells: Vec<_> = columns.iter().map(|&column| table.cell(&line, column)).collect();
        if line.kind == LineKind::Folded {
            cells[0].insert_str(0, "  ");
        }
        (cells, None)
    };
    let head: Vec<_> = columns.iter().map(|column| column.heading().to_lowercase()).collect();
    let lines = table.lines(runs.unwrap_or(&no_runs), &arrangement);
    section.table(&head.iter().map(String::as_str).collect::<Vec<_>>(), lines.into_iter().map(row));
    section.note(table.assumptions());
    for (name, meaning) in table.terms(&columns) {
        section.note(format!("{name}: {meaning}."));
    }
    section
}
