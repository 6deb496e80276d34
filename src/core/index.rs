//! A type for each kind of index, so that one cannot pass for another.
//!
//! `docs/architecture.md` shows how the index spaces relate. Tiles, variables and output columns
//! have their own types too: [`Tile`](crate::core::ipu::Tile), [`VarId`](crate::core::layout::VarId) and
//! [`Column`](crate::core::layout::Column).

use serde::{Deserialize, Serialize};
use std::fmt;
use std::ops::{Add, Range, Sub};

macro_rules! index {
    ($(#[$meta:meta])* $name:ident) => {
        $(#[$meta])*
        #[derive(
            Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
        )]
        #[serde(transparent)]
        pub struct $name(pub usize);

        impl Add<usize> for $name {
            type Output = Self;

            fn add(self, later_by: usize) -> Self {
                Self(self.0 + later_by)
            }
        }

        impl Sub<usize> for $name {
            type Output = Self;

            fn sub(self, earlier_by: usize) -> Self {
                Self(self.0 - earlier_by)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}

index! {
    /// A step of a program. Steps count from 1, and step 0 is the state before any has run.
    StepNumber
}

index! {
    /// A stage of a program, counted from 0.
    StageIndex
}

index! {
    /// An element of a tensor as its caller sees it, counted row-major over its shape.
    SeenIndex
}

index! {
    /// An element of a variable in the order in which it is stored. Tile mappings count these.
    StoredIndex
}

index! {
    /// An element of one tile's shard of a variable.
    ShardOffset
}

index! {
    /// One of the rows that a network sorts side by side.
    BatchRow
}

index! {
    /// A wire of a network: a place in one batch row. Places close up after each discard.
    Place
}

index! {
    /// A round of compare-and-swap, counted from 0.
    RoundIndex
}

index! {
    /// One of a workload's calls, counted from 0.
    CallIndex
}
index! {
    /// One of a workload's operations, counted from 0 through its calls in turn.
    OperationIndex
}
index! {
    /// One of the reductions, maps and top-ks that a workload's operations come to once its layers
    /// are expanded, counted from 0.
    PrimitiveIndex
}
index! {
    /// One of a workload's tensors.
    TensorIndex
}
index! {
    /// One of a schedule's groups, counted from 0 through its calls in turn.
    GroupIndex
}

impl StepNumber {
    /// The state before any step has run.
    pub const START: Self = Self(0);
    pub const FIRST: Self = Self(1);
    /// Past every step.
    pub const NEVER: Self = Self(usize::MAX);

    /// The step before, or the start if there is none.
    pub fn previous(self) -> Self {
        Self(self.0.saturating_sub(1))
    }

    /// The range that holds only this step.
    pub fn alone(self) -> Range<Self> {
        self..self + 1
    }

    pub fn each(steps: Range<Self>) -> impl DoubleEndedIterator<Item = Self> + Clone {
        (steps.start.0..steps.end.0).map(Self)
    }
}

impl StageIndex {
    /// The range that holds only this stage.
    pub fn alone(self) -> Range<Self> {
        self..self + 1
    }

    pub fn each(stages: Range<Self>) -> impl DoubleEndedIterator<Item = Self> + Clone {
        (stages.start.0..stages.end.0).map(Self)
    }
}
