//! Gathers the values of each of an operation's inputs: from a file, the scenario or a seed.

use super::{Dataset, Notice, Numbers, Operand, Rounding, Values};
use crate::core::index::Place;
use crate::core::ipu::{ElementType, Op, Word};
use crate::core::layout::shape::{self, position};
use crate::core::problem::{Result, refuse};
use crate::core::scenario::{Carry, Number, Operation, Reduce, Scenario, TopK, seeded};
use crate::core::words;

/// A float's own rounding is not worth a notice.
const TOLERANCE: f64 = 1e-6;
/// Below this a whole number was meant exactly, so any change to it is worth a notice.
const EXACT_WHOLE_NUMBERS: f64 = 1e15;

/// The values of each of a program's inputs, in order.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    pub tensors: Vec<Values>,
    pub notices: Vec<Notice>,
}

impl Scenario {
    /// The operation's values: those of `file` if there is one, else its own, else seeded ones.
    pub fn inputs(&self, file: Option<&Dataset>) -> Result<Inputs> {
        let mut inputs = Inputs::default();
        match self.operation() {
            Operation::Reduce(reduce) => {
                inputs.add_first(self, Operand::Input, file)?;
                if file.is_some() || reduce.input.data.is_some() {
                    inputs.note_nan(reduce);
                }
                inputs.note_scale(reduce);
                inputs.add_old_output(reduce)?;
            }
            Operation::Conv(_) => inputs.add_first(self, Operand::Partials, file)?,
            Operation::TopK(top_k) => {
                inputs.add_first(self, Operand::Keys, file)?;
                refuse_nan(Operand::Keys, &inputs.tensors[0], &top_k.keys.shape)?;
                inputs.add_carried(top_k)?;
            }
        }
        Ok(inputs)
    }

    fn seeded(&self) -> Vec<Word> {
        let tensor = self.tensor();
        let op = match self.operation() {
            Operation::TopK(top_k) => {
                let keys =
                    seeded::for_sorting(tensor.element, top_k.batch(), top_k.n(), tensor.seed);
                return top_k.rows().into_tensor_order(keys);
            }
            Operation::Reduce(reduce) => reduce.op.planned(),
            Operation::Conv(_) => Op::Add,
        };
        let rows = tensor.elements() / self.output_elements().max(1);
        seeded::for_reduction(tensor.element, op, tensor.elements(), rows, tensor.seed)
    }
}

impl Inputs {
    fn add_first(
        &mut self,
        scenario: &Scenario,
        operand: Operand,
        file: Option<&Dataset>,
    ) -> Result<()> {
        let tensor = scenario.tensor();
        match (file, &tensor.data) {
            (Some(file), _) if shape::elements(&file.shape) != tensor.elements() => refuse!(
                operand.place(),
                "the data's shape is {}, but the tensor's is {}",
                words::shape(&file.shape),
                words::shape(&tensor.shape)
            ),
            (Some(file), _) => match &file.numbers {
                Numbers::Typed(values) if values.element == tensor.element => {
                    self.tensors.push(values.clone());
                }
                _ => self.convert(operand, file.iter(), &tensor.shape, tensor.element)?,
            },
            (None, Some(data)) => {
                self.convert(operand, plain(data), &tensor.shape, tensor.element)?
            }
            (None, None) => self.tensors.push(Values::new(tensor.element, scenario.seeded())),
        }
        Ok(())
    }

    fn note_nan(&mut self, reduce: &Reduce) {
        // An output with one input is a copy of it, and nothing is compared.
        let op = reduce.op.planned();
        let compares = matches!(op, Op::Min | Op::Max)
            && reduce.input.elements() > shape::elements(&reduce.output_shape());
        if compares && self.tensors[0].iter().any(f64::is_nan) {
            self.notices.push(Notice::NanPassedOver(op));
        }
    }

    /// Vertices scale floating-point results in float, and integer ones in their own type.
    fn note_scale(&mut self, reduce: &Reduce) {
        let Some(given) = reduce.planned_scale() else { return };
        let output = reduce.output_type();
        let element = if output.is_floating() { ElementType::Float } else { output };
        let held = element.decode(element.encode(given));
        if relative_change(given, held) > TOLERANCE {
            self.notices.push(Notice::ScaleRounded { element, given, held });
        }
    }

    fn add_old_output(&mut self, reduce: &Reduce) -> Result<()> {
        let shape = reduce.output_shape();
        let element = reduce.output_type();
        if let Some(initial) = &reduce.initial {
            self.convert(Operand::OldOutput, plain(initial), &shape, element)?;
        } else if reduce.update {
            let words = seeded::for_old_output(element, shape::elements(&shape), reduce.input.seed);
            self.tensors.push(Values::new(element, words));
        }
        Ok(())
    }

    fn add_carried(&mut self, top_k: &TopK) -> Result<()> {
        let Some(element) = top_k.carried_type() else { return Ok(()) };
        let shape = &top_k.keys.shape;
        let indices = top_k.rows().places().map(|Place(place)| place);
        if let Some(values) = &top_k.values {
            self.convert(Operand::CarriedValues, plain(values), shape, element)?;
            if top_k.stable {
                refuse_nan(Operand::CarriedValues, &self.tensors[1], shape)?;
            }
        } else if top_k.carry == Carry::Values {
            self.convert(Operand::CarriedIndices, indices.map(|i| i as f64), shape, element)?;
        } else {
            self.tensors.push(Values::new(element, indices.map(|i| i as Word).collect()));
        }
        Ok(())
    }

    /// Adds a tensor of these numbers, noting any that its type rounds.
    fn convert(
        &mut self,
        operand: Operand,
        numbers: impl Iterator<Item = f64>,
        shape: &[usize],
        element: ElementType,
    ) -> Result<()> {
        let mut words = Vec::with_capacity(shape::elements(shape));
        let mut count = 0;
        let mut worst = None;
        let mut worst_change = 0.0;
        for (index, given) in numbers.enumerate() {
            let Some(word) = element.hold(given) else {
                refuse!(
                    operand.place(),
                    "element {} is {}, but {element} holds {}",
                    position(shape, index),
                    words::value(given, 9),
                    element.domain()
                );
            };
            words.push(word);
            let held = element.decode(word);
            let change = relative_change(given, held);
            let is_whole = given.fract() == 0.0 && given.abs() < EXACT_WHOLE_NUMBERS;
            if change > TOLERANCE || (is_whole && change > 0.0) {
                count += 1;
                if change > worst_change {
                    worst_change = change;
                    let position = shape::unflatten_index(shape, index);
                    worst = Some(Rounding { position, given, held });
                }
            }
        }
        if let Some(worst) = worst {
            self.notices.push(Notice::Rounded { operand, element, count, worst });
        }
        self.tensors.push(Values::new(element, words));
        Ok(())
    }
}

/// It is NaN for zero and for what is not finite, and so is never over a tolerance.
fn relative_change(given: f64, held: f64) -> f64 {
    ((held - given) / given).abs()
}

fn plain(numbers: &[Number]) -> impl Iterator<Item = f64> {
    numbers.iter().map(|number| number.0)
}

fn refuse_nan(operand: Operand, values: &Values, shape: &[usize]) -> Result<()> {
    if let Some(index) = values.iter().position(f64::is_nan) {
        refuse!(
            operand.place(),
            "element {} is NaN; every comparison with NaN is false, so the network would misplace \
             other keys too",
            position(shape, index)
        );
    }
    Ok(())
}
