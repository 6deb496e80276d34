//! The two cases in which PopLibs copies a map's input before it reads it.

use super::MapRequest;
use crate::core::ipu::Function;
use crate::core::layout::{Grouped, Matrix, StorageView, TensorLayout, gcd, shape};
use crate::core::plan::Operand;
use crate::core::plan::spread::spread;
use crate::core::problem::Result;
use crate::core::program::{CopyReason, Graph};
use itertools::Itertools;
use std::rc::Rc;

/// A broadcast input is copied only if the output has at least this many times its elements.
const LEAST_REPEATS: usize = 10;

/// One of the inputs, with the copy that PopLibs would make of it. A copy that the caller asks for
/// takes the place of that.
pub fn prepared(
    graph: &mut Graph,
    request: &MapRequest,
    place: usize,
    output: &Rc<TensorLayout>,
) -> Result<Operand> {
    let (_, operand) = request.inputs[place];
    let is_binary = request.inputs.len() == 2 && request.formula.function != Function::InvStdDev;
    let Some(grouped) = output.grouped().filter(|_| is_binary && operand.copy.is_none()) else {
        return Ok(operand.clone());
    };
    let input = operand.layout.reshaped(&with_rank(&operand.layout.shape, output.shape.len()));
    let width = operand.element.vector_width();
    if !(0..2).any(|input| request.is_broadcast(input)) {
        let is_across = input.is_grouped_across(grouped, width) && operand.element.is_floating();
        let copy = is_across.then(|| output.reshaped(&operand.layout.shape));
        return Ok(operand.copied_to(copy, CopyReason::Regroup));
    }
    let may_copy =
        request.is_broadcast(place) && (place == 1 || request.formula.function.commutes());
    if !(may_copy && is_out_of_step(&input, output, grouped, width)) {
        return Ok(operand.clone());
    }
    let copy = spread_over(graph, request, &input.shape, output, operand)?;
    Ok(operand.copied_to(Some(copy), CopyReason::Broadcast))
}

/// Whether a small input varies along the output's grouped dimension, but not in whole vectors.
fn is_out_of_step(
    input: &TensorLayout,
    output: &TensorLayout,
    grouped: Grouped,
    width: usize,
) -> bool {
    input.shape[grouped.dim] > 1
        && input.elements() <= output.elements() / LEAST_REPEATS
        && !gcd(grouped.size, input.group_size(grouped.dim)).is_multiple_of(width)
}

/// The layout that puts each of an input's values on the tiles that read it.
fn spread_over(
    graph: &mut Graph,
    request: &MapRequest,
    input_shape: &[usize],
    output: &TensorLayout,
    operand: &Operand,
) -> Result<Rc<TensorLayout>> {
    let order = &request.dim_order;
    let repeated = input_shape.iter().positions(|&size| size == 1).collect_vec();
    let matrix = Matrix::in_order(&output.shape, &repeated, order, &output.view);
    let mapping = spread(graph, output, &matrix, operand.element.vector_width(), 0)?;
    let stored_shape = order.iter().map(|&dim| input_shape[dim]).collect_vec();
    let view = StorageView::new(&stored_shape, &shape::inverse(order));
    Ok(Rc::new(TensorLayout::new(operand.layout.shape.clone(), view, Rc::new(mapping))))
}

/// A shape with leading dimensions of size 1, as broadcasting reads it.
fn with_rank(shape: &[usize], rank: usize) -> Vec<usize> {
    [&vec![1; rank - shape.len()], shape].concat()
}
