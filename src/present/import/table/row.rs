//! One line of a table, and whether it is values, a title, headings or a note.

use super::cells::{Cell, Line};
use crate::core::problem::{Problem, Result};
use crate::core::words::excerpt;
use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Headings {
    OfAllColumns,
    WithEmptyCorner,
    /// As pandas prints them and R writes them, with no cell above the index.
    OneShort,
}

/// A line whose cells have been told apart.
pub struct Row {
    pub line: Line,
    pub cells: Vec<Cell>,
}

impl Row {
    pub fn filled(&self) -> Range<usize> {
        let is_filled = |cell: &Cell| *cell != Cell::Empty;
        let end = self.cells.iter().rposition(is_filled).map_or(0, |last| last + 1);
        self.cells.iter().position(is_filled).unwrap_or(0)..end
    }

    pub fn text(&self, column: usize) -> &str {
        self.line.cells[column].trim()
    }

    /// Numbers, perhaps after a label.
    pub fn has_values(&self) -> bool {
        match &self.cells[self.filled()] {
            [only] => *only != Cell::Word,
            [_label, rest @ ..] => !rest.contains(&Cell::Word),
            [] => false,
        }
    }

    /// What keeps a line that has numbers from being a row of values.
    pub fn word_among_numbers(&self) -> Option<Problem> {
        let word = self.cells.iter().rposition(|cell| *cell == Cell::Word)?;
        self.cells.iter().any(|cell| cell.is_number()).then(|| self.mistake(word))
    }

    pub fn mistake(&self, column: usize) -> Problem {
        let text = excerpt(self.text(column));
        let cause = match self.cells[column] {
            Cell::Unclear => format!(
                "the comma in \"{text}\" could mark decimals or thousands; write a point, or nothing"
            ),
            _ if text.contains("...") => {
                "this print was abridged; save the whole table instead".into()
            }
            _ => format!("\"{text}\" is not a number"),
        };
        Problem::at(format!("line {}, column {}", self.line.number, column + 1), cause)
    }
}

/// `Run 3` looks like a labelled row, but is not as wide as the rows that follow it.
pub fn is_title(row: &Row, next_width: Option<usize>) -> bool {
    row.cells[row.filled().start] == Cell::Word
        && next_width.is_some_and(|next| next != row.cells.len())
}

/// A line that is mostly numbers, or begins with a fraction, is a row with a slip in it.
pub fn refuse_slip_among_numbers(row: &Row) -> Result<()> {
    let cells = &row.cells[row.filled()];
    let numbers = cells.iter().filter(|cell| cell.is_number()).count();
    let begins_with_fraction = matches!(cells[0], Cell::Real(_) | Cell::RealWithComma(_));
    match row.cells.iter().rposition(|cell| *cell == Cell::Word) {
        Some(word) if 2 * numbers > cells.len() + 1 || begins_with_fraction => {
            Err(row.mistake(word))
        }
        _ => Ok(()),
    }
}

/// The line above the values is a row with a slip in it if it is as wide, and looks like numbers.
pub fn refuse_slip_above(above: &Row, first: &Row) -> Result<()> {
    let filled = above.filled();
    if filled != first.filled() {
        return Ok(());
    }
    let is_slip = match &above.cells[filled.clone()] {
        [_] => {
            let text = above.text(filled.start);
            let has_fraction =
                text.as_bytes().windows(2).any(|pair| pair[0] == b'.' && pair[1].is_ascii_digit());
            let opens_as_number = text.starts_with(|c: char| c.is_numeric() || "-−#$".contains(c));
            has_fraction || opens_as_number && !text.contains(' ')
        }
        cells => cells[0].is_number() || cells.iter().any(|cell| matches!(cell, Cell::Real(_))),
    };
    // The first word may be the row's label.
    match above.cells.iter().rposition(|cell| *cell == Cell::Word) {
        Some(word) if is_slip => Err(above.mistake(word)),
        _ => Ok(()),
    }
}

/// How the line above the values would name their columns, if it is as wide or one short.
pub fn headings(above: &Row, first: &Row) -> Option<Headings> {
    if above.cells.len() + 1 == first.cells.len() {
        return Some(Headings::OneShort);
    }
    let names = above.filled();
    let values = first.filled();
    if above.cells.len() != first.cells.len() || names.end < values.end {
        None
    } else if names.start == values.start + 1 {
        Some(Headings::WithEmptyCorner)
    } else {
        Some(Headings::OfAllColumns)
    }
}

/// A note under a table, such as `dtype: float64`, or a sentence under several columns.
pub fn is_footer(row: &Row, columns: usize) -> bool {
    let filled = row.filled();
    let first = row.text(filled.start);
    let is_note = first.contains(": ") || first.ends_with(':') || first.starts_with('[');
    let is_sentence = first.contains(' ') && first.starts_with(char::is_alphabetic);
    !row.has_values() && (is_note || is_sentence && filled.len() == 1 && columns > 1)
}
