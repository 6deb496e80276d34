//! What the user should know about the values that go in. `explain` words these.

use crate::core::ipu::{ElementType, Op};

#[derive(Clone, Debug, PartialEq)]
pub enum DataNotice {
    /// Some of a tensor's numbers are not values of its type.
    Rounded {
        operand: DataRole,
        element: ElementType,
        count: usize,
        worst: Rounding,
    },
    /// Some of a tensor's numbers are too large for its type, and became infinite.
    Overflowed {
        operand: DataRole,
        element: ElementType,
        count: usize,
        first: Rounding,
    },
    ScaleRounded {
        element: ElementType,
        given: f64,
        held: f64,
    },
    /// The input has a NaN, which this comparison ignores where NumPy's would return it.
    NanPassedOver(Op),
}

/// One of the tensors whose values go into an operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DataRole {
    Input,
    Partials,
    Keys,
    OldOutput,
    CarriedValues,
    /// What a top-k carries when it is given no values of the user's own.
    CarriedIndices,
}

impl DataRole {
    /// The key that a refusal of its values belongs beside, within its tensor or its operation.
    pub fn key(self) -> &'static str {
        match self {
            Self::Input | Self::Partials | Self::Keys => "data",
            Self::OldOutput => "initial",
            Self::CarriedValues => "values",
            Self::CarriedIndices => "value_type",
        }
    }
}

/// One element, before and after it took its type.
#[derive(Clone, Debug, PartialEq)]
pub struct Rounding {
    /// Its index along each dimension.
    pub position: Vec<usize>,
    pub given: f64,
    pub held: f64,
}
