//! Runs an element-wise vertex over a tile's memory.

use super::arithmetic::overflows;
use crate::core::ipu::{ElementType, Function, Word};
use crate::core::program::{Formula, Memory, Routine, Vertex};

/// A formula on the types of one map's tensors.
pub struct MapArithmetic {
    formula: Formula,
    inputs: [ElementType; 2],
    output: ElementType,
    /// The formula's number, in the first input's type.
    number: Word,
}

impl MapArithmetic {
    pub fn of(routine: &Routine, formula: Formula) -> Self {
        let element = |place: usize| routine.inputs.get(place).unwrap_or(&routine.inputs[0]).var;
        let inputs = [0, 1].map(|place| routine.variable(element(place)).element);
        let output = routine.variable(routine.outputs[0].var).element;
        let number = formula.number.map_or(0, |number| inputs[0].encode(number));
        Self { formula, inputs, output, number }
    }

    pub fn run(&self, routine: &Routine, memory: &mut Memory<Word>, vertex: &Vertex) {
        for job in &vertex.jobs {
            let operands = memory.gather(routine, vertex.tile, job);
            let Some((first, second)) = operands.split_at_checked(job.width()) else { return };
            let results = self.apply(first, second);
            memory.write_outputs(routine, vertex.tile, job, |places, cells| {
                cells.copy_from_slice(&results[places]);
            });
        }
    }

    /// `seconds` is empty unless the map reads a second tensor.
    fn apply(&self, firsts: &[Word], seconds: &[Word]) -> Vec<Word> {
        let wrapping = match self.formula.function {
            _ if self.inputs[0].is_floating() => None,
            Function::Add => Some(Word::wrapping_add as fn(_, _) -> _),
            Function::Sub => Some(Word::wrapping_sub as _),
            Function::Mul => Some(Word::wrapping_mul as _),
            Function::Square => return firsts.iter().map(|a| a.wrapping_mul(*a)).collect(),
            _ => None,
        };
        match wrapping {
            Some(operation) => {
                let seconds = seconds.iter().chain(std::iter::repeat(&self.number));
                firsts.iter().zip(seconds).map(|(&a, &b)| operation(a, b)).collect()
            }
            None => {
                let output = self.output;
                self.unrounded(firsts, seconds).iter().map(|&x| output.encode(x)).collect()
            }
        }
    }

    /// The result of finite operands, if the output's type cannot hold it. A division by zero gives
    /// infinity.
    pub fn out_of_range(&self, first: Word, second: Option<Word>) -> Option<f64> {
        let operands =
            [self.inputs[0].decode(first), self.inputs[1].decode(second.unwrap_or(self.number))];
        let value = self.unrounded(&[first], second.as_slice())[0];
        let is_too_large = value.is_infinite() || overflows(value, self.output);
        (operands.iter().all(|x| x.is_finite()) && is_too_large).then_some(value)
    }

    /// The results before they are rounded to the output's type.
    fn unrounded(&self, firsts: &[Word], seconds: &[Word]) -> Vec<f64> {
        let decoded = |element: ElementType, words: &[Word]| -> Vec<f64> {
            words.iter().map(|&word| element.decode(word)).collect()
        };
        let mut results = decoded(self.inputs[0], firsts);
        let mut seconds = decoded(self.inputs[1], seconds);
        seconds.resize(results.len(), self.inputs[1].decode(self.number));
        match self.formula.function {
            Function::InvStdDev => {
                for (mean, &power) in results.iter_mut().zip(&seconds) {
                    *mean = self.inverse_deviation(*mean as f32, power as f32).into();
                }
            }
            Function::LogCast => {
                results.iter_mut().for_each(|a| *a = (libm::log(*a) as f32).into())
            }
            _ => self.formula.apply_exactly(&mut results, &seconds),
        }
        results
    }

    /// The vertex works in float, so the difference of two near values loses digits here.
    fn inverse_deviation(&self, mean: f32, power: f32) -> f32 {
        let variance = if self.formula.is_centred { power } else { power - mean * mean };
        let variance = if variance < 0.0 { 0.0 } else { variance };
        1.0 / (variance + self.formula.eps as f32).sqrt()
    }
}
