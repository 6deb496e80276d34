//! Where a map's output lives.

use super::MapRequest;
use crate::core::ipu::Function;
use crate::core::layout::{Linear, Mapping, TensorLayout, shape};
use crate::core::program::MapDecision;
use itertools::Either;
use std::cmp::{Ordering, Reverse};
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
    match whole.min_by(|&a, &b| by_crowding(&request.layout(a), &request.layout(b))) {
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
fn by_crowding(a: &TensorLayout, b: &TensorLayout) -> Ordering {
    if a == b {
        return Ordering::Equal;
    }
    let by_tiles = |TensorLayout { mapping, .. }: &TensorLayout| {
        (mapping.sizes().iter().copied().max(), Reverse(mapping.tiles_used()))
    };
    // There may be millions of ranges, so counting stops at the end of the shorter list.
    by_tiles(a).cmp(&by_tiles(b)).then_with(|| each_range(a).cmp(each_range(b)))
}

fn each_range(layout: &TensorLayout) -> impl Iterator<Item = ()> {
    match &layout.regions {
        Some(regions) => Either::Left(std::iter::repeat_n((), regions.counts().sum())),
        None => Either::Right(layout.mapping.runs().map(drop)),
    }
}
