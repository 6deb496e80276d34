//! What ties several calls together: the tensor that each reads, and the name of its result.

use super::field::Fields;
use super::{Field, FieldOption, FormPart, FormTopic};
use crate::core::index::{OperationIndex, TensorIndex};
use crate::core::scenario::{CallEdit, Tensor, Workload};
use crate::core::words::printable;
use itertools::Itertools;

/// The tensors that an operation reads, and the named ones that exist when it runs.
pub fn readable(workload: &Workload, operation: OperationIndex) -> Vec<FieldOption> {
    let mut exists =
        workload.tensors.iter().map(|it| it.name.is_some() && !it.is_result).collect_vec();
    let earlier_calls = &workload.calls[..workload.position(operation).call.0];
    for earlier in earlier_calls.iter().flat_map(|call| call.operations()) {
        for result in earlier.named_results() {
            exists[result.0] = true;
            if let Some(overwritten) = earlier.overwrites() {
                exists[overwritten.0] = false;
            }
        }
    }
    for input in workload.operation(operation).inputs() {
        exists[input.0] = true;
    }
    let tensors = exists.into_iter().positions(|exists| exists).map(TensorIndex);
    tensors.map(|tensor| FieldOption::new(tensor, workload.tensor_label(tensor))).collect()
}

/// The names of an operation's results, by which later calls read them.
pub fn result_fields(workload: &Workload, index: OperationIndex) -> Vec<Field> {
    const KEYS: [(&str, &str); 2] = [("result", "Result name"), ("carried_result", "Carried name")];
    let operation = workload.operation(index);
    let carries = operation.top_k().is_some_and(|top_k| top_k.carried_type().is_some());
    let field = |(lane, result): (usize, Option<TensorIndex>)| {
        let (key, label) = KEYS[lane];
        let name = result.and_then(|result| workload[result].name.clone());
        let set = move |workload: &mut Workload, name| name_result(workload, index, lane, name);
        Fields::of_workload(operation.key())
            .field(key, label, &name, set)
            .placeholder("none")
            .hint("Name the result, so that later calls can read it like any tensor.")
    };
    let lanes = operation.results().into_iter().enumerate();
    lanes.filter(|&(lane, result)| lane == 0 || carries || result.is_some()).map(field).collect()
}

/// The result's shape and type are derived when the edit is complete.
fn name_result(workload: &mut Workload, index: OperationIndex, lane: usize, name: Option<String>) {
    let result = match (workload.operation(index).results()[lane], name) {
        (_, None) => None,
        (Some(result), name) => {
            workload[result].name = name;
            Some(result)
        }
        (None, name) => {
            let blank = Tensor::new(Vec::new(), Default::default());
            workload.tensors.push(Tensor { name, is_result: true, ..blank });
            Some(TensorIndex(workload.tensors.len() - 1))
        }
    };
    *workload.operation_mut(index).results_mut()[lane] = result;
}

/// The name of an operation's tensor, which opens a choice of the others.
pub fn input_part(workload: &Workload, operation: OperationIndex) -> FormPart {
    let present = workload.operation(operation).input();
    let mut choices = readable(workload, operation);
    let next = workload.tensors.len();
    if workload.allows(CallEdit::CopyTensor, operation) {
        choices.push(FieldOption::new(next, "a new tensor like it"));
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
        .hint("The tensor that this operation reads. Editing it affects every call that reads it.");
    // A count is written with separators, which the values of the choices lack.
    reads.text = Some(present.to_string());
    let fields = [reads].into_iter().chain(name_field(workload, present)).collect();
    FormPart::new(FormTopic::Input, short_name(workload, present), fields)
}

/// `None` for a result, which is named in the call that makes it.
fn name_field(workload: &Workload, index: TensorIndex) -> Option<Field> {
    let tensor = Some(&workload[index]).filter(|tensor| !tensor.is_result)?;
    let rename = move |workload: &mut Workload, name: Option<String>| {
        if name.is_some() {
            workload[index].name = name;
        }
    };
    let name = Fields::of_workload("tensor").field("name", "Name", &tensor.name, rename);
    Some(name.hint("The name that calls use to read this tensor."))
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
