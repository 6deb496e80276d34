//! Gathers the values of each of an operation's inputs: from a file, the scenario or a seed.

use super::rounding::{TOLERANCE, relative_change, round};
use super::{DataNotice, DataRole, Dataset, Numbers, Values};
use crate::core::index::{OperationIndex, Place, TensorIndex};
use crate::core::ipu::{ElementType, Op, Word};
use crate::core::layout::shape::{self, position};
use crate::core::problem::{Result, refuse};
use crate::core::scenario::{
    Carry, Number, Operation, Owner, Reduce, Tensor, TopK, Workload, seeded,
};
use crate::core::words;

/// The values of each of a program's inputs, in order.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    pub tensors: Vec<Values>,
    /// Each tensor before it was rounded to its type. Where rounding changed nothing, this shares
    /// the tensor's own memory.
    pub given: Vec<Numbers>,
    /// Each tensor as 64-bit arithmetic makes it from rounded inputs. Only a result differs from
    /// its values.
    pub rounded: Vec<Numbers>,
    pub notices: Vec<DataNotice>,
}

impl Workload {
    /// The values of a tensor that the caller provides: those of `file` if there is one, else its
    /// own, else seeded ones that suit its first reader. Some operation must read it.
    pub fn given_values(&self, tensor: TensorIndex, file: Option<&Dataset>) -> Result<Inputs> {
        let first_reader = self.operation(self.readers(tensor).next().unwrap_or_default());
        let values = Inputs::of_tensor(self, tensor, first_reader, file);
        values.map_err(|problem| self.at(Owner::Tensor(tensor), problem))
    }
}

impl Inputs {
    fn of_tensor(
        workload: &Workload,
        index: TensorIndex,
        reader: Operation,
        file: Option<&Dataset>,
    ) -> Result<Self> {
        let tensor = &workload[index];
        let operand = match reader {
            Operation::Conv(_) => DataRole::Partials,
            Operation::TopK(_) => DataRole::Keys,
            _ => DataRole::Input,
        };
        let Tensor { shape, element, .. } = tensor;
        let mut inputs = Self::default();
        match (file, &tensor.data) {
            (Some(file), _) if shape::elements(&file.shape) != tensor.elements() => refuse!(
                operand.key(),
                "the data's shape is {}, but the tensor's is {}",
                words::shape(&file.shape),
                words::shape(shape)
            ),
            (Some(file), _) => match &file.numbers {
                Numbers::Typed(values) if values.element == *element => {
                    inputs.add_exact(values.clone());
                }
                numbers => inputs.convert(operand, numbers.clone(), shape, *element)?,
            },
            (None, Some(data)) => inputs.convert(operand, plain(data), shape, *element)?,
            (None, None) => {
                if let Some(name) = &tensor.file {
                    let name = words::excerpt(name);
                    refuse!("file", "\"{name}\" is not open; open it, or give it with --data");
                }
                let suited =
                    tensor.seeded_for.clone().unwrap_or_else(|| reader.seeded_for(workload, index));
                inputs.add_exact(Values::new(*element, suited.values(tensor)));
            }
        }
        Ok(inputs)
    }

    /// Adds the values of one more tensor. Its notices move here, so that what rounding did to a
    /// tensor is said once, however many operations read it.
    pub fn add_tensor(&mut self, tensor: &mut Self) {
        self.tensors.extend_from_slice(&tensor.tensors);
        self.given.extend_from_slice(&tensor.given);
        self.rounded.extend_from_slice(&tensor.rounded);
        self.notices.append(&mut tensor.notices);
    }

    /// Takes the values of the tensors that an operation reads, which may be results, and adds what
    /// is its own: an old output, carried values and notices. It refuses keys that are NaN.
    pub fn add_own(&mut self, workload: &Workload, index: OperationIndex) -> Result<()> {
        let operation = workload.operation(index);
        let input = &workload[operation.input()];
        let added = match operation {
            Operation::Reduce(reduce) => {
                self.note_nan(reduce, input);
                self.note_scale(reduce, input);
                self.add_old_output(reduce, input)
            }
            Operation::TopK(top_k) => {
                refuse_nan(DataRole::Keys, &self.tensors[0], &input.shape)
                    .map_err(|problem| workload.at(Owner::Tensor(top_k.keys), problem))?;
                self.add_carried(top_k, &input.shape)
            }
            _ => Ok(()),
        };
        added.map_err(|problem| workload.at(Owner::Operation(index), problem))
    }

    fn note_nan(&mut self, reduce: &Reduce, input: &Tensor) {
        // An output with one input is a copy of it, and nothing is compared.
        let op = reduce.op.planned();
        let compares = matches!(op, Op::Min | Op::Max) && reduce.count(&input.shape) > 1;
        if compares && self.tensors[0].iter().any(f64::is_nan) {
            self.notices.push(DataNotice::NanPassedOver(op));
        }
    }

    /// Vertices scale floating-point results in float, and integer ones in their own type.
    fn note_scale(&mut self, reduce: &Reduce, input: &Tensor) {
        let Some(given) = reduce.planned_scale(&input.shape) else { return };
        let output = reduce.output_type(input.element);
        let element = if output.is_floating() { ElementType::Float } else { output };
        let held = element.decode(element.encode(given));
        if relative_change(given, held) > TOLERANCE {
            self.notices.push(DataNotice::ScaleRounded { element, given, held });
        }
    }

    fn add_old_output(&mut self, reduce: &Reduce, input: &Tensor) -> Result<()> {
        let shape = reduce.output_shape(&input.shape);
        let element = reduce.output_type(input.element);
        if let Some(initial) = &reduce.initial {
            self.convert(DataRole::OldOutput, plain(initial), &shape, element)?;
        } else if reduce.update {
            let words = seeded::for_old_output(element, shape::elements(&shape), input.seed);
            self.add_exact(Values::new(element, words));
        }
        Ok(())
    }

    fn add_carried(&mut self, top_k: &TopK, shape: &[usize]) -> Result<()> {
        let Some(element) = top_k.carried_type() else { return Ok(()) };
        let indices = top_k.rows(shape).places().map(|Place(place)| place);
        if let Some(values) = &top_k.values {
            self.convert(DataRole::CarriedValues, plain(values), shape, element)?;
            if top_k.stable {
                refuse_nan(DataRole::CarriedValues, &self.tensors[1], shape)?;
            }
        } else if top_k.carry == Carry::Values {
            let indices = indices.map(|i| i as f64).collect();
            self.convert(DataRole::CarriedIndices, indices, shape, element)?;
        } else {
            self.add_exact(Values::new(element, indices.map(|i| i as Word).collect()));
        }
        Ok(())
    }

    fn add_exact(&mut self, values: Values) {
        self.given.push(Numbers::Typed(values.clone()));
        self.rounded.push(Numbers::Typed(values.clone()));
        self.tensors.push(values);
    }

    /// Adds a tensor of these numbers, noting any that its type changes.
    fn convert(
        &mut self,
        operand: DataRole,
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
            self.rounded.push(Numbers::Typed(values.clone()));
            self.tensors.push(values);
        }
        Ok(())
    }
}

fn plain(numbers: &[Number]) -> Numbers {
    numbers.iter().map(|number| number.0).collect()
}

fn refuse_nan(operand: DataRole, values: &Values, shape: &[usize]) -> Result<()> {
    if let Some(index) = values.iter().position(f64::is_nan) {
        refuse!(
            operand.key(),
            "element {} is NaN; every comparison with NaN is false, so the network would misplace \
             other keys too",
            position(shape, index)
        );
    }
    Ok(())
}
