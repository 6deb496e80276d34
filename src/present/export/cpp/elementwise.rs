//! The C++ of a map, which calls `popops`, and of a layer, which calls `popnn`.

use super::tensors::declare;
use super::{CallCode, copying, float, list, poplar_type, shuffled};
use crate::core::ipu::{ElementType, Function};
use crate::core::layout::shape;
use crate::core::scenario::{Argument, Layer, LayerKind, Map, Rules, Tensor, Workload};

/// The body reads `input` and, if the map has another tensor, `second`.
pub fn map(map: &Map, first: &Tensor, workload: &Workload) -> CallCode {
    let tiles = workload.target().tiles;
    let result = map.result(workload);
    let order = map.dim_order.as_deref();
    let handed = |name: &str, tensor: &Tensor| {
        let missing = result.shape.len() - tensor.shape.len();
        let seen = match order {
            Some(_) if missing > 0 => format!("{name}.expand({})", list(&vec![0; missing])),
            _ => name.to_owned(),
        };
        shuffled(&seen, order)
    };
    let mut inputs = handed("input", &workload[map.first]);
    match map.second {
        Some(Argument::Tensor(second)) => {
            inputs += &format!(", {}", handed("second", &workload[second]));
        }
        Some(Argument::Number(number)) => inputs += &format!(", {}", constant(number, &result)),
        None => {}
    }
    let element = poplar_type(result.element);
    let mut body = copying(first, tiles);
    let call = match map.function {
        Function::Cast => format!("popops::cast(graph, {inputs}, {element}, prog)"),
        Function::LogCast | Function::InvStdDev => {
            body += "namespace pe = popops::expr;\n";
            body += &expression(map, element);
            format!("popops::map(graph, expression, {{{inputs}}}, prog)")
        }
        _ => format!("popops::{}(graph, {inputs}, prog)", map.function()),
    };
    body += &returning(&call, map.in_place, order);
    let header = if map.function == Function::Cast { "Cast" } else { "ElementWise" };
    CallCode::of_tensor(
        &format!("#include <popops/{header}.hpp>"),
        declare("input", first, tiles),
        body,
    )
}

/// PopLibs wants a constant of the C++ type that matches the tensor's.
fn constant(number: f64, tensor: &Tensor) -> String {
    match tensor.element {
        ElementType::Int => format!("int({number})"),
        ElementType::Unsigned => format!("{number}u"),
        _ => float(number),
    }
}

/// Declares `expression`, for a function that `popops` has no name for.
fn expression(map: &Map, element: &str) -> String {
    if map.function == Function::LogCast {
        return format!("const auto expression = pe::Cast(pe::Log(pe::_1), {element});\n");
    }
    let power = "pe::Cast(pe::_2, poplar::FLOAT)";
    let variance = if map.stable {
        power.to_owned()
    } else {
        let squared_mean = "pe::Square(pe::Cast(pe::_1, poplar::FLOAT))";
        format!("pe::Max(pe::Sub({power}, {squared_mean}), pe::Const(0.0f))")
    };
    let eps = float(map.eps());
    format!(
        "\
// PopLibs keeps its InverseStdDeviation vertex for its own norms. This is the same formula, but it takes other cycles.
const auto variance = {variance};
const auto expression = pe::Cast(pe::Rsqrt(pe::Add(variance, pe::Const({eps}))), {element});
"
    )
}

pub fn layer(layer: &Layer, input: &Tensor, tiles: usize) -> CallCode {
    let (header, call) = match layer.kind {
        LayerKind::Softmax => ("NonLinearity", softmax(layer, &input.shape)),
        LayerKind::LogSoftmax => ("LogSoftmax", softmax(layer, &input.shape)),
        LayerKind::LayerNorm => ("LayerNorm", layer_norm(layer, &input.shape)),
        LayerKind::BatchNorm => ("BatchNorm", norm(layer, "popnn::bn::batchNorm", "input") + ";"),
    };
    let header = format!("#include <popnn/{header}.hpp>");
    CallCode::of_tensor(&header, declare("input", input, tiles), copying(input, tiles) + &call)
}

/// PopLibs works along the last dimension, so any other goes there and back.
fn softmax(layer: &Layer, shape: &[usize]) -> String {
    let order = shape::moving_last(layer.reduced_dims(shape)[0], shape.len());
    let call =
        format!("popnn::{}(graph, {}, prog)", layer.function(), shuffled("input", Some(&order)));
    returning(&call, layer.in_place, Some(&order))
}

/// PopLibs normalises over every dimension but the first, so the rows are made one dimension.
fn layer_norm(layer: &Layer, shape: &[usize]) -> String {
    const FUNCTIONS: &str = "popnn::ln::layerNorm";
    match shape {
        [rows @ .., features] if rows.len() > 1 => format!(
            "auto rows = input.reshape({});\n{}.reshape({});",
            list(&[shape::elements(rows), *features]),
            norm(layer, FUNCTIONS, "rows"),
            list(shape)
        ),
        _ => norm(layer, FUNCTIONS, "input") + ";",
    }
}

/// Calls the two functions whose names begin with `functions`. The last statement is left open.
fn norm(layer: &Layer, functions: &str, tensor: &str) -> String {
    let (eps, stable) = (float(layer.eps()), layer.stable);
    format!(
        "\
const bool unbiased = false, stable = {stable};
auto statistics = {functions}Statistics(graph, {tensor}, {eps}, prog, unbiased, stable);
return {functions}Whiten(graph, {tensor}, statistics.first, statistics.second, prog)"
    )
}

/// Makes a call that was handed `input` in some order of dimensions, and returns its result in the
/// caller's order.
fn returning(call: &str, is_in_place: bool, order: Option<&[usize]>) -> String {
    if is_in_place {
        return format!("{call};\nreturn input;");
    }
    format!("return {};", shuffled(call, order.map(shape::inverse).as_deref()))
}
