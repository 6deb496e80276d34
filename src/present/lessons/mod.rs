//! The lessons: walks through the examples, a stop at a time.
//!
//! A stop says what to show and what the reader may change. Its words are made from its plan, by
//! [`teach`].

mod stops;
mod teaching;

pub use teaching::{Teaching, teach};

use crate::core::index::StepNumber;
use crate::core::named::named;
use crate::present::draw::{Panel, ViewKind};

named! {
    /// What one stop is about, in the order of the walk. A stop's link holds its name.
    pub enum Topic {
        Tiles = "tiles",
        Partials = "partials",
        Workers = "workers",
        Exchange = "exchange",
        Finish = "finish",
        Superstep = "superstep",
        Straggler = "straggler",
        BinaryTree = "binary-tree",
        ThirdStage = "third-stage",
        MiddleStage = "middle-stage",
        WholeChip = "whole-chip",

        Network = "network",
        Bitonic = "bitonic",
        Merge = "merge",
        Sorted = "sorted",
        Discard = "discard",
        Sampling = "sampling",

        Mapping = "mapping",
        StorageOrder = "storage-order",
        Spread = "spread",
        Advice = "advice",

        Softmax = "softmax",
        RowMaximum = "row-maximum",
        SendBack = "send-back",
        Overflow = "overflow",
    }
}

#[derive(Debug, PartialEq)]
pub struct Lesson {
    pub title: &'static str,
    pub about: &'static str,
    /// It runs from here to the next lesson's first stop.
    pub first: Topic,
}

pub const ALL: [Lesson; 4] = [
    Lesson {
        title: "How an IPU adds",
        about: "Tiles, workers and supersteps, the binary tree, and then GPT-2 on the whole chip.",
        first: Topic::Tiles,
    },
    Lesson {
        title: "How a bitonic network sorts",
        about: "Compare and swap, why a merge works, and how a top-k discards.",
        first: Topic::Network,
    },
    Lesson {
        title: "Why the mapping matters",
        about: "Two ways to store images, and a softmax before and after advice.",
        first: Topic::Mapping,
    },
    Lesson {
        title: "How a softmax runs",
        about: "A whole layer on four tiles: gathering a value, and sending it back out.",
        first: Topic::Softmax,
    },
];

pub struct Stop {
    pub title: &'static str,
    pub view: ViewKind,
    /// A step past the plan's end stands for its last.
    pub step: StepNumber,
    /// The part of the view that the words are about. It is shown alone.
    pub panel: Panel,
    /// What the reader is asked to predict, if there are several variants.
    pub question: Option<&'static str>,
    /// It opens on the first.
    pub variants: &'static [Variant],
}

/// One answer to a stop's question: an example, and what is done to it.
pub struct Variant {
    pub label: &'static str,
    pub example: &'static str,
    /// Key paths, and their new values as JSON.
    pub edits: &'static [(&'static str, &'static str)],
    /// A search is run, and its best mapping is taken.
    pub takes_advice: bool,
}

impl Lesson {
    pub fn topics(&self) -> impl Iterator<Item = Topic> {
        Topic::ALL.iter().copied().filter(move |topic| topic.lesson() == self)
    }
}

impl Topic {
    pub fn lesson(self) -> &'static Lesson {
        ALL.iter().rfind(|lesson| lesson.first <= self).unwrap_or(&ALL[0])
    }

    pub fn previous(self) -> Option<Self> {
        Self::ALL.iter().copied().rfind(|&topic| topic < self)
    }

    pub fn next(self) -> Option<Self> {
        Self::ALL.iter().copied().find(|&topic| topic > self)
    }
}
