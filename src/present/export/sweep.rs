//! A sweep as CSV, with a row for each plan.

use crate::core::problem::Result;
use crate::present::advise::Figures;

const COLUMNS: [&str; 7] = [
    "cycles",
    "startup_cycles",
    "exchange_bytes",
    "worst_tile_bytes",
    "memory",
    "is_poplibs_plan",
    "problem",
];

pub struct SweptRow {
    /// One for each key that is varied.
    pub values: Vec<String>,
    pub outcome: Result<Figures>,
}

pub fn sweep_csv(keys: &[&str], rows: &[SweptRow]) -> Vec<u8> {
    const INFALLIBLE: &str = "memory takes every write";
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(keys.iter().chain(&COLUMNS).map(|name| inert(name))).expect(INFALLIBLE);
    for SweptRow { values, outcome } in rows {
        let cells = values.iter().cloned().chain(outcome_cells(outcome));
        table.write_record(cells.map(|cell| inert(&cell))).expect(INFALLIBLE);
    }
    table.into_inner().expect(INFALLIBLE)
}

fn outcome_cells(outcome: &Result<Figures>) -> [String; COLUMNS.len()] {
    match outcome {
        Ok(figures) => [
            figures.cycles.0.to_string(),
            figures.start_up.0.to_string(),
            figures.exchanged.0.to_string(),
            figures.worst_tile_bytes.0.to_string(),
            figures.verdict.to_string(),
            figures.is_poplibs_plan.to_string(),
            String::new(),
        ],
        Err(problem) => {
            let mut cells: [String; COLUMNS.len()] = Default::default();
            cells[COLUMNS.len() - 1] = problem.to_string();
            cells
        }
    }
}

/// A spreadsheet would take text that begins with a sign for a formula.
pub(super) fn inert(cell: &str) -> String {
    let is_formula =
        cell.trim_start().starts_with(['=', '+', '-', '@']) && cell.parse::<f64>().is_err();
    if is_formula { format!("'{cell}") } else { cell.to_owned() }
}
