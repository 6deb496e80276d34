//! The part of a piece that there is room to show: a few rows of a few columns, around the followed value.

use crate::core::funnel::{PieceColumn, ReadCell};
use crate::core::layout::ranges;
use crate::present::draw::followed::Followed;
use itertools::Itertools;
use std::ops::Range;

pub struct Excerpt {
    pub rows: Range<usize>,
    /// The followed column is the first. The others' rows come from the same tiles as its own, so
    /// one label serves a whole row.
    pub columns: Vec<ShownColumn>,
    /// How many of the piece's columns are left out.
    pub hidden_columns: usize,
}

pub struct ShownColumn {
    pub whole: PieceColumn,
    /// One for each row that is shown.
    pub cells: Vec<(ReadCell, Option<f64>)>,
    /// What the output held before, if this piece updates it.
    pub old: Option<f64>,
    pub result: Option<f64>,
}

impl Excerpt {
    /// `lines` includes one for each run of rows that is left out.
    pub fn of(followed: &Followed, lines: usize, most_columns: usize) -> Self {
        /// Columns that do not line up are passed over, but not for ever.
        const MOST_TRIED: usize = 24;
        let hop = followed.hop();
        let rows = window(hop.column.rows(), lines, hop.row.unwrap_or(0));
        let all = hop.close_up.columns();
        let own = hop.column.column;
        let later = all.iter().flat_map(|run| run.start.max(own)..run.end);
        let earlier = all.iter().cloned().flatten().take_while(|&column| column < own);
        let mut columns: Vec<ShownColumn> = Vec::new();
        for column in later.chain(earlier).take(MOST_TRIED) {
            if columns.len() == most_columns {
                break;
            }
            let shown = ShownColumn::of(followed, column, rows.clone());
            let fits =
                |it: &ShownColumn| columns.first().is_none_or(|first| it.lines_up_with(first));
            columns.extend(shown.filter(fits));
        }
        Self { rows, hidden_columns: ranges::total(&all) - columns.len(), columns }
    }

    pub fn values(&self) -> Vec<f64> {
        let mut values = Vec::new();
        for column in &self.columns {
            values.extend(column.cells.iter().filter_map(|&(_, value)| value));
            values.extend([column.old, column.result].into_iter().flatten());
        }
        values
    }

    /// The followed column's operand in one of the rows that are shown.
    pub fn operand(&self, row: usize) -> ReadCell {
        let (operand, _) = self.columns[0].cells[row - self.rows.start];
        operand
    }
}

impl ShownColumn {
    /// `None` unless the column has as many rows as the followed one.
    fn of(followed: &Followed, column: usize, rows: Range<usize>) -> Option<Self> {
        let hop = followed.hop();
        let whole = hop.close_up.column(column).filter(|it| it.rows() == hop.column.rows())?;
        let cell = |row| {
            let operand = hop.close_up.operand(&whole, row);
            (operand, followed.value(operand.cell, operand.read_at))
        };
        let simulation = followed.subject.study.simulation.as_ref();
        let old_outputs = simulation.and_then(|run| run.inputs.get(1));
        let old =
            old_outputs.filter(|_| whole.result.kernel.update).map(|old| old.at(whole.output.0));
        let result = followed.value(whole.result.cell, whole.result.step);
        Some(Self { cells: rows.map(cell).collect(), old, result, whole })
    }

    fn lines_up_with(&self, other: &Self) -> bool {
        let senders =
            |column: &Self| column.cells.iter().map(|(it, _)| it.origin.tile).collect_vec();
        senders(self) == senders(other)
    }
}

/// As many of `rows` as fit in some lines, including the wanted one. Leaving rows out takes a line
/// at that end.
fn window(rows: usize, lines: usize, wanted: usize) -> Range<usize> {
    if rows <= lines {
        0..rows
    } else if wanted < lines - 1 {
        0..lines - 1
    } else if wanted > rows - lines {
        rows - (lines - 1)..rows
    } else {
        let shown = lines - 2;
        let first = (wanted - shown / 2).min(rows - shown - 1);
        first..first + shown
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_holds_the_wanted_row_and_fits_with_its_gaps() {
        for (rows, lines) in itertools::iproduct!(1..30, 3..12) {
            for wanted in 0..rows {
                let shown = window(rows, lines, wanted);
                let gaps = usize::from(shown.start > 0) + usize::from(shown.end < rows);
                assert!(shown.contains(&wanted) && shown.end <= rows);
                assert_eq!(shown.len() + gaps, lines.min(rows));
            }
        }
    }
}
