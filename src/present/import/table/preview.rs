//! A table's first and last cells, marked as they were read.

use super::Table;
use super::cell::{self, DecimalMark};
use crate::core::words::clipped;
use crate::present::import::{CellRole, PreviewCell, PreviewRow, TablePreview};

const FIRST_VALUE_ROWS: usize = 4;
const MOST_FIRST_ROWS: usize = 16;
const LAST_ROWS: usize = 3;
const FIRST_VALUE_COLUMNS: usize = 4;
const MOST_FIRST_COLUMNS: usize = 12;
const LAST_COLUMNS: usize = 2;
const CELL_CHARACTERS: usize = 24;

/// The first and the last places of `len`, with `None` for any that are left out between them.
fn ends(len: usize, first: usize, last: usize) -> Vec<Option<usize>> {
    if len <= first + 1 + last {
        return (0..len).map(Some).collect();
    }
    (0..first).map(Some).chain([None]).chain((len - last..len).map(Some)).collect()
}

impl Table<'_> {
    pub fn preview(&self) -> TablePreview {
        let first_rows = (self.rows.start + FIRST_VALUE_ROWS).min(MOST_FIRST_ROWS);
        let first_columns = (self.label_columns + FIRST_VALUE_COLUMNS).min(MOST_FIRST_COLUMNS);
        let columns = ends(self.columns.len(), first_columns, LAST_COLUMNS);
        let notes = (self.sheet.lines.len() - self.rows.end).min(LAST_ROWS);
        let rows = ends(self.rows.end + notes, first_rows, LAST_ROWS + notes);
        TablePreview {
            rows: rows.into_iter().map(|row| Some(self.preview_row(row?, &columns))).collect(),
            columns,
            header_rows: self.rows.start,
            label_columns: self.label_columns,
            total_row: self.has_total,
            decimal_comma: self.mark == DecimalMark::Comma,
        }
    }

    fn preview_row(&self, place: usize, columns: &[Option<usize>]) -> PreviewRow {
        let line = self.sheet.lines[place];
        let row_role = match place {
            _ if place < self.rows.start => CellRole::Header,
            _ if place >= self.rows.end || self.is_spacer(line) => CellRole::Note,
            _ if self.has_total && place + 1 == self.rows.end => CellRole::Total,
            _ => CellRole::Data,
        };
        let lacks_corner = row_role == CellRole::Header && self.sheet.is_one_short(line);
        let corner = lacks_corner.then_some("");
        let mut texts = corner.into_iter().chain(self.sheet.cells(line).skip(self.columns.start));
        let mut passed = 0;
        let mut cell = |column: usize| {
            let text = texts.nth(column - passed).unwrap_or_default();
            passed = column + 1;
            let role = match row_role {
                CellRole::Data if column < self.label_columns => CellRole::Label,
                CellRole::Data
                    if cell::number(text, self.mark).is_none() && !cell::is_missing(text) =>
                {
                    CellRole::Unreadable
                }
                role => role,
            };
            PreviewCell { text: clipped(text, CELL_CHARACTERS), role }
        };
        let cells = columns.iter().map(|column| column.map(&mut cell)).collect();
        PreviewRow { line: self.sheet.line_number(line), role: row_role, cells }
    }
}
