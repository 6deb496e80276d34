//! How a file is to be read, what reading it found, and what it left in doubt.

use crate::core::ipu::ElementType;
use crate::core::scenario::Dataset;
use serde::{Deserialize, Serialize};

/// The user's answers. What is not answered is settled by the file, or asked.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    /// The first row of numbers holds headings. A row of words always does.
    pub header: Option<bool>,
    /// The first column of numbers names the rows. A column of words always does.
    pub index: Option<bool>,
    /// A comma that could separate two values is a decimal mark.
    pub decimal_comma: Option<bool>,
    /// Which of a file's arrays is meant.
    pub array: Option<String>,
}

impl Reading {
    /// Every number is a value.
    pub const LITERAL: Self =
        Self { header: Some(false), index: Some(false), decimal_comma: Some(false), array: None };
}

pub struct Data {
    pub values: Dataset,
    /// The IPU's nearest type to the file's own. Text has none.
    pub element: Option<ElementType>,
    pub remarks: Vec<Remark>,
}

/// Something that was skipped or changed on the way in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Remark {
    /// Titles, headings, comments and footers.
    LinesSkipped {
        count: usize,
        first_line: usize,
    },
    IndexSkipped,
    EmptyColumnsSkipped(usize),
    MissingCells(usize),
    DecimalCommas,
    /// A label, a call or a suffix around a printed tensor.
    SurroundingsSkipped,
    Array {
        name: String,
        others: usize,
    },
    WidenedFromBfloat16,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    pub doubt: Doubt,
    /// The first lines of a table, as they stand in the file.
    pub lines: Vec<String>,
    pub answers: Vec<Answer>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Doubt {
    Header { line: usize },
    Index,
    DecimalComma { line: usize },
    Array,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    pub reading: Reading,
    /// The shape that it would give, if that is known without reading the values.
    pub shape: Option<Vec<usize>>,
    /// The top left of the table that it would give.
    pub corner: Vec<Vec<f64>>,
}
