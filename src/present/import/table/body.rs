//! A table's rows of values, without the titles above them and the notes below.

use super::cells::{self, Cell, Line, Separator};
use super::row::{
    Headings, Row, headings, is_footer, is_title, refuse_slip_above, refuse_slip_among_numbers,
};
use crate::core::problem::{Problem, Result, refuse};
use crate::core::scenario::limits;
use crate::core::words::{count, plural};
use crate::present::import::Remark;
use std::ops::Range;

/// The first row may yet prove to be a header, and the first column an index.
#[derive(Default)]
pub struct Body {
    /// Row-major, with any empty columns.
    values: Vec<f64>,
    stride: usize,
    /// The columns from the first to the last that hold anything.
    columns: Range<usize>,
    pub first_line: usize,
    pub first_row: Vec<Cell>,
    pub first_column: Vec<Cell>,
    /// The line of words that names the columns, if there is one.
    pub headings: Option<Headings>,
    /// The first row has one cell fewer than the others, as a printed header has.
    pub is_first_row_short: bool,
    /// The cells outside the first row and column that are written as whole numbers, and the others.
    pub whole_inside: usize,
    pub real_inside: usize,

    /// The mistake that the first word in the first column is, if that column holds values.
    word_in_corner: Option<Problem>,
    word_below_corner: Option<Problem>,
    corner_opens_with_letter: bool,
    skipped_lines: Vec<usize>,
    has_decimal_commas: bool,
    /// The places in `values` of the cells that are empty or marked as missing.
    missing: Vec<usize>,
}

impl Body {
    pub fn collect(text: &str, separator: Separator, comma_is_decimal: bool) -> Result<Self> {
        refuse_too_many_cells(text, separator)?;
        let comma_is_decimal = comma_is_decimal || separator == Separator::Semicolon;
        let mut body = Self::default();
        let mut above: Option<Row> = None;
        let mut mistake_above = None;
        let lines = cells::lines(text, separator);
        let mut lines = lines.filter(|line| !line.as_ref().is_ok_and(Line::is_blank)).peekable();
        while let Some(line) = lines.next().transpose()? {
            let cells = line.cells.iter().map(|cell| Cell::of(cell.trim(), comma_is_decimal));
            let row = Row { cells: cells.collect(), line };
            let is_quoted_gap = row.line.is_quoted_gap();
            if is_quoted_gap && body.stride > 1 {
                continue;
            }
            let next_width = lines.peek().and_then(|next| Some(next.as_ref().ok()?.cells.len()));
            if cells::is_comment(row.text(0)) || body.stride > 0 && is_footer(&row, body.width()) {
                body.skipped_lines.push(row.line.number);
            } else if body.stride > 0 {
                body.push(row)?;
            } else if is_quoted_gap || row.has_values() && !is_title(&row, next_width) {
                body.begin(row, above.as_ref(), separator, next_width)?;
            } else {
                body.skipped_lines.push(row.line.number);
                refuse_slip_among_numbers(&row)?;
                mistake_above = row.word_among_numbers().or(mistake_above);
                above = Some(row);
            }
        }
        if body.columns.is_empty() {
            if let Some(mistake) = mistake_above {
                return Err(mistake);
            }
            refuse!(
                "",
                "there are no numbers here; tilescope reads scenarios, tables, printed tensors, \
                 .npy, .npz, safetensors and tile mappings"
            );
        }
        Ok(body)
    }

    fn begin(
        &mut self,
        row: Row,
        above: Option<&Row>,
        separator: Separator,
        next_width: Option<usize>,
    ) -> Result<()> {
        self.first_line = row.line.number;
        self.is_first_row_short = separator == Separator::Spaces
            && next_width == Some(row.cells.len() + 1)
            && counts_from_zero(&row.cells);
        self.stride = row.cells.len() + usize::from(self.is_first_row_short);
        self.columns = self.stride..0;
        if let Some(above) = above {
            refuse_slip_above(above, &row)?;
            self.headings = headings(above, &row);
            if self.has_headings() {
                // A column that has a heading is part of the table, though all its cells be missing.
                self.columns = above.filled();
            }
        }
        if !self.is_first_row_short {
            return self.push(row);
        }
        let cells = [Cell::Empty].into_iter().chain(row.cells.iter().copied()).collect();
        let texts = [""].into_iter().chain(&row.line.cells).collect();
        self.push(Row { line: Line { number: row.line.number, cells: texts }, cells })
    }

    fn push(&mut self, row: Row) -> Result<()> {
        let filled = row.filled();
        if row.cells.len() < self.columns.end || filled.end > self.stride {
            if let Some(word) = row.cells.iter().position(|cell| *cell == Cell::Word) {
                return Err(row.mistake(word));
            }
            refuse!(
                format!("line {}", row.line.number),
                "has {}, but the rows above have {}",
                plural(filled.end, "value"),
                count(self.columns.end)
            );
        }
        let is_first = self.values.is_empty();
        if !filled.is_empty() {
            self.columns = self.columns.start.min(filled.start)..self.columns.end.max(filled.end);
        }
        self.values.reserve(self.stride);
        for column in 0..self.stride {
            let cell = row.cells.get(column).copied().unwrap_or(Cell::Empty);
            match cell {
                Cell::Word if column == self.columns.start => {
                    let first = if is_first {
                        &mut self.word_in_corner
                    } else {
                        &mut self.word_below_corner
                    };
                    first.get_or_insert_with(|| row.mistake(column));
                }
                Cell::Word | Cell::Unclear => return Err(row.mistake(column)),
                Cell::Empty | Cell::Missing => self.missing.push(self.values.len()),
                Cell::RealWithComma(_) => self.has_decimal_commas = true,
                Cell::Whole(_) | Cell::Real(_) => {}
            }
            self.values.push(cell.value());
        }
        self.note_edges(row, is_first);
        Ok(())
    }

    fn note_edges(&mut self, row: Row, is_first: bool) {
        if is_first {
            let corner = row.line.cells.get(self.columns.start).unwrap_or_default();
            self.corner_opens_with_letter = corner.trim().starts_with(char::is_alphabetic);
            // The cells are taken, not copied, since a list may have all its values on one line.
            self.first_row = row.cells;
            self.first_row.resize(self.stride, Cell::Empty);
            return;
        }
        let cell = |column: usize| row.cells.get(column).copied().unwrap_or(Cell::Empty);
        self.first_column.push(cell(self.columns.start));
        for inside in self.columns.clone().skip(1).map(cell) {
            match inside {
                Cell::Whole(_) => self.whole_inside += 1,
                _ if inside.is_number() => self.real_inside += 1,
                _ => {}
            }
        }
    }

    /// Whether a line of words names every column, so that no row of numbers can.
    pub fn has_headings(&self) -> bool {
        matches!(self.headings, Some(Headings::OfAllColumns | Headings::WithEmptyCorner))
    }

    pub fn width(&self) -> usize {
        self.columns.len()
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[f64]> {
        self.values.chunks(self.stride).map(|row| &row[self.columns.clone()])
    }

    /// The cells of the first row. `first_column` has those below the first of them.
    pub fn top(&self) -> &[Cell] {
        &self.first_row[self.columns.clone()]
    }

    /// Whether most of the first column is words, which then can only be labels.
    pub fn has_words_as_index(&self, has_header: bool) -> bool {
        // With no other rows to go by, `1..5` is a slip sooner than a label.
        if self.first_column.is_empty() && !self.corner_opens_with_letter && !self.has_headings() {
            return false;
        }
        let corner = (!has_header).then(|| self.top()[0]);
        let column = || corner.iter().chain(&self.first_column);
        let words = column().filter(|cell| **cell == Cell::Word).count();
        let reals = column().filter(|cell| matches!(cell, Cell::Real(_) | Cell::RealWithComma(_)));
        self.width() > 1 && 2 * words > column().count() && reals.count() == 0
    }

    /// Refuses a word where there should be a value.
    pub fn check_edges(&self, has_header: bool, has_index: bool) -> Result<()> {
        match (&self.word_in_corner, &self.word_below_corner) {
            _ if has_index => Ok(()),
            (Some(mistake), _) if !has_header => Err(mistake.clone()),
            (_, Some(mistake)) => Err(mistake.clone()),
            _ => Ok(()),
        }
    }

    pub fn remarks(&self, has_header: bool, has_index: bool) -> Vec<Remark> {
        let mut remarks = Vec::new();
        let header = has_header.then_some(self.first_line);
        let skipped = self.skipped_lines.iter().copied().chain(header);
        if let Some(first_line) = skipped.clone().min() {
            remarks.push(Remark::LinesSkipped { count: skipped.count(), first_line });
        }
        if self.columns.start > 0 {
            remarks.push(Remark::EmptyColumnsSkipped(self.columns.start));
        }
        let kept_columns = self.columns.start + usize::from(has_index)..self.columns.end;
        let is_kept = |place: &&usize| {
            **place / self.stride >= usize::from(has_header)
                && kept_columns.contains(&(**place % self.stride))
        };
        let missing = self.missing.iter().filter(is_kept).count();
        if missing > 0 {
            remarks.push(Remark::MissingCells(missing));
        }
        if self.has_decimal_commas {
            remarks.push(Remark::DecimalCommas);
        }
        remarks
    }
}

/// Refuses at once what is far over a limit, before any of it is held as cells.
fn refuse_too_many_cells(text: &str, separator: Separator) -> Result<()> {
    /// Room for titles, labels and notes.
    const SPARE: usize = 1000;
    let most = limits::SIMULATED_REDUCTION_ELEMENTS;
    let mut lines = 0;
    let mut cells = 0;
    for line in text.as_bytes().split(|&byte| byte == b'\r' || byte == b'\n') {
        if line.is_empty() {
            continue;
        }
        let width = match separator {
            Separator::Spaces => {
                line.split(u8::is_ascii_whitespace).filter(|cell| !cell.is_empty()).count()
            }
            _ => 1 + line.iter().filter(|&&byte| byte == separator.byte()).count(),
        };
        lines += 1;
        cells += width;
        // An index can double the cells of a table.
        if lines.max(width) > most + SPARE || cells > 2 * (most + SPARE) {
            refuse!("", "there are more than {} numbers, which is the limit", count(most));
        }
    }
    Ok(())
}

pub fn counts_from_zero(cells: &[Cell]) -> bool {
    !cells.is_empty()
        && (0..).zip(cells).all(|(place, cell)| *cell == Cell::Whole(f64::from(place)))
}
