//! A reduction that PopLibs is handed through a `dimShuffle`, as a softmax's are. The planner then
//! numbers the outputs in another order than the caller's, which settles its ties differently.

use super::{ReduceCall, ReduceRequest, finish, reduce};
use crate::core::layout::{IndexMap, Matrix, StorageView, TensorLayout, shape};
use crate::core::problem::Result;
use crate::core::program::{Graph, Port, Routine};
use itertools::Itertools;

/// The shape of the output that PopLibs makes.
pub fn output_shape(request: &ReduceRequest) -> Vec<usize> {
    let Some(order) = &request.settings.dim_order else { return request.output_shape() };
    let reduced = request.reduced_dims();
    let kept = order.iter().filter(|dim| !reduced.contains(dim));
    kept.map(|&dim| request.input.layout.shape[dim]).collect()
}

pub struct Shuffled {
    /// The input, with its columns in the order that PopLibs sees.
    matrix: Matrix,
    /// From a memory number to the caller's output.
    to_seen: IndexMap,
}

impl Shuffled {
    /// `None` if there is no shuffle, or if it could affect none of the planner's choices.
    pub fn of(request: &ReduceRequest) -> Option<Self> {
        let creates_output = request.settings.output_mapping.is_none();
        let order = request.settings.dim_order.as_ref().filter(|_| creates_output)?;
        let TensorLayout { shape, view, .. } = &*request.input.layout;
        let reduced = request.reduced_dims();
        let matrix = Matrix::in_order(shape, &reduced, order, view);

        let kept = (0..shape.len()).filter(|dim| !reduced.contains(dim)).collect_vec();
        let strides = shape::strides(&request.output_shape());
        let axis = |dim: &usize| Some((shape[*dim], strides[kept.binary_search(dim).ok()?]));
        let to_callers = IndexMap::new(order.iter().rev().filter_map(axis));
        let numbering = matrix.numbering();
        let to_seen = numbering.then(&to_callers).unwrap_or_else(|| numbering.chain(&to_callers));
        (matrix.rows > 1).then_some(Self { matrix, to_seen })
    }

    /// The routine has its goal and its output in the caller's order.
    pub fn plan(self, graph: &mut Graph, mut call: ReduceCall) -> Result<Routine> {
        let callers = std::mem::replace(&mut call.matrix, self.matrix);
        let Port { var, layout } = reduce(graph, &call, None)?;
        call.matrix = callers;
        let view = StorageView::permuted(self.to_seen);
        Ok(finish(
            graph,
            call,
            Port::new(var, TensorLayout { view, ..TensorLayout::clone(&layout) }),
        ))
    }
}
