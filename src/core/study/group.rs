//! One group of a program, and all that follows from its routine.

use super::caches::{ErrorCache, FocusCache, KeyCache};
use crate::core::cost::Cost;
use crate::core::funnel::Funnel;
use crate::core::index::{GroupIndex, OperationIndex, StepNumber};
use crate::core::problem::{Problem, Result};
use crate::core::program::{Fold, Routine};
use crate::core::scenario::{DataNotice, Expansion, Inputs, Operation, Tensor, Workload, limits};
use crate::core::sim::Simulation;
use std::cell::OnceCell;
use std::rc::Rc;

pub struct GroupStudy {
    pub index: GroupIndex,
    /// The whole workload that it is a part of.
    pub workload: Rc<Workload>,
    /// The workload as primitive operations, with the tensors between them.
    pub expansion: Rc<Expansion>,
    pub routine: Rc<Routine>,
    /// What its steps would take if it ran alone.
    pub cost: Cost,
    pub simulation: Option<Simulation>,
    /// It is being shown before its simulation, which is about to run.
    pub awaits_values: bool,
    /// Values that lost accuracy on the way in.
    pub notices: Vec<DataNotice>,
    funnel: OnceCell<Funnel>,
    pub(super) errors: ErrorCache,
    pub(super) keys: KeyCache,
    pub(super) focus: FocusCache,
}

impl GroupStudy {
    pub(super) fn new(
        index: GroupIndex,
        workload: Rc<Workload>,
        expansion: Rc<Expansion>,
        routine: Rc<Routine>,
        cost: Cost,
    ) -> Self {
        Self {
            index,
            workload,
            expansion,
            routine,
            cost,
            simulation: None,
            awaits_values: false,
            notices: Vec::new(),
            funnel: OnceCell::new(),
            errors: Default::default(),
            keys: Default::default(),
            focus: Default::default(),
        }
    }

    /// A run that meets a fault is refused, so no value of it is ever shown.
    pub(super) fn simulated(
        self,
        inputs: Inputs,
        checkpoints: u64,
        progress: &mut dyn FnMut(f32),
    ) -> Result<Self> {
        let simulation =
            Simulation::run(self.routine.clone(), inputs.tensors, checkpoints, progress);
        if let Some(fault) = simulation.fault {
            return Err(Problem::our_fault(fault.to_string()));
        }
        Ok(Self {
            simulation: Some(simulation),
            notices: inputs.notices,
            errors: ErrorCache::new(inputs.given, inputs.rounded),
            ..self
        })
    }

    pub fn first_operation(&self) -> OperationIndex {
        self.routine.members[0].operation
    }

    /// The settings of its first member, which in a layer is one of the primitive operations.
    pub fn operation(&self) -> Operation<'_> {
        self.expansion.operation(self.routine.members[0].primitive)
    }

    /// The first tensor that its first operation reads.
    pub fn input(&self) -> &Tensor {
        &self.expansion.workload[self.routine.members[0].reads[0]]
    }

    pub fn last_step(&self) -> StepNumber {
        self.routine.last_step()
    }

    pub fn is_traceable(&self) -> bool {
        let largest = self.routine.inputs[0].elements().max(self.routine.outputs[0].elements());
        largest <= limits::TRACED_ELEMENTS
    }

    /// `fold` is this group's goal.
    pub fn funnel(&self, fold: &Fold) -> &Funnel {
        self.funnel.get_or_init(|| Funnel::of(&self.routine, fold))
    }
}
