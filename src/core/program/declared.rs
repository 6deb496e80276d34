//! A variable as a graph knows it, before its routine is finished.

use super::{Arrangement, Role, VariableName};
use crate::core::index::StepNumber;
use crate::core::ipu::ElementType;
use crate::core::layout::Mapping;
use std::rc::Rc;

/// A variable, while the plan is being made.
#[derive(Clone, Debug)]
pub(super) struct Declared {
    pub name: VariableName,
    pub role: Role,
    pub element: ElementType,
    pub placement: Placement,
    /// `StepNumber::NEVER` until a step uses the variable.
    pub first_use: StepNumber,
    pub last_use: StepNumber,
}

#[derive(Clone, Debug)]
pub(super) enum Placement {
    Mapped(Rc<Mapping>),
    Arranged(Arrangement),
    /// Each tile will allocate its own shard as its vertices are placed.
    ToBeAllocated,
    /// Each tile has a shard of this size, which only its own spans can name.
    Allocated(Vec<usize>),
}

impl Declared {
    pub fn new(name: VariableName, role: Role, element: ElementType, placement: Placement) -> Self {
        let first_use = StepNumber::NEVER;
        Self { name, role, element, placement, first_use, last_use: StepNumber::START }
    }
}
