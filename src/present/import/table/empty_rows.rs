//! Rows such as `,,`, which pandas writes for missing values and a spreadsheet for an empty row.

use super::Table;
use crate::present::import::{Doubt, TableAnswers};

impl Table<'_> {
    /// Whether a line is an empty row that is skipped.
    pub fn is_spacer(&self, row: &str) -> bool {
        let is_skipped = self.skips_empty_rows && !self.sheet.is_lone_missing_value(row);
        self.sheet.is_empty_row(row) && (is_skipped || !self.may_be_missing_values(row))
    }

    /// pandas would have written any label, and a cell for every column.
    fn may_be_missing_values(&self, row: &str) -> bool {
        self.value_columns().start == 0
            && self.sheet.is_empty_row(row)
            && self.sheet.cells(row).count() >= self.columns.end
    }

    /// Takes in the empty rows at the end if they are missing values, or finds one in doubt.
    pub fn settle_empty_rows(&mut self, reading: &TableAnswers) -> Option<Doubt> {
        let rows = &self.sheet.lines[self.rows.clone()];
        let after = &self.sheet.lines[self.rows.end..];
        let is_candidate = |row: &str| self.columns.len() > 1 && self.may_be_missing_values(row);
        let ends_with_candidates = !self.has_total && after.iter().all(|row| is_candidate(row));
        if let Some(skips) = reading.skip_empty_rows {
            if !skips && ends_with_candidates {
                self.rows.end = self.sheet.lines.len();
            }
            return None;
        }
        // Beside a missing value, pandas writes even whole numbers with a point.
        let is_like_pandas =
            self.sheet.tally(rows, 0).whole == 0 && !self.sheet.has_windows_line_ends();
        let in_doubt = if is_like_pandas {
            after.first().filter(|_| ends_with_candidates)
        } else {
            rows.iter().find(|row| is_candidate(row))
        };
        in_doubt.map(|row| Doubt::EmptyRow { line: self.sheet.line_number(row) })
    }
}
