//! A file or a paste on its way in.

use crate::app::engine::{Expected, FileId};
use crate::present::import::TableAnswers;

/// A file or a paste to be opened.
#[derive(Clone, Debug, PartialEq)]
pub struct Incoming {
    pub file: FileId,
    /// `None` for a paste.
    pub name: Option<String>,
    pub expected: Expected,
    pub reading: TableAnswers,
    /// The tensor keeps its type, rather than taking the file's.
    pub keeps_type: bool,
}

impl Incoming {
    /// A file or a paste that the user has said nothing about.
    pub fn new(file: FileId, name: Option<String>) -> Self {
        let reading = TableAnswers::default();
        Self { file, name, expected: Expected::Anything, reading, keeps_type: false }
    }
}
