//! The C++ of several operations: each tensor is made once, and each call is a block of its own.

use super::tensors::{declare, variable};
use super::{Call, Scope, call, list, options, params, poplar_type};
use crate::core::index::{CallIndex, OperationIndex, TensorIndex};
use crate::core::scenario::{Carry, Entry, Scenario, Workload};
use crate::core::words::printable;
use itertools::Itertools;

/// The function returns every result, in the order of the scenario. What a top-k carries follows its keys.
pub fn calls(workload: &Workload, tiles: usize) -> Call {
    let as_read = |(operation, _)| workload.scenario_to_plan(operation).on_its_copy();
    let scenarios = workload.entries().map(as_read).collect_vec();
    let makes_copy = |operation| {
        let tensor = workload.entry(operation).tensor;
        let is_first_reader = workload.readers(tensor).next() == Some(operation);
        is_first_reader && workload.tensors[tensor.0].tensor.copy_to.is_some()
    };
    let alone_call = |(operation, entry): (OperationIndex, &Entry)| {
        let scope =
            if makes_copy(operation) { Scope::AfterCopy(entry.tensor) } else { Scope::Apart };
        call(&scenarios[operation.0], tiles, scope)
    };
    let each_alone = workload.entries().map(alone_call).collect_vec();
    let mut tensors = String::new();
    for (index, held) in workload.each_tensor() {
        let declaration = match workload.readers(index).next() {
            Some(reader) => call(&workload.scenario_to_plan(reader), tiles, Scope::Apart).input,
            None => declare("input", &held.tensor, tiles),
        };
        tensors += &comment(&workload.tensor_label(index));
        tensors += &define(&original_name(index), &declaration);
    }
    let name = |tensor: TensorIndex| match workload.tensors[tensor.0].tensor.copy_to {
        Some(_) => copy_name(tensor),
        None => original_name(tensor),
    };
    let mut body = "std::vector<poplar::Tensor> results;\n".to_owned();
    let mut first = OperationIndex(0);
    for (index, own) in workload.calls.iter().enumerate() {
        body += &format!("// Call {}: {}\n", index + 1, workload.call_label(CallIndex(index)));
        let operations = first.0..first.0 + own.entries.len();
        for (operation, entry) in operations.clone().zip(&own.entries) {
            if makes_copy(OperationIndex(operation)) {
                let (original, copy) = (original_name(entry.tensor), copy_name(entry.tensor));
                body += &define(&copy, &each_alone[operation].input);
                body += &format!("prog.add(poplar::program::Copy({original}, {copy}));\n");
            }
        }
        let block = if own.is_many {
            reduce_many(
                own.entries.iter().map(|entry| name(entry.tensor)).zip(&scenarios[operations]),
                tiles,
            )
        } else {
            alone(&each_alone[first.0], &scenarios[first.0], &name(own.entries[0].tensor))
        };
        body += &format!("{{\n{}}}\n", indented(&block));
        first = first + own.entries.len();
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

fn alone(call: &Call, scenario: &Scenario, tensor: &str) -> String {
    let made = lambda("poplar::Tensor input", call.returns, &call.body);
    let carries = scenario.top_k.as_ref().is_some_and(|top_k| top_k.carry != Carry::Nothing);
    let results: &[_] = if carries { &["result.first", "result.second"] } else { &["result"] };
    let kept = results.iter().map(|result| format!("results.push_back({result});\n")).join("");
    format!("const auto result = {made}({tensor});\n{kept}")
}

fn reduce_many<'a>(members: impl Iterator<Item = (String, &'a Scenario)>, tiles: usize) -> String {
    let mut block = "\
std::vector<popops::SingleReduceOp> reductions;
std::vector<poplar::Tensor> outputs;
"
    .to_owned();
    let mut call_options = String::new();
    for (tensor, reduce) in members.filter_map(|(tensor, it)| Some((tensor, it.reduce.as_ref()?))) {
        let mut own = params(reduce);
        let stated_type =
            reduce.output_type.map(|it| format!(", {}", poplar_type(it))).unwrap_or_default();
        let dims = list(&reduce.reduced_dims());
        own += &format!(
            "reductions.push_back(popops::SingleReduceOp({tensor}, {dims}, params{stated_type}));\n"
        );
        if let Some(spec) = &reduce.output_mapping {
            own += &variable("output", reduce.output_type(), &reduce.output_shape(), spec, tiles);
            own += "outputs.push_back(output);\n";
        }
        block += &format!("{{\n{}}}\n", indented(&own));
        call_options = options(reduce);
    }
    block
        + &call_options
        + "\
popops::reduceMany(graph, reductions, outputs, prog, \"reduceMany\", options);
results.insert(results.end(), outputs.begin(), outputs.end());
"
}
