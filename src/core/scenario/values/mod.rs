//! The values that go into an operation.

mod inputs;
mod notice;
mod workload;

pub use inputs::Inputs;
pub use notice::{Notice, Operand, Rounding};
pub use workload::Files;

use super::limits;
use super::{Operation, Scenario};
use crate::core::ipu::{ElementType, Word};
use crate::core::layout::shape;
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
    /// The most elements that operations of its kind are simulated with.
    fn simulation_limit(&self) -> usize {
        match self.operation() {
            Operation::Reduce(_) | Operation::Conv(_) => limits::SIMULATED_REDUCTION_ELEMENTS,
            Operation::TopK(_) => limits::SIMULATED_TOP_K_ELEMENTS,
        }
    }

    /// What counts against that.
    fn simulated_elements(&self) -> usize {
        self.tensor().elements().max(self.output_elements())
    }

    fn output_elements(&self) -> usize {
        match self.operation() {
            Operation::Reduce(reduce) => shape::elements(&reduce.output_shape()),
            Operation::Conv(conv) => conv.partials.shape.iter().skip(1).product(),
            Operation::TopK(top_k) => top_k.batch() * top_k.k().min(top_k.n()),
        }
    }
}
