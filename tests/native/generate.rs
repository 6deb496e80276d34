//! Seeded random scenarios.

use json::{Value, json};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};

/// `PROPERTY_SEED` and `PROPERTY_SCALE` turn the quick run into a long and different one.
pub fn for_all<S: Strategy>(cases: u32, strategy: S, test: impl Fn(S::Value)) {
    let setting = |name| std::env::var(name).map_or(1, |text| text.parse::<u32>().unwrap());
    let config = Config {
        cases: cases * setting("PROPERTY_SCALE"),
        rng_seed: RngSeed::Fixed(setting("PROPERTY_SEED").into()),
        failure_persistence: None,
        ..Config::default()
    };
    let passes = |value| {
        test(value);
        Ok(())
    };
    if let Err(failure) = TestRunner::new(config).run(&strategy, passes) {
        panic!("{failure}");
    }
}

fn mapping(rank: usize, tiles: usize) -> impl Strategy<Value = Value> {
    prop_oneof![
        (1..9, 0..20, 0..tiles, any::<bool>()).prop_map(|(grain, least, offset, descending)| {
            json!({"kind": "linear", "grain": grain, "min_per_tile": least, "offset": offset, "descending": descending})
        }),
        (0..tiles).prop_map(|tile| json!({"kind": "single", "tile": tile})),
        (1..12).prop_map(|grain| json!({"kind": "cyclic", "grain": grain})),
        vec(1..6, rank).prop_map(|split| json!({"kind": "grid", "split": split})),
    ]
}

/// A target's tile count, and a tensor on it in any storage order.
fn tensor(shapes: impl Strategy<Value = Vec<usize>>) -> impl Strategy<Value = (usize, Value)> {
    (shapes, select(&[1, 2, 3, 4, 7, 16, 100, 300][..])).prop_flat_map(|(shape, tiles)| {
        let order = Just((0..shape.len()).collect::<Vec<_>>()).prop_shuffle();
        (order, any::<bool>(), mapping(shape.len(), tiles), 0..100).prop_map(
            move |(shuffle, reshaped, mapping, seed)| {
                let mut stored = shape.clone();
                shuffle
                    .iter()
                    .zip(&shape)
                    .filter(|_| !reshaped)
                    .for_each(|(&dim, &size)| stored[dim] = size);
                let view = json!({"stored_shape": stored, "shuffle": shuffle});
                (tiles, json!({"shape": shape, "view": view, "mapping": mapping, "seed": seed}))
            },
        )
    })
}

fn size() -> impl Strategy<Value = usize> {
    prop_oneof![1 => Just(0_usize), 30 => 1..9_usize, 10 => 9..40_usize]
}

pub fn reduction() -> impl Strategy<Value = Value> {
    let floating = ["add", "square_add", "log_add", "mul", "min", "max"];
    let kinds = prop_oneof![
        6 => (select(floating.to_vec()), select(&["half", "float"][..])),
        1 => (select(&["add", "square_add", "mul", "min", "max"][..]), Just("int")),
        1 => (select(&["logical_and", "logical_or"][..]), Just("bool")),
    ];
    let options = (vec(any::<bool>(), 3), any::<[bool; 4]>(), 1..9);
    (tensor(vec(size(), 0..4)), kinds, options).prop_map(|((tiles, mut input), (op, element), options)| {
        let (reduced, [given, update, scaled, widened], grain) = options;
        let dims: Vec<_> = (0..input["shape"].as_array().unwrap().len()).filter(|&dim| reduced[dim]).collect();
        // PopLibs refuses log_add of single values.
        let rows: u64 = dims.iter().map(|&dim| input["shape"][dim].as_u64().unwrap()).product();
        let op = if op == "log_add" && rows < 2 { "add" } else { op };
        input["type"] = element.into();
        let adds = op.ends_with("add") && element != "int";
        let reduce = json!({
            "input": input, "dims": dims, "op": op, "update": given && update && adds,
            "output_mapping": given.then(|| json!({"kind": "cyclic", "grain": grain})),
            "scale": (scaled && adds).then_some(0.5), "output_type": (widened && adds).then_some("float"),
        });
        json!({"version": 1, "target": {"tiles": tiles}, "reduce": reduce})
    })
}

pub fn convolution() -> impl Strategy<Value = Value> {
    let shapes = (0..140_usize, vec(1..7_usize, 0..3))
        .prop_map(|(depth, rest)| [vec![depth], rest].concat());
    (tensor(shapes), any::<[bool; 4]>(), 0..300_usize).prop_map(|((tiles, mut partials), flags, start)| {
        partials["type"] = if flags[0] { "half" } else { "float" }.into();
        let conv = json!({"partials": partials, "multi_stage": flags[1], "fast_reduce": flags[2],
            "descending": flags[3], "start_tile": start % tiles});
        json!({"version": 1, "target": {"tiles": tiles}, "conv_reduce": conv})
    })
}

/// Keys are drawn from few values, so that many tie.
pub fn top_k() -> impl Strategy<Value = Value> {
    let shapes =
        (vec(1..4_usize, 0..3), 0..70_usize).prop_map(|(batch, n)| [batch, vec![n]].concat());
    let names = (
        select(&["half", "float", "int", "unsigned"][..]),
        select(&["ascending", "descending", "none"][..]),
    );
    (tensor(shapes), names, 0..70_u64, any::<[bool; 4]>(), vec(0..25, 630)).prop_map(
        |((tiles, mut keys), (element, order), k, [largest, stable, carries, own], pool)| {
            let shape: Vec<u64> = json::from_value(keys["shape"].clone()).unwrap();
            if own {
                keys = json!({"shape": shape});
            }
            (keys["type"], keys["data"]) = (element.into(), pool[..shape.iter().product::<u64>() as usize].into());
            let top_k = json!({"keys": keys, "k": k % (shape[shape.len() - 1] + 1), "largest": largest, "order": order,
                "stable": stable, "carry": if carries { "indices" } else { "nothing" }});
            json!({"version": 1, "target": {"tiles": tiles}, "top_k": top_k})
        },
    )
}

pub fn any_scenario() -> impl Strategy<Value = Value> {
    prop_oneof![2 => reduction(), 1 => convolution(), 2 => top_k()]
}
