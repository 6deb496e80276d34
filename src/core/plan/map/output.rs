//! Where a map's output lives.

use super::MapRequest;
use crate::core::ipu::Function;
use crate::core::layout::{Linear, Mapping, TensorLayout, shape};
use crate::core::program::MapDecision;
use std::cmp::Reverse;
use std::rc::Rc;

pub fn place(request: &MapRequest, tiles: usize) -> (Rc<TensorLayout>, MapDecision) {
    if request.in_place {
        return (request.layout(0).reshaped(&request.shape), MapDecision::InPlace);
    }
    // The inverse standard deviation is a clone of the mean, whatever the power's layout.
    let candidates =
        if request.formula.function == Function::InvStdDev { 1 } else { request.inputs.len() };
    let whole = (0..candidates).filter(|&input| !request.is_broadcast(input));
    let choices = whole.clone().count();
    match whole.min_by_key(|&input| crowding(&request.layout(input))) {
        Some(input) => {
            let layout = request.layout(input).cloned().reshaped(&request.shape);
            (layout, MapDecision::FollowInput { input, choices })
        }
        None => {
            let linear = Linear::new(request.element.vector_width(), 0);
            let mapping = Mapping::linear(shape::elements(&request.shape), tiles, linear);
            let layout = TensorLayout::plain(request.shape.clone(), Rc::new(mapping));
            (Rc::new(layout), MapDecision::Linear)
        }
    }
}

/// PopLibs prefers the input whose fullest tile is smallest, then the one on most tiles, and then
/// the one in fewest ranges.
fn crowding(layout: &TensorLayout) -> (Option<usize>, Reverse<usize>, usize) {
    let mapping = &layout.mapping;
    let ranges = match &layout.regions {
        Some(regions) => regions.counts().sum(),
        None => mapping.runs().count(),
    };
    (mapping.sizes().iter().copied().max(), Reverse(mapping.tiles_used()), ranges)
}
