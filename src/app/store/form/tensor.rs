//! A tensor in the sentence: "an 8 × 4 tensor of half", and which tensor an operation reads.

use super::field::Fields;
use super::{Choice, Control, Field, Part, Phrase, Topic, words};
use crate::core::index::{OperationIndex, TensorIndex};
use crate::core::ipu::ElementType;
use crate::core::scenario::{CallEdit, Number, Tensor, Workload};
use crate::core::words::{clipped, printable};
use itertools::Itertools;

pub const FLOATING_TYPES: [ElementType; 2] = [ElementType::Half, ElementType::Float];

pub fn fields_of(index: TensorIndex) -> Fields<Tensor> {
    Fields::new("tensor", move |workload| workload.tensors.get_mut(index.0))
}

pub fn phrases(workload: &Workload, index: TensorIndex, shape_hint: &'static str) -> Vec<Phrase> {
    let tensor = &workload[index];
    let shape = fields_of(index)
        .field("shape", "Shape", &tensor.shape, |it, shape| it.reshape(&shape))
        .placeholder("scalar")
        .hint(shape_hint);
    let part = Part::new(Topic::Values, summary(tensor), values(workload, index));
    let noun = if tensor.shape.len() == 1 { "element tensor of" } else { "tensor of" };
    vec![words(article(&tensor.shape)), Phrase::Field(shape), words(noun), Phrase::Part(part)]
}

/// The article that suits the first size as it is spoken: "an 8", "an 11,000", but "a 110".
fn article(shape: &[usize]) -> &'static str {
    let mut leading = shape.first().copied().unwrap_or(0);
    while leading >= 1000 {
        leading /= 1000;
    }
    if matches!(leading, 8 | 11 | 18 | 80..=89 | 800..=899) { "an" } else { "a" }
}

fn source_name(tensor: &Tensor) -> Option<String> {
    tensor.sample.map(|sample| sample.to_string()).or(tensor.file.clone())
}

fn summary(tensor: &Tensor) -> String {
    const LONGEST_NAME: usize = 20;
    match &tensor.file {
        Some(name) => format!("{}, from {}", tensor.element, clipped(name, LONGEST_NAME)),
        None => tensor.element.to_string(),
    }
}

fn values(workload: &Workload, index: TensorIndex) -> Vec<Field> {
    let tensor = &workload[index];
    let own = fields_of(index);
    let readers = workload.readers(index).map(|it| workload.operation(it)).collect_vec();
    let is_offered = |&&element: &&ElementType| {
        element == tensor.element || readers.iter().all(|reader| reader.accepts(element))
    };
    let element = own
        .field("type", "Type", &Some(tensor.element), |it, to| it.element = to.unwrap_or_default())
        .names(ElementType::ALL.iter().filter(is_offered))
        .hint(
            "half is a 16-bit floating-point number, good to about 3 digits and up to 65,504. \
             float has 32 bits.",
        );
    let mut data = own.field("data", "Data", &tensor.data, set_data).placeholder("seeded").hint(
        "The values, row by row. Type or paste them, or open a file. Otherwise they are random.",
    );
    if let Some(name) = source_name(tensor) {
        data.text = Some(name);
        data = data.control(Control::File).hint("The file that the values come from.");
    }
    let mut fields = vec![element, data];
    // A seed would do nothing to real values.
    if tensor.is_seeded() {
        let seed =
            own.field("seed", "Seed", &Some(tensor.seed), |it, to| it.seed = to.unwrap_or(0));
        fields.push(seed.placeholder("0").hint("Another seed gives other random values."));
    }
    let freed = own.field("freed", "Input freed", &tensor.freed, |it, on| it.freed = on);
    fields.push(freed.hint("The tensor's memory is free once it has been read."));
    fields
}

fn set_data(tensor: &mut Tensor, data: Option<Vec<Number>>) {
    tensor.drop_values();
    tensor.data = data;
}

/// The name of an operation's tensor, which opens a choice of the others.
pub fn input_part(workload: &Workload, operation: OperationIndex) -> Part {
    let present = workload.operation(operation).input();
    let can_read = |&(index, _): &(TensorIndex, _)| {
        index == present || workload.allows(CallEdit::ReadTensor(index), operation)
    };
    let offered = workload.each_tensor().filter(can_read);
    let mut choices =
        offered.map(|(it, _)| Choice::new(it, workload.tensor_label(it))).collect_vec();
    let next = workload.tensors.len();
    if workload.allows(CallEdit::CopyTensor, operation) {
        choices.push(Choice::new(next, "a new tensor like it"));
    }
    let read = move |workload: &mut Workload, index: usize| {
        let edit = if index == next {
            CallEdit::CopyTensor
        } else {
            CallEdit::ReadTensor(TensorIndex(index))
        };
        workload.edit_calls(edit, operation);
    };
    let mut reads = Fields::of_workload("")
        .field("reads", "Reads", &present.0, read)
        .choices(choices)
        .hint("The tensor that this operation reads. An edit to it reaches all that read it.");
    // A count is written with separators, which the values of the choices lack.
    reads.text = Some(present.to_string());
    Part::new(Topic::Input, short_name(workload, present), vec![reads])
}

/// A tensor's label. A long name loses the dotted parts that all names begin or end with, so that
/// what tells it from the others has room.
pub fn short_name(workload: &Workload, index: TensorIndex) -> String {
    const LONG: usize = 24;
    let Some(name) = workload[index].name.as_ref().filter(|name| name.len() > LONG) else {
        return workload.tensor_label(index);
    };
    let parts = name.split('.').collect_vec();
    let mut head = parts.len() - 1;
    let mut tail = parts.len() - 1;
    let names = workload.tensors.iter().filter_map(|tensor| tensor.name.as_ref());
    for other in names.filter(|other| other.len() > LONG) {
        head = head.min(name.split('.').zip(other.split('.')).take_while(|(a, b)| a == b).count());
        tail =
            tail.min(name.rsplit('.').zip(other.rsplit('.')).take_while(|(a, b)| a == b).count());
    }
    // A bare number would say little, so one shared part stays on each side.
    let head = head.saturating_sub(1);
    let tail = tail.saturating_sub(1).min(parts.len() - head - 1);
    let mark = |dropped: usize| if dropped > 0 { "…" } else { "" };
    let kept = printable(&parts[head..parts.len() - tail].join("."));
    format!("{}{kept}{}", mark(head), mark(tail))
}
