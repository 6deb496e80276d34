//! A tensor's `copy_to`: the variable that its operation reads in place of the caller's.

use super::{Input, Placed};
use crate::core::layout::{Mapping, StorageView};
use crate::core::problem::Result;
use crate::core::program::{Graph, Port, Relocation, Role, VariableName};
use crate::core::scenario::Tensor;
use std::rc::Rc;

/// Copies a tensor into the layout that it asks for. Nothing if it asks for none, or is empty.
pub fn add_copy(graph: &mut Graph, original: &Port, tensor: &Tensor) -> Result<Option<Port>> {
    let Some(copy) = tensor.copy() else { return Ok(None) };
    let mapping = copy.stored_mapping(graph.target.tiles);
    let mapping = mapping.map_err(|problem| problem.under("copy_to"))?;
    copy_into(graph, original, copy.view(), mapping)
}

/// Nothing if the tensor is empty.
pub fn copy_into(
    graph: &mut Graph,
    original: &Port,
    view: StorageView,
    mapping: Mapping,
) -> Result<Option<Port>> {
    if original.elements() == 0 {
        return Ok(None);
    }
    let shape = original.shape.clone();
    let placed = Placed { shape, view, mapping: Rc::new(mapping), regions: None };
    Ok(Some(fill_copy(graph, original, placed)?.port))
}

/// Declares the copy, and adds the stage that fills it.
pub fn fill_copy(graph: &mut Graph, original: &Port, placed: Placed) -> Result<Input> {
    let element = graph.element(original.var);
    let var = graph.add_mapped(VariableName::Copy, Role::Received, element, placed.mapping.clone());
    let copy = Input { regions: placed.regions.clone(), port: placed.port(var) };
    let relocation = Relocation { original: original.clone(), copy: copy.port.clone() };
    graph.relocate(relocation).map_err(|problem| problem.under("copy_to"))?;
    Ok(copy)
}
