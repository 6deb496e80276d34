//! What each stop shows.

use super::{Stop, Topic, Variant};
use crate::core::index::StepNumber;
use crate::present::draw::{Panel, ViewKind};

type Edits = &'static [(&'static str, &'static str)];

/// A view, and one of its panels.
type Part = (ViewKind, Panel);

const TILES: Part = (ViewKind::Chip, Panel::Chip);
const FUNNEL: Part = (ViewKind::Partials, Panel::Plan);
const CLOSE_UP: Part = (ViewKind::Partials, Panel::CloseUp);
const TIMELINE: Part = (ViewKind::Timeline, Panel::Plan);
const NETWORK: Part = (ViewKind::Network, Panel::Plan);
const RUNS: Part = (ViewKind::Network, Panel::Runs);
const LAYER: Part = (ViewKind::Layer, Panel::Plan);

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

const NARROW_OR_WIDE: &[Variant] = &[
    example("4 columns", "two-stage"),
    edited("24 columns", "two-stage", &[("tensor.shape", "[8, 24]")]),
];
const TREE_OR_POPLIBS: &[Variant] = &[
    example("Binary tree", "binary-tree"),
    edited("PopLibs' plan", "binary-tree", &[("planner.max_partials_per_column", "64")]),
];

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
const LAYER_NORM: &[Variant] = &[example("Layer norm", "gpt2-squares")];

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
    example("Top 50", "gpt2-top-50"),
    edited("Top 64", "gpt2-top-50", &[("top_k.k", "64")]),
    edited("Top 65", "gpt2-top-50", &[("top_k.k", "65")]),
];

const CHANNELS_FIRST: &[Variant] = &[example("NCHW", "batch-norm-nchw")];
const STORAGE_ORDERS: &[Variant] =
    &[example("NCHW", "batch-norm-nchw"), example("NHWC", "batch-norm-nhwc")];
const SOFTMAX: &[Variant] = &[example("Default mapping", "long-rows")];
const ADVISED: &[Variant] = &[
    example("Default mapping", "long-rows"),
    Variant { takes_advice: true, ..example("Best advice", "long-rows") },
];

const SMALL_SOFTMAX: &[Variant] = &[example("Four tiles", "softmax-small")];
const LARGE_LOGITS: (&str, &str) = (
    "tensor.data",
    "[103, 105, 104, 102, 101, 104, 102, 100, 101, 101, 109, 101, 101, 101, 109, 101]",
);
const STABLE_OR_NOT: &[Variant] = &[
    edited("Subtract it", "softmax-small", &[LARGE_LOGITS]),
    edited("Leave it out", "softmax-small", &[LARGE_LOGITS, ("softmax.stable", "false")]),
];

impl Stop {
    fn new(title: &'static str, variants: &'static [Variant]) -> Self {
        let (view, panel) = TILES;
        Self { title, view, step: END, panel, question: None, variants }
    }

    fn at(self, step: usize) -> Self {
        Self { step: StepNumber(step), ..self }
    }

    fn about(self, (view, panel): Part) -> Self {
        Self { view, panel, ..self }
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
            Self::Workers => Stop::new("Workers", NARROW_OR_WIDE)
                .at(1)
                .about(CLOSE_UP)
                .asking("How will a tile share out a wider table?"),
            Self::Exchange => Stop::new("Sync and exchange", TWO_STAGES).at(2),
            Self::Finish => Stop::new("The last stage", TWO_STAGES),
            Self::Superstep => {
                Stop::new("The cost of a superstep", TWO_STAGES).at(2).about(TIMELINE)
            }
            Self::Straggler => Stop::new("A straggler", UNEVEN_OR_EVEN)
                .at(1)
                .about(TIMELINE)
                .asking("How much waiting is left if the rows are shared evenly?"),
            Self::BinaryTree => Stop::new("The textbook binary tree", TREE_OR_POPLIBS)
                .about(FUNNEL)
                .asking("Is it faster to send all the values to one tile at once?"),
            Self::ThirdStage => Stop::new("Why a third stage appears", MORE_HOLDERS)
                .about(FUNNEL)
                .asking("What will one more tile do to the plan?"),
            Self::MiddleStage => {
                Stop::new("A middle stage, close up", LOWERED_LIMIT).at(3).about(CLOSE_UP)
            }
            Self::WholeChip => Stop::new("GPT-2 on the whole chip", LAYER_NORM).at(2).about(FUNNEL),

            Self::Network => Stop::new("A sorting network", OTHER_KEYS)
                .at(0)
                .about(NETWORK)
                .asking("Does it save any comparisons if the keys are already in order?"),
            Self::Bitonic => Stop::new("Bitonic runs", EIGHT_KEYS).at(6).about(RUNS),
            Self::Merge => Stop::new("Why a merge works", OTHER_KEYS)
                .at(8)
                .about(RUNS)
                .asking("With other keys, can a large key end up in the wrong half?"),
            Self::Sorted => Stop::new("Sorted", MORE_KEYS)
                .about(NETWORK)
                .asking("Do twice the keys take twice the rounds?"),
            Self::Discard => Stop::new("How a top-k discards", TOP_THREE).at(8).about(RUNS),
            Self::Sampling => Stop::new("GPT-2's next token", OTHER_K)
                .about(NETWORK)
                .asking("Which of these costs more rounds?"),

            Self::Mapping => Stop::new("A tile mapping", CHANNELS_FIRST).at(0),
            Self::StorageOrder => Stop::new("NCHW or NHWC", STORAGE_ORDERS)
                .about(FUNNEL)
                .asking("What changes if the channels are stored innermost?"),
            Self::Spread => Stop::new("Spread too thin", SOFTMAX).about(TIMELINE),
            Self::Advice => Stop::new("Before and after advice", ADVISED)
                .about(FUNNEL)
                .asking("Will a search for a better mapping use more tiles, or fewer?"),

            Self::Softmax => Stop::new("A layer is several calls", SMALL_SOFTMAX).about(LAYER),
            Self::RowMaximum => Stop::new("Gathering the maximum", SMALL_SOFTMAX).at(3),
            Self::SendBack => Stop::new("Sending it back out", SMALL_SOFTMAX).at(4),
            Self::Overflow => Stop::new("Why subtract the maximum", STABLE_OR_NOT)
                .about(LAYER)
                .asking("What happens if the maximum is not subtracted?"),
        }
    }
}
