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
    /// The cycles of the whole program, including its start-up.
    pub cycles: u64,
    /// The cycles before the first step.
    pub start_up_cycles: u64,
    /// The bytes sent between tiles.
    pub exchanged_bytes: u64,
    /// The part of `exchanged_bytes` that crosses between IPUs.
    pub exchanged_bytes_between_ipus: u64,
    /// The peak memory use of the fullest tile, in bytes.
    pub worst_tile_bytes: u64,
    /// Whether the plan fits in the fullest tile's memory.
    pub memory: Memory,
    /// A sentence for each apparent PopLibs bug that this scenario would meet, saying what the
    /// plan does instead.
    pub caveats: Vec<String>,
}

/// A few steps with one purpose, such as a round of a sort.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stage {
    /// What the stage does, such as "Reduce on each tile".
    pub title: String,
    /// The stage's steps, in order.
    pub steps: Vec<Step>,
}

/// One step of a plan, in which the tiles either exchange data or compute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// Whether the tiles exchange or compute.
    pub kind: StepKind,
    /// The cycles of the step's sync, plus those of its slowest tile.
    pub cycles: u64,
    /// The bytes sent between tiles in this step.
    pub exchanged_bytes: u64,
    /// The part of `exchanged_bytes` that crosses between IPUs.
    pub exchanged_bytes_between_ipus: u64,
    /// How many tiles have work in this step.
    pub busy_tiles: usize,
}

/// What the tiles do in a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepKind {
    /// The tiles copy values, within a tile or between tiles.
    Exchange,
    /// The tiles run vertices on their own memory.
    Compute,
}

/// Whether a plan fits in the memory of its fullest tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    /// At least 48 KiB is left free.
    Fits,
    /// The data fits, but code and alignment gaps may need the memory that is left.
    Tight,
    /// The plan does not fit.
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
