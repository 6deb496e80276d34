//! The one error type: what is wrong with the user's input, and where.

use serde::{Deserialize, Serialize};
use std::fmt;

/// Why a scenario or a file cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    /// A key path such as `reduce.input.shape`, a file name, or empty if no one place is wrong.
    pub place: String,
    /// What is wrong, in a sentence.
    pub cause: String,
    /// Whether tilescope went wrong, and not the input.
    pub is_our_fault: bool,
}

/// A value, or the [`Problem`] that prevents it.
pub type Result<T> = std::result::Result<T, Problem>;

impl Problem {
    /// A problem with no particular place.
    pub fn new(cause: impl Into<String>) -> Self {
        Self::at("", cause)
    }

    /// A problem at a key path or in a file.
    pub fn at(place: impl Into<String>, cause: impl Into<String>) -> Self {
        Self { place: place.into(), cause: cause.into(), is_our_fault: false }
    }

    pub(crate) fn our_fault(cause: impl Into<String>) -> Self {
        Self { is_our_fault: true, ..Self::new(cause) }
    }

    /// Returns this problem with `key` added to the front of its key path.
    pub fn under(self, key: &str) -> Self {
        let place =
            if self.place.is_empty() { key.to_owned() } else { format!("{key}.{}", self.place) };
        Self { place, ..self }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.place.is_empty() {
            write!(f, "{}: ", self.place)?;
        }
        f.write_str(&self.cause)
    }
}

impl std::error::Error for Problem {}

/// Returns early with a [`Problem`] at a place.
macro_rules! refuse {
    ($place:expr, $($cause:tt)+) => {
        return Err($crate::core::problem::Problem::at($place, format!($($cause)+)))
    };
}
pub(crate) use refuse;
