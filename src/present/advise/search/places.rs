//! Where a workload's tensors lie, found without planning it.

use super::change::{Change, Changes, keeps_order};
use crate::core::index::{OperationIndex, TensorIndex};
use crate::core::layout::{Mapping, TensorLayout, VarId};
use crate::core::plan::top_k_mapping;
use crate::core::program::Port;
use crate::core::scenario::{CopyTo, Operation, Tensor, Workload};
use std::collections::BTreeMap;
use std::rc::Rc;

/// Where an operation's tensor or its copy lies. `None` if its mapping is refused.
fn place(workload: &Workload, operation: OperationIndex, tensor: &Tensor) -> Option<Port> {
    let tiles = workload.target().tiles;
    let (view, mapping) = match workload.operation(operation).top_k() {
        Some(top_k) if !tensor.states_layout() && workload.is_only_ranked(top_k.keys) => {
            (top_k.rows(&tensor.shape).interleaved(), top_k_mapping(tensor.elements(), tiles))
        }
        _ => (tensor.view(), tensor.tile_mapping(tiles).ok()?),
    };
    Some(Port::new(VarId(0), TensorLayout::new(tensor.shape.clone(), view, Rc::new(mapping))))
}

fn output(workload: &Workload, operation: Operation) -> Option<Rc<Mapping>> {
    let result = operation.result(workload);
    let spec = operation.output_mapping()?;
    spec.build(&result.shape, result.element, workload.target().tiles).ok().map(Rc::new)
}

/// The mappings of one of the caller's tensors, and of its copy.
fn mappings(workload: &Workload, index: TensorIndex) -> [Option<Rc<Mapping>>; 2] {
    let reader = workload.readers(index).next();
    let mapping = |tensor: &Tensor| Some(place(workload, reader?, tensor)?.mapping.clone());
    [mapping(&workload[index]), workload[index].copy().as_ref().and_then(mapping)]
}

/// Where a tensor would lie in a layout. `None` if it is unread, or the layout is refused.
fn place_in(workload: &Workload, tensor: TensorIndex, layout: &CopyTo) -> Option<Port> {
    place(workload, workload.readers(tensor).next()?, &workload[tensor].laid_out_as(layout.clone()))
}

/// Whether a tensor already lies just as a layout would put it.
pub fn lies_as(workload: &Workload, index: TensorIndex, layout: &CopyTo) -> bool {
    let tensor = &workload[index];
    if !keeps_order(tensor, layout) {
        return false;
    }
    let present = workload.readers(index).next().and_then(|reader| place(workload, reader, tensor));
    present
        .zip(place_in(workload, index, layout))
        .is_some_and(|(a, b)| are_alike(&a.mapping, &b.mapping))
}

/// The most elements of a tensor that a layout puts on one tile.
pub fn largest_shard(workload: &Workload, tensor: TensorIndex, layout: &CopyTo) -> usize {
    let port = place_in(workload, tensor, layout);
    port.and_then(|port| port.mapping.sizes().iter().copied().max()).unwrap_or(0)
}

fn are_alike(a: &Mapping, b: &Mapping) -> bool {
    a == b || a.runs().eq(b.runs())
}

/// How many tiles it takes, from tile 0, to hold all that the caller has mapped.
pub fn tiles_needed(workload: &Workload) -> usize {
    let tensors = workload.given_tensors().flat_map(|(tensor, _)| mappings(workload, tensor));
    let outputs = workload.operations().map(|(_, operation)| output(workload, operation));
    let all = tensors.chain(outputs).flatten();
    let last_used = all.filter_map(|mapping| mapping.sizes().iter().rposition(|&size| size > 0));
    last_used.max().map_or(1, |last| last + 1)
}

/// Most mappings follow the count of tiles, so fewer tiles could move what was meant to stay.
pub fn moves_only_what_it_names(changes: &Changes, base: &Workload, changed: &Workload) -> bool {
    let stays = |before: Option<Rc<Mapping>>, after: Option<Rc<Mapping>>| match (before, after) {
        (Some(before), Some(after)) => are_alike(&before, &after),
        (before, after) => before.is_none() && after.is_none(),
    };
    let tensors_stay = base.given_tensors().all(|(tensor, _)| {
        let is_created = changes.created().any(|(own, _)| own == tensor);
        let is_copied =
            changes.iter().any(|it| matches!(it, Change::Copy(own, _) if *own == tensor));
        let ([before, copy_before], [after, copy_after]) =
            (mappings(base, tensor), mappings(changed, tensor));
        is_created || (stays(before, after) && (is_copied || stays(copy_before, copy_after)))
    });
    // Of a reduction in two calls, this keeps the second, which has the output.
    let operations: BTreeMap<_, _> =
        changes.sources(base).into_iter().zip(changed.operations()).collect();
    tensors_stay
        && operations.into_iter().all(|(index, (_, after))| {
            let is_named =
                changes.iter().any(|it| matches!(it, Change::Output(own, _) if *own == index));
            is_named || stays(output(base, base.operation(index)), output(changed, after))
        })
}
