//! The choices that planners make, as data. `explain` puts them into words.

use crate::core::ipu::{Cycles, ElementType, Tile};
use std::ops::Range;

/// A choice that a planner made, with the numbers that it was based on.
#[derive(Clone, Debug, PartialEq)]
pub enum Decision {
    Copy(CopyFigures),
    Reduce(ReduceDecision),
    Conv(ConvDecision),
    Network(NetworkDecision),
    Map(MapDecision),
}

/// Where a map's output lives, which is where it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapDecision {
    /// It overwrites the first input.
    InPlace,
    /// It lies as this input does, which is one of `choices` that are as large as the output.
    FollowInput { input: usize, choices: usize },
    /// Every input is broadcast, so it is mapped linearly.
    Linear,
}

/// Why a tensor is copied before it is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CopyReason {
    /// The caller asks for it, and later calls read the copy too.
    Asked,
    /// PopLibs moves a broadcast input to the tiles that read it.
    Broadcast,
    /// PopLibs would transpose it with a planner of its own. An ordinary copy stands in for that.
    Regroup,
}

/// What a copy does to a tensor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CopyFigures {
    pub reason: CopyReason,
    pub element: ElementType,
    pub elements: usize,
    pub tiles_before: usize,
    pub tiles_after: usize,
    /// The elements that are sent in pieces that cannot land in place.
    pub buffered: usize,
}

impl From<MapDecision> for Decision {
    fn from(decision: MapDecision) -> Self {
        Self::Map(decision)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum ReduceDecision {
    NoOutputs {
        rows: usize,
    },
    /// The input is empty, and the output is filled with the operation's identity.
    FillOutput {
        columns: usize,
    },
    /// The input is empty, and updating with nothing changes nothing.
    KeepOldOutput {
        columns: usize,
    },
    OneRow {
        columns: usize,
    },

    /// No column spans tiles.
    SingleStage {
        columns: usize,
        tiles: usize,
    },
    /// Each tile would have held one output, of less than a word.
    PackOutputs {
        columns: usize,
        element: ElementType,
        grain: usize,
    },
    /// The planner's order of columns is not the caller's. It begins with `first_runs`.
    Renumber {
        columns: usize,
        first_runs: Vec<Range<usize>>,
    },
    /// Some tile holds two values of a column.
    LocalStage {
        inputs: usize,
        partials: usize,
    },
    /// No tile does.
    InputsArePartials {
        inputs: usize,
    },

    /// Columns average more partials than the limit.
    MiddleStage(Census),
    /// They average no more than the limit.
    FinishWithinLimit(Census),
    /// They average more, but the partials already cover most of the chip.
    FinishWellSpread(Census),

    /// This many tiles hold a single half partial.
    CastLonePartials {
        tiles: usize,
    },
    /// Some tile holds a single element of the caller's output.
    CastForLoneOutput,
    Cut(Cut),

    CreateOutput {
        columns: usize,
        min_per_tile: usize,
        tiles: usize,
    },
    ReduceAtDestination(SiteEstimates),
    ReduceEvenly(SiteEstimates),
}

/// The partials that are left between two stages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Census {
    pub partials: usize,
    pub columns: usize,
    /// The most partials of any column.
    pub deepest: usize,
    pub tiles_with_partials: usize,
    pub tiles: usize,
    pub tiles_per_ipu: usize,
    /// More partials per column than this, on average, are worth a middle stage.
    pub limit: usize,
}

/// How a middle stage cuts the partials into pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cut {
    pub grain: usize,
    /// Runs of columns whose partials lie on the same tiles.
    pub column_runs: usize,
    /// The number of column runs after joining those whose border would split a grain.
    pub strips: usize,
    pub pieces: usize,
    /// The most rows in a piece.
    pub deepest: usize,
    pub start_tile: Tile,
}

/// PopLibs' rough estimates for the two places where a last stage could run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SiteEstimates {
    pub at_destination: Cycles,
    pub spread_evenly: Cycles,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ConvDecision {
    NoDepth,
    Stages(ConvStages),
    Grain { rows_in: usize, rows_out: usize, grain: usize, tile_groups: usize },
}

/// How many stages a convolution's partials get.
#[derive(Clone, Debug, PartialEq)]
pub struct ConvStages {
    pub multi_stage: bool,
    /// The depth at the start, and then after each stage.
    pub depths: Vec<usize>,
    /// PopLibs' guess at the messages that a tile receives with one, two and three stages. It goes
    /// by the depth alone.
    pub guessed_messages: [f32; 3],
}

impl ConvStages {
    pub fn count(&self) -> usize {
        self.depths.len() - 1
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NetworkDecision {
    EmptyResult {
        n: usize,
        k: usize,
    },
    /// Every key is kept, and none needs ordering.
    OnlyCopy {
        n: usize,
        k: usize,
    },
    /// The vertex takes only 4-byte values.
    CompareAsFloats,
    /// The first pass leaves any equal keys in reverse.
    SecondPass,
    Round(RoundFigures),
}

/// One round of a network, counted in the keys of one row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RoundFigures {
    pub job: NetworkJob,
    pub is_first_of_phase: bool,
    pub k: usize,
    pub largest: bool,
    /// The power of two that covers `k`.
    pub full_run: usize,
    pub live: usize,
    /// The leading keys that may be compared. The rest sit the round out.
    pub active: usize,
    pub distance: usize,
    /// The keys that are dropped from the last run afterwards, since `k` others there beat them.
    pub trimmed: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NetworkJob {
    /// Joins pairs of sorted runs into sorted runs of up to this length.
    Build { run: usize },
    /// Compares across pairs of full runs, and discards the losing half.
    Merge,
    /// Sorts the winners of a merge into runs again.
    Resort,
}

impl From<ReduceDecision> for Decision {
    fn from(decision: ReduceDecision) -> Self {
        Self::Reduce(decision)
    }
}

impl From<ConvDecision> for Decision {
    fn from(decision: ConvDecision) -> Self {
        Self::Conv(decision)
    }
}

impl From<NetworkDecision> for Decision {
    fn from(decision: NetworkDecision) -> Self {
        Self::Network(decision)
    }
}

impl Decision {
    /// Whether it is the reason for a step that only casts.
    pub fn is_to_cast(&self) -> bool {
        matches!(
            self,
            Self::Reduce(
                ReduceDecision::CastLonePartials { .. } | ReduceDecision::CastForLoneOutput
            ) | Self::Network(NetworkDecision::CompareAsFloats)
        )
    }
}
