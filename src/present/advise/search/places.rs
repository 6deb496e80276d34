//! Where a workload's tensors lie, found without planning it.

use super::change::{Change, Changes};
use crate::core::cost::rough_copy_cycles;
use crate::core::index::{OperationIndex, TensorIndex};
use crate::core::ipu::Cycles;
use crate::core::layout::{Mapping, VarId};
use crate::core::plan::top_k_mapping;
use crate::core::program::{Port, Relocation};
use crate::core::scenario::{Operation, Tensor, Workload};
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
    Some(Port { var: VarId(0), shape: tensor.shape.clone(), view, mapping: Rc::new(mapping) })
}

fn output(workload: &Workload, operation: Operation) -> Option<Rc<Mapping>> {
    let result = operation.result(workload);
    let spec = operation.output_mapping()?;
    spec.build(&result.shape, result.element, workload.target().tiles).ok().map(Rc::new)
}

/// The mappings of an operation's tensor, of its copy, and of its given output.
fn mappings(workload: &Workload, operation: OperationIndex) -> [Option<Rc<Mapping>>; 3] {
    let tensor = workload.input(operation);
    let mapping = |tensor: &Tensor| Some(place(workload, operation, tensor)?.mapping);
    let copy = tensor.copy().as_ref().and_then(mapping);
    [mapping(tensor), copy, output(workload, workload.operation(operation))]
}

/// Where one of a workload's tensors lies, if any operation reads it.
pub fn port(workload: &Workload, tensor: TensorIndex) -> Option<Port> {
    place(workload, workload.readers(tensor).next()?, &workload[tensor])
}

/// About what it would take to copy a tensor from where it is to where some changes create it.
pub fn copy_cycles(
    base: &Workload,
    changed: &Workload,
    tensor: TensorIndex,
    original: &Port,
) -> Cycles {
    let Some(copy) = port(changed, tensor) else { return Cycles(0) };
    let own = &base[tensor];
    let is_one_variable = !own.lists_regions() && !own.is_padded();
    if is_one_variable && copy.view == original.view && are_alike(&copy.mapping, &original.mapping)
    {
        return Cycles(0);
    }
    let target = base.target();
    rough_copy_cycles(target, &Relocation { original: original.clone(), copy }, own.element)
}

fn are_alike(a: &Mapping, b: &Mapping) -> bool {
    a == b || a.runs().eq(b.runs())
}

/// How many tiles it takes, from tile 0, to hold all that the caller has mapped.
pub fn tiles_needed(workload: &Workload) -> usize {
    let all =
        workload.operations().flat_map(|(operation, _)| mappings(workload, operation)).flatten();
    let last_used = all.filter_map(|mapping| mapping.sizes().iter().rposition(|&size| size > 0));
    last_used.max().map_or(1, |last| last + 1)
}

/// Most mappings follow the count of tiles, so fewer tiles could move what was meant to stay.
pub fn moves_only_what_it_names(changes: &Changes, base: &Workload, changed: &Workload) -> bool {
    base.operations().all(|(operation, own)| {
        let mut named = [false; 3];
        for change in changes.iter() {
            match change {
                Change::Create(tensor, _) if *tensor == own.input() => named[..2].fill(true),
                Change::Copy(tensor, _) if *tensor == own.input() => named[1] = true,
                Change::Output(own, _) if *own == operation => named[2] = true,
                _ => {}
            }
        }
        let pairs = mappings(base, operation).into_iter().zip(mappings(changed, operation));
        pairs.zip(named).all(|(pair, is_named)| match pair {
            _ if is_named => true,
            (Some(before), Some(after)) => are_alike(&before, &after),
            (before, after) => before.is_none() && after.is_none(),
        })
    })
}
