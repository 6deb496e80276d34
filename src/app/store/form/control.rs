//! The kinds of control with which a field is edited.

use crate::core::scenario::Dim;

pub enum Control {
    Line,
    /// A box for a long list.
    Lines,
    /// A checkbox, whose text is `true` or `false`.
    Flag,
    Choice(Vec<FieldOption>),
    Dimensions(Vec<DimButton>),
    /// The name of the file or sample that gives a tensor's values, which can only be removed.
    File,
}

/// One option of a drop-down.
#[derive(Clone)]
pub struct FieldOption {
    pub value: String,
    pub label: String,
}

impl FieldOption {
    pub fn new(value: impl ToString, label: impl ToString) -> Self {
        Self { value: value.to_string(), label: label.to_string() }
    }
}

#[derive(Debug, PartialEq)]
pub struct DimButton {
    pub dim: Dim,
    /// It is `None` if the shape has no such dimension.
    pub size: Option<usize>,
    pub is_chosen: bool,
    /// The field's text once the button has been pressed.
    pub pressed: String,
}
