//! What `reduceMany` goes by when it merges reductions and shares out the workers.

use crate::core::ipu::{ElementType, Op};

/// Reductions merge if all of this is equal, and their inputs are not empty.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MergeKey {
    pub input: ElementType,
    pub rows: usize,
    pub output: ElementType,
    pub is_empty: bool,
    pub op: Op,
    pub update: bool,
    pub scale: Option<f32>,
    /// The caller wrote the output's type, even if it is the input's.
    pub states_output_type: bool,
}

/// Something that keeps two reductions from merging.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Difference {
    Emptiness,
    Op,
    Rows,
    InputType,
    OutputType,
    Scale,
    Update,
    StatedOutputType,
}

impl MergeKey {
    /// There are none if the two merge.
    pub fn differences(&self, other: &Self) -> Vec<Difference> {
        if self.is_empty || other.is_empty {
            return vec![Difference::Emptiness];
        }
        let tests = [
            (Difference::Op, self.op != other.op),
            (Difference::Rows, self.rows != other.rows),
            (Difference::InputType, self.input != other.input),
            (Difference::OutputType, self.output != other.output),
            (Difference::Scale, self.scale != other.scale),
            (Difference::Update, self.update != other.update),
            (Difference::StatedOutputType, self.states_output_type != other.states_output_type),
        ];
        tests
            .into_iter()
            .filter(|&(_, differs)| differs)
            .map(|(difference, _)| difference)
            .collect()
    }
}

/// How many of each tile's workers a group is planned for, and the numbers that decided it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WorkerShare {
    /// A map, a fill or an empty result divides no work.
    NotNeeded,
    /// The group's part of the call's reductions, rounded up. Their sizes play no part.
    ByCount { workers: usize, members: usize, reductions: usize },
    /// There are more groups than workers, so each gets the same few.
    Fixed { workers: usize, groups: usize },
    /// The scenario's least share, which is more than PopLibs would give.
    Raised { workers: usize },
}

impl WorkerShare {
    pub fn workers(self) -> Option<usize> {
        match self {
            Self::NotNeeded => None,
            Self::ByCount { workers, .. }
            | Self::Fixed { workers, .. }
            | Self::Raised { workers } => Some(workers),
        }
    }
}

/// What `reduceMany` decided about one of its groups.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grouping {
    pub key: MergeKey,
    pub share: WorkerShare,
}
