//! The values that go into an operation.

mod inputs;
mod notice;

pub use inputs::Inputs;
pub use notice::{Notice, Operand, Rounding};

use super::limits::{self, TooLarge};
use super::{Operation, Scenario};
use crate::ipu::{ElementType, Word};
use crate::layout::shape;
use crate::problem::{Problem, Result};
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

    pub fn at(&self, index: usize) -> f64 {
        self.element.decode(self.words[index])
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = f64> {
        self.words.iter().map(|&word| self.element.decode(word))
    }
}

/// Numbers from a file, as exactly as it gave them.
#[derive(Clone, Debug, PartialEq)]
pub enum Numbers {
    /// In a type that the IPU has.
    Typed(Values),
    Wide(Vec<f64>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Dataset {
    pub shape: Vec<usize>,
    pub numbers: Numbers,
}

impl Dataset {
    pub fn at(&self, index: usize) -> f64 {
        match &self.numbers {
            Numbers::Typed(values) => values.at(index),
            Numbers::Wide(numbers) => numbers[index],
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = f64> {
        (0..shape::elements(&self.shape)).map(|index| self.at(index))
    }
}

impl Scenario {
    /// The limit on simulating values that the shape alone puts it past, if any.
    pub fn too_large(&self) -> Option<TooLarge> {
        let limit = match self.operation() {
            Operation::Reduce(_) | Operation::Conv(_) => limits::SIMULATED_REDUCTION_ELEMENTS,
            Operation::TopK(_) => limits::SIMULATED_TOP_K_ELEMENTS,
        };
        let elements = self.tensor().elements().max(self.output_elements());
        (elements > limit).then_some(TooLarge::Elements { elements, limit })
    }

    /// [`Self::too_large`], as the cause of a refusal.
    pub fn beyond_simulation(&self) -> Option<String> {
        self.too_large().map(|excess| excess.to_string())
    }

    /// Turns a reason for having no values into a refusal beside the shape.
    pub fn require_room(&self, lack: Option<String>) -> Result<()> {
        match lack {
            Some(why) => Err(Problem::at(format!("{}.shape", self.tensor_path()), why)),
            None => Ok(()),
        }
    }

    fn output_elements(&self) -> usize {
        match self.operation() {
            Operation::Reduce(reduce) => shape::elements(&reduce.output_shape()),
            Operation::Conv(conv) => conv.partials.shape.iter().skip(1).product(),
            Operation::TopK(top_k) => top_k.batch() * top_k.k().min(top_k.n()),
        }
    }
}
