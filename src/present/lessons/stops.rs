//! What each stop shows.

use super::{Stop, Topic, Variant};
use crate::core::index::StepNumber;
use crate::present::draw::{Landmark, ViewKind};

type Edits = &'static [(&'static str, &'static str)];

const END: StepNumber = StepNumber::NEVER;

const fn edited(label: &'static str, example: &'static str, edits: Edits) -> Variant {
    Variant { label, example, edits, takes_advice: false }
}

const fn example(label: &'static str, example: &'static str) -> Variant {
    edited(label, example, &[])
}

const TWO_STAGES: &[Variant] = &[example("Columns", "two-stage")];
const COLUMNS_OR_ROWS: &[Variant] =
    &[example("Columns", "two-stage"), example("Rows", "tile-local")];

const TALL_TABLE: (&str, &str) = ("tensor.shape", "[2048, 4]");
const LOPSIDED: (&str, &str) = (
    "tensor.mapping",
    r#"{"kind": "explicit", "tiles": [[[0, 1024]], [[1024, 2048]], [[2048, 7168]], [[7168, 8192]]]}"#,
);
const UNEVEN_OR_EVEN: &[Variant] = &[
    edited("Uneven", "two-stage", &[TALL_TABLE, LOPSIDED]),
    edited("Even", "two-stage", &[TALL_TABLE]),
];

/// Each of the splits below divides these rows evenly.
const ROWS_TO_SPLIT: (&str, &str) = ("tensor.shape", "[4160, 8]");
const MORE_HOLDERS: &[Variant] = &[
    edited("64 tiles", "multi-stage", &[ROWS_TO_SPLIT, ("tensor.mapping.split", "[64, 1]")]),
    edited("65 tiles", "multi-stage", &[ROWS_TO_SPLIT, ("tensor.mapping.split", "[65, 1]")]),
    edited("208 tiles", "multi-stage", &[ROWS_TO_SPLIT, ("tensor.mapping.split", "[208, 1]")]),
];
const LOWERED_LIMIT: &[Variant] = &[example("16 tiles", "three-stages")];
const LAYER_NORM: &[Variant] = &[example("Layer norm", "gpt2-layer-norm")];

const EIGHT_KEYS: &[Variant] = &[example("Shuffled", "sort-8")];
const OTHER_KEYS: &[Variant] = &[
    example("Shuffled", "sort-8"),
    edited("In order", "sort-8", &[("tensor.data", "[1, 2, 3, 4, 5, 6, 7, 8]")]),
    edited("Zigzag", "sort-8", &[("tensor.data", "[1, 7, 3, 5, 2, 8, 4, 6]")]),
];
const MORE_KEYS: &[Variant] = &[
    example("8 keys", "sort-8"),
    edited("16 keys", "sort-8", &[("tensor.shape", "[16]")]),
    edited("1,024 keys", "sort-8", &[("tensor.shape", "[1024]")]),
];
const TOP_THREE: &[Variant] = &[example("Top 3", "top-3")];
const OTHER_K: &[Variant] = &[
    example("Top 50", "gpt2-sampling"),
    edited("Top 64", "gpt2-sampling", &[("top_k.k", "64")]),
    edited("Top 65", "gpt2-sampling", &[("top_k.k", "65")]),
];

const CHANNELS_FIRST: &[Variant] = &[example("NCHW", "batch-norm-nchw")];
const STORAGE_ORDERS: &[Variant] =
    &[example("NCHW", "batch-norm-nchw"), example("NHWC", "batch-norm-nhwc")];
const SOFTMAX: &[Variant] = &[example("Default mapping", "softmax")];
const ADVISED: &[Variant] = &[
    example("Default mapping", "softmax"),
    Variant { takes_advice: true, ..example("Best advice", "softmax") },
];

impl Stop {
    fn new(title: &'static str, variants: &'static [Variant]) -> Self {
        let (view, landmark) = (ViewKind::Chip, Landmark::Tiles);
        Self { title, view, step: END, landmark, question: None, variants }
    }

    fn at(self, step: usize) -> Self {
        Self { step: StepNumber(step), ..self }
    }

    /// Chooses the view that has a landmark, too.
    fn about(self, landmark: Landmark) -> Self {
        let view = match landmark {
            Landmark::Tiles => ViewKind::Chip,
            Landmark::Funnel => ViewKind::Partials,
            Landmark::Timeline => ViewKind::Timeline,
            Landmark::Network | Landmark::Runs => ViewKind::Network,
        };
        Self { view, landmark, ..self }
    }

    fn asking(self, question: &'static str) -> Self {
        Self { question: Some(question), ..self }
    }
}

impl Topic {
    pub fn stop(self) -> Stop {
        match self {
            Self::Tiles => Stop::new("Tiles", TWO_STAGES).at(0),
            Self::Partials => Stop::new("Partials", COLUMNS_OR_ROWS)
                .at(1)
                .asking("What would be left to do if we summed each row instead?"),
            Self::Exchange => Stop::new("Sync and exchange", TWO_STAGES).at(2),
            Self::Finish => Stop::new("The last stage", TWO_STAGES),
            Self::Straggler => Stop::new("A straggler", UNEVEN_OR_EVEN)
                .at(1)
                .about(Landmark::Timeline)
                .asking("How much of the waiting goes if the rows are dealt out evenly?"),
            Self::ThirdStage => Stop::new("Why a third stage appears", MORE_HOLDERS)
                .about(Landmark::Funnel)
                .asking("What will one more tile do to the plan?"),
            Self::MiddleStage => {
                Stop::new("A middle stage, close up", LOWERED_LIMIT).at(3).about(Landmark::Funnel)
            }
            Self::WholeChip => {
                Stop::new("GPT-2 on the whole chip", LAYER_NORM).at(2).about(Landmark::Funnel)
            }

            Self::Network => Stop::new("A sorting network", OTHER_KEYS)
                .at(0)
                .about(Landmark::Network)
                .asking("Does it save any comparisons if the keys are already in order?"),
            Self::Bitonic => Stop::new("Bitonic runs", EIGHT_KEYS).at(6).about(Landmark::Runs),
            Self::Merge => Stop::new("Why a merge works", OTHER_KEYS)
                .at(8)
                .about(Landmark::Runs)
                .asking("Can other keys leave a large one in the wrong half?"),
            Self::Sorted => Stop::new("Sorted", MORE_KEYS)
                .about(Landmark::Network)
                .asking("Do twice the keys take twice the rounds?"),
            Self::Discard => {
                Stop::new("How a top-k discards", TOP_THREE).at(8).about(Landmark::Runs)
            }
            Self::Sampling => Stop::new("GPT-2's next token", OTHER_K)
                .about(Landmark::Network)
                .asking("Which of these costs more rounds?"),

            Self::Mapping => Stop::new("A tile mapping", CHANNELS_FIRST).at(0),
            Self::StorageOrder => Stop::new("NCHW against NHWC", STORAGE_ORDERS)
                .about(Landmark::Funnel)
                .asking("What changes if the channels are stored innermost?"),
            Self::Spread => Stop::new("Spread too thin", SOFTMAX).about(Landmark::Timeline),
            Self::Advice => Stop::new("Before and after advice", ADVISED)
                .about(Landmark::Funnel)
                .asking("Will a search for a better mapping use more tiles, or fewer?"),
        }
    }
}
