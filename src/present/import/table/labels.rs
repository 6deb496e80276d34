//! The columns to the left of a table's values, and the label of a total.

use super::cell::CellKind;
use super::header::Header;
use super::sheet::{SAMPLE, Sheet, are_words, counts_from};
use super::split::Separator;
use crate::present::import::{Doubt, TableAnswers};
use itertools::Itertools;
use std::ops::Range;

/// The words that spreadsheets, and pandas' `margins`, put beside a row that sums up the others.
const TOTALS: [&str; 12] = [
    "total", "totals", "totale", "totaal", "sum", "summe", "suma", "gesamt", "all", "overall",
    "mean", "average",
];

pub struct Labels {
    pub columns: usize,
    /// A column that was taken as labels, but may be values.
    pub doubt: Option<Doubt>,
}

impl Labels {
    pub fn find<'a>(
        sheet: &Sheet<'a>,
        header: &Header<'a>,
        rows: &[&'a str],
        columns: &Range<usize>,
        reading: &TableAnswers,
    ) -> Self {
        let most = columns.len().saturating_sub(1);
        if let Some(given) = reading.label_columns {
            return Self { columns: given.min(columns.len()), doubt: None };
        }
        let column = |place: usize| sheet.column(rows, columns.start + place);
        let empty_headings = |line: &&str| match sheet.is_one_short(line) {
            true => 1,
            false => sheet.cells(line).skip(columns.start).take_while(|c| c.is_empty()).count(),
        };
        let corner = header.headings.iter().map(empty_headings).min().unwrap_or(0).min(most);
        let mut doubt = None;
        let mut count = match reading.index {
            Some(true) => corner.max(1),
            Some(false) => 0,
            None if corner == 0 && most > 0 && may_be_index(sheet, header, rows, columns.start) => {
                doubt = Some(Doubt::Labels { columns_before: 0 });
                1
            }
            None => corner,
        };
        while count < most.min(SAMPLE) && are_words(column(count)) {
            count += 1;
        }
        // Labels that repeat do not tell rows apart, so the index may have another level.
        if count > corner && count < most && !column(count - 1).take(SAMPLE).all_unique() {
            let values = sheet.tally(rows, columns.start + count + 1);
            let is_whole = column(count).all(|cell| CellKind::of(cell) == CellKind::Whole);
            let stands_out = values.real > values.whole || counts_from(0, column(count).take(2));
            if is_whole && stands_out && doubt.is_none() {
                doubt = Some(Doubt::Labels { columns_before: count });
                count += 1;
            }
        }
        Self { columns: count, doubt }
    }
}

/// Whether a first column of numbers, with no empty corner above it, may yet name the rows.
fn may_be_index<'a>(sheet: &Sheet<'a>, header: &Header, rows: &[&'a str], first: usize) -> bool {
    let column = sheet.column(rows, first);
    if !column.clone().all(|cell| CellKind::of(cell).is_number()) {
        return false;
    }
    let is_whole = column.clone().all(|cell| CellKind::of(cell) == CellKind::Whole);
    let is_printed = |line: &str| sheet.separator == Separator::Spaces && line.starts_with(' ');
    let lacks_corner = |line: &&str| sheet.is_one_short(line) && (is_whole || is_printed(line));
    let is_axis =
        |line: &&str| sheet.has_number(line) && sheet.kinds(line).contains(&CellKind::Word);
    if sheet.lines[..header.rows].iter().any(lacks_corner) || header.headings.iter().any(is_axis) {
        return true;
    }
    let has_headings = !header.headings.is_empty();
    let has_rows = rows.len() > 1;
    let values = sheet.tally(rows, first + 1);
    let numbers = column.clone().map(|cell| cell.parse::<i64>().ok());
    let is_sorted = match has_headings {
        true => numbers.is_sorted(),
        false => values.whole == 0 && numbers.is_sorted_by(|a, b| a < b),
    };
    let starts_at_zero = counts_from(0, column.clone().take(1));
    (has_rows || has_headings) && counts_from(0, column.clone())
        || has_headings && is_whole && is_sorted && starts_at_zero
        || has_rows && has_headings && counts_from(1, column)
        || has_rows && is_whole && is_sorted && values.real > values.whole
}

/// Whether a row has a label such as `Total` or `Grand total`.
pub fn is_called_total(sheet: &Sheet, row: &str) -> bool {
    let labels = sheet.cells(row).take(SAMPLE).take_while(|cell| !CellKind::of(cell).is_number());
    let mut words = labels.flat_map(|label| label.split([' ', ':']));
    words.any(|word| TOTALS.iter().any(|total| word.eq_ignore_ascii_case(total)))
}
