//! The library's public interface, which plans and runs a scenario.
//!
//! These types own plain data, so they can be sent between threads. A `Study` cannot, because it
//! holds caches.

mod plan;
mod run;

pub use plan::{Memory, Plan, Stage, Step, StepKind};
pub use run::{Run, Tensor};

use crate::core::problem::Result;
use crate::core::scenario::Workload;
use crate::core::study::Study;

/// A valid description of what to run: the chip, the tensors and the calls.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scenario {
    json: String,
}

impl Scenario {
    /// Parses the text of a scenario file, in the format that `docs/formats.md` describes.
    ///
    /// # Errors
    /// Fails if the text is not a valid scenario. The [`Problem`](crate::Problem) names the key that is wrong.
    pub fn parse(text: &str) -> Result<Self> {
        Ok(Self { json: Workload::parse(text)?.to_json() })
    }

    /// The scenario as compact JSON, which [`Self::parse`] reads back.
    pub fn as_json(&self) -> &str {
        &self.json
    }

    /// Plans the calls as PopLibs does, and estimates their cycles and memory.
    ///
    /// # Errors
    /// Fails if PopLibs would refuse a call, or if the plan exceeds one of tilescope's limits.
    pub fn plan(&self) -> Result<Plan> {
        Ok(Plan::of(&Study::plan(Workload::parse(&self.json)?)?))
    }

    /// Runs the plan on a simulated IPU, filling any tensor that has no `data` with random values.
    ///
    /// # Errors
    /// Fails if the scenario cannot be planned or is too large to simulate, or if its data is
    /// invalid, such as a NaN key for a top-k.
    pub fn run(&self) -> Result<Run> {
        let workload = Workload::parse(&self.json)?;
        workload.require_room_for_values()?;
        Run::of(Study::plan(workload)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::thread;

    const TOP_2: &str = r#"{"version": 1, "target": {"tiles": 2}, "top_k":
        {"keys": {"shape": [4], "data": [5, 9, 1, 7]}, "k": 2, "carry": "indices"}}"#;

    #[test]
    fn a_scenario_and_its_results_cross_threads() {
        let scenario = Scenario::parse(TOP_2).unwrap();
        let work = thread::spawn(move || (scenario.plan(), scenario.run()));
        let (plan, run) = work.join().unwrap();
        let run = run.unwrap();
        assert_eq!(run.output.values, [9.0, 7.0]);
        assert_eq!(run.carried.unwrap().values, [1.0, 3.0]);

        let plan = plan.unwrap();
        let steps = plan.stages.iter().flat_map(|stage| &stage.steps);
        let step_cycles: u64 = steps.map(|step| step.cycles).sum();
        assert_eq!(plan.start_up_cycles + step_cycles, plan.cycles);
    }

    #[test]
    fn a_mistake_names_its_key() {
        let problem = Scenario::parse(&TOP_2.replace("\"tiles\": 2", "\"tiles\": 0")).unwrap_err();
        assert_eq!(problem.place, "target.tiles");
    }
}
