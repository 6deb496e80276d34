//! Built-in scenarios, each of which teaches one thing.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Example {
    pub name: &'static str,
    pub title: &'static str,
    pub lesson: &'static str,
    ipus: usize,
    /// Tiles in use on each IPU, or none for the whole chip.
    tiles: Option<usize>,
    /// Thresholds other than PopLibs', as the keys of an object.
    planner: Option<&'static str>,
    /// The operation's key, and its settings. For [`SEVERAL`], the settings are the top level's.
    pub operation: &'static str,
    settings: &'static str,
}

/// Stands for the operation of an example that has several.
pub const SEVERAL: &str = "calls";

impl Example {
    pub fn named(name: &str) -> Option<&'static Self> {
        ALL.iter().find(|example| example.name == name)
    }

    pub fn json(&self) -> String {
        let Self { title, operation, settings, .. } = self;
        let tiles = self.tiles.map(|tiles| format!(r#", "tiles": {tiles}"#)).unwrap_or_default();
        let ipus =
            if self.ipus > 1 { format!(r#", "ipus": {}"#, self.ipus) } else { String::new() };
        let planner = self.planner.map(|keys| format!(r#""planner": {{{keys}}}, "#));
        let planner = planner.unwrap_or_default();
        let work = match *operation {
            SEVERAL => (*settings).to_owned(),
            _ => format!(r#""{operation}": {{{settings}}}"#),
        };
        format!(
            r#"{{"version": 1, "title": "{title}", "target": {{"chip": "mk2"{ipus}{tiles}}}, {planner}{work}}}"#
        )
    }
}

pub const ALL: &[Example] = &[
    Example {
        name: "two-stage",
        title: "Two stages",
        lesson: "Each tile adds its own rows; one tile then adds the partials.",
        ipus: 1,
        tiles: Some(4),
        planner: None,
        operation: "reduce",
        settings: r#""input": {"shape": [8, 4], "type": "float", "mapping": {"kind": "grid", "split": [4, 1]}}, "dims": [0], "op": "add""#,
    },
    Example {
        name: "tile-local",
        title: "Tile-local",
        lesson: "When no column spans tiles, nothing is exchanged.",
        ipus: 1,
        tiles: Some(4),
        planner: None,
        operation: "reduce",
        settings: r#""input": {"shape": [8, 4], "type": "float", "mapping": {"kind": "grid", "split": [4, 1]}}, "dims": [1], "op": "add""#,
    },
    Example {
        name: "multi-stage",
        title: "Three stages",
        lesson: "Over 64 partials per column are first reduced in groups.",
        ipus: 1,
        tiles: Some(256),
        planner: None,
        operation: "reduce",
        settings: r#""input": {"shape": [1024, 8], "type": "float", "mapping": {"kind": "grid", "split": [256, 1]}}, "dims": [0], "op": "add""#,
    },
    Example {
        name: "three-stages",
        title: "What if: three small stages",
        lesson: "With a limit of 8 partials, not PopLibs' 64, 16 tiles need a middle stage.",
        ipus: 1,
        tiles: Some(16),
        planner: Some(r#""max_partials_per_column": 8"#),
        operation: "reduce",
        settings: r#""input": {"shape": [32, 2], "type": "float", "mapping": {"kind": "grid", "split": [16, 1]}}, "dims": [0], "op": "add""#,
    },
    Example {
        name: "binary-tree",
        title: "What if: a binary tree",
        lesson: "The textbook sum adds in pairs, and pays for a sync at every level.",
        ipus: 1,
        tiles: Some(8),
        planner: Some(r#""max_partials_per_column": 2"#),
        operation: "reduce",
        settings: r#""input": {"shape": [8, 1], "type": "float", "mapping": {"kind": "grid", "split": [8, 1]}}, "dims": [0], "op": "add""#,
    },
    Example {
        name: "cast",
        title: "The pre-exchange cast",
        lesson: "A lone half cannot be sent, so it is widened first.",
        ipus: 1,
        tiles: Some(4),
        planner: None,
        operation: "reduce",
        settings: r#""input": {"shape": [4], "type": "half", "mapping": {"kind": "cyclic", "grain": 1}}, "dims": [0], "op": "add""#,
    },
    Example {
        name: "gpt2-layer-norm",
        title: "GPT-2 layer norm",
        lesson: "Real activations, whose squares would overflow a half.",
        ipus: 1,
        tiles: None,
        planner: None,
        operation: "reduce",
        settings: r#""input": {"shape": [64, 768], "type": "half", "sample": "gpt2-hidden"}, "dims": [-1], "op": "square_add", "output_type": "float""#,
    },
    Example {
        name: "batch-norm-nchw",
        title: "Batch-norm statistics, NCHW",
        lesson: "Channels lie together, so two stages do.",
        ipus: 1,
        tiles: None,
        planner: None,
        operation: "reduce",
        settings: r#""input": {"shape": [4, 64, 56, 56], "type": "half"}, "dims": [0, 2, 3], "op": "add""#,
    },
    Example {
        name: "batch-norm-nhwc",
        title: "Batch-norm statistics, NHWC",
        lesson: "Every tile holds every channel, so it takes four.",
        ipus: 1,
        tiles: None,
        planner: None,
        operation: "reduce",
        settings: r#""input": {"shape": [4, 64, 56, 56], "type": "half", "view": {"stored_shape": [4, 56, 56, 64], "shuffle": [0, 3, 1, 2]}}, "dims": [0, 2, 3], "op": "add""#,
    },
    Example {
        name: "softmax",
        title: "Softmax sum",
        lesson: "The default mapping is far from the best; ask for advice.",
        ipus: 1,
        tiles: None,
        planner: None,
        operation: "reduce",
        settings: r#""input": {"shape": [4, 50257], "type": "half"}, "dims": [-1], "op": "add""#,
    },
    Example {
        name: "one-tile",
        title: "Too much for one tile",
        lesson: "A tensor left on one tile does not fit.",
        ipus: 1,
        tiles: Some(16),
        planner: None,
        operation: "reduce",
        settings: r#""input": {"shape": [512, 768], "type": "half", "mapping": {"kind": "single", "tile": 3}}, "dims": [0], "op": "add""#,
    },
    Example {
        name: "two-ipus",
        title: "A bias gradient on two IPUs",
        lesson: "PopLibs takes no care to keep traffic on one chip.",
        ipus: 2,
        tiles: None,
        planner: None,
        operation: "reduce",
        settings: r#""input": {"shape": [512, 768], "type": "half"}, "dims": [0], "op": "add""#,
    },
    Example {
        name: "conv-small",
        title: "Four rows of partials",
        lesson: "The tiles that made the partials share out the sum.",
        ipus: 1,
        tiles: Some(4),
        planner: None,
        operation: "conv_reduce",
        settings: r#""partials": {"shape": [4, 2, 4], "type": "float", "mapping": {"kind": "grid", "split": [4, 1, 1]}}"#,
    },
    Example {
        name: "resnet",
        title: "ResNet weight update",
        lesson: "Depth 368 → 51 → 7 → 1 keeps each tile's messages few.",
        ipus: 1,
        tiles: None,
        planner: None,
        operation: "conv_reduce",
        settings: r#""partials": {"shape": [368, 4, 64, 16], "type": "float", "mapping": {"kind": "grid", "split": [368, 4, 1, 1]}}, "output_type": "half""#,
    },
    Example {
        name: "resnet-one-stage",
        title: "ResNet weight update in one stage",
        lesson: "The same sum, with 367 messages to each working tile.",
        ipus: 1,
        tiles: None,
        planner: None,
        operation: "conv_reduce",
        settings: r#""partials": {"shape": [368, 4, 64, 16], "type": "float", "mapping": {"kind": "grid", "split": [368, 4, 1, 1]}}, "output_type": "half", "multi_stage": false"#,
    },
    Example {
        name: "sort-8",
        title: "Sort 8",
        lesson: "Sorted runs double in length until one is left.",
        ipus: 1,
        tiles: Some(4),
        planner: None,
        operation: "top_k",
        settings: r#""keys": {"shape": [8], "type": "float"}, "order": "ascending""#,
    },
    Example {
        name: "top-3",
        title: "Top 3 of 13",
        lesson: "Losers are discarded as soon as they are known.",
        ipus: 1,
        tiles: Some(4),
        planner: None,
        operation: "top_k",
        settings: r#""keys": {"shape": [13], "type": "float"}, "k": 3, "carry": "indices""#,
    },
    Example {
        name: "ties",
        title: "Ties",
        lesson: "Equal keys come out in whatever order the network leaves.",
        ipus: 1,
        tiles: Some(2),
        planner: None,
        operation: "top_k",
        settings: r#""keys": {"shape": [8], "type": "float", "data": [2, 5, 5, 1, 5, 2, 5, 1]}, "k": 4, "carry": "indices""#,
    },
    Example {
        name: "ties-stable",
        title: "Ties, stable",
        lesson: "Indices break the ties, at the price of a slower vertex.",
        ipus: 1,
        tiles: Some(2),
        planner: None,
        operation: "top_k",
        settings: r#""keys": {"shape": [8], "type": "float", "data": [2, 5, 5, 1, 5, 2, 5, 1]}, "k": 4, "carry": "indices", "stable": true"#,
    },
    Example {
        name: "experts",
        title: "Mixture-of-experts routing",
        lesson: "Many short rows: the top 2 of 16 experts for 1,024 tokens.",
        ipus: 1,
        tiles: None,
        planner: None,
        operation: "top_k",
        settings: r#""keys": {"shape": [1024, 16], "type": "half"}, "k": 2, "carry": "indices""#,
    },
    Example {
        name: "sort-100k",
        title: "Sort 100,000",
        lesson: "Order emerges from noise over 153 rounds.",
        ipus: 1,
        tiles: None,
        planner: None,
        operation: "top_k",
        settings: r#""keys": {"shape": [100000], "type": "float"}, "order": "ascending""#,
    },
    Example {
        name: "gpt2-sampling",
        title: "GPT-2 sampling",
        lesson: "The top 50 of 50,257 real logits.",
        ipus: 1,
        tiles: None,
        planner: None,
        operation: "top_k",
        settings: r#""keys": {"shape": [1, 50257], "type": "half", "mapping": {"kind": "linear"}, "sample": "gpt2-logits"}, "k": 50, "carry": "indices""#,
    },
    Example {
        name: "mean-and-square",
        title: "Mean and mean square",
        lesson: "One reduceMany: the two do not merge, but share compute sets.",
        tiles: None,
        planner: None,
        ipus: 1,
        operation: SEVERAL,
        settings: r#""tensors": {"x": {"shape": [64, 768], "type": "half", "sample": "gpt2-hidden"}},
        "reduce_many": [
            {"input": "x", "dims": [-1], "op": "mean", "output_type": "float"},
            {"input": "x", "dims": [-1], "op": "mean_square", "output_type": "float"}
        ]"#,
    },
    Example {
        name: "bert-norms",
        title: "A BERT layer's gradient norms",
        lesson: "Nine tiny vectors get four workers; the two largest matrices get one.",
        tiles: None,
        planner: None,
        ipus: 1,
        operation: SEVERAL,
        settings: r#""tensors": {
            "wq": {"shape": [768, 768], "type": "half", "seed": 1},
            "bq": {"shape": [768], "type": "half", "seed": 2},
            "wk": {"shape": [768, 768], "type": "half", "seed": 3},
            "bk": {"shape": [768], "type": "half", "seed": 4},
            "wv": {"shape": [768, 768], "type": "half", "seed": 5},
            "bv": {"shape": [768], "type": "half", "seed": 6},
            "wo": {"shape": [768, 768], "type": "half", "seed": 7},
            "bo": {"shape": [768], "type": "half", "seed": 8},
            "gain1": {"shape": [768], "type": "half", "seed": 9},
            "shift1": {"shape": [768], "type": "half", "seed": 10},
            "w_up": {"shape": [768, 3072], "type": "half", "seed": 11},
            "b_up": {"shape": [3072], "type": "half", "seed": 12},
            "w_down": {"shape": [3072, 768], "type": "half", "seed": 13},
            "b_down": {"shape": [768], "type": "half", "seed": 14},
            "gain2": {"shape": [768], "type": "half", "seed": 15},
            "shift2": {"shape": [768], "type": "half", "seed": 16}
        },
        "reduce_many": [
            {"input": "wq", "dims": [0, 1], "op": "square_add", "output_type": "float"},
            {"input": "bq", "dims": [0], "op": "square_add", "output_type": "float"},
            {"input": "wk", "dims": [0, 1], "op": "square_add", "output_type": "float"},
            {"input": "bk", "dims": [0], "op": "square_add", "output_type": "float"},
            {"input": "wv", "dims": [0, 1], "op": "square_add", "output_type": "float"},
            {"input": "bv", "dims": [0], "op": "square_add", "output_type": "float"},
            {"input": "wo", "dims": [0, 1], "op": "square_add", "output_type": "float"},
            {"input": "bo", "dims": [0], "op": "square_add", "output_type": "float"},
            {"input": "gain1", "dims": [0], "op": "square_add", "output_type": "float"},
            {"input": "shift1", "dims": [0], "op": "square_add", "output_type": "float"},
            {"input": "w_up", "dims": [0, 1], "op": "square_add", "output_type": "float"},
            {"input": "b_up", "dims": [0], "op": "square_add", "output_type": "float"},
            {"input": "w_down", "dims": [0, 1], "op": "square_add", "output_type": "float"},
            {"input": "b_down", "dims": [0], "op": "square_add", "output_type": "float"},
            {"input": "gain2", "dims": [0], "op": "square_add", "output_type": "float"},
            {"input": "shift2", "dims": [0], "op": "square_add", "output_type": "float"}
        ]"#,
    },
    Example {
        name: "norm-and-bias",
        title: "Layer norm and bias gradient",
        lesson: "One tensor, reduced both ways: a layout that suits one may hurt the other.",
        tiles: None,
        planner: None,
        ipus: 1,
        operation: SEVERAL,
        settings: r#""tensors": {"x": {"shape": [512, 768], "type": "half"}},
        "calls": [
            {"reduce_many": [{"input": "x", "dims": [-1], "op": "mean"}, {"input": "x", "dims": [-1], "op": "square_add", "output_type": "float"}]},
            {"reduce": {"input": "x", "dims": [0], "op": "add"}}
        ]"#,
    },
    Example {
        name: "max-and-sum",
        title: "Softmax's max and sum",
        lesson: "Two calls on one tensor pay the start-up once, and every sync twice.",
        tiles: None,
        planner: None,
        ipus: 1,
        operation: SEVERAL,
        settings: r#""tensors": {"logits": {"shape": [4, 50257], "type": "half", "seeded_for": {"reduce": {"op": "add", "dims": [-1]}}}},
        "calls": [
            {"reduce": {"input": "logits", "dims": [-1], "op": "max"}},
            {"reduce": {"input": "logits", "dims": [-1], "op": "add"}}
        ]"#,
    },
];
