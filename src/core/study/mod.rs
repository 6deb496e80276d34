//! One workload and all that follows from it. The dearer parts are worked out when first asked for.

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
use crate::core::program::{Goal, Routine};
use crate::core::scenario::limits::{self, TooLarge};
use crate::core::scenario::{Dataset, Inputs, Notice, Scenario, Workload};
use crate::core::sim::{
    Accuracy, Error, Overflow, ReferenceBlock, Simulation, checkpoints_for, reference,
};
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

/// A study of several operations has a study for each of its groups, and only those have values.
pub struct Study {
    /// The whole of it, even in the study of one group.
    pub workload: Rc<Workload>,
    /// The program's first operation as it was planned, so without its tensor's listed values.
    pub scenario: Scenario,
    pub routine: Rc<Routine>,
    pub cost: Cost,
    pub simulation: Option<Simulation>,
    /// It is being shown before its simulation, which is about to run.
    pub awaits_values: bool,
    /// Values that lost accuracy on the way in, or why there are none.
    pub notices: Vec<Notice>,
    /// Empty unless the program's goal is several.
    pub groups: Vec<Study>,
    values: ValueCache,
    overview: overview::OverviewCache,
    keys: keys::KeyCache,
    focus: focus::FocusCache,
}

/// What follows from the simulation.
#[derive(Default)]
struct ValueCache {
    /// The block last asked for.
    reference: RefCell<Option<Rc<ReferenceBlock>>>,
    error: OnceCell<Error>,
    overflow: OnceCell<Option<Overflow>>,
    accuracy: OnceCell<Accuracy>,
}

impl Study {
    pub fn plan(workload: impl Into<Workload>) -> Result<Self> {
        let workload = workload.into();
        Ok(Self::of(plan_workload(&workload, USUAL_ALLOWANCE, &mut |_| {})?, workload))
    }

    pub fn of(routine: Routine, workload: impl Into<Workload>) -> Self {
        let mut study = Self::of_shared(Rc::new(routine), &Rc::new(workload.into()));
        study.notices.extend(study.too_large().map(Notice::WithoutValues));
        study
    }

    fn of_shared(routine: Rc<Routine>, workload: &Rc<Workload>) -> Self {
        let groups = routine.schedule().map_or(&[][..], |schedule| &schedule.groups);
        let first = routine.members.first().map_or(OperationIndex(0), |member| member.operation);
        Self {
            workload: workload.clone(),
            scenario: workload.scenario_to_plan(first),
            cost: Cost::of(&routine),
            notices: Vec::new(),
            groups: groups.iter().map(|it| Self::of_shared(it.routine.clone(), workload)).collect(),
            routine,
            simulation: None,
            awaits_values: false,
            values: ValueCache::default(),
            overview: Default::default(),
            keys: Default::default(),
            focus: Default::default(),
        }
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
        self.values = ValueCache::default();
        self.keys = Default::default();
        self.focus = Default::default();
        Ok(())
    }

    pub fn last_step(&self) -> StepNumber {
        self.routine.last_step()
    }

    /// The block of the reference that holds an output.
    pub fn reference(&self, output: usize) -> Option<Rc<ReferenceBlock>> {
        let inputs = &self.simulation.as_ref()?.inputs;
        let mut known = self.values.reference.borrow_mut();
        known.take_if(|block| !block.outputs.contains(&output));
        let work_out = || Rc::new(reference(&self.routine, inputs, output));
        Some(known.get_or_insert_with(work_out).clone())
    }

    /// The first output's error against the reference.
    pub fn error(&self) -> Option<Error> {
        let output = &self.simulation.as_ref()?.outputs[0];
        Some(*self.values.error.get_or_init(|| {
            let mut error = Error::default();
            // Going backwards leaves the first block at hand, which is the one that is listed.
            let mut end = output.words.len();
            while let Some(block) = end.checked_sub(1).and_then(|last| self.reference(last)) {
                for (index, &exact) in block.outputs.clone().zip(&block.values[0]) {
                    error.note(output.at(index), exact);
                }
                end = block.outputs.start;
            }
            error
        }))
    }

    /// The first value of a fold that outgrew its type, if the result shows that any did.
    pub fn overflow(&self) -> Option<Overflow> {
        let simulation = self.simulation_of_fold()?;
        *self.values.overflow.get_or_init(|| {
            // Finding the place takes a second run, so look for a sign of it first.
            let output = &simulation.outputs[0];
            let is_suspect = if output.element.is_floating() {
                output.iter().any(|value| !value.is_finite())
            } else {
                self.error()?.absolute > 0.0
            };
            if is_suspect { Overflow::first_in(simulation) } else { None }
        })
    }

    pub fn is_traceable(&self) -> bool {
        let largest = self.routine.inputs[0].elements().max(self.routine.outputs[0].elements());
        largest <= limits::TRACED_ELEMENTS
    }

    pub fn accuracy(&self) -> Option<&Accuracy> {
        let simulation = self.simulation_of_fold()?;
        if !self.is_traceable() {
            return None;
        }
        Some(self.values.accuracy.get_or_init(|| Accuracy::of(simulation)))
    }

    fn simulation_of_fold(&self) -> Option<&Simulation> {
        match self.routine.goal {
            Goal::Fold(_) => self.simulation.as_ref(),
            Goal::Ranking(_) | Goal::Several(_) => None,
        }
    }
}
