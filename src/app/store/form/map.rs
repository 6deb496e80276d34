//! An element-wise step in the sentence: "Take the exp of …", or "Take … minus m".

use super::field::Fields;
use super::inputs::{readable, short_name};
use super::{Clauses, Field, FieldOption, FormPart, FormPhrase, FormTopic, tensor, words};
use crate::core::index::{OperationIndex, TensorIndex};
use crate::core::ipu::{ElementType, Function};
use crate::core::scenario::{Argument, Map, OperationMut, Tensor, Workload};

/// The second input that a function of two starts with.
const USUAL_NUMBER: f64 = 2.0;
/// The value of the choice that makes the second input a number.
const NUMBER: &str = "number";

fn map_mut(workload: &mut Workload, index: OperationIndex) -> Option<&mut Map> {
    let OperationMut::Map(map) = workload.operation_mut(index) else { return None };
    Some(map)
}

pub fn clauses(workload: &Workload, index: OperationIndex, map: &Map) -> Clauses {
    let part = |summary| {
        FormPhrase::Part(FormPart::new(FormTopic::Operation, summary, settings(index, map)))
    };
    let second = map.second.map(|second| FormPhrase::Part(second_part(workload, index, second)));
    let (verb, mut manner) = match infix(map.function) {
        Some(operator) => (vec![words("Take")], vec![part(operator)]),
        None => (
            vec![part(prefix(map.function))],
            Vec::from_iter(second.as_ref().map(|_| words("and"))),
        ),
    };
    manner.extend(second);
    manner.extend(map.output_type.map(|element| words(format!("to {element}"))));
    if map.in_place {
        manner.push(words("in place"));
    }
    Clauses { verb, manner, shape_hint: tensor::SHAPE_HINT }
}

/// The words between the inputs of one of the four operations of arithmetic.
fn infix(function: Function) -> Option<&'static str> {
    match function {
        Function::Add => Some("plus"),
        Function::Sub => Some("minus"),
        Function::Mul => Some("times"),
        Function::Div => Some("divided by"),
        _ => None,
    }
}

fn prefix(function: Function) -> &'static str {
    match function {
        Function::Exp => "Exponential of",
        Function::Log | Function::LogCast => "Logarithm of",
        Function::Inv => "Reciprocal of",
        Function::Sqrt => "Square root of",
        Function::Rsqrt => "1 / square root of",
        Function::Square => "Square",
        Function::Cast => "Cast",
        Function::InvStdDev => "1 / deviation from",
        Function::Add | Function::Sub | Function::Mul | Function::Div => function.name(),
    }
}

fn settings(index: OperationIndex, map: &Map) -> Vec<Field> {
    let own = Fields::new("map", move |workload| map_mut(workload, index));
    let set = move |workload: &mut Workload, function| set_function(workload, index, function);
    let mut fields = vec![
        Fields::of_workload("map")
            .field("op", "Function", &map.function, set)
            .names(Function::ALL)
            .hint("It is applied to each element. The shapes of two inputs broadcast as in NumPy."),
    ];
    if map.function.casts() {
        fields.push(
            own.field("output_type", "Output type", &map.output_type, |it, to| it.output_type = to)
                .names(ElementType::ALL)
                .hint("The type of the result."),
        );
    }
    if map.function == Function::InvStdDev {
        fields.extend([
            own.field("eps", "Epsilon", &map.eps, |it, eps| it.eps = eps)
                .placeholder("0.00001")
                .hint("It is added to the variance, so that nothing is divided by zero."),
            own.field("stable", "Stable", &map.stable, |it, on| it.stable = on)
                .hint("The second input is already the variance, rather than the mean square."),
        ]);
    }
    if map.function.works_in_place() || map.in_place {
        let in_place = own.field("in_place", "In place", &map.in_place, |it, on| it.in_place = on);
        fields.push(in_place.hint("The result overwrites the first input."));
    }
    fields
}

/// Keeps only the settings that the new function takes, and gives it those that it needs.
fn set_function(workload: &mut Workload, index: OperationIndex, function: Function) {
    let is_statistics = function == Function::InvStdDev;
    if is_statistics {
        workload.name_tensor(workload.operation(index).input());
    }
    let Some(map) = map_mut(workload, index) else { return };
    map.function = function;
    map.second = match map.second {
        _ if function.arity() == 1 => None,
        _ if is_statistics => Some(Argument::Tensor(map.second_tensor().unwrap_or(map.first))),
        second => second.or(Some(Argument::Number(USUAL_NUMBER))),
    };
    map.output_type = function.casts().then(|| map.output_type.unwrap_or(ElementType::Float));
    map.in_place &= function.works_in_place();
    map.stable &= is_statistics;
    map.eps.take_if(|_| !is_statistics);
}

fn second_part(workload: &Workload, index: OperationIndex, second: Argument) -> FormPart {
    let chosen = match second {
        Argument::Tensor(tensor) => tensor.to_string(),
        Argument::Number(_) => NUMBER.into(),
    };
    let set = move |workload: &mut Workload, value: String| {
        let tensor = value.parse().ok().filter(|&it| it < workload.tensors.len()).map(TensorIndex);
        if let Some(tensor) = tensor {
            workload.name_tensor(tensor);
        }
        if let Some(map) = map_mut(workload, index) {
            map.second = Some(tensor.map_or(Argument::Number(USUAL_NUMBER), Argument::Tensor));
        }
    };
    let choice = Fields::of_workload("map")
        .field("second", "Second input", &chosen, set)
        .choices(
            [FieldOption::new(NUMBER, "a number")].into_iter().chain(readable(workload, index)),
        )
        .hint("A number, a tensor, or the named result of an earlier call.");
    let mut fields = vec![choice];
    let summary = match second {
        Argument::Number(number) => {
            let own = Fields::new("map", move |workload| map_mut(workload, index));
            let set = |map: &mut Map, number| map.second = Some(Argument::Number(number));
            let number = own.field("number", "Number", &number, set);
            let summary = number.text.clone().unwrap_or_default();
            fields.push(number.placeholder("needed").hint("It takes the type of the first input."));
            summary
        }
        Argument::Tensor(tensor) => {
            if !workload[tensor].is_result {
                fields.extend(second_tensor_fields(&workload[tensor], tensor));
            }
            short_name(workload, tensor)
        }
    };
    FormPart::new(FormTopic::SecondInput, summary, fields)
}

/// A gain or a bias may be the first input of no call, and so be nowhere else in the sentence.
fn second_tensor_fields(tensor: &Tensor, index: TensorIndex) -> [Field; 3] {
    let own = Fields::new("second", move |workload| workload.tensors.get_mut(index.0));
    [
        own.field("shape", "Its shape", &tensor.shape, |it, shape| it.reshape(&shape))
            .placeholder("scalar")
            .hint("Counting from the last dimension, each size must be the first input's, or 1."),
        own.field("type", "Its type", &tensor.element, |it, to| it.element = to)
            .names(ElementType::ALL)
            .hint("PopLibs needs both inputs to have the same type."),
        tensor::data_field(&own, "Its data", tensor),
    ]
}
