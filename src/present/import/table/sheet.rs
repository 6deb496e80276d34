//! A table's lines, and the separator and the width that its last rows show it to have.

use super::cell::{self, CellKind, DecimalMark};
use super::split::{self, Separator};
use crate::core::problem::{Problem, Result};
use crate::core::scenario::limits;
use crate::core::words::count;
use itertools::Itertools;
use std::hash::Hash;
use std::ops::Range;

/// The rules look at no more than this many rows or columns, unless they say "every".
pub const SAMPLE: usize = 100;

pub struct Sheet<'a> {
    text: &'a str,
    /// The lines other than comments, rulers and blank lines.
    pub lines: Vec<&'a str>,
    pub comments: usize,
    pub separator: Separator,
    /// How many cells most rows have.
    pub width: usize,
    /// The columns from the first to the last that hold anything.
    pub filled: Range<usize>,
    /// The first column that holds a number.
    pub first_number: usize,
}

impl<'a> Sheet<'a> {
    pub fn new(text: &'a str) -> Result<Self> {
        let mut lines = Vec::new();
        let mut comments = 0;
        for line in split::lines(text) {
            if is_comment(line) {
                comments += 1;
            } else if lines.len() > limits::SIMULATED_REDUCTION_ELEMENTS + SAMPLE {
                return Err(too_many_numbers());
            } else if !is_ruler(line) {
                lines.push(line);
            }
        }
        let separator = separator(&lines);
        lines.retain(|line| {
            !line.trim().is_empty() || separator == Separator::Tab && line.contains('\t')
        });
        let sheet =
            Self { text, lines, comments, separator, width: 0, filled: 0..0, first_number: 0 };
        Ok(sheet.cut_at(separator))
    }

    /// The same lines, with another separator.
    pub fn cut_at(mut self, separator: Separator) -> Self {
        self.separator = separator;
        let last = self.lines.iter().rev().copied().filter(|line| self.has_number(line));
        let mut rows = last.take(SAMPLE).collect_vec();
        if rows.iter().any(|line| is_row_of_values(line, separator)) {
            rows.retain(|line| is_row_of_values(line, separator));
        }
        let widths = rows.iter().map(|line| self.cells(line).count()).collect_vec();
        self.width = commonest(&widths).unwrap_or(0);
        let usual = rows.into_iter().zip(widths).filter(|&(_, width)| width == self.width);
        let rows = usual.map(|(line, _)| line).collect_vec();
        self.filled = self.filled_columns(&rows, self.width);
        let first_number = |line: &&str| self.kinds(line).position(CellKind::is_number);
        self.first_number = rows.iter().filter_map(first_number).min().unwrap_or(0);
        self
    }

    pub fn cells<'l>(&self, line: &'l str) -> impl Iterator<Item = &'l str> + Clone + use<'l> {
        self.separator.cells(line)
    }

    /// The kinds of a line's first cells.
    pub fn kinds<'l>(&self, line: &'l str) -> impl Iterator<Item = CellKind> + Clone + use<'l> {
        self.cells(line).take(SAMPLE).map(CellKind::of)
    }

    pub fn has_number(&self, line: &str) -> bool {
        self.cells(line).any(|cell| CellKind::of(cell).is_number())
    }

    pub fn is_empty_row(&self, line: &str) -> bool {
        self.cells(line).all(str::is_empty)
    }

    /// pandas writes a missing value that is alone on its line as an empty quotation.
    pub fn is_lone_missing_value(&self, line: &str) -> bool {
        self.width == 1 && line.trim() == "\"\""
    }

    /// The cells of one column, in every row that is not empty.
    pub fn column(&self, rows: &[&'a str], column: usize) -> impl Iterator<Item = &'a str> + Clone {
        let rows = rows.iter().filter(|row| !self.is_empty_row(row));
        rows.map(move |row| self.cells(row).nth(column).unwrap_or_default())
    }

    /// The columns from the first to the last that hold anything, of the first `width`.
    pub fn filled_columns(&self, rows: &[&str], width: usize) -> Range<usize> {
        let (mut start, mut end) = (width, 0);
        for row in rows {
            let mut filled = self.cells(row).take(width).positions(|cell| !cell.is_empty());
            let Some(first) = filled.next() else { continue };
            start = start.min(first);
            if end < width {
                end = end.max(filled.last().unwrap_or(first) + 1);
            }
        }
        start.min(end)..end
    }

    /// Whether a line has a cell for each of the table's columns, and nothing beyond them.
    pub fn is_full_width(&self, line: &str) -> bool {
        let cells = self.cells(line);
        cells.clone().count() >= self.filled.end && cells.skip(self.width).all(str::is_empty)
    }

    /// Whether a line lacks only a cell above the first column, as headings that pandas prints do.
    pub fn is_one_short(&self, line: &str) -> bool {
        // Above two columns, a lone cell is more often a title.
        let is_set_off = self.separator == Separator::Spaces && line.starts_with([' ', '"']);
        let is_one_short = self.cells(line).count() + 1 == self.width;
        is_one_short && self.filled.end == self.width && (self.width > 2 || is_set_off)
    }

    /// How many of the first cells from a column on are whole numbers, and how many other numbers.
    pub fn tally(&self, rows: &[&str], first_column: usize) -> Tally {
        let kinds = rows.iter().take(SAMPLE).flat_map(|row| self.kinds(row).skip(first_column));
        Tally::of(kinds)
    }

    pub fn has_windows_line_ends(&self) -> bool {
        self.text.contains("\r\n")
    }

    /// The number in the file of one of `lines`, from 1.
    pub fn line_number(&self, line: &str) -> usize {
        let before = &self.text[..line.as_ptr().addr() - self.text.as_ptr().addr()];
        1 + before.matches('\n').count() + before.matches('\r').count()
            - before.matches("\r\n").count()
    }

    /// Whether every row, taken whole, is one number with this decimal mark.
    pub fn is_one_column(&self, mark: DecimalMark) -> bool {
        let is_value = |line: &&str| cell::number(line, mark).is_some() || cell::is_missing(line);
        let rows = self.lines.iter().filter(|line| self.has_number(line));
        self.separator == Separator::Comma && rows.map(|line| line.trim()).all(|row| is_value(&row))
    }
}

/// How many cells there are of each kind.
#[derive(Default)]
pub struct Tally {
    pub missing: usize,
    pub whole: usize,
    pub real: usize,
    pub unclear: usize,
    pub words: usize,
}

impl Tally {
    pub fn of(kinds: impl Iterator<Item = CellKind>) -> Self {
        let mut tally = Self::default();
        for kind in kinds {
            match kind {
                CellKind::Empty => {}
                CellKind::Missing => tally.missing += 1,
                CellKind::Whole => tally.whole += 1,
                CellKind::Real => tally.real += 1,
                CellKind::Unclear => tally.unclear += 1,
                CellKind::Word => tally.words += 1,
            }
        }
        tally
    }

    pub fn numbers(&self) -> usize {
        self.whole + self.real
    }

    pub fn filled(&self) -> usize {
        self.missing + self.numbers() + self.unclear + self.words
    }
}

pub fn too_many_numbers() -> Problem {
    let most = count(limits::SIMULATED_REDUCTION_ELEMENTS);
    Problem::new(format!("there are more than {most} numbers, which is the limit"))
}

/// A heading `#`, and a spreadsheet's `#N/A` or `#DIV/0!`, are cells and not comments.
fn is_comment(line: &str) -> bool {
    let line = line.trim_start_matches(' ');
    if !line.starts_with('#') {
        return false;
    }
    let first = line.split([',', ';', '\t', '|']).next().unwrap_or_default();
    let is_heading = first.len() < line.len() && first.bytes().all(|byte| byte == b'#');
    !(is_heading || cell::is_error(first.trim()) || cell::is_missing(first.trim()))
}

/// Whether a line only underlines the one above it, as in Markdown.
fn is_ruler(line: &str) -> bool {
    line.chars().all(|c| "-=+:| ".contains(c))
        && (line.contains("--") || line.contains("=="))
        && line.len() > "--".len()
}

/// The separator that cuts most of the last lines into rows of values.
fn separator(lines: &[&str]) -> Separator {
    use Separator::{Bar, Comma, Semicolon, Spaces, Tab};
    let vote = |line: &&str| {
        let cuts = |separator: &Separator| separator.cells(line).nth(1).is_some();
        let mut found = [Tab, Semicolon, Bar, Comma, Spaces].into_iter().filter(cuts);
        let has_number = |separator: &Separator| {
            separator.cells(line).take(SAMPLE).any(|cell| CellKind::of(cell).is_number())
        };
        let best = found.clone().find(|&separator| is_row_of_values(line, separator));
        // Prose has spaces, so those alone say nothing of a line that is not a row of values.
        let with_slip = || found.find(|separator| *separator != Spaces && has_number(separator));
        best.or_else(with_slip).or_else(|| has_number(&Comma).then_some(Comma))
    };
    let votes = lines.iter().rev().filter_map(vote).take(SAMPLE).collect_vec();
    let first_found = || {
        let is_in =
            |separator: &Separator| lines.iter().any(|line| separator.cells(line).nth(1).is_some());
        [Tab, Semicolon, Bar, Comma, Spaces].into_iter().find(is_in)
    };
    commonest(&votes).or_else(first_found).unwrap_or(Comma)
}

/// Whether a line is numbers, perhaps after some labels.
pub fn is_row_of_values(line: &str, separator: Separator) -> bool {
    let kinds = separator.cells(line).take(SAMPLE).map(CellKind::of);
    let values =
        Tally::of(kinds.skip_while(|kind| matches!(kind, CellKind::Word | CellKind::Empty)));
    values.numbers() > 0 && values.words + values.unclear == 0
}

/// The item that occurs most often, or the first of those that tie.
fn commonest<T: Copy + Eq + Hash>(items: &[T]) -> Option<T> {
    let counts = items.iter().counts();
    items.iter().rev().max_by_key(|item| counts[item]).copied()
}

/// Whether there are cells, and every one is the next whole number.
pub fn counts_from<'a>(first: usize, cells: impl Iterator<Item = &'a str>) -> bool {
    let mut cells = cells.peekable();
    cells.peek().is_some() && cells.zip(first..).all(|(cell, next)| cell.parse() == Ok(next))
}

/// Whether no cell is a number, and most are words.
pub fn are_words<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> bool {
    let kinds = cells.map(CellKind::of);
    !kinds.clone().any(CellKind::is_number) && {
        let tally = Tally::of(kinds);
        tally.words > tally.unclear
    }
}
