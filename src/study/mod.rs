//! One scenario and all that follows from it. The dearer parts are worked out when first asked for.

mod focus;
mod keys;
mod overview;

pub use focus::{Focus, Selection};

use crate::cost::Cost;
use crate::index::StepNumber;
use crate::problem::Result;
use crate::program::Program;
use crate::scenario::{Dataset, Scenario, limits};
use crate::sim::{Accuracy, Error, REFERENCE_BLOCK, Simulation, reference};
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

type Reference = Rc<Vec<Vec<f64>>>;

pub struct Study {
    pub scenario: Scenario,
    pub program: Rc<Program>,
    pub cost: Cost,
    pub simulation: Option<Simulation>,
    /// Values that lost accuracy on the way in, or why there are none.
    pub notices: Vec<String>,
    reference: RefCell<Option<(usize, Reference)>>,
    error: OnceCell<Error>,
    accuracy: OnceCell<Accuracy>,
    overview: overview::OverviewCache,
    keys: keys::KeyCache,
    focus: focus::FocusCache,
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
            reference: RefCell::default(),
            error: OnceCell::new(),
            accuracy: OnceCell::new(),
            overview: Default::default(),
            keys: Default::default(),
            focus: Default::default(),
        };
        study.notices.extend(
            study
                .beyond_simulation()
                .map(|why| format!("The plan is shown without values: {why}.")),
        );
        study
    }

    /// Why there is no room for its values, if there is none.
    pub fn beyond_simulation(&self) -> Option<String> {
        let scattered = limits::too_many_to_simulate(
            self.program.pieces,
            "separate pieces",
            limits::SIMULATED_PLAN_PIECES,
        );
        self.scenario.beyond_simulation().or(scattered.map(|why| format!("its {why}")))
    }

    pub fn simulate(
        &mut self,
        file: Option<&Dataset>,
        progress: &mut dyn FnMut(f32),
    ) -> Result<()> {
        self.scenario.require_room(self.beyond_simulation())?;
        let inputs = self.scenario.inputs(file)?;
        self.notices = inputs.notices;
        self.simulation = Some(Simulation::run(self.program.clone(), inputs.tensors, progress));
        self.focus = Default::default();
        Ok(())
    }

    pub fn last_step(&self) -> StepNumber {
        self.program.last_step()
    }

    /// The block of the reference that holds an output. The last one asked for is kept.
    pub fn reference(&self, output: usize) -> Option<Reference> {
        let (inputs, start) =
            (&self.simulation.as_ref()?.inputs, output - output % REFERENCE_BLOCK);
        let mut known = self.reference.borrow_mut();
        known.take_if(|(other, _)| *other != start);
        Some(
            known
                .get_or_insert_with(|| (start, reference(&self.program.goal, inputs, start).into()))
                .1
                .clone(),
        )
    }

    /// The first output's error against the reference.
    pub fn error(&self) -> Option<Error> {
        let output = &self.simulation.as_ref()?.outputs[0];
        Some(*self.error.get_or_init(|| {
            let mut error = Error::default();
            for start in (0..output.words.len()).step_by(REFERENCE_BLOCK).rev() {
                let block = self.reference(start).unwrap_or_default();
                block[0]
                    .iter()
                    .zip(start..)
                    .for_each(|(&exact, index)| error.note(output.at(index), exact));
            }
            error
        }))
    }

    pub fn is_traceable(&self) -> bool {
        self.program.inputs[0].elements().max(self.program.outputs[0].elements())
            <= limits::TRACED_ELEMENTS
    }

    pub fn accuracy(&self) -> Option<&Accuracy> {
        let simulation = self
            .simulation
            .as_ref()
            .filter(|_| self.is_traceable() && !self.program.is_ranking())?;
        Some(self.accuracy.get_or_init(|| Accuracy::of(simulation)))
    }
}
