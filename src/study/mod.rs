//! One scenario and all that follows from it. The dearer parts are worked out when first asked for.

mod focus;
mod keys;
mod overview;

pub use focus::{Focus, Selection};
pub use keys::{RowKeys, Sampling};

use crate::cost::Cost;
use crate::index::StepNumber;
use crate::problem::{Problem, Result};
use crate::program::{Goal, Program};
use crate::scenario::limits::{self, TooLarge};
use crate::scenario::{Dataset, Notice, Scenario};
use crate::sim::{Accuracy, Error, Overflow, REFERENCE_BLOCK, Simulation, reference};
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

type Reference = Rc<Vec<Vec<f64>>>;

pub struct Study {
    pub scenario: Scenario,
    pub program: Rc<Program>,
    pub cost: Cost,
    pub simulation: Option<Simulation>,
    /// Values that lost accuracy on the way in, or why there are none.
    pub notices: Vec<Notice>,
    values: ValueCache,
    overview: overview::OverviewCache,
    keys: keys::KeyCache,
    focus: focus::FocusCache,
}

/// What follows from the simulation.
#[derive(Default)]
struct ValueCache {
    /// The block last asked for, and its first output.
    reference: RefCell<Option<(usize, Reference)>>,
    error: OnceCell<Error>,
    overflow: OnceCell<Option<Overflow>>,
    accuracy: OnceCell<Accuracy>,
}

impl Study {
    pub fn plan(scenario: Scenario) -> Result<Self> {
        Ok(Self::of(crate::plan::plan(&scenario)?, scenario))
    }

    pub fn of(program: Program, scenario: Scenario) -> Self {
        let program = Rc::new(program);
        let mut study = Self {
            cost: Cost::of(&program),
            notices: Vec::new(),
            scenario,
            program,
            simulation: None,
            values: ValueCache::default(),
            overview: Default::default(),
            keys: Default::default(),
            focus: Default::default(),
        };
        study.notices.extend(study.too_large().map(Notice::WithoutValues));
        study
    }

    /// Why there is no room for its values, if there is none.
    pub fn too_large(&self) -> Option<TooLarge> {
        let ranges = self.program.ranges;
        let scattered =
            (ranges > limits::SIMULATED_PLAN_RANGES).then_some(TooLarge::Ranges(ranges));
        self.scenario.too_large().or(scattered)
    }

    /// [`Self::too_large`], as the cause of a refusal.
    pub fn beyond_simulation(&self) -> Option<String> {
        self.too_large().map(|excess| excess.to_string())
    }

    /// A run that meets a fault is refused, so no value of it is ever shown.
    pub fn simulate(
        &mut self,
        file: Option<&Dataset>,
        progress: &mut dyn FnMut(f32),
    ) -> Result<()> {
        self.scenario.require_room(self.beyond_simulation())?;
        let inputs = self.scenario.inputs(file)?;
        let simulation = Simulation::run(self.program.clone(), inputs.tensors, progress);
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
        self.program.last_step()
    }

    /// The block of the reference that holds an output.
    pub fn reference(&self, output: usize) -> Option<Reference> {
        let inputs = &self.simulation.as_ref()?.inputs;
        let start = output - output % REFERENCE_BLOCK;
        let mut known = self.values.reference.borrow_mut();
        known.take_if(|(other, _)| *other != start);
        let work_out = || (start, Rc::new(reference(&self.program, inputs, start)));
        let (_, block) = known.get_or_insert_with(work_out);
        Some(block.clone())
    }

    /// The first output's error against the reference.
    pub fn error(&self) -> Option<Error> {
        let output = &self.simulation.as_ref()?.outputs[0];
        Some(*self.values.error.get_or_init(|| {
            let mut error = Error::default();
            // Going backwards leaves the first block at hand, which is the one that is listed.
            for start in (0..output.words.len()).step_by(REFERENCE_BLOCK).rev() {
                let block = self.reference(start).unwrap_or_default();
                for (index, &exact) in (start..).zip(&block[0]) {
                    error.note(output.at(index), exact);
                }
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
        let largest = self.program.inputs[0].elements().max(self.program.outputs[0].elements());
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
        match self.program.goal {
            Goal::Fold(_) => self.simulation.as_ref(),
            Goal::Ranking(_) => None,
        }
    }
}
