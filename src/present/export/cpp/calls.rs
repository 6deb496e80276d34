//! The C++ of several operations: each tensor is made once, and each call is a block of its own.

use super::reduce::{Handed, options};
use super::tensors::declare;
use super::{CallCode, Scope, call, poplar_type};
use crate::core::index::{OperationIndex, TensorIndex};
use crate::core::scenario::{self, AccumTypes, Operation, Reduce, Tensor, Workload};
use crate::core::words::printable;
use itertools::Itertools;

/// What a call's body names its tensors.
const PARAMETERS: [&str; 2] = ["input", "second"];

/// The function so far.
struct Writer<'a> {
    workload: &'a Workload,
    /// For each tensor, the first operation that reads it.
    first_readers: Vec<Option<OperationIndex>>,
    headers: Vec<String>,
    body: String,
    /// How many tensors the calls so far have put in `results`.
    results: usize,
}

/// The function returns every result, in the order of the scenario. What a top-k carries follows its keys.
pub fn calls(workload: &Workload) -> CallCode {
    let mut first_readers = vec![None; workload.tensors.len()];
    for (index, operation) in workload.operations() {
        for input in operation.inputs() {
            first_readers[input.0].get_or_insert(index);
        }
    }
    let body = "std::vector<poplar::Tensor> results;\n".to_owned();
    let mut writer = Writer { workload, first_readers, headers: Vec::new(), body, results: 0 };
    let mut tensors = String::new();
    for (index, tensor) in workload.given_tensors() {
        tensors += &comment(&workload.tensor_label(index));
        tensors += &define(&original_name(index), &writer.declaration(index, tensor));
    }
    let mut first = OperationIndex(0);
    for (index, own) in workload.calls.iter().enumerate() {
        writer.body += &format!("// Call {}: {}\n", index + 1, own.label());
        writer.write_call(own, first);
        first = first + own.operation_count();
    }
    CallCode {
        headers: writer.headers.into_iter().unique().join("\n"),
        returns: "std::vector<poplar::Tensor>",
        input: tensors,
        body: writer.body + "return results;",
    }
}

impl Writer<'_> {
    /// Declares `input` as a tensor or its copy, in the way that the first reader wants it.
    fn declaration(&self, index: TensorIndex, layout: &Tensor) -> String {
        match self.first_readers[index.0] {
            Some(reader) => call(self.workload, reader, layout, Scope::Apart).input,
            None => declare("input", layout, self.workload.target().tiles),
        }
    }

    /// `first` is the call's first operation.
    fn write_call(&mut self, own: &scenario::Call, first: OperationIndex) {
        for (place, operation) in own.operations().enumerate() {
            self.write_copies(first + place, operation);
        }
        let alone = self.alone(first);
        let block = match own {
            scenario::Call::ReduceMany { reductions, accum } => self.many(reductions, *accum),
            _ => self.invocation(&alone, self.workload.operation(first)),
        };
        self.headers.push(alone.headers);
        self.body += &format!("{{\n{}}}\n", indented(&block));
        for result in own.operations().flat_map(|operation| operation.results()) {
            if let Some(result) = result.filter(|result| self.first_readers[result.0].is_some()) {
                self.body += &comment(&self.workload.tensor_label(result));
                self.body +=
                    &format!("const auto {} = results[{}];\n", original_name(result), self.results);
            }
            self.results += 1;
        }
    }

    fn makes_copy(&self, operation: OperationIndex, tensor: TensorIndex) -> bool {
        self.first_readers[tensor.0] == Some(operation) && self.workload[tensor].copy_to.is_some()
    }

    fn write_copies(&mut self, index: OperationIndex, operation: Operation) {
        for input in operation.inputs().into_iter().unique() {
            let copy = self.workload[input].copy().filter(|_| self.makes_copy(index, input));
            let Some(copy) = copy else { continue };
            let (original, name) = (original_name(input), self.name(input));
            self.body += &define(&name, &self.declaration(input, &copy));
            self.body += &format!("prog.add(poplar::program::Copy({original}, {name}));\n");
        }
    }

    /// One operation, on its first input as that lies once any copy has been made.
    fn alone(&self, index: OperationIndex) -> CallCode {
        let input = self.workload.operation(index).input();
        let scope =
            if self.makes_copy(index, input) { Scope::AfterCopy(input) } else { Scope::Apart };
        let tensor = &self.workload[input];
        call(self.workload, index, tensor.copy().as_ref().unwrap_or(tensor), scope)
    }

    /// The name by which calls read a tensor, which is that of its copy if it has one.
    fn name(&self, tensor: TensorIndex) -> String {
        match self.workload[tensor].copy_to {
            Some(_) => format!("copy{}", tensor + 1),
            None => original_name(tensor),
        }
    }

    /// Runs an operation's body on its tensors, and keeps its results.
    fn invocation(&self, call: &CallCode, operation: Operation) -> String {
        let inputs = operation.inputs();
        let parameters = PARAMETERS[..inputs.len()].iter().map(|it| format!("poplar::Tensor {it}"));
        let made = lambda(&parameters.format(", ").to_string(), call.returns, &call.body);
        let arguments = inputs.into_iter().map(|input| self.name(input)).join(", ");
        let is_pair = operation.results().len() > 1;
        let results: &[_] = if is_pair { &["result.first", "result.second"] } else { &["result"] };
        let kept = results.iter().map(|result| format!("results.push_back({result});\n")).join("");
        format!("const auto result = {made}({arguments});\n{kept}")
    }

    fn many(&self, reductions: &[Reduce], accum: AccumTypes) -> String {
        let mut block = "\
std::vector<popops::SingleReduceOp> reductions;
std::vector<poplar::Tensor> outputs;
"
        .to_owned();
        let mut reshaping = String::new();
        for (place, reduce) in reductions.iter().enumerate() {
            let name = self.name(reduce.input);
            let handed = Handed::new(reduce, &self.workload[reduce.input], &name);
            block += &format!("{{\n{}}}\n", indented(&self.member(reduce, &handed)));
            let output = format!("outputs[{place}]");
            let result = handed.as_result(&output);
            if result != output {
                reshaping += &format!("{output} = {result};\n");
            }
        }
        let options = options(accum);
        format!(
            "\
{block}{options}popops::reduceMany(graph, reductions, outputs, prog, \"reduceMany\", options);
{reshaping}results.insert(results.end(), outputs.begin(), outputs.end());
"
        )
    }

    /// Adds one reduction to `reductions`, and any output that it is given to `outputs`.
    fn member(&self, reduce: &Reduce, handed: &Handed) -> String {
        let (tensor, dims) = (handed.input(), handed.dims());
        let stated_type =
            reduce.output_type.map(|it| format!(", {}", poplar_type(it))).unwrap_or_default();
        let mut own = handed.params();
        own += &format!(
            "reductions.push_back(popops::SingleReduceOp({tensor}, {dims}, params{stated_type}));\n"
        );
        if let Some(spec) = &reduce.output_mapping {
            own += &handed.declare_output(spec, self.workload.target().tiles);
            own += &format!("outputs.push_back({});\n", handed.output());
        }
        own
    }
}

/// A tensor's own name may be any text, so it appears only in a comment.
pub fn original_name(tensor: TensorIndex) -> String {
    format!("tensor{}", tensor + 1)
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

fn lambda(parameters: &str, returns: &str, body: &str) -> String {
    format!("[&]({parameters}) -> {returns} {{\n{}}}", indented(body))
}
