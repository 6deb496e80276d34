//! The readers' remarks and questions, in words.

use super::{Answer, Doubt, Question, Remark};
use crate::core::words::{count, excerpt, plural};
use itertools::Itertools;
use std::fmt;

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::LinesSkipped { count: 1, first_line } => {
                write!(f, "Line {first_line} was skipped as a title, heading or note.")
            }
            Self::LinesSkipped { count: lines, first_line } => write!(
                f,
                "{} lines were skipped as titles, headings or notes, the first being line \
                 {first_line}.",
                count(lines)
            ),
            Self::IndexSkipped => f.write_str("The first column was skipped as an index."),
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
        }
    }
}

impl Question {
    pub fn cause(&self) -> String {
        match self.doubt {
            Doubt::Header { line } => format!("line {line} may be column headings, or values"),
            Doubt::Index => "the first column may be an index, or values".into(),
            Doubt::DecimalComma { line } => {
                format!("the comma on line {line} may be a decimal mark, or separate two columns")
            }
            Doubt::Array => format!("the file holds {}", plural(self.answers.len(), "array")),
        }
    }

    /// The cause, with the flags that settle it on the command line.
    pub fn with_flags(&self) -> String {
        const NAMES_LISTED: usize = 12;
        let names = self.answers.iter().filter_map(|answer| answer.reading.array.as_deref());
        let flags = match self.doubt {
            Doubt::Header { .. } => "--header yes or --header no".into(),
            Doubt::Index => "--index yes or --index no".into(),
            Doubt::DecimalComma { .. } => "--decimal-comma yes or --decimal-comma no".into(),
            Doubt::Array => {
                let more = if self.answers.len() > NAMES_LISTED { ", …" } else { "" };
                format!("--array and one of: {}{more}", names.take(NAMES_LISTED).join(", "))
            }
        };
        format!("{}; say which with {flags}", self.cause())
    }

    /// What choosing an answer would mean.
    pub fn label(&self, Answer { reading, .. }: &Answer) -> String {
        let mut parts = Vec::from_iter(reading.array.as_deref());
        parts.extend(
            reading.decimal_comma.map(|is| if is { "decimal commas" } else { "two columns" }),
        );
        parts.extend(reading.header.map(|is| if is { "skip first row" } else { "keep first row" }));
        parts.extend(
            reading.index.map(|is| if is { "skip first column" } else { "keep first column" }),
        );
        let mut label = parts.join(", ");
        if self.doubt != Doubt::Array {
            label[..1].make_ascii_uppercase();
        }
        label
    }
}
