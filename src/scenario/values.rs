//! The values that go into an operation.

use super::{Carry, Number, Operation, Scenario, TopK, limits, seeded};
use crate::ipu::{ElementType, Op, Word};
use crate::layout::shape::{self, position};
use crate::problem::{Problem, Result, refuse};
use crate::words;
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

/// The values of each of a program's inputs, in order.
#[derive(Clone, Debug)]
pub struct Inputs {
    pub tensors: Vec<Values>,
    /// Where values lost accuracy on the way in.
    pub notices: Vec<String>,
}

/// A float's own rounding is not worth a notice.
const TOLERANCE: f64 = 1e-6;

impl Scenario {
    /// Why this scenario is too large for its values to be simulated, if it is.
    pub fn beyond_simulation(&self) -> Option<String> {
        let (limit, outputs) = match self.operation() {
            Operation::Reduce(reduce) => {
                (limits::SIMULATED_REDUCTION_ELEMENTS, shape::elements(&reduce.output_shape()))
            }
            Operation::Conv(conv) => {
                (limits::SIMULATED_REDUCTION_ELEMENTS, shape::elements(&conv.partials.shape[1..]))
            }
            Operation::TopK(_) => (limits::SIMULATED_TOP_K_ELEMENTS, 0),
        };
        limits::too_many_to_simulate(self.tensor().elements().max(outputs), "elements", limit)
    }

    /// Turns a reason for having no values into a refusal beside the shape.
    pub fn require_room(&self, lack: Option<String>) -> Result<()> {
        lack.map_or(Ok(()), |why| Err(Problem::at(format!("{}.shape", self.tensor_path()), why)))
    }

    /// Takes on a file's shape. A list of the right length fits the present shape, so it changes nothing.
    pub fn adopt_shape(&mut self, shape: &[usize]) {
        let tensor = self.tensor_mut();
        (tensor.data, tensor.sample, tensor.npy) = (None, None, None);
        let is_list = shape.iter().filter(|&&size| size != 1).count() <= 1;
        if tensor.shape != shape && !(is_list && shape::elements(shape) == tensor.elements()) {
            tensor.shape = shape.to_vec();
        }
    }

    /// The operation's values: those of `file` if there is one, else the scenario's own, else seeded ones.
    pub fn inputs(&self, file: Option<&Dataset>) -> Result<Inputs> {
        self.require_room(self.beyond_simulation())?;
        let (tensor, place) = (self.tensor(), format!("{}.data", self.tensor_path()));
        let mut inputs = Inputs { tensors: Vec::new(), notices: Vec::new() };
        match (file, &tensor.data) {
            (Some(file), _) if shape::elements(&file.shape) != tensor.elements() => {
                refuse!(
                    place,
                    "the data's shape is {}, but the tensor's is {}",
                    words::shape(&file.shape),
                    words::shape(&tensor.shape)
                )
            }
            (Some(Dataset { numbers: Numbers::Typed(values), .. }), _)
                if values.element == tensor.element =>
            {
                inputs.tensors.push(values.clone())
            }
            (Some(file), _) => {
                inputs.convert(&place, file.iter(), &tensor.shape, tensor.element)?
            }
            (None, Some(data)) => {
                inputs.convert(&place, plain(data), &tensor.shape, tensor.element)?
            }
            (None, None) => inputs.tensors.push(Values::new(tensor.element, self.seeded())),
        }
        match self.operation() {
            Operation::Reduce(reduce) => {
                let (shape, element) = (reduce.output_shape(), reduce.output_type());
                let is_given = file.is_some() || tensor.data.is_some();
                if is_given
                    && matches!(reduce.op, Op::Min | Op::Max)
                    && inputs.tensors[0].iter().any(f64::is_nan)
                {
                    inputs
                        .notices
                        .push(format!("{place}: {} passes over NaN values here.", reduce.op));
                }
                inputs.notices.extend(reduce.scale.and_then(|scale| scale_notice(scale, element)));
                match &reduce.initial {
                    Some(initial) => {
                        inputs.convert("reduce.initial", plain(initial), &shape, element)?
                    }
                    None if reduce.update => {
                        let element_faces =
                            if element == ElementType::Bool { Op::LogicalAnd } else { Op::Add };
                        inputs.tensors.push(Values::new(
                            element,
                            seeded::for_reduction(
                                element,
                                element_faces,
                                shape::elements(&shape),
                                1,
                                !tensor.seed,
                            ),
                        ));
                    }
                    None => {}
                }
            }
            Operation::TopK(top_k) => inputs.complete_top_k(top_k, &place)?,
            Operation::Conv(_) => {}
        }
        Ok(inputs)
    }

    fn seeded(&self) -> Vec<Word> {
        let tensor = self.tensor();
        let (op, outputs) = match self.operation() {
            Operation::TopK(top_k) => {
                return seeded::for_sorting(tensor.element, top_k.batch(), top_k.n(), tensor.seed);
            }
            Operation::Reduce(reduce) => (reduce.op, shape::elements(&reduce.output_shape())),
            Operation::Conv(_) => (Op::Add, shape::elements(&tensor.shape[1..])),
        };
        seeded::for_reduction(
            tensor.element,
            op,
            tensor.elements(),
            tensor.elements() / outputs.max(1),
            tensor.seed,
        )
    }
}

/// Vertices scale floating-point results in float, and integer ones in their own type.
fn scale_notice(scale: f64, output: ElementType) -> Option<String> {
    let element = if output.is_floating() { ElementType::Float } else { output };
    let held = element.decode(element.encode(scale));
    (((held - scale) / scale).abs() > TOLERANCE).then(|| {
        format!(
            "reduce.scale: {} lost accuracy as {element}, and acts as {}.",
            words::value(scale, 7),
            words::value(held, 7)
        )
    })
}

fn plain(numbers: &[Number]) -> impl Iterator<Item = f64> {
    numbers.iter().map(|number| number.0)
}

impl Inputs {
    fn convert(
        &mut self,
        place: &str,
        numbers: impl Iterator<Item = f64>,
        shape: &[usize],
        element: ElementType,
    ) -> Result<()> {
        let mut words = Vec::with_capacity(shape::elements(shape));
        let (mut rounded, mut worst) = (0_usize, (0.0, 0, 0.0));
        for (index, x) in numbers.enumerate() {
            let cannot_hold = || {
                format!(
                    "element {} is {}, but {element} holds {}",
                    position(shape, index),
                    words::value(x, 9),
                    element.domain()
                )
            };
            let word = element.hold(x).ok_or_else(|| Problem::at(place, cannot_hold()))?;
            let (error, whole) =
                (((element.decode(word) - x) / x).abs(), x.fract() == 0.0 && x.abs() < 1e15);
            if error > if whole { 0.0 } else { TOLERANCE } {
                rounded += 1;
                worst = if error > worst.0 { (error, index, x) } else { worst };
            }
            words.push(word);
        }
        if rounded > 0 {
            let (_, index, x) = worst;
            let (before, after) =
                (words::value(x, 7), words::value(element.decode(words[index]), 7));
            self.notices.push(format!(
                "{place}: {} lost accuracy as {element}; at worst, element {} went from {before} to {after}.",
                words::plural(rounded, "value"),
                position(shape, index)
            ));
        }
        self.tensors.push(Values::new(element, words));
        Ok(())
    }

    fn complete_top_k(&mut self, top_k: &TopK, keys_place: &str) -> Result<()> {
        let shape = &top_k.keys.shape;
        refuse_nan(keys_place, &self.tensors[0], shape)?;
        let Some(element) = top_k.carried_type() else { return Ok(()) };
        match &top_k.values {
            Some(values) => self.convert("top_k.values", plain(values), shape, element)?,
            None => {
                let indices = (0..top_k.batch()).flat_map(|_| 0..top_k.n());
                match top_k.carry {
                    Carry::Values => {
                        self.convert("top_k.value_type", indices.map(|i| i as f64), shape, element)?
                    }
                    _ => self
                        .tensors
                        .push(Values::new(element, indices.map(|i| i as Word).collect())),
                }
            }
        }
        if top_k.stable { refuse_nan("top_k.values", &self.tensors[1], shape) } else { Ok(()) }
    }
}

fn refuse_nan(place: &str, values: &Values, shape: &[usize]) -> Result<()> {
    match values.iter().position(f64::is_nan) {
        Some(index) => refuse!(
            place,
            "element {} is NaN; every comparison with NaN is false, so the network would misplace other keys too",
            position(shape, index)
        ),
        None => Ok(()),
    }
}
