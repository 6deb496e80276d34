//! The planners' decisions in words: each one's rule, its figures and what came of it.

mod conv;
mod copy;
mod map;
mod network;
mod reduce;

pub use copy::purpose as copy_purpose;

use super::Text;
use crate::core::index::StageIndex;
use crate::core::program::{Decision, Routine};
use crate::core::thresholds::Threshold;

/// A [`Decision`], as a reader sees it.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    pub rule: String,
    /// The figures that the rule went by.
    pub figures: Vec<NamedNumber>,
    /// What was chosen and why.
    pub outcome: Text,
    /// Those of the rule that a scenario can change.
    pub thresholds: &'static [Threshold],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NamedNumber {
    pub name: &'static str,
    pub value: f64,
}

/// A stage's choices, in the order in which they were made.
pub fn choices(routine: &Routine, stage: StageIndex) -> Vec<Choice> {
    routine.stage(stage).decisions.iter().map(|decision| choice(routine, decision)).collect()
}

pub(super) fn choice(routine: &Routine, decision: &Decision) -> Choice {
    match decision {
        Decision::Copy(figures) => copy::choice(*figures),
        Decision::Reduce(decision) => reduce::choice(decision, routine.planner),
        Decision::Map(decision) => map::choice(*decision),
        Decision::Conv(decision) => conv::choice(routine, decision),
        Decision::Network(decision) => network::choice(*decision, routine.batch()),
    }
}

impl Choice {
    fn by_rule(rule: impl Into<String>) -> Self {
        Self { rule: rule.into(), figures: Vec::new(), outcome: Text::default(), thresholds: &[] }
    }

    fn set_by(self, thresholds: &'static [Threshold]) -> Self {
        Self { thresholds, ..self }
    }

    fn count(self, name: &'static str, count: usize) -> Self {
        self.figure(name, count as f64)
    }

    fn figure(mut self, name: &'static str, value: f64) -> Self {
        self.figures.push(NamedNumber { name, value });
        self
    }

    fn so(self, outcome: impl Into<Text>) -> Self {
        Self { outcome: outcome.into(), ..self }
    }
}
