//! The C++ of several operations: each tensor is made once, and each call is a block of its own.

use super::tensors::{declare, variable};
use super::{Call, Scope, call, list, options, params, poplar_type};
use crate::core::index::{CallIndex, OperationIndex, TensorIndex};
use crate::core::scenario::{self, AccumTypes, Carry, Operation, Reduce, Workload};
use crate::core::words::printable;
use itertools::Itertools;

/// The function returns every result, in the order of the scenario. What a top-k carries follows its keys.
pub fn calls(workload: &Workload, tiles: usize) -> Call {
    let makes_copy = |operation| {
        let tensor = workload.operation(operation).input();
        let is_first_reader = workload.readers(tensor).next() == Some(operation);
        is_first_reader && workload[tensor].copy_to.is_some()
    };
    let alone_call = |(index, operation): (OperationIndex, Operation)| {
        let input = operation.input();
        let scope = if makes_copy(index) { Scope::AfterCopy(input) } else { Scope::Apart };
        call(workload, index, workload[input].copy().as_ref().unwrap_or(&workload[input]), scope)
    };
    let each_alone = workload.operations().map(alone_call).collect_vec();
    let mut tensors = String::new();
    for (index, tensor) in workload.each_tensor() {
        let declaration = match workload.readers(index).next() {
            Some(reader) => call(workload, reader, tensor, Scope::Apart).input,
            None => declare("input", tensor, tiles),
        };
        tensors += &comment(&workload.tensor_label(index));
        tensors += &define(&original_name(index), &declaration);
    }
    let name = |tensor: TensorIndex| match workload[tensor].copy_to {
        Some(_) => copy_name(tensor),
        None => original_name(tensor),
    };
    let mut body = "std::vector<poplar::Tensor> results;\n".to_owned();
    let mut first = OperationIndex(0);
    for (index, own) in workload.calls.iter().enumerate() {
        body += &format!("// Call {}: {}\n", index + 1, workload.call_label(CallIndex(index)));
        for (place, operation) in own.operations().enumerate() {
            if makes_copy(first + place) {
                let original = original_name(operation.input());
                let copy = copy_name(operation.input());
                body += &define(&copy, &each_alone[first.0 + place].input);
                body += &format!("prog.add(poplar::program::Copy({original}, {copy}));\n");
            }
        }
        let block = if let scenario::Call::ReduceMany { reductions, accum } = own {
            let members = reductions.iter().map(|it| (name(it.input), it));
            reduce_many(workload, members, *accum)
        } else {
            let operation = workload.operation(first);
            alone(&each_alone[first.0], operation, &name(operation.input()))
        };
        body += &format!("{{\n{}}}\n", indented(&block));
        first = first + own.operation_count();
    }
    Call {
        headers: each_alone.into_iter().map(|call| call.headers).unique().join("\n"),
        returns: "std::vector<poplar::Tensor>",
        input: tensors,
        body: body + "return results;",
    }
}

/// A tensor's own name may be any text, so it appears only in a comment.
pub fn original_name(tensor: TensorIndex) -> String {
    format!("tensor{}", tensor + 1)
}

fn copy_name(tensor: TensorIndex) -> String {
    format!("copy{}", tensor + 1)
}

/// Names the tensor that a declaration calls `input`.
fn define(name: &str, declaration: &str) -> String {
    let made = lambda("", "poplar::Tensor", &format!("{declaration}return input;"));
    format!("const auto {name} = {made}();\n")
}

/// The closing quote keeps a last backslash from continuing the comment.
pub fn comment(text: &str) -> String {
    format!("// \"{}\"\n", printable(text))
}

pub fn indented(lines: &str) -> String {
    lines.lines().map(|line| format!("  {line}\n")).collect()
}

fn lambda(parameter: &str, returns: &str, body: &str) -> String {
    format!("[&]({parameter}) -> {returns} {{\n{}}}", indented(body))
}

fn alone(call: &Call, operation: Operation, tensor: &str) -> String {
    let made = lambda("poplar::Tensor input", call.returns, &call.body);
    let carries = operation.top_k().is_some_and(|top_k| top_k.carry != Carry::Nothing);
    let results: &[_] = if carries { &["result.first", "result.second"] } else { &["result"] };
    let kept = results.iter().map(|result| format!("results.push_back({result});\n")).join("");
    format!("const auto result = {made}({tensor});\n{kept}")
}

fn reduce_many<'a>(
    workload: &Workload,
    members: impl Iterator<Item = (String, &'a Reduce)>,
    accum: AccumTypes,
) -> String {
    let tiles = workload.target().tiles;
    let mut block = "\
std::vector<popops::SingleReduceOp> reductions;
std::vector<poplar::Tensor> outputs;
"
    .to_owned();
    for (tensor, reduce) in members {
        let scenario::Tensor { shape, element, .. } = &workload[reduce.input];
        let mut own = params(reduce, shape);
        let stated_type =
            reduce.output_type.map(|it| format!(", {}", poplar_type(it))).unwrap_or_default();
        let dims = list(&reduce.reduced_dims(shape));
        own += &format!(
            "reductions.push_back(popops::SingleReduceOp({tensor}, {dims}, params{stated_type}));\n"
        );
        if let Some(spec) = &reduce.output_mapping {
            own += &variable(
                "output",
                reduce.output_type(*element),
                &reduce.output_shape(shape),
                spec,
                tiles,
            );
            own += "outputs.push_back(output);\n";
        }
        block += &format!("{{\n{}}}\n", indented(&own));
    }
    block
        + &options(accum)
        + "\
popops::reduceMany(graph, reductions, outputs, prog, \"reduceMany\", options);
results.insert(results.end(), outputs.begin(), outputs.end());
"
}
