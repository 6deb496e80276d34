//! Where the caller's tensor lies, and declaring it as a variable.

use super::copy::add_copy;
use crate::core::ipu::ElementType;
use crate::core::layout::{Mapping, Regions, StorageView, VarId, shape};
use crate::core::problem::Result;
use crate::core::program::{Graph, Port, Role, VariableName};
use crate::core::scenario::Tensor;
use std::rc::Rc;

/// A tensor's place on the tiles.
#[derive(Clone)]
pub struct Placed {
    pub shape: Vec<usize>,
    pub view: StorageView,
    pub mapping: Rc<Mapping>,
    /// Nothing if it is the whole of one variable.
    pub regions: Option<Rc<Regions>>,
}

/// A tensor that has been declared.
pub struct Input {
    pub port: Port,
    /// Nothing if it is the whole of one variable.
    pub regions: Option<Rc<Regions>>,
}

impl Placed {
    pub fn of(tensor: &Tensor, tiles: usize) -> Result<Self> {
        let regions = tensor.regions(tiles)?;
        let mapping = Rc::new(match &regions {
            Some(regions) => regions.mapping(),
            None => tensor.stored_mapping(tiles)?,
        });
        let regions = regions.map(Rc::new);
        Ok(Self { shape: tensor.shape.clone(), view: tensor.view(), mapping, regions })
    }

    pub fn elements(&self) -> usize {
        shape::elements(&self.shape)
    }

    pub fn port(self, var: VarId) -> Port {
        Port { var, shape: self.shape, view: self.view, mapping: self.mapping }
    }

    pub fn declare(self, graph: &mut Graph, name: VariableName, element: ElementType) -> Input {
        let var = graph.add_mapped(name, Role::Input, element, self.mapping.clone());
        Input { regions: self.regions.clone(), port: self.port(var) }
    }
}

/// Declares the caller's tensor. Returns what the operation is to read, which is a copy if the
/// tensor asks for one.
pub fn add_input(graph: &mut Graph, name: VariableName, tensor: &Tensor) -> Result<Input> {
    let original = add_original(graph, name, tensor)?;
    let copy = add_copy(graph, &original.port, tensor)?;
    Ok(copy.map_or(original, |port| Input { port, regions: None }))
}

/// The caller's tensor as it lies.
pub fn add_original(graph: &mut Graph, name: VariableName, tensor: &Tensor) -> Result<Input> {
    Ok(Placed::of(tensor, graph.target.tiles)?.declare(graph, name, tensor.element))
}
