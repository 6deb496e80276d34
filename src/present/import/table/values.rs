//! The values of a table whose layout is known, and their decimal mark.

use super::Table;
use super::cell::{self, CellKind, DecimalMark};
use super::sheet::{SAMPLE, are_words, too_many_numbers};
use super::split::Separator;
use crate::core::problem::Problem;
use crate::core::scenario::limits;
use crate::core::words::{count, excerpt, plural};
use crate::present::import::{Doubt, TableMistake};

pub struct TableValues {
    /// Row-major.
    pub numbers: Vec<f64>,
    pub missing: usize,
}

impl<'a> Table<'a> {
    fn value_cells(&self, row: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
        let columns = self.value_columns();
        self.sheet.cells(row).take(columns.end).skip(columns.start)
    }

    /// The mark of the first value that can have only one. If there is none, any value that the
    /// mark would change is in doubt.
    pub fn find_mark(&self) -> (DecimalMark, Option<Doubt>) {
        let mut in_doubt = None;
        for row in self.value_rows() {
            for text in self.value_cells(row).filter(|text| text.contains(['.', ','])) {
                match (
                    cell::number(text, DecimalMark::Point),
                    cell::number(text, DecimalMark::Comma),
                ) {
                    (Some(_), None) => return (DecimalMark::Point, None),
                    (None, Some(_)) => return (DecimalMark::Comma, None),
                    // Only files with semicolons are likely to group thousands with points.
                    (Some(_), Some(_))
                        if text.contains(',') || self.sheet.separator == Separator::Semicolon =>
                    {
                        in_doubt.get_or_insert((row, text));
                    }
                    _ => {}
                }
            }
        }
        let doubt = |(row, text)| Doubt::DecimalComma {
            line: self.sheet.line_number(row),
            text: excerpt(text),
        };
        (DecimalMark::Point, in_doubt.map(doubt))
    }

    pub fn read_values(&self) -> Result<TableValues, TableMistake> {
        let columns = self.value_columns();
        let len = self.value_rows().count().saturating_mul(columns.len());
        if len > limits::SIMULATED_REDUCTION_ELEMENTS {
            return Err(too_many_numbers().into());
        }
        if len == 0 {
            return Err(
                Problem::new("without its header and labels, the table has no values").into()
            );
        }
        let mut values = TableValues { numbers: Vec::with_capacity(len), missing: 0 };
        for row in self.value_rows() {
            let mut cells = 0;
            for (column, text) in self.sheet.cells(row).enumerate() {
                cells += 1;
                if column < columns.start || column >= columns.end && text.is_empty() {
                    continue;
                }
                if column >= columns.end {
                    return Err(self.uneven(row));
                }
                let number = cell::number(text, self.mark);
                if number.is_none() && !cell::is_missing(text) {
                    return Err(self.not_a_number(row, column, text));
                }
                values.missing += usize::from(number.is_none());
                values.numbers.push(number.unwrap_or(f64::NAN));
            }
            if cells < columns.end {
                return Err(self.uneven(row));
            }
        }
        Ok(values)
    }

    fn uneven(&self, row: &str) -> TableMistake {
        let cause = format!(
            "has {}, but the rows above have {}; give every row as many",
            plural(self.sheet.cells(row).count(), "cell"),
            count(self.columns.end)
        );
        let line = self.sheet.line_number(row);
        // The rows above may be a preamble, and this the first of the table.
        let is_usual = self.sheet.is_full_width(row);
        let header_rows = self.place_near_top(row).filter(|_| is_usual);
        TableMistake { header_rows, ..Problem::at(format!("line {line}"), cause).into() }
    }

    fn not_a_number(&self, row: &str, column: usize, text: &str) -> TableMistake {
        let shown = excerpt(text);
        let is_abridged = text.contains("...") || text == ".." || text == "…";
        let cause = match (CellKind::of(text).is_number(), self.mark) {
            _ if is_abridged => "this print was abridged; save the whole table instead".into(),
            _ if are_words(self.sheet.column(&self.sheet.lines[self.rows.clone()], column)) => {
                format!("\"{shown}\" is not a number; remove this column of words, or put it first")
            }
            (true, DecimalMark::Point) => {
                format!("\"{shown}\" is not a number, as the decimal mark is a point")
            }
            (true, DecimalMark::Comma) => {
                format!("\"{shown}\" is not a number, as the decimal mark is a comma")
            }
            (false, _) => {
                format!("\"{shown}\" is not a number; correct it, or leave the cell empty")
            }
        };
        let place = format!("line {}, column {}", self.sheet.line_number(row), column + 1);
        let mut mistake = TableMistake::from(Problem::at(place, cause));
        if !is_abridged {
            let is_last_column = column + 1 == self.columns.end;
            mistake.label_columns = (!is_last_column).then_some(column + 1 - self.columns.start);
            mistake.header_rows = self.place_near_top(row).map(|place| place + 1);
        }
        mistake
    }

    /// How many lines lie above a row, if it is near enough to the top to be part of a header.
    fn place_near_top(&self, row: &str) -> Option<usize> {
        let above_last = &self.sheet.lines[..self.rows.end - 1];
        let place = above_last.iter().take(SAMPLE).position(|line| std::ptr::eq(*line, row))?;
        (place == self.rows.start || !self.sheet.has_number(row)).then_some(place)
    }
}

/// Whether the last of three or more rows is the sum of the others, in two or more columns.
pub fn ends_with_sums(numbers: &[f64], width: usize) -> bool {
    const TOLERANCE: f64 = 1e-9;
    let (others, last) = numbers.split_at(numbers.len() - width);
    let is_sum = |(column, total): (usize, &f64)| {
        let sum: f64 = others.iter().skip(column).step_by(width).filter(|x| !x.is_nan()).sum();
        total.is_finite() && (sum - total).abs() <= TOLERANCE * total.abs()
    };
    // A row that equals another, as it may among zeros and ones, is no sign of a total.
    width > 1
        && others.len() >= 2 * width
        && last.iter().enumerate().all(is_sum)
        && others.chunks(width).all(|row| row != last)
        && last.iter().any(|total| total.abs() > 1.0 || total.fract() != 0.0)
}
