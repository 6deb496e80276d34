//! A tensor as a call finds it, and declaring it in the graph.

use super::top_k_layout::top_k_layout;
use crate::core::index::TensorIndex;
use crate::core::ipu::ElementType;
use crate::core::layout::{BatchRows, TensorLayout};
use crate::core::problem::{Problem, Result};
use crate::core::program::{CopyReason, Graph, Port, Relocation, Role, VariableName};
use crate::core::scenario::{CopyTo, Tensor, Workload};
use std::rc::Rc;

/// All that a planner knows of an input. Calls with equal settings and operands have equal plans.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Operand {
    pub element: ElementType,
    pub layout: Rc<TensorLayout>,
    /// The copy that must be made of it before it is read.
    pub copy: Option<PendingCopy>,
    /// `createTopKInput` made it.
    pub is_top_k_input: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PendingCopy {
    layout: Rc<TensorLayout>,
    reason: CopyReason,
}

/// An operand in the graph.
pub struct Input {
    /// The tensor as the caller holds it.
    pub original: Port,
    /// What the operation reads: the tensor's copy, if it has one.
    pub port: Port,
}

/// The settings that determine the [`Operand`] of a tensor that the caller gives.
#[derive(PartialEq)]
pub struct Description {
    /// The tensor, with only its shape, type and layout.
    tensor: Tensor,
    /// Its rows, if only top-k reads it, and along one dimension.
    ranked_rows: Option<BatchRows>,
}

impl Description {
    pub fn of(workload: &Workload, index: TensorIndex) -> Self {
        let given = &workload[index];
        let tensor = Tensor {
            view: given.view.clone(),
            mapping: given.mapping.clone(),
            copy_to: given.copy_to.clone(),
            ..Tensor::new(given.shape.clone(), given.element)
        };
        let reader = workload.readers(index).next().filter(|_| workload.is_only_ranked(index));
        let top_k = reader.and_then(|reader| workload.operation(reader).top_k());
        Self { tensor, ranked_rows: top_k.map(|top_k| top_k.rows(&given.shape)) }
    }

    /// The problem's place is a key of the tensor.
    pub fn operand(&self, tiles: usize) -> Result<Operand> {
        let Self { tensor, ranked_rows } = self;
        let for_top_k = |rows| top_k_layout(&tensor.shape, rows, tiles);
        let own_rows = ranked_rows.filter(|_| !tensor.states_layout());
        let layout = own_rows.map_or_else(|| tensor.layout(tiles), |rows| Ok(for_top_k(rows)))?;
        let copy = match (tensor.copy(), *ranked_rows) {
            (None, _) => None,
            (_, Some(rows)) if tensor.copy_to == Some(CopyTo::default()) => Some(for_top_k(rows)),
            (Some(copy), _) => Some(copy.layout(tiles).map_err(|it| it.under("copy_to"))?),
        };
        let operand = Operand {
            is_top_k_input: own_rows.is_some(),
            ..Operand::new(tensor.element, Rc::new(layout))
        };
        Ok(operand
            .copied_to(copy.filter(|copy| copy.elements() > 0).map(Rc::new), CopyReason::Asked))
    }
}

impl Operand {
    pub fn new(element: ElementType, layout: Rc<TensorLayout>) -> Self {
        Self { element, layout, copy: None, is_top_k_input: false }
    }

    /// The operand, to be copied into a layout first if one is given.
    pub fn copied_to(&self, layout: Option<Rc<TensorLayout>>, reason: CopyReason) -> Self {
        Self { copy: layout.map(|layout| PendingCopy { layout, reason }), ..self.clone() }
    }

    /// The same memory, and any copy of it, seen in another shape.
    pub fn reshaped(&self, shape: &[usize]) -> Self {
        let mut reshaped = Self { layout: self.layout.reshaped(shape), ..self.clone() };
        if let Some(copy) = &mut reshaped.copy {
            copy.layout = copy.layout.reshaped(shape);
        }
        reshaped
    }

    /// The operand as later calls find it, once any copy has been made.
    pub fn once_copied(&self) -> Self {
        self.copy.clone().map_or_else(|| self.clone(), |copy| Self::new(self.element, copy.layout))
    }

    /// Declares it, and adds the stage that makes its copy. The problem's place is a key of the tensor.
    pub fn declare(&self, graph: &mut Graph, name: VariableName) -> Result<Input> {
        let var = graph.add_mapped(name, Role::Input, self.element, self.layout.mapping.clone());
        let original = Port { var, layout: self.layout.clone() };
        let Some(PendingCopy { layout, reason }) = self.copy.clone() else {
            return Ok(Input { port: original.clone(), original });
        };
        let mapping = layout.mapping.clone();
        let name =
            if reason == CopyReason::Asked { VariableName::Copy } else { VariableName::Rearranged };
        let var = graph.add_mapped(name, Role::Received, self.element, mapping);
        let port = Port { var, layout };
        let relocation = Relocation { original: original.clone(), copy: port.clone() };
        let at_key = |problem: Problem| {
            if reason == CopyReason::Asked { problem.under("copy_to") } else { problem }
        };
        graph.relocate(relocation, reason).map_err(at_key)?;
        Ok(Input { original, port })
    }
}
