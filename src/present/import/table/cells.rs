//! Cutting a table's text into lines and cells, and telling what each cell is.

use crate::core::problem::{Problem, Result};
use crate::core::scenario::Number;
use csv::StringRecord;
use itertools::Itertools;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separator {
    Tab,
    Semicolon,
    Bar,
    Comma,
    Spaces,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell {
    Empty,
    /// One of the usual marks for a missing value, such as `NA`.
    Missing,
    /// Written with no point or exponent, as headings and indices are.
    Whole(f64),
    Real(f64),
    RealWithComma(f64),
    /// `1,234`, which is either of two numbers.
    Unclear,
    Word,
}

impl Separator {
    /// Titles come first, so the last lines of numbers are the surest sample of the table.
    pub fn of(text: &str) -> Self {
        const SAMPLED_LINES: usize = 8;
        const SAMPLED_CELLS: usize = 1000;
        let has_data =
            |line: &&str| line.contains(|c: char| c.is_ascii_digit()) && !is_comment(line);
        let lines = text.rsplit(['\r', '\n']).filter(has_data).take(SAMPLED_LINES).collect_vec();
        let most_have =
            |mark| 2 * lines.iter().filter(|line| line.contains(mark)).count() > lines.len();
        let last = lines.first().map_or("", |line| line.trim_matches(' '));
        for separator in [Self::Tab, Self::Semicolon, Self::Bar] {
            let mark = char::from(separator.byte());
            if last.contains(mark) || most_have(mark) {
                return separator;
            }
        }
        if !last.contains(',') && !most_have(',') {
            // A lone last value may be a row that was cut short, so any commas above it separate.
            return if last.contains(' ') { Self::Spaces } else { Self::Comma };
        }
        let is_two_numbers = |cell: &str| {
            let words = cell.split_whitespace().take(3).collect_vec();
            words.len() > 1 && words.iter().all(|word| word.parse::<Number>().is_ok())
        };
        if last.split(',').take(SAMPLED_CELLS).any(is_two_numbers) && !last.contains(", ") {
            Self::Spaces
        } else {
            Self::Comma
        }
    }

    pub fn byte(self) -> u8 {
        match self {
            Self::Tab | Self::Spaces => b'\t',
            Self::Semicolon => b';',
            Self::Bar => b'|',
            Self::Comma => b',',
        }
    }
}

impl Cell {
    /// `comma_is_decimal` settles cells such as `1,234`.
    pub fn of(text: &str, comma_is_decimal: bool) -> Self {
        const MISSING: [&str; 6] = ["na", "n/a", "#n/a", "<na>", "null", "none"];
        if text.is_empty() {
            return Self::Empty;
        }
        if let Ok(Number(value)) = text.parse() {
            let is_whole =
                text.trim_start_matches(['-', '+', '−']).bytes().all(|c| c.is_ascii_digit());
            return if is_whole { Self::Whole(value) } else { Self::Real(value) };
        }
        if MISSING.iter().any(|mark| text.eq_ignore_ascii_case(mark)) {
            return Self::Missing;
        }
        let Some((whole, fraction)) = text.split_once(',') else { return Self::Word };
        let Ok(Number(value)) = format!("{whole}.{fraction}").parse() else { return Self::Word };
        let digits = whole.trim_start_matches(['-', '−']);
        let could_be_thousands = fraction.len() == 3 && digits != "0" && digits.len() <= 3;
        if could_be_thousands && !comma_is_decimal {
            Self::Unclear
        } else {
            Self::RealWithComma(value)
        }
    }

    pub fn is_number(self) -> bool {
        !matches!(self, Self::Empty | Self::Missing | Self::Word)
    }

    pub fn value(self) -> f64 {
        match self {
            Self::Whole(value) | Self::Real(value) | Self::RealWithComma(value) => value,
            Self::Empty | Self::Missing | Self::Unclear | Self::Word => f64::NAN,
        }
    }
}

/// Spreadsheets' errors, such as `#N/A` and `#DIV/0!`, are not comments.
pub fn is_comment(line: &str) -> bool {
    let first_cell = line.trim().split([',', ';', '\t', '|']).next().unwrap_or_default();
    let is_error =
        first_cell == "#N/A" || first_cell.ends_with(['!', '?']) && !first_cell.contains(' ');
    first_cell.starts_with('#') && !is_error
}

pub struct Line {
    /// Counted from 1.
    pub number: usize,
    pub cells: StringRecord,
}

impl Line {
    /// pandas writes a missing value that is alone on its line as an empty quotation.
    pub fn is_quoted_gap(&self) -> bool {
        self.cells.len() == 1 && self.cells[0].is_empty()
    }

    pub fn is_blank(&self) -> bool {
        !self.is_quoted_gap() && self.cells.iter().all(|cell| cell.trim().is_empty())
    }
}

/// Every line that has anything on it.
pub fn lines(text: &str, separator: Separator) -> impl Iterator<Item = Result<Line>> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator.byte());
    let mut counted_to = 0;
    let mut number = 1;
    builder.from_reader(text.as_bytes()).into_records().map(move |record| {
        let mut cells = record.map_err(|error| Problem::new(error.to_string()))?;
        // The reader's position stops before any empty lines that precede a record.
        let position = cells.position().map_or(0, |position| position.byte() as usize);
        let rest = text.get(position..).unwrap_or_default();
        let start = text.len() - rest.trim_start_matches(['\r', '\n']).len();
        number += line_ends(text.get(counted_to..start).unwrap_or_default());
        counted_to = start;
        if separator == Separator::Spaces {
            cells = cells.iter().flat_map(str::split_whitespace).collect();
        }
        Ok(Line { number, cells })
    })
}

fn line_ends(text: &str) -> usize {
    text.matches(['\r', '\n']).count() - text.matches("\r\n").count()
}
