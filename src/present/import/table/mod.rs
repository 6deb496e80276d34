//! Tables: CSV and its cousins, and tables as pandas prints them.
//!
//! The text is cut into [`cells`], the rows of values are collected as a [`Body`], and then its
//! first row and first column are judged by their [`signs`]: values, labels, or in doubt.

mod body;
mod cells;
mod row;
mod signs;

use super::{Answer, Data, Doubt, Import, Question, Reading, Remark};
use crate::core::problem::{Result, refuse};
use crate::core::scenario::{Dataset, Numbers, limits};
use crate::core::words::{clipped, count};
use body::Body;
use cells::Separator;
use signs::Verdict;

/// How much of a table a question shows.
const SHOWN_LINES: usize = 6;
const SHOWN_CHARACTERS: usize = 90;
const SHOWN_ROWS: usize = 3;
const SHOWN_COLUMNS: usize = 5;

/// A table, and how much of its edge is labels.
struct Table {
    body: Body,
    has_header: bool,
    has_index: bool,
}

enum Outcome {
    Read(Box<Table>),
    InDoubt(Doubt),
}

pub fn read(text: &str, reading: &Reading) -> Result<Import> {
    match attempt(text, reading)? {
        Outcome::Read(table) => table.into_data().map(Import::Data),
        Outcome::InDoubt(doubt) => {
            let mut answers = Vec::new();
            collect_answers(text, reading, doubt, &mut answers);
            let lines = text.split(['\r', '\n']).filter(|line| !line.trim().is_empty());
            let lines = lines.take(SHOWN_LINES).map(|line| clipped(line, SHOWN_CHARACTERS));
            Ok(Import::Question(Question { doubt, lines: lines.collect(), answers }))
        }
    }
}

fn attempt(text: &str, reading: &Reading) -> Result<Outcome> {
    let mut separator = Separator::of(text);
    if separator == Separator::Comma {
        match (reading.decimal_comma, signs::decimal_commas(text)) {
            (Some(true), _) => separator = Separator::Semicolon,
            (None, Some(line)) => return Ok(Outcome::InDoubt(Doubt::DecimalComma { line })),
            _ => {}
        }
    }
    let body = Body::collect(text, separator, reading.decimal_comma == Some(true))?;
    let has_header = match (reading.header, signs::header(&body)) {
        // A user who says that there is a header may mean the row of words.
        (Some(true), _) => !body.has_headings(),
        (Some(false), _) | (None, Verdict::Values) => false,
        (None, Verdict::Labels) => true,
        (None, Verdict::InDoubt) => {
            return Ok(Outcome::InDoubt(Doubt::Header { line: body.first_line }));
        }
    };
    let has_index = match (reading.index, signs::index(&body, has_header)) {
        _ if body.has_words_as_index(has_header) => true,
        (Some(has_index), _) => has_index,
        (None, Verdict::Values) => false,
        (None, Verdict::Labels) => true,
        (None, Verdict::InDoubt) => return Ok(Outcome::InDoubt(Doubt::Index)),
    };
    body.check_edges(has_header, has_index)?;
    Ok(Outcome::Read(Box::new(Table { body, has_header, has_index })))
}

/// Adds each way of settling a doubt, and any that follow from it, so that one choice is enough.
fn collect_answers(text: &str, reading: &Reading, doubt: Doubt, answers: &mut Vec<Answer>) {
    for choice in [Some(true), Some(false)] {
        let mut reading = reading.clone();
        match doubt {
            Doubt::Header { .. } => reading.header = choice,
            Doubt::Index => reading.index = choice,
            Doubt::DecimalComma { .. } => reading.decimal_comma = choice,
            Doubt::Array => return,
        }
        match attempt(text, &reading) {
            Ok(Outcome::InDoubt(next)) => collect_answers(text, &reading, next, answers),
            Ok(Outcome::Read(table)) => {
                let corner = table.rows().take(SHOWN_ROWS);
                let corner = corner.map(|row| row.iter().take(SHOWN_COLUMNS).copied().collect());
                answers.push(Answer {
                    corner: corner.collect(),
                    shape: Some(table.shape()),
                    reading,
                });
            }
            Err(_) => {}
        }
    }
}

impl Table {
    fn rows(&self) -> impl ExactSizeIterator<Item = &[f64]> {
        let rows = self.body.rows().skip(self.has_header.into());
        rows.map(|row| &row[self.has_index.into()..])
    }

    /// One row or one column is a list.
    fn shape(&self) -> Vec<usize> {
        let rows = self.rows().len();
        let columns = self.body.width() - usize::from(self.has_index);
        if rows == 1 || columns == 1 { vec![rows * columns] } else { vec![rows, columns] }
    }

    fn into_data(self) -> Result<Data> {
        let values: Vec<_> = self.rows().flatten().copied().collect();
        let most = limits::SIMULATED_REDUCTION_ELEMENTS;
        if values.len() > most {
            refuse!("", "there are more than {} numbers, which is the limit", count(most));
        }
        if values.is_empty() {
            refuse!("", "without its header and its index, the table has no values");
        }
        let mut remarks = self.body.remarks(self.has_header, self.has_index);
        if self.has_index {
            remarks.push(Remark::IndexSkipped);
        }
        let values = Dataset { shape: self.shape(), numbers: Numbers::Wide(values.into()) };
        Ok(Data { values, element: None, remarks })
    }
}
