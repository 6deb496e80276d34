//! What each column of the table says, and how it sorts.

use super::{LineKind, OperationRow, OperationTable, SortOrder, TableColumn, TableLine};
use crate::core::layout::shape;
use crate::core::study::HalfRun;
use crate::core::words::{self, count, plural};
use std::cmp::Ordering;

impl SortOrder {
    pub fn is_ascending(self) -> bool {
        matches!(self.column, TableColumn::Name | TableColumn::Headroom) != self.is_reversed
    }
}

impl OperationRow {
    pub fn shape_words(&self) -> String {
        if self.shape.is_empty() { "scalar".into() } else { words::join(&self.shape, " × ") }
    }
}

impl OperationTable {
    /// The columns about half are left out if they are not wanted, or would stay empty.
    pub fn columns(&self, wants_half: bool) -> Vec<TableColumn> {
        let has_half = wants_half && self.with_values().next().is_some();
        TableColumn::ALL.iter().copied().filter(|it| has_half || !it.is_about_half()).collect()
    }

    pub fn cell(&self, line: &TableLine, column: TableColumn) -> String {
        let row = self.row(line.first);
        let is_fold = matches!(line.kind, LineKind::Fold { .. });
        match (column, line.half) {
            (TableColumn::Name, _) if is_fold => format!("{} × {}", count(line.count), row.kind),
            (TableColumn::Name, _) => row.name.clone(),
            (TableColumn::Shape, _) => row.shape_words(),
            (TableColumn::Cycles, _) => format!("≈{}", count(line.cycles.0)),
            (TableColumn::Share, _) => percentage(self.share(line)),
            (TableColumn::Memory, _) => format!("≈{}", line.peak.short()),
            (TableColumn::Overflows, Some(_)) if is_fold && line.overflowing > 0 => {
                format!("in {} of {}", count(line.overflowing), count(line.count))
            }
            _ if line.is_pending => "…".into(),
            (_, None) => "–".into(),
            (TableColumn::Error, Some(run)) => error_words(run),
            (TableColumn::Overflows, Some(HalfRun { overflows: 0, .. })) => "0".into(),
            (TableColumn::Overflows, Some(run)) => plural(run.overflows, "result"),
            (TableColumn::Headroom, Some(run)) => match run.headroom() {
                None => "–".into(),
                Some(0.0) => "none".into(),
                Some(factor) => format!("{}×", words::value(rounded_down(factor), 2)),
            },
        }
    }

    /// What follows a line's name: its kind, or the names that a fold runs from and to.
    pub fn about_line(&self, line: &TableLine) -> String {
        let (first, last) = (self.row(line.first), self.row(line.last));
        match line.kind {
            LineKind::Alone => first.kind.clone(),
            LineKind::Fold { .. } if line.count == 2 => format!("{}, {}", first.name, last.name),
            LineKind::Fold { .. } => format!("{} to {}", first.name, last.name),
            LineKind::Folded => String::new(),
        }
    }

    /// A line's fraction of all the operations' cycles.
    pub fn share(&self, line: &TableLine) -> f64 {
        line.cycles.0 as f64 / self.cycles.0.max(1) as f64
    }

    /// Lines that have nothing in the column come last, and equal ones stay in the order they run.
    pub(super) fn compare(
        &self,
        a: &TableLine,
        b: &TableLine,
        order: Option<SortOrder>,
    ) -> Ordering {
        let Some(order) = order else { return a.first.cmp(&b.first) };
        let ordering = match (self.number(a, order.column), self.number(b, order.column)) {
            (Some(a), Some(b)) if order.is_ascending() => a.total_cmp(&b),
            (Some(a), Some(b)) => b.total_cmp(&a),
            (a, b) => b.is_some().cmp(&a.is_some()),
        };
        ordering.then(a.first.cmp(&b.first))
    }

    /// What a cell sorts by. Names sort in the order in which they run, which puts `h.2` before `h.10`.
    fn number(&self, line: &TableLine, column: TableColumn) -> Option<f64> {
        Some(match column {
            TableColumn::Name => line.first.0 as f64,
            TableColumn::Shape => shape::elements(&self.row(line.first).shape) as f64,
            TableColumn::Cycles | TableColumn::Share => line.cycles.0 as f64,
            TableColumn::Memory => line.peak.0 as f64,
            // A wrong index is wholly wrong, however near its key is.
            TableColumn::Error => line.half?.relative_error.max(line.half?.misplaced as f64),
            TableColumn::Overflows => line.half?.overflows as f64,
            TableColumn::Headroom => line.half?.headroom()?,
        })
    }
}

pub(super) fn error_words(run: HalfRun) -> String {
    match run.relative_error {
        f64::INFINITY => "∞".into(),
        _ if run.misplaced > 0 => plural(run.misplaced, "wrong pick"),
        0.0 => "exact".into(),
        fraction => percentage(fraction),
    }
}

/// Keeps two significant digits of a positive number, and never makes it larger.
fn rounded_down(number: f64) -> f64 {
    let unit = libm::pow(10.0, libm::log10(number).floor() - 1.0);
    (number / unit).floor() * unit
}

/// Two significant digits, so that one of many small shares is not rounded to nothing.
fn percentage(fraction: f64) -> String {
    const LEAST: f64 = 0.001;
    match 100.0 * fraction {
        percent if percent > 0.0 && percent < LEAST => format!("<{LEAST}%"),
        percent => format!("{}%", words::value(percent, 2)),
    }
}
