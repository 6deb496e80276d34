//! What the page is given to show.

use crate::core::cost::Verdict;
use crate::core::index::{BatchRow, GroupIndex, StepNumber};
use crate::core::ipu::Cycles;
use crate::core::named::named;
use crate::core::problem::Problem;
use crate::present::advise::Finding;
use crate::present::draw::{Scene, ViewState};
use crate::present::explain::{JumpLink, Narration, OperationTable, Section, Term, Text};
use crate::present::lessons::{Teaching, Topic};
use serde::{Deserialize, Serialize};
use std::ops::Range;
use std::rc::Rc;

/// Names one state of a document. No two states share a revision.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Revision(pub u64);

named! {
    /// The topics of the drawer. A topic's contents are worked out only while it is open.
    pub enum SideTab {
        Selection = "selection",
        Result = "result",
        Plan = "plan",
        Tiles = "tiles",
        Advice = "advice",
        Code = "code",
        Comparison = "comparison",
        Sweep = "sweep",
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Wanted {
    pub view: ViewState,
    pub tab: Option<SideTab>,
    /// The lesson's stop whose words are wanted.
    pub topic: Option<Topic>,
}

/// What stays the same from step to step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    pub revision: Revision,
    pub description: String,
    pub headline: String,
    pub cycles: Cycles,
    pub verdict: Verdict,
    /// The verdict in a few words, which lead to the worst tile.
    pub memory: JumpLink,
    pub memory_detail: String,
    pub notices: Vec<Text>,
    /// Why the values could not be had, though the plan could.
    pub problem: Option<Problem>,
    pub has_values: bool,
    /// From step 0. While comparing, those of a longer pinned plan follow.
    pub steps: Vec<StepMark>,
    /// The steps of each operation.
    pub operation_steps: Vec<Range<StepNumber>>,
    /// `None` for a single operation.
    pub operations: Option<Rc<OperationTable>>,
    pub tiles: usize,
    pub terms: Vec<Term>,
}

impl Outline {
    pub fn last_step(&self) -> StepNumber {
        StepNumber(self.steps.len() - 1)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StepMark {
    /// Its word on the clock, such as "send" or "add".
    pub name: String,
    pub is_exchange: bool,
    pub cycles: Cycles,
    pub opens_phase: bool,
}

/// One step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub revision: Revision,
    pub step: StepNumber,
    /// Its values are still to be computed, which takes a request to load.
    pub awaits_values: bool,
    /// The group that is drawn, if the plan is a chain of calls.
    pub group: Option<GroupIndex>,
    /// The batch row that is drawn, which is that of the followed key if there is one.
    pub row: BatchRow,
    /// How many batch rows the chosen operation has.
    pub batch: usize,
    /// The elements of its input and of its output, as a selection counts them.
    pub inputs: Range<usize>,
    pub outputs: Range<usize>,
    /// Whether it has a second result, such as the indices of a top-k.
    pub has_carried_values: bool,
    pub scene: Scene,
    pub narration: Narration,
    /// The first overflow of the program or, in a long list, of the chosen operation.
    pub overflow: Option<JumpLink>,
    pub teaching: Option<Teaching>,
    /// The tab that `sections`, `findings` and `code` belong to.
    pub tab: Option<SideTab>,
    pub sections: Vec<Section>,
    pub findings: Vec<Finding>,
    /// Poplar C++.
    pub code: String,
}
