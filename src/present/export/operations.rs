//! The table of operations as CSV, with a row for each operation in the order in which they run.

use super::sweep::inert;
use crate::core::ipu::{Bytes, Cycles, ElementType};
use crate::core::words;
use crate::present::explain::{HalfRuns, OperationTable, ValueSource};
use serde::Serialize;

/// The fields' names are the table's header. Those about half are empty if it was not tried.
#[derive(Serialize)]
struct Row<'a> {
    operation: usize,
    name: String,
    kind: &'a str,
    shape: String,
    #[serde(rename = "type")]
    element: ElementType,
    estimated_cycles: Cycles,
    share_of_cycles: f64,
    estimated_peak_bytes: Bytes,
    values: &'static str,
    half_error: Option<f64>,
    half_relative_error: Option<f64>,
    half_overflows: Option<usize>,
    half_wrong_picks: Option<usize>,
    half_headroom: Option<f64>,
    problem: Option<String>,
}

pub fn operations_csv(table: &OperationTable, runs: &HalfRuns) -> String {
    const INFALLIBLE: &str = "memory takes every write";
    let mut writer = csv::Writer::from_writer(Vec::new());
    for line in table.each_line(runs) {
        let row = table.row(line.first);
        let problem = runs.get(&line.first).and_then(|run| run.as_ref().err());
        let record = Row {
            operation: line.first.0 + 1,
            name: inert(&row.name),
            kind: &row.kind,
            shape: words::shape(&row.shape),
            element: row.element,
            estimated_cycles: line.cycles,
            share_of_cycles: table.share(&line),
            estimated_peak_bytes: line.peak,
            values: match row.values {
                ValueSource::Given => "given",
                ValueSource::Seeded => "seeded",
                ValueSource::Missing => "none",
            },
            half_error: line.half.map(|run| run.error),
            half_relative_error: line.half.map(|run| run.relative_error),
            half_overflows: line.half.map(|run| run.overflows),
            half_wrong_picks: line.half.map(|run| run.misplaced),
            half_headroom: line.half.and_then(|run| run.headroom()),
            problem: problem.map(|problem| inert(&problem.cause)),
        };
        writer.serialize(record).expect(INFALLIBLE);
    }
    String::from_utf8(writer.into_inner().expect(INFALLIBLE)).expect("every cell is text")
}
