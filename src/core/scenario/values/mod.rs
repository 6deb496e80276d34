//! The values that go into an operation.

mod inputs;
mod notice;
mod rounding;
mod workload;

pub use inputs::Inputs;
pub use notice::{DataNotice, DataRole, Rounding};
pub use workload::Files;

use crate::core::ipu::{ElementType, Word};
use std::ops::Range;
use std::rc::Rc;

/// A tensor's values in its own type, flat and row-major.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Values {
    pub element: ElementType,
    pub words: Rc<Vec<Word>>,
}

impl Values {
    pub fn new(element: ElementType, words: Vec<Word>) -> Self {
        Self { element, words: Rc::new(words) }
    }

    /// Some consecutive values. If they are all of them, the memory is shared.
    pub fn part(&self, range: Range<usize>) -> Self {
        if range.len() == self.words.len() {
            self.clone()
        } else {
            Self::new(self.element, self.words[range].to_vec())
        }
    }

    pub fn at(&self, index: usize) -> f64 {
        self.element.decode(self.words[index])
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = f64> {
        self.words.iter().map(|&word| self.element.decode(word))
    }
}

/// Numbers exactly as they were given, before any rounding to a tensor's type.
#[derive(Clone, Debug)]
pub enum Numbers {
    /// In a type that the IPU has.
    Typed(Values),
    Wide(Rc<Vec<f64>>),
}

impl Numbers {
    pub fn at(&self, index: usize) -> f64 {
        match self {
            Self::Typed(values) => values.at(index),
            Self::Wide(numbers) => numbers[index],
        }
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = f64> {
        let count = match self {
            Self::Typed(values) => values.words.len(),
            Self::Wide(numbers) => numbers.len(),
        };
        (0..count).map(|index| self.at(index))
    }
}

/// Numbers that share their memory are equal without being read.
impl PartialEq for Numbers {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Typed(a), Self::Typed(b)) => a == b,
            (Self::Wide(a), Self::Wide(b)) => Rc::ptr_eq(a, b) || a == b,
            _ => false,
        }
    }
}

impl FromIterator<f64> for Numbers {
    fn from_iter<I: IntoIterator<Item = f64>>(numbers: I) -> Self {
        Self::Wide(Rc::new(numbers.into_iter().collect()))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Dataset {
    pub shape: Vec<usize>,
    pub numbers: Numbers,
    /// A word for each place along the last dimension. Only a sample can bring these.
    pub labels: Option<Rc<[String]>>,
}

impl Dataset {
    pub fn new(shape: Vec<usize>, numbers: Numbers) -> Self {
        Self { shape, numbers, labels: None }
    }

    pub fn iter(&self) -> impl Iterator<Item = f64> {
        self.numbers.iter()
    }
}
