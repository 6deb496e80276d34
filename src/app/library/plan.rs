//! A plan's stages, steps and costs.

use crate::core::cost::Verdict;
use crate::core::index::StepNumber;
use crate::core::study::Study;
use crate::present::explain;

/// What PopLibs does with a scenario. Cycles and memory are estimates; bytes exchanged are exact.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Plan {
    /// The stages, in the order in which they run.
    pub stages: Vec<Stage>,
    /// The cycles of the whole program, with its start-up.
    pub cycles: u64,
    /// The cycles before the first step.
    pub start_up_cycles: u64,
    /// The bytes that change tile.
    pub exchanged_bytes: u64,
    /// Those of them that also change IPU.
    pub exchanged_bytes_between_ipus: u64,
    /// The most that any tile holds at once.
    pub worst_tile_bytes: u64,
    /// Whether that tile has room.
    pub memory: Memory,
    /// Where PopLibs itself would go wrong, and what this plan does instead, in English.
    pub caveats: Vec<String>,
}

/// A few steps with one purpose, such as a round of a sort.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stage {
    /// What it does, in English.
    pub title: String,
    /// Its steps, in order.
    pub steps: Vec<Step>,
}

/// An exchange or a compute set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// Which of the two it is.
    pub kind: StepKind,
    /// The cycles of its sync and its slowest tile.
    pub cycles: u64,
    /// The bytes that change tile in it.
    pub exchanged_bytes: u64,
    /// Those of them that also change IPU.
    pub exchanged_bytes_between_ipus: u64,
    /// How many tiles have work in it.
    pub busy_tiles: usize,
}

/// What the tiles do in a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepKind {
    /// They copy values, within a tile or between tiles.
    Exchange,
    /// They run vertices on their own memory.
    Compute,
}

/// Whether the worst tile has room for a plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    /// It has room to spare.
    Fits,
    /// It has room only by using memory that a real program may not have.
    Tight,
    /// It has no room.
    Over,
}

impl Plan {
    pub(super) fn of(study: &Study) -> Self {
        let Study { program, cost, footprint, .. } = study;
        let stages = explain::stages(study).into_iter();
        Self {
            stages: stages.map(|stage| Stage::of(study, stage)).collect(),
            cycles: cost.cycles().0,
            start_up_cycles: cost.start_up().0,
            exchanged_bytes: cost.exchanged().0,
            exchanged_bytes_between_ipus: cost.exchanged_between_ipus().0,
            worst_tile_bytes: footprint.worst.bytes.0,
            memory: match footprint.verdict() {
                Verdict::Fits => Memory::Fits,
                Verdict::Tight => Memory::Tight,
                Verdict::Over => Memory::Over,
            },
            caveats: explain::caveats(program).iter().map(ToString::to_string).collect(),
        }
    }
}

impl Stage {
    fn of(study: &Study, mut stage: explain::Period) -> Self {
        let numbers = StepNumber::each(stage.steps);
        Self {
            title: stage.titles.remove(0),
            steps: numbers.filter_map(|number| Step::of(study, number)).collect(),
        }
    }
}

impl Step {
    fn of(study: &Study, number: StepNumber) -> Option<Self> {
        let cost = study.cost.step(number)?;
        Some(Self {
            kind: if cost.is_exchange { StepKind::Exchange } else { StepKind::Compute },
            cycles: cost.cycles().0,
            exchanged_bytes: study.cost.exchanged_in(number.alone()).0,
            exchanged_bytes_between_ipus: cost.traffic.crossing.total().0,
            busy_tiles: cost.tiles_busy(),
        })
    }
}
