//! The lines above a table's values and the notes below them.

use super::cell::{self, CellKind};
use super::sheet::{SAMPLE, Sheet, Tally, are_words, counts_from, is_row_of_values};
use super::split::Separator;
use crate::present::import::{Doubt, TableAnswers};
use itertools::Itertools;
use std::ops::RangeInclusive;

const YEARS: RangeInclusive<u32> = 1900..=2100;

#[derive(Default)]
pub struct Header<'a> {
    /// How many lines lie above the values, titles included.
    pub rows: usize,
    /// Those of the lines that name the columns.
    pub headings: Vec<&'a str>,
    /// A line that was taken as headings, but may be values.
    pub doubt: Option<Doubt>,
}

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Title,
    Headings,
    InDoubt,
    Values,
}

impl<'a> Header<'a> {
    pub fn find(sheet: &Sheet<'a>, lines: &[&'a str], reading: &TableAnswers) -> Self {
        let mut header = Self::default();
        while let [line, below @ ..] = &lines[header.rows..] {
            let is_first = header.headings.is_empty();
            let mut verdict = judge(sheet, line, below, header.headings.last().copied());
            if let Some(rows) = reading.header_rows {
                verdict = match verdict {
                    _ if header.rows == rows => Verdict::Values,
                    Verdict::Title => Verdict::Title,
                    _ => Verdict::Headings,
                };
            } else if is_first && verdict != Verdict::Title {
                verdict = match reading.header {
                    Some(true) => Verdict::Headings,
                    Some(false) if sheet.has_number(line) => Verdict::Values,
                    Some(false) if verdict == Verdict::InDoubt => Verdict::Values,
                    _ => verdict,
                };
            }
            match verdict {
                Verdict::Values => break,
                Verdict::Title => {}
                Verdict::Headings => header.headings.push(line),
                Verdict::InDoubt => {
                    header.doubt.get_or_insert_with(|| {
                        let rows_above = (!is_first).then_some(header.rows);
                        Doubt::Header { line: sheet.line_number(line), rows_above }
                    });
                    header.headings.push(line);
                }
            }
            header.rows += 1;
        }
        header
    }
}

/// What a line is, given the lines below it and the nearest headings above it.
fn judge<'a>(sheet: &Sheet<'a>, line: &str, below: &[&'a str], above: Option<&str>) -> Verdict {
    if sheet.is_empty_row(line) {
        let is_row = above.is_some() || sheet.is_lone_missing_value(line);
        return if is_row { Verdict::Values } else { Verdict::Title };
    }
    if below.is_empty() {
        return Verdict::Values;
    }
    if is_above_index(sheet, line, below, above) {
        return Verdict::Headings;
    }
    let all = Tally::of(sheet.kinds(line));
    let over_values = Tally::of(sheet.kinds(line).skip(sheet.first_number));
    let is_text = !sheet.has_number(line);
    let is_full = sheet.is_full_width(line);
    let is_lone_text = is_text
        && all.filled() == 1
        && all.missing == 0
        && line.contains(char::is_alphanumeric)
        && (all.words == 1 || line.contains(char::is_alphabetic))
        && (!is_full || sheet.filled_columns(&[line], sheet.width).end < sheet.filled.end);
    if let Some(above) = above {
        return judge_under_headings(sheet, line, above, is_lone_text);
    }
    // Spaces also cut a sentence into cells, some of which may be numbers.
    let is_sentence = sheet.separator == Separator::Spaces && over_values.words > 0;
    let opens_with_number = sheet.kinds(line).next().is_some_and(CellKind::is_number);
    if is_lone_text || !is_full && all.words > 0 && (is_text || is_sentence && !opens_with_number) {
        Verdict::Title
    } else if over_values.words > over_values.numbers()
        || is_text && all.words > all.missing
        || numbers_columns_of_fractions(sheet, line, below)
    {
        Verdict::Headings
    } else if over_values.words > 0 || all.words > 0 && !sheet.cells(line).any(cell::is_date) {
        Verdict::InDoubt
    } else {
        judge_numbers(sheet, line, below)
    }
}

/// Whether a line is a further row of the header, such as one of units.
fn judge_under_headings(sheet: &Sheet, line: &str, above: &str, is_lone_text: bool) -> Verdict {
    let words = Tally::of(sheet.kinds(line)).words;
    let over_values = Tally::of(sheet.kinds(line).skip(sheet.first_number));
    let may_be_values = over_values.unclear + over_values.missing;
    // pandas gives the index's name a row of its own, which looks like a row of missing values.
    let is_lone_label = is_lone_text && words == 1;
    // With one column of values, a labelled row with a slip in it looks like headings.
    let may_be_slip =
        sheet.first_number + 1 == sheet.filled.end && words > 1 && !has_empty_corner(sheet, above);
    if sheet.has_number(line) || may_be_values >= over_values.words.max(1) {
        Verdict::Values
    } else if !sheet.is_full_width(line) && words > 0 {
        Verdict::Title
    } else if is_lone_label || may_be_slip {
        Verdict::InDoubt
    } else if over_values.words > 0 {
        Verdict::Headings
    } else {
        Verdict::Values
    }
}

/// Whether a line is plainly pandas' or R's header: its corner is empty, above an index.
fn is_above_index<'a>(
    sheet: &Sheet<'a>,
    line: &str,
    below: &[&'a str],
    above: Option<&str>,
) -> bool {
    let is_one_short = sheet.is_one_short(line);
    if !is_one_short && !has_empty_corner(sheet, line) {
        return false;
    }
    let first_row = below.iter().take(SAMPLE).position(|row| sheet.has_number(row)).unwrap_or(0);
    let index = sheet.column(&below[first_row..], sheet.filled.start);
    let has_column_numbers = counts_from(0, sheet.cells(line).filter(|cell| !cell.is_empty()));
    if above.is_some_and(|above| !has_empty_corner(sheet, above)) && !has_column_numbers {
        return false;
    }
    if is_one_short {
        // A title can be one cell short by chance, so only the usual indices are taken on trust.
        let is_set_off = line.starts_with([' ', '"']);
        let is_printed = sheet.separator == Separator::Spaces;
        return (is_set_off || below.len() > 1) && counts_from(0, index.clone())
            || is_set_off && counts_from(1, index.clone())
            || is_printed && (is_set_off || !sheet.has_number(line)) && are_words(index);
    }
    has_column_numbers && index.clone().all(|cell| !matches!(CellKind::of(cell), CellKind::Empty))
        || counts_from(0, index.clone())
        || are_words(index)
}

/// Whether a line is pandas' `0,1,…`, above two or more columns that have only fractions.
fn numbers_columns_of_fractions(sheet: &Sheet, line: &str, below: &[&str]) -> bool {
    let names = sheet.cells(line).take(sheet.filled.end).skip(sheet.first_number);
    names.clone().nth(1).is_some() && counts_from(0, names) && {
        let values = sheet.tally(below, sheet.first_number);
        values.real > 0 && values.whole == 0
    }
}

fn has_empty_corner(sheet: &Sheet, line: &str) -> bool {
    sheet.cells(line).nth(sheet.filled.start) == Some("")
        && sheet.is_full_width(line)
        && sheet.filled_columns(&[line], sheet.width).end == sheet.filled.end
}

/// Whether a first row with no word in it holds headings.
fn judge_numbers<'a>(sheet: &Sheet<'a>, line: &str, below: &[&'a str]) -> Verdict {
    let is_above_full_column = || sheet.column(below, sheet.filled.start).all(|c| !c.is_empty());
    if sheet.is_one_short(line) || has_empty_corner(sheet, line) && is_above_full_column() {
        return Verdict::InDoubt;
    }
    let names = sheet.cells(line).take(sheet.filled.end).skip(sheet.filled.start);
    let sample = names.clone().take(SAMPLE).collect_vec();
    if !sample.iter().all(|name| CellKind::of(name) == CellKind::Whole)
        || !sample.iter().all_unique()
    {
        return Verdict::Values;
    }
    let is_year = |name: &&str| name.parse().is_ok_and(|year| YEARS.contains(&year));
    let has_column_numbers = counts_from(0, names);
    let values = sheet.tally(below, 0);
    let is_above_fractions = sample.len() > 1 && values.real > values.whole;
    if has_column_numbers || is_above_fractions || sample.iter().all(is_year) {
        Verdict::InDoubt
    } else {
        Verdict::Values
    }
}

/// Whether a line at the end is a note, such as `dtype: float64`, or an empty row.
pub fn is_footer(sheet: &Sheet, line: &str) -> bool {
    let Some(first) = sheet.cells(line).find(|cell| !cell.is_empty()) else {
        return !sheet.is_lone_missing_value(line);
    };
    if CellKind::of(first) != CellKind::Word || is_row_of_values(line, sheet.separator) {
        return false;
    }
    let all = Tally::of(sheet.kinds(line));
    let is_marked = first.contains(": ") || first.ends_with(':') || first.starts_with('[');
    // Without labels, two words are enough to tell a sentence from a slip.
    let has_labels = sheet.first_number > sheet.filled.start;
    let is_sentence = all.filled() == 1 && first.split(' ').count() > 1 + usize::from(has_labels);
    if is_marked && all.missing == 0 {
        return all.numbers() == 0 || sheet.separator == Separator::Spaces;
    }
    all.words == all.filled() && (!sheet.is_full_width(line) || is_sentence && sheet.width > 1)
}
