//! How a file is to be read, what reading it found, and what it left in doubt.

use crate::core::ipu::ElementType;
use crate::core::problem::Problem;
use crate::core::scenario::Dataset;
use serde::{Deserialize, Serialize};

/// The user's answers. What is not answered is settled by the file, or asked.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TableAnswers {
    /// Whether the first row holds headings. A row of words always does.
    pub header: Option<bool>,
    /// Exactly how many rows lie above the values, titles included. It overrides `header`.
    pub header_rows: Option<usize>,
    /// Whether the first column names the rows. A column of words always does.
    pub index: Option<bool>,
    /// Exactly how many columns lie to the left of the values. It overrides `index`.
    pub label_columns: Option<usize>,
    /// Whether the last row is a total, and so is left out.
    pub total_row: Option<bool>,
    /// Whether a row such as `,,` is skipped, rather than read as missing values.
    pub skip_empty_rows: Option<bool>,
    /// Whether the decimal mark is a comma.
    pub decimal_comma: Option<bool>,
    /// Which of a file's arrays is meant.
    pub array: Option<String>,
    /// The names of the scenario's tensors. Unless `array` is given, every array that has one of
    /// these names is meant.
    pub tensors: Vec<String>,
}

pub struct Data {
    pub values: Dataset,
    /// The IPU's nearest type to the file's own. Text has none.
    pub element: Option<ElementType>,
    pub remarks: Vec<Remark>,
    /// `None` unless the file is a table.
    pub preview: Option<TablePreview>,
}

/// An array of an archive that is named after a tensor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NamedArray {
    pub name: String,
    pub shape: Vec<usize>,
    pub remarks: Vec<Remark>,
}

/// Something that was skipped or changed on the way in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Remark {
    HeaderSkipped(usize),
    LabelsSkipped(usize),
    TotalSkipped,
    /// Comments, footers and rows of empty cells.
    NotesSkipped(usize),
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
    WidenedFromFp8,
}

/// A file that cannot be read until the user says more.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    pub doubt: Doubt,
    /// `None` unless the file is a table.
    pub preview: Option<TablePreview>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Doubt {
    /// `rows_above` is given if other headings lie above the line.
    Header {
        line: usize,
        rows_above: Option<usize>,
    },
    Labels {
        columns_before: usize,
    },
    Total {
        line: usize,
    },
    EmptyRow {
        line: usize,
    },
    DecimalComma {
        line: usize,
        text: String,
    },
    Array(Vec<ListedArray>),
    /// The table cannot be read as it is laid out.
    Mistake(TableMistake),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ListedArray {
    pub name: String,
    /// `None` if it is not known without reading the array.
    pub shape: Option<Vec<usize>>,
}

/// A problem in a table, and the layouts that would leave it outside the values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TableMistake {
    pub problem: Problem,
    pub header_rows: Option<usize>,
    pub label_columns: Option<usize>,
}

impl From<Problem> for TableMistake {
    fn from(problem: Problem) -> Self {
        Self { problem, header_rows: None, label_columns: None }
    }
}

/// One way of settling a doubt.
#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    pub label: String,
    pub reading: TableAnswers,
}

/// A table's first and last cells, and the layout that it was read with. `None` stands for the
/// rows or columns between them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TablePreview {
    /// The place of each column that is shown, from 0.
    pub columns: Vec<Option<usize>>,
    pub rows: Vec<Option<PreviewRow>>,
    pub header_rows: usize,
    pub label_columns: usize,
    pub total_row: bool,
    pub decimal_comma: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PreviewRow {
    /// The line of the file, from 1.
    pub line: usize,
    pub role: CellRole,
    pub cells: Vec<Option<PreviewCell>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PreviewCell {
    pub text: String,
    pub role: CellRole,
}

/// What a row or a cell was read as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CellRole {
    Header,
    Label,
    Data,
    Total,
    Note,
    /// It lies among the values, but is not a number.
    Unreadable,
}
