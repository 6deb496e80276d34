//! Built-in scenarios, each of which teaches one thing.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Example {
    pub name: &'static str,
    pub title: &'static str,
    pub lesson: &'static str,
    /// Tiles in use, or none for the whole chip.
    tiles: Option<usize>,
    /// The operation's key, and its settings.
    pub operation: &'static str,
    settings: &'static str,
}

impl Example {
    pub fn named(name: &str) -> Option<&'static Self> {
        ALL.iter().find(|example| example.name == name)
    }

    pub fn json(&self) -> String {
        let Self { title, operation, settings, .. } = self;
        let tiles = self.tiles.map(|tiles| format!(r#", "tiles": {tiles}"#)).unwrap_or_default();
        format!(
            r#"{{"version": 1, "title": "{title}", "target": {{"chip": "mk2"{tiles}}}, "{operation}": {{{settings}}}}}"#
        )
    }
}

const fn example(
    operation: &'static str,
    [name, title, lesson]: [&'static str; 3],
    tiles: Option<usize>,
    settings: &'static str,
) -> Example {
    Example { name, title, lesson, tiles, operation, settings }
}

pub const ALL: &[Example] = &[
    example(
        "reduce",
        [
            "two-stage",
            "Two stages",
            "Each tile adds its own rows; one tile then adds the partials.",
        ],
        Some(4),
        r#""input": {"shape": [8, 4], "type": "float", "mapping": {"kind": "grid", "split": [4, 1]}}, "dims": [0], "op": "add""#,
    ),
    example(
        "reduce",
        ["tile-local", "Tile-local", "When no column spans tiles, nothing is exchanged."],
        Some(4),
        r#""input": {"shape": [8, 4], "type": "float", "mapping": {"kind": "grid", "split": [4, 1]}}, "dims": [1], "op": "add""#,
    ),
    example(
        "reduce",
        ["multi-stage", "Three stages", "Over 64 partials a column are first reduced in groups."],
        Some(256),
        r#""input": {"shape": [1024, 8], "type": "float", "mapping": {"kind": "grid", "split": [256, 1]}}, "dims": [0], "op": "add""#,
    ),
    example(
        "reduce",
        ["cast", "The pre-exchange cast", "A lone half cannot be sent, so it is widened first."],
        Some(4),
        r#""input": {"shape": [4], "type": "half", "mapping": {"kind": "cyclic", "grain": 1}}, "dims": [0], "op": "add""#,
    ),
    example(
        "reduce",
        [
            "gpt2-layer-norm",
            "GPT-2 layer norm",
            "Real activations, whose squares would overflow a half.",
        ],
        None,
        r#""input": {"shape": [64, 768], "type": "half", "sample": "gpt2-hidden"}, "dims": [1], "op": "square_add", "output_type": "float""#,
    ),
    example(
        "reduce",
        [
            "batch-norm-nchw",
            "Batch-norm statistics, NCHW",
            "Channels lie together, so two stages do.",
        ],
        None,
        r#""input": {"shape": [4, 64, 56, 56], "type": "half"}, "dims": [0, 2, 3], "op": "add""#,
    ),
    example(
        "reduce",
        [
            "batch-norm-nhwc",
            "Batch-norm statistics, NHWC",
            "Every tile holds every channel, so it takes four.",
        ],
        None,
        r#""input": {"shape": [4, 64, 56, 56], "type": "half", "view": {"stored_shape": [4, 56, 56, 64], "shuffle": [0, 3, 1, 2]}}, "dims": [0, 2, 3], "op": "add""#,
    ),
    example(
        "reduce",
        ["softmax", "Softmax sum", "The default mapping is far from the best; ask for advice."],
        None,
        r#""input": {"shape": [4, 50257], "type": "half"}, "dims": [1], "op": "add""#,
    ),
    example(
        "reduce",
        ["one-tile", "Too much for one tile", "A tensor left on one tile does not fit."],
        Some(16),
        r#""input": {"shape": [512, 768], "type": "half", "mapping": {"kind": "single", "tile": 3}}, "dims": [0], "op": "add""#,
    ),
    example(
        "conv_reduce",
        [
            "conv-small",
            "Four rows of partials",
            "The tiles that made the partials share out the sum.",
        ],
        Some(4),
        r#""partials": {"shape": [4, 2, 4], "type": "float", "mapping": {"kind": "grid", "split": [4, 1, 1]}}"#,
    ),
    example(
        "conv_reduce",
        [
            "resnet",
            "ResNet weight update",
            "Depth 368 → 51 → 7 → 1 keeps each tile's messages few.",
        ],
        None,
        r#""partials": {"shape": [368, 4, 64, 16], "type": "float", "mapping": {"kind": "grid", "split": [368, 4, 1, 1]}}, "output_type": "half""#,
    ),
    example(
        "conv_reduce",
        [
            "resnet-one-stage",
            "ResNet weight update in one stage",
            "The same sum, with 367 messages to each working tile.",
        ],
        None,
        r#""partials": {"shape": [368, 4, 64, 16], "type": "float", "mapping": {"kind": "grid", "split": [368, 4, 1, 1]}}, "output_type": "half", "multi_stage": false"#,
    ),
    example(
        "top_k",
        ["sort-8", "Sort 8", "Sorted runs double in length until one is left."],
        Some(4),
        r#""keys": {"shape": [8], "type": "float"}, "order": "ascending""#,
    ),
    example(
        "top_k",
        ["top-3", "Top 3 of 13", "Losers are discarded as soon as they are known."],
        Some(4),
        r#""keys": {"shape": [13], "type": "float"}, "k": 3, "carry": "indices""#,
    ),
    example(
        "top_k",
        ["ties", "Ties", "Equal keys come out in whatever order the network leaves."],
        Some(2),
        r#""keys": {"shape": [8], "type": "float", "data": [2, 5, 5, 1, 5, 2, 5, 1]}, "k": 4, "carry": "indices""#,
    ),
    example(
        "top_k",
        ["ties-stable", "Ties, stable", "Indices break the ties, at the price of a slower vertex."],
        Some(2),
        r#""keys": {"shape": [8], "type": "float", "data": [2, 5, 5, 1, 5, 2, 5, 1]}, "k": 4, "carry": "indices", "stable": true"#,
    ),
    example(
        "top_k",
        [
            "experts",
            "Mixture-of-experts routing",
            "Many short rows: the top 2 of 16 experts for 1,024 tokens.",
        ],
        None,
        r#""keys": {"shape": [1024, 16], "type": "half"}, "k": 2, "carry": "indices""#,
    ),
    example(
        "top_k",
        ["sort-100k", "Sort 100,000", "Order emerges from noise over 153 rounds."],
        None,
        r#""keys": {"shape": [100000], "type": "float"}, "order": "ascending""#,
    ),
    example(
        "top_k",
        ["gpt2-sampling", "GPT-2 sampling", "The top 50 of 50,257 real logits."],
        None,
        r#""keys": {"shape": [1, 50257], "type": "half", "mapping": {"kind": "linear"}, "sample": "gpt2-logits"}, "k": 50, "carry": "indices""#,
    ),
];
