//! One finding, and the search for the step that it points at.

use crate::core::cost::{Cost, StepCost};
use crate::core::index::StepNumber;
use crate::core::ipu::{Cycles, Tile};
use crate::core::study::Selection;
use crate::present::explain::{Jump, Text, text};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub kind: String,
    pub text: Text,
    /// The estimated cycles at stake. What stops the plan or spoils its result has none.
    pub cycles: Option<Cycles>,
    pub culprit: Jump,
}

pub fn at(step: StepNumber, tile: Tile) -> Jump {
    Jump::to(step, Selection::Tile(tile))
}

/// The step in which one cause costs most.
pub struct Worst<'a> {
    pub number: StepNumber,
    pub cost: &'a StepCost,
    /// What the cause costs in this step.
    here: u64,
    /// What it costs in all of them.
    in_all: u64,
}

impl<'a> Worst<'a> {
    /// `None` if no step has anything at stake.
    pub fn by(costs: &'a Cost, stake: impl Fn(&StepCost) -> u64) -> Option<Self> {
        let mut worst: Option<Self> = None;
        let mut in_all = 0;
        for (number, cost) in costs.numbered_steps() {
            let here = stake(cost);
            in_all += here;
            if here > worst.as_ref().map_or(0, |worst| worst.here) {
                worst = Some(Self { number, cost, here, in_all });
            }
        }
        Some(Self { in_all, ..worst? })
    }

    /// Words that lead to the step and to its slowest tile: "step 2, tile 5".
    pub fn step_and_tile(&self) -> Text {
        text![self.number, ", ", Text::tile_at(self.cost.slowest, self.number)]
    }

    pub fn finding(&self, kind: &str, mut text: Text) -> Finding {
        if self.in_all > self.here {
            text += " The same costs cycles elsewhere in the plan too.";
        }
        let culprit = at(self.number, self.cost.slowest);
        Finding { kind: kind.into(), text, cycles: Some(Cycles(self.in_all)), culprit }
    }
}
