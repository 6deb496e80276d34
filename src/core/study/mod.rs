//! One workload and all that follows from it. The dearer parts are worked out when first asked for.

mod errors;
mod focus;
mod keys;
mod overview;
mod parts;

pub use focus::{Focus, Selection};
pub use keys::{RowKeys, Sampling};
pub use parts::Outcome;

use crate::core::cost::Cost;
use crate::core::index::{OperationIndex, StepNumber, TensorIndex};
use crate::core::plan::{USUAL_ALLOWANCE, plan_workload};
use crate::core::problem::{Problem, Result};
use crate::core::program::Routine;
use crate::core::scenario::limits::{self, TooLarge};
use crate::core::scenario::{Dataset, Inputs, Notice, Operation, Tensor, Workload};
use crate::core::sim::{Simulation, checkpoints_for};
use std::rc::Rc;

/// A study of several operations has a study for each of its groups, and only those have values.
pub struct Study {
    /// The whole of it, even in the study of one group.
    pub workload: Rc<Workload>,
    pub routine: Rc<Routine>,
    pub cost: Cost,
    pub simulation: Option<Simulation>,
    /// It is being shown before its simulation, which is about to run.
    pub awaits_values: bool,
    /// Values that lost accuracy on the way in, or why there are none.
    pub notices: Vec<Notice>,
    /// Empty unless the program's goal is several.
    pub groups: Vec<Study>,
    errors: errors::ErrorCache,
    overview: overview::OverviewCache,
    keys: keys::KeyCache,
    focus: focus::FocusCache,
}

impl Study {
    pub fn plan(workload: Workload) -> Result<Self> {
        Ok(Self::of(plan_workload(&workload, USUAL_ALLOWANCE, &mut |_| {})?, workload))
    }

    pub fn of(routine: Routine, workload: Workload) -> Self {
        let mut study = Self::of_shared(Rc::new(routine), &Rc::new(workload));
        study.notices.extend(study.too_large().map(Notice::WithoutValues));
        study
    }

    fn of_shared(routine: Rc<Routine>, workload: &Rc<Workload>) -> Self {
        let groups = routine.schedule().map_or(&[][..], |schedule| &schedule.groups);
        Self {
            workload: workload.clone(),
            cost: Cost::of(&routine),
            notices: Vec::new(),
            groups: groups.iter().map(|it| Self::of_shared(it.routine.clone(), workload)).collect(),
            routine,
            simulation: None,
            awaits_values: false,
            errors: Default::default(),
            overview: Default::default(),
            keys: Default::default(),
            focus: Default::default(),
        }
    }

    pub fn first_operation(&self) -> OperationIndex {
        self.routine.members.first().map_or(OperationIndex(0), |member| member.operation)
    }

    /// The settings of its first operation.
    pub fn operation(&self) -> Operation<'_> {
        self.workload.operation(self.first_operation())
    }

    /// The first input of its first operation.
    pub fn input(&self) -> &Tensor {
        self.workload.input(self.first_operation())
    }

    /// Why there is no room for its values, if there is none.
    pub fn too_large(&self) -> Option<TooLarge> {
        let ranges = self.routine.usage.ranges();
        let scattered =
            (ranges > limits::SIMULATED_PLAN_RANGES).then_some(TooLarge::Ranges(ranges));
        self.workload.too_large().or(scattered)
    }

    /// [`Self::too_large`], as the cause of a refusal.
    pub fn beyond_simulation(&self) -> Option<String> {
        self.too_large().map(|excess| excess.to_string())
    }

    pub fn set_awaits_values(&mut self, awaits_values: bool) {
        self.awaits_values = awaits_values;
        for group in &mut self.groups {
            group.awaits_values = awaits_values;
        }
    }

    /// A run that meets a fault is refused, so no value of it is ever shown.
    pub fn simulate(
        &mut self,
        files: impl IntoIterator<Item = (TensorIndex, Rc<Dataset>)>,
        progress: &mut dyn FnMut(f32),
    ) -> Result<()> {
        if let Some(why) = self.too_large() {
            return Err(self.workload.lack_of_room(why));
        }
        let mut by_operation = self.workload.inputs(files.into_iter().collect())?;
        let checkpoints = checkpoints_for(self.parts().iter().map(|part| &*part.routine));
        let parts =
            if self.groups.is_empty() { std::slice::from_mut(self) } else { &mut self.groups[..] };
        let count = parts.len() as f32;
        for (done, part) in parts.iter_mut().enumerate() {
            let members = part.routine.members.iter();
            let inputs = members.map(|it| std::mem::take(&mut by_operation[it.operation.0]));
            let inputs = Inputs::end_to_end(inputs.collect());
            part.run(inputs, checkpoints, &mut |fraction| {
                progress((done as f32 + fraction) / count)
            })?;
        }
        Ok(())
    }

    fn run(
        &mut self,
        inputs: Inputs,
        checkpoints: u64,
        progress: &mut dyn FnMut(f32),
    ) -> Result<()> {
        let simulation =
            Simulation::run(self.routine.clone(), inputs.tensors, checkpoints, progress);
        if let Some(fault) = simulation.fault {
            return Err(Problem::our_fault(fault.to_string()));
        }
        self.simulation = Some(simulation);
        self.notices = inputs.notices;
        self.errors = errors::ErrorCache::new(inputs.given);
        self.keys = Default::default();
        self.focus = Default::default();
        Ok(())
    }

    pub fn last_step(&self) -> StepNumber {
        self.routine.last_step()
    }

    pub fn is_traceable(&self) -> bool {
        let largest = self.routine.inputs[0].elements().max(self.routine.outputs[0].elements());
        largest <= limits::TRACED_ELEMENTS
    }
}
