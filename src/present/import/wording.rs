//! The readers' remarks and questions, in words.

use super::{Answer, Doubt, ListedArray, Remark, TableAnswers, TableMistake};
use crate::core::words::{self, excerpt, plural};
use itertools::Itertools;
use std::fmt;

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::HeaderSkipped(rows) => write!(f, "Skipped {}.", plural(rows, "header row")),
            Self::LabelsSkipped(columns) => {
                write!(f, "Skipped {}.", plural(columns, "label column"))
            }
            Self::TotalSkipped => f.write_str("Skipped the total row."),
            Self::NotesSkipped(lines) => {
                write!(f, "Skipped {} with a note or only empty cells.", plural(lines, "line"))
            }
            Self::EmptyColumnsSkipped(columns) => {
                write!(f, "Skipped {} at the table's edge.", plural(columns, "empty column"))
            }
            Self::MissingCells(cells) => {
                write!(f, "Read {} as NaN.", plural(cells, "missing cell"))
            }
            Self::DecimalCommas => f.write_str("Commas were read as decimal marks."),
            Self::SurroundingsSkipped => f.write_str("The text outside the brackets was skipped."),
            Self::Array { name, others: 0 } => write!(f, "The array is \"{}\".", excerpt(name)),
            Self::Array { name, others } => {
                write!(
                    f,
                    "The array is \"{}\"; {} skipped.",
                    excerpt(name),
                    plural(others, "other")
                )
            }
            Self::WidenedFromBfloat16 => f.write_str("bfloat16 was widened to float."),
            Self::WidenedFromFp8 => f.write_str("FP8 was widened to half."),
        }
    }
}

impl Doubt {
    pub fn cause(&self) -> String {
        match self {
            Self::Header { line, .. } => format!("line {line} may be column headings, or values"),
            Self::Labels { columns_before: 0 } => {
                "the first column may be an index, or values".into()
            }
            Self::Labels { columns_before } => {
                format!("column {} may be part of the index, or values", columns_before + 1)
            }
            Self::Total { line } => format!("line {line} may be a total of the others, or values"),
            Self::EmptyRow { line } => {
                format!("line {line} may be an empty row, or a row of missing values")
            }
            Self::DecimalComma { line, text } if text.contains(',') => {
                format!(
                    "the comma in \"{text}\" on line {line} may be a decimal mark, or a separator"
                )
            }
            Self::DecimalComma { line, text } => format!(
                "the point in \"{text}\" on line {line} may be a decimal mark, or group thousands"
            ),
            Self::Array(arrays) => format!("the file holds {}", plural(arrays.len(), "array")),
            Self::Mistake(mistake) => mistake.problem.to_string(),
        }
    }

    /// The cause, with the flags that settle it on the command line.
    pub fn with_flags(&self) -> String {
        const NAMES_LISTED: usize = 12;
        let yes_or_no = |flag| format!("{flag} yes or {flag} no");
        let either = |flag, count: &usize| format!("{flag} {} or {flag} {count}", count + 1);
        let flags = match self {
            Self::Header { rows_above: None, .. } => yes_or_no("--header"),
            Self::Header { rows_above: Some(rows), .. } => either("--header-rows", rows),
            Self::Labels { columns_before: 0 } => yes_or_no("--index"),
            Self::Labels { columns_before } => either("--label-columns", columns_before),
            Self::Total { .. } => yes_or_no("--total-row"),
            Self::EmptyRow { .. } => yes_or_no("--skip-empty-rows"),
            Self::DecimalComma { .. } => yes_or_no("--decimal-comma"),
            Self::Array(arrays) => {
                let mut names = arrays.iter().take(NAMES_LISTED).map(|array| &array.name);
                let more = if arrays.len() > NAMES_LISTED { ", …" } else { "" };
                format!("--array and one of: {}{more}", names.join(", "))
            }
            Self::Mistake(mistake) => return mistake.with_flags(),
        };
        format!("{}; say which with {flags}", self.cause())
    }

    /// The ways to settle it, each of which adds to the answers that were already `given`.
    pub fn answers(&self, given: &TableAnswers) -> Vec<Answer> {
        let either = |yes: &str, no: &str, choose: &dyn Fn(&mut TableAnswers, bool)| {
            let answer = |(label, choice): (&str, bool)| {
                let mut reading = given.clone();
                choose(&mut reading, choice);
                Answer { label: label.to_owned(), reading }
            };
            [(yes, true), (no, false)].map(answer).into()
        };
        match self {
            Self::Header { rows_above, .. } => {
                either("Headings", "Values", &|reading, is| match rows_above {
                    Some(rows) => reading.header_rows = Some(rows + usize::from(is)),
                    None => reading.header = Some(is),
                })
            }
            Self::Labels { columns_before } => {
                either("An index", "Values", &|reading, is| match columns_before {
                    0 => reading.index = Some(is),
                    before => reading.label_columns = Some(before + usize::from(is)),
                })
            }
            Self::Total { .. } => {
                either("A total", "Values", &|reading, is| reading.total_row = Some(is))
            }
            Self::EmptyRow { .. } => either("Skip it", "Missing values", &|reading, is| {
                reading.skip_empty_rows = Some(is);
            }),
            Self::DecimalComma { .. } => {
                either("Decimal comma", "Decimal point", &|reading, is| {
                    reading.decimal_comma = Some(is);
                })
            }
            Self::Array(arrays) => arrays.iter().map(ListedArray::answer).collect(),
            Self::Mistake(_) => Vec::new(),
        }
    }
}

impl ListedArray {
    fn answer(&self) -> Answer {
        let shape = self.shape.as_deref().map(words::shape);
        let label = [&self.name].into_iter().chain(&shape).join(" ");
        Answer {
            label,
            reading: TableAnswers { array: Some(self.name.clone()), ..TableAnswers::default() },
        }
    }
}

impl TableMistake {
    fn with_flags(&self) -> String {
        let by_column = self.label_columns.map(|columns| match columns {
            1 => "--index yes skips the column".to_owned(),
            _ => format!("--label-columns {columns} skips the columns up to it"),
        });
        let by_row = self
            .header_rows
            .map(|rows| format!("--header-rows {rows} skips {} at the top", plural(rows, "row")));
        let ways = by_column.into_iter().chain(by_row).join(", and ");
        if ways.is_empty() {
            self.problem.to_string()
        } else {
            format!("{}. Or {ways}", self.problem)
        }
    }
}
