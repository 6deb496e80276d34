//! Stages, and the phases that they belong to.

use super::Decision;
use super::decision::NetworkJob;
use crate::core::ipu::ElementType;
use crate::core::named::named;

/// A few steps with one purpose. In a network, each round is a stage.
#[derive(Clone, Debug)]
pub struct Stage {
    /// Its phase's kind.
    pub kind: StageKind,
    pub phase: Phase,
    /// The type that it is handed, before any cast.
    pub input: ElementType,
    /// The type that it leaves.
    pub output: ElementType,
    /// The partials per column before and after the stage. `None` unless the stage reduces.
    pub depths: Option<Depths>,
    /// The first says why the stage exists.
    pub decisions: Vec<Decision>,
}

named! {
    /// What a stage does, as an exported plan names it.
    pub enum StageKind {
        Relocate = "copy_to",
        LocalToOutput = "local_to_output",
        Local = "local",
        Intermediate = "intermediate",
        Output = "output",
        Map = "map",
        Fill = "fill",
        Empty = "empty",
        ConvSum = "conv_sum",
        Cast = "cast",
        Build = "build",
        MergeAndDiscard = "merge_and_discard",
        Resort = "re_sort",
    }
}

/// A part of the algorithm. It is one stage, except that a network's phases have several rounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// There is nothing to do.
    Empty,
    /// The caller's tensor is copied into another layout.
    Relocate,
    Fill,
    /// A reduction of one row maps each element.
    Map,
    /// A map applies its function.
    Apply,
    Copy,
    /// Each tile finishes its own outputs.
    LocalToOutput,
    /// Each tile reduces what it holds to partials.
    Local,
    /// A reduction's middle stage. They are numbered from 1.
    Intermediate {
        number: usize,
    },
    /// A reduction's last stage.
    Output,
    ConvSum {
        depth_in: usize,
        depth_out: usize,
    },
    /// Halves become floats, to go through a network.
    Widen,
    /// They become halves again.
    Narrow,
    Network(NetworkPhase),
}

/// Consecutive rounds of a network that do one job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NetworkPhase {
    pub job: NetworkJob,
    /// Whether it belongs to the second sort of a stable result.
    pub is_second_pass: bool,
    /// The keys in each row as it begins.
    pub keys_before: usize,
    /// The keys in each row once it has made all its discards.
    pub keys_after: usize,
}

impl Phase {
    pub fn kind(self) -> StageKind {
        match self {
            Self::Empty => StageKind::Empty,
            Self::Relocate => StageKind::Relocate,
            Self::Fill => StageKind::Fill,
            Self::Map | Self::Apply | Self::Copy => StageKind::Map,
            Self::LocalToOutput => StageKind::LocalToOutput,
            Self::Local => StageKind::Local,
            Self::Intermediate { .. } => StageKind::Intermediate,
            Self::Output => StageKind::Output,
            Self::ConvSum { .. } => StageKind::ConvSum,
            Self::Widen | Self::Narrow => StageKind::Cast,
            Self::Network(phase) => match phase.job {
                NetworkJob::Build { .. } => StageKind::Build,
                NetworkJob::Merge => StageKind::MergeAndDiscard,
                NetworkJob::Resort => StageKind::Resort,
            },
        }
    }
}

/// How many values each output has, before a stage and after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Depths {
    pub before: Spread,
    pub after: Spread,
}

/// The least and the most of some counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spread {
    pub least: usize,
    pub most: usize,
}

impl Spread {
    pub fn exactly(count: usize) -> Self {
        Self { least: count, most: count }
    }

    /// The least and the greatest of some counts, or `None` if there are none.
    pub fn of(counts: impl IntoIterator<Item = usize>) -> Option<Self> {
        let each = counts.into_iter().map(Self::exactly);
        each.reduce(|a, b| Self { least: a.least.min(b.least), most: a.most.max(b.most) })
    }
}
