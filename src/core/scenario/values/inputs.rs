//! Gathers the values of each of an operation's inputs: from a file, the scenario or a seed.

use super::rounding::{TOLERANCE, relative_change, round};
use super::{Dataset, Notice, Numbers, Operand, Values};
use crate::core::index::Place;
use crate::core::ipu::{ElementType, Op, Word};
use crate::core::layout::shape::{self, position};
use crate::core::problem::{Result, refuse};
use crate::core::scenario::{Carry, Number, Operation, Reduce, Scenario, TopK, seeded};
use crate::core::words;

/// The values of each of a program's inputs, in order.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    pub tensors: Vec<Values>,
    /// Each tensor before it was rounded to its type. Where rounding changed nothing, this shares
    /// the tensor's own memory.
    pub given: Vec<Numbers>,
    pub notices: Vec<Notice>,
}

impl Scenario {
    /// The operation's values: those of `file` if there is one, else its own, else seeded ones.
    pub fn inputs(&self, file: Option<&Dataset>) -> Result<Inputs> {
        self.with_other_inputs(self.first_input(file)?)
    }

    /// The values of the tensor that the operation reads, which other operations may share.
    pub(super) fn first_input(&self, file: Option<&Dataset>) -> Result<Inputs> {
        let operand = match self.operation() {
            Operation::Reduce(_) => Operand::Input,
            Operation::Conv(_) => Operand::Partials,
            Operation::TopK(_) => Operand::Keys,
        };
        let mut inputs = Inputs::default();
        inputs.add_first(self, operand, file)?;
        Ok(inputs)
    }

    /// Adds what is the operation's own, such as an old output, to its first input.
    pub(super) fn with_other_inputs(&self, mut inputs: Inputs) -> Result<Inputs> {
        match self.operation() {
            Operation::Reduce(reduce) => {
                inputs.note_nan(reduce);
                inputs.note_scale(reduce);
                inputs.add_old_output(reduce)?;
            }
            Operation::Conv(_) => {}
            Operation::TopK(top_k) => {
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
                    self.add_exact(values.clone());
                }
                numbers => self.convert(operand, numbers.clone(), &tensor.shape, tensor.element)?,
            },
            (None, Some(data)) => {
                self.convert(operand, plain(data), &tensor.shape, tensor.element)?
            }
            (None, None) => self.add_exact(Values::new(tensor.element, scenario.seeded())),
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
            self.add_exact(Values::new(element, words));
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
            let indices = indices.map(|i| i as f64).collect();
            self.convert(Operand::CarriedIndices, indices, shape, element)?;
        } else {
            self.add_exact(Values::new(element, indices.map(|i| i as Word).collect()));
        }
        Ok(())
    }

    fn add_exact(&mut self, values: Values) {
        self.given.push(Numbers::Typed(values.clone()));
        self.tensors.push(values);
    }

    /// Adds a tensor of these numbers, noting any that its type changes.
    fn convert(
        &mut self,
        operand: Operand,
        given: Numbers,
        shape: &[usize],
        element: ElementType,
    ) -> Result<()> {
        let (values, notices) = round(operand, &given, shape, element)?;
        self.notices.extend(notices);
        if values.iter().eq(given.iter()) {
            self.add_exact(values);
        } else {
            self.given.push(given);
            self.tensors.push(values);
        }
        Ok(())
    }
}

fn plain(numbers: &[Number]) -> Numbers {
    numbers.iter().map(|number| number.0).collect()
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
