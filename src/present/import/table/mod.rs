//! Tables: CSV and its cousins, and tables as pandas and R print them.
//!
//! `docs/data.md` states the rules. The text is cut into a [`Sheet`], whose [`Header`] and
//! [`Labels`] are set aside, and every cell that remains must be a number or missing.

mod cell;
mod empty_rows;
mod header;
mod labels;
mod preview;
mod sheet;
mod split;
mod values;

use super::{Data, Doubt, Import, Question, Remark, TableAnswers};
use crate::core::problem::{Result, refuse};
use crate::core::scenario::{Dataset, Numbers};
use crate::core::words::excerpt;
use cell::{CellKind, DecimalMark};
use header::Header;
use labels::Labels;
use sheet::{SAMPLE, Sheet};
use split::Separator;
use std::ops::Range;
use values::TableValues;

/// A sheet, and which of its cells are values. What is in doubt is taken not to be.
struct Table<'a> {
    sheet: Sheet<'a>,
    /// The lines between the header and the notes, with any total.
    rows: Range<usize>,
    /// The columns that hold anything, with the labels.
    columns: Range<usize>,
    label_columns: usize,
    has_total: bool,
    skips_empty_rows: bool,
    mark: DecimalMark,
    /// The first thing that the user must settle.
    doubt: Option<Doubt>,
}

pub fn read(text: &str, reading: &TableAnswers) -> Result<Import> {
    let (sheet, doubt) = cut(Sheet::new(text.trim_start_matches('\u{feff}'))?, reading);
    if sheet.width == 0 {
        refuse_for_lack_of_numbers(&sheet)?;
    }
    let mut table = Table::lay_out(sheet, reading);
    let doubt = match doubt.or(table.doubt.take()) {
        // There is no use in asking about an index if the rest of the table cannot be read.
        Some(doubt @ Doubt::Labels { .. }) => {
            table.read_values().err().map_or(doubt, Doubt::Mistake)
        }
        Some(doubt) => doubt,
        None => match table.read_values() {
            Err(mistake) => Doubt::Mistake(mistake),
            Ok(values) if reading.total_row.is_none() && table.ends_with_sums(&values) => {
                table.has_total = true;
                table.total_in_doubt()
            }
            Ok(values) => return Ok(Import::Data(table.data(values))),
        },
    };
    Ok(Import::Question(Question { doubt, preview: Some(table.preview()) }))
}

/// Settles whether lines such as `1,5` are one column or two.
///
/// They are two unless something suggests one: a heading of one cell, a line with no comma, or
/// digits such as `05` that nobody writes alone.
fn cut<'a>(sheet: Sheet<'a>, reading: &TableAnswers) -> (Sheet<'a>, Option<Doubt>) {
    let has_comma = |line: &&str| sheet.has_number(line) && sheet.cells(line).nth(1).is_some();
    let (by_comma, by_point) =
        (sheet.is_one_column(DecimalMark::Comma), sheet.is_one_column(DecimalMark::Point));
    let mut lines = sheet.lines.iter().copied().filter(|_| by_comma || by_point);
    let Some(example) = lines.find(has_comma) else { return (sheet, None) };
    let first_row = sheet.lines.iter().position(|line| sheet.has_number(line)).unwrap_or(0);
    let suggests_one = |line: &&str| match line.trim().split_once(',') {
        _ if !sheet.has_number(line) => false,
        None => true,
        Some((whole, rest)) => {
            let has_leading_zero =
                rest.get(..2).is_some_and(cell::is_digits) && rest.starts_with('0');
            has_leading_zero || whole == "-0" || whole.contains(char::is_whitespace)
        }
    };
    let heading = sheet.lines[..first_row].last();
    let is_suggested = heading.is_some_and(|line| sheet.cells(line).count() == 1)
        || sheet.lines.iter().any(suggests_one);
    let doubt = Doubt::DecimalComma { line: sheet.line_number(example), text: excerpt(example) };
    match reading.decimal_comma {
        Some(true) if by_comma => (sheet.cut_at(Separator::Nothing), None),
        None if by_comma && is_suggested => (sheet.cut_at(Separator::Nothing), Some(doubt)),
        _ if by_point && is_suggested => (sheet.cut_at(Separator::Nothing), None),
        _ => (sheet, None),
    }
}

fn refuse_for_lack_of_numbers(sheet: &Sheet) -> Result<()> {
    for line in sheet.lines.iter().take(SAMPLE) {
        let mut cells = sheet.cells(line).take(SAMPLE).enumerate();
        if let Some((column, text)) =
            cells.find(|(_, text)| CellKind::of(text) == CellKind::Unclear)
        {
            let place = format!("line {}, column {}", sheet.line_number(line), column + 1);
            refuse!(
                place,
                "\"{}\" is not a number; save plain numbers, without units",
                excerpt(text)
            );
        }
    }
    refuse!(
        "",
        "there are no numbers here; tilescope reads scenarios, tables, printed tensors, .npy, \
         .npz, safetensors and tile mappings"
    )
}

impl<'a> Table<'a> {
    fn lay_out(sheet: Sheet<'a>, reading: &TableAnswers) -> Self {
        let last = sheet.lines.iter().rposition(|line| !header::is_footer(&sheet, line));
        let lines = &sheet.lines[..last.map_or(0, |last| last + 1)];
        let header = Header::find(&sheet, lines, reading);
        let rows = &lines[header.rows..];

        let first_row = rows.iter().find(|row| !sheet.is_empty_row(row));
        let width = first_row.map_or(sheet.width, |row| sheet.cells(row).count());
        let mut columns = sheet.filled_columns(rows, width);
        // A column that has a heading is part of the table, though all its cells be missing.
        for line in header.headings.iter().filter(|line| sheet.is_full_width(line)) {
            let named = sheet.filled_columns(&[line], width);
            if !named.is_empty() {
                columns = columns.start.min(named.start)..columns.end.max(named.end);
            }
        }

        let is_called_total =
            matches!(rows, [_, .., last] if labels::is_called_total(&sheet, last));
        let has_total = reading.total_row.unwrap_or(is_called_total) && !rows.is_empty();
        let above_total = &rows[..rows.len() - usize::from(has_total)];
        let labels = Labels::find(&sheet, &header, above_total, &columns, reading);
        let mut table = Self {
            rows: header.rows..lines.len(),
            columns,
            label_columns: labels.columns,
            has_total,
            skips_empty_rows: reading.skip_empty_rows == Some(true),
            mark: DecimalMark::Point,
            doubt: header.doubt.or(labels.doubt),
            sheet,
        };
        let empty_row_in_doubt = table.settle_empty_rows(reading);
        let mark_in_doubt;
        (table.mark, mark_in_doubt) = match reading.decimal_comma {
            Some(true) => (DecimalMark::Comma, None),
            Some(false) => (DecimalMark::Point, None),
            None => table.find_mark(),
        };
        let total_in_doubt =
            (has_total && reading.total_row.is_none()).then(|| table.total_in_doubt());
        table.doubt =
            table.doubt.take().or(total_in_doubt).or(empty_row_in_doubt).or(mark_in_doubt);
        table
    }

    fn total_in_doubt(&self) -> Doubt {
        Doubt::Total { line: self.sheet.line_number(self.sheet.lines[self.rows.end - 1]) }
    }

    fn ends_with_sums(&self, values: &TableValues) -> bool {
        values::ends_with_sums(&values.numbers, self.value_columns().len())
    }

    fn value_columns(&self) -> Range<usize> {
        self.columns.start + self.label_columns..self.columns.end
    }

    fn value_rows(&self) -> impl Iterator<Item = &'a str> {
        let rows = &self.sheet.lines[self.rows.start..self.rows.end - usize::from(self.has_total)];
        rows.iter().copied().filter(|row| !self.is_spacer(row))
    }

    /// One row or one column is a list.
    fn data(&self, TableValues { numbers, missing }: TableValues) -> Data {
        let width = self.value_columns().len();
        let height = numbers.len() / width;
        let shape =
            if height == 1 || width == 1 { vec![numbers.len()] } else { vec![height, width] };
        let others =
            self.sheet.lines.len() - self.rows.start - height - usize::from(self.has_total);
        let notes = others + self.sheet.comments;
        let remarks = [
            (self.rows.start > 0).then_some(Remark::HeaderSkipped(self.rows.start)),
            (self.label_columns > 0).then_some(Remark::LabelsSkipped(self.label_columns)),
            self.has_total.then_some(Remark::TotalSkipped),
            (notes > 0).then_some(Remark::NotesSkipped(notes)),
            (self.columns.start > 0).then_some(Remark::EmptyColumnsSkipped(self.columns.start)),
            (missing > 0).then_some(Remark::MissingCells(missing)),
            (self.mark == DecimalMark::Comma).then_some(Remark::DecimalCommas),
        ];
        Data {
            values: Dataset::new(shape, Numbers::Wide(numbers.into())),
            element: None,
            remarks: remarks.into_iter().flatten().collect(),
            preview: Some(self.preview()),
        }
    }
}
