//! Seeded random scenarios.

use json::{Value, json};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};

/// `PROPERTY_SCALE` multiplies the number of cases, and `PROPERTY_SEED` chooses other ones.
pub fn for_all<S: Strategy>(cases: u32, strategy: S, test: impl Fn(S::Value)) {
    let scale: f64 = std::env::var("PROPERTY_SCALE").map_or(1.0, |text| text.parse().unwrap());
    let seed = std::env::var("PROPERTY_SEED").map_or(1, |text| text.parse().unwrap());
    let config = Config {
        cases: (f64::from(cases) * scale).ceil() as u32,
        rng_seed: RngSeed::Fixed(seed),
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

/// A target's tile count, and a tensor on it in any layout. The strategy is boxed because its state
/// is large enough, once nested in others, to overflow the stack of an unoptimised build.
fn tensor(shapes: impl Strategy<Value = Vec<usize>> + 'static) -> BoxedStrategy<(usize, Value)> {
    let tensors =
        (shapes, select(&[1, 2, 3, 4, 7, 16, 100, 300][..])).prop_flat_map(|(shape, tiles)| {
            let layouts = prop_oneof![
                5 => viewed(shape.clone(), Just(shape.clone()), tiles),
                1 => viewed(shape.clone(), padded(&shape), tiles),
                2 => in_regions(shape.iter().product(), tiles),
            ];
            let copies = prop_oneof![
                12 => Just(Value::Null),
                1 => Just(json!({})),
                4 => viewed(shape.clone(), Just(shape.clone()), tiles),
            ];
            (layouts, copies, 0..100_u32).prop_map(
                move |(mut tensor, copy, seed): (Value, _, _)| {
                    tensor["copy_to"] = copy;
                    tensor["shape"] = json!(shape);
                    tensor["seed"] = seed.into();
                    (tiles, tensor)
                },
            )
        });
    tensors.boxed()
}

fn padded(shape: &[usize]) -> impl Strategy<Value = Vec<usize>> + use<> {
    shape.iter().map(|&size| size..size + 3).collect::<Vec<_>>()
}

/// A tensor whose dimensions are padded to whole groups, with quotients and groups stored in any
/// order. A mapping of up to 64 tiles leaves many of them alike.
pub fn grouped_and_padded() -> impl Strategy<Value = (usize, Value)> {
    let dims = vec((1..12_usize, select(&[1_usize, 1, 2, 4][..])), 2..4);
    (dims, 1..=64_usize)
        .prop_flat_map(|(dims, tiles)| {
            let rank = 2 * dims.len();
            let shuffles = Just((0..rank).collect::<Vec<_>>()).prop_shuffle();
            let grid = vec(select(&[1, 1, 1, 2, 3][..]), rank);
            let grid = grid.prop_map(|split| json!({"kind": "grid", "split": split}));
            (shuffles, prop_oneof![mapping(rank, tiles), grid]).prop_map(
                move |(shuffle, mapping)| {
                    let shape: Vec<_> = dims.iter().map(|&(size, _)| size).collect();
                    let padded: Vec<_> =
                        dims.iter().map(|&(size, group)| size.next_multiple_of(group)).collect();
                    let factors =
                        dims.iter().flat_map(|&(size, group)| [size.div_ceil(group), group]);
                    let mut stored = vec![0; rank];
                    for (&dim, size) in shuffle.iter().zip(factors) {
                        stored[dim] = size;
                    }
                    let view =
                        json!({"stored_shape": stored, "shuffle": shuffle, "padded_shape": padded});
                    (tiles, json!({"shape": shape, "view": view, "mapping": mapping}))
                },
            )
        })
        .prop_filter("has no padding", |(_, tensor)| {
            tensor["shape"] != tensor["view"]["padded_shape"]
        })
}

/// One variable in any storage order.
fn viewed(
    shape: Vec<usize>,
    padded_shapes: impl Strategy<Value = Vec<usize>>,
    tiles: usize,
) -> impl Strategy<Value = Value> {
    let order = Just((0..shape.len()).collect::<Vec<_>>()).prop_shuffle();
    let parts = (padded_shapes, order, any::<bool>(), mapping(shape.len(), tiles));
    parts.prop_map(move |(padded, shuffle, reshaped, mapping)| {
        let mut stored = padded.clone();
        if !reshaped {
            for (&dim, &size) in shuffle.iter().zip(&padded) {
                stored[dim] = size;
            }
        }
        let mut view = json!({"stored_shape": stored, "shuffle": shuffle});
        if padded != shape {
            view["padded_shape"] = json!(padded);
        }
        json!({"view": view, "mapping": mapping})
    })
}

/// The tensor is cut anywhere, and the intervals are shuffled and dealt into regions.
fn in_regions(elements: usize, tiles: usize) -> impl Strategy<Value = Value> {
    const MOST_INTERVALS: usize = 40;
    let intervals = vec(0..=elements, 0..MOST_INTERVALS).prop_map(move |mut cuts| {
        cuts.extend([0, elements]);
        cuts.sort_unstable();
        cuts.windows(2).map(|ends| [ends[0], ends[1]]).collect::<Vec<_>>()
    });
    let homes = vec((any::<Index>(), any::<bool>()), MOST_INTERVALS);
    (intervals.prop_shuffle(), homes, 1..=tiles).prop_map(|(intervals, homes, tiles_used)| {
        let mut by_tile = vec![Vec::<Vec<_>>::new(); tiles_used];
        for (interval, (tile, continues)) in intervals.into_iter().zip(homes) {
            let own = tile.get_mut(&mut by_tile);
            match own.last_mut() {
                Some(region) if continues => region.push(interval),
                _ => own.push(vec![interval]),
            }
        }
        json!({"mapping": {"kind": "regions", "tiles": by_tile}})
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
    let parts = (tensor(vec(size(), 0..4)), kinds, any::<[bool; 3]>(), any::<[bool; 4]>(), 1..9);
    parts.prop_map(|((tiles, mut input), (op, element), reduced, flags, grain)| {
        let [given, update, scaled, widened] = flags;
        let shape = shape_of(&input);
        let dims: Vec<_> = (0..shape.len()).filter(|&dim| reduced[dim]).collect();
        let rows: usize = dims.iter().map(|&dim| shape[dim]).product();
        // PopLibs refuses log_add of single values.
        let op = if op == "log_add" && rows < 2 { "add" } else { op };
        input["type"] = element.into();
        let adds = op.ends_with("add") && element != "int";
        let reduce = json!({
            "input": input,
            "dims": dims,
            "op": op,
            "update": given && update && adds,
            "output_mapping": given.then(|| json!({"kind": "cyclic", "grain": grain})),
            "scale": (scaled && adds).then_some(0.5),
            "output_type": (widened && adds).then_some("float"),
        });
        json!({"version": 1, "target": {"tiles": tiles}, "reduce": reduce})
    })
}

fn shape_of(tensor: &Value) -> Vec<usize> {
    json::from_value(tensor["shape"].clone()).unwrap()
}

pub fn convolution() -> impl Strategy<Value = Value> {
    let shapes = (0..140_usize, vec(1..7_usize, 0..3))
        .prop_map(|(depth, rest)| [vec![depth], rest].concat());
    let parts = (tensor(shapes), any::<[bool; 4]>(), 0..300_usize);
    parts.prop_map(|((tiles, mut partials), [half, multi_stage, fast, descending], start)| {
        partials["type"] = if half { "half" } else { "float" }.into();
        let conv = json!({
            "partials": partials,
            "multi_stage": multi_stage,
            "fast_reduce": fast,
            "descending": descending,
            "start_tile": start % tiles,
        });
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
    let parts = (tensor(shapes), names, 0..70_usize, any::<[bool; 4]>(), vec(0..25, 630));
    parts.prop_map(|((tiles, mut keys), (element, order), k, flags, pool)| {
        let [largest, stable, carries, own_layout] = flags;
        let shape = shape_of(&keys);
        if own_layout {
            keys = json!({"shape": shape, "copy_to": keys["copy_to"]});
        }
        keys["type"] = element.into();
        keys["data"] = pool[..shape.iter().product::<usize>()].into();
        let top_k = json!({
            "keys": keys,
            "k": k % (shape[shape.len() - 1] + 1),
            "largest": largest,
            "order": order,
            "stable": stable,
            "carry": if carries { "indices" } else { "nothing" },
        });
        json!({"version": 1, "target": {"tiles": tiles}, "top_k": top_k})
    })
}

/// The same, but ranked along any dimension, which may be counted from the end.
pub fn top_k_along_any_dim() -> impl Strategy<Value = Value> {
    (top_k(), 0..6_usize, 0..70_usize, any::<bool>()).prop_map(
        |(mut scenario, dim, k, from_end)| {
            let settings = &mut scenario["top_k"];
            let shape = shape_of(&settings["keys"]);
            let dim = dim % shape.len();
            let back = if from_end { shape.len() } else { 0 };
            settings["dim"] = json!(dim as i64 - back as i64);
            settings["k"] = json!(k % (shape[dim] + 1));
            scenario
        },
    )
}

pub fn any_scenario() -> impl Strategy<Value = Value> {
    prop_oneof![2 => reduction(), 1 => convolution(), 1 => top_k(), 1 => top_k_along_any_dim()]
}

/// A few calls of every kind on one target. Reductions come in likenesses, so that some merge.
pub fn workload() -> impl Strategy<Value = Value> {
    let call = prop_oneof![4 => reduce_many(), 2 => any_scenario()];
    (vec(call, 1..4), any::<bool>()).prop_map(|(mut calls, names_first)| {
        let tiles = calls.iter().map(|call| call["target"]["tiles"].as_u64()).max().flatten();
        for call in &mut calls {
            call.as_object_mut().unwrap().retain(|key, _| key != "version" && key != "target");
        }
        let mut workload = json!({"version": 1, "target": {"tiles": tiles}});
        // Without a `reduce_many`, a second reader makes sure that there are several operations.
        if calls[0]["reduce_many"].is_null() || names_first {
            let first = calls[0].as_object_mut().unwrap().values_mut().next().unwrap();
            let first = if first.is_array() { &mut first[0] } else { first };
            let key = ["input", "partials", "keys"].into_iter().find(|key| first[key].is_object());
            let tensor = std::mem::replace(&mut first[key.unwrap()], "x".into());
            workload["tensors"] = json!({"x": tensor});
            calls.push(json!({"reduce": {"input": "x", "dims": []}}));
        }
        workload["calls"] = calls.into();
        workload
    })
}

fn reduce_many() -> impl Strategy<Value = Value> {
    (vec((reduction(), 0..3_usize), 1..5), any::<bool>()).prop_map(|(models, has_outputs)| {
        let tiles = models.iter().map(|(it, _)| it["target"]["tiles"].as_u64()).max().flatten();
        let mut reductions = Vec::new();
        for (mut scenario, twins) in models {
            let mut reduce = scenario["reduce"].take();
            if !has_outputs {
                reduce["output_mapping"] = Value::Null;
                reduce["update"] = false.into();
            } else if reduce["output_mapping"].is_null() {
                reduce["output_mapping"] = json!({"kind": "linear"});
            }
            for twin in 1..=twins {
                let mut like = reduce.clone();
                let (shape, element) = (&reduce["input"]["shape"], &reduce["input"]["type"]);
                let mapping = json!({"kind": "cyclic", "grain": 3 * twin});
                like["input"] =
                    json!({"shape": shape, "type": element, "mapping": mapping, "seed": twin});
                reductions.push(like);
            }
            reductions.insert(reductions.len() / 2, reduce);
        }
        // A group is copied whole or not at all.
        let copies = reductions[0]["input"]["copy_to"].is_object();
        for reduce in &mut reductions {
            let copy = &mut reduce["input"]["copy_to"];
            if copies != copy.is_object() {
                *copy = if copies { json!({}) } else { Value::Null };
            }
        }
        json!({"target": {"tiles": tiles}, "reduce_many": reductions})
    })
}

/// A layer on a tensor in any layout, on one IPU or on two.
pub fn layer() -> impl Strategy<Value = Value> {
    let kinds = select(&["softmax", "log_softmax", "layer_norm", "batch_norm"][..]);
    let parts = (tensor(vec(2..12_usize, 2..4)), kinds, any::<[bool; 3]>());
    parts.prop_map(|((tiles, mut x), kind, [is_half, stable, is_split])| {
        // The variance of a few values in half may be too small for their norm to be near.
        x["type"] = if is_half && kind.ends_with("max") { "half" } else { "float" }.into();
        let stable = (kind != "log_softmax").then_some(stable);
        let mut settings = json!({"input": "x"});
        if let Some(stable) = stable {
            settings["stable"] = stable.into();
        }
        let ipus = if is_split && tiles % 2 == 0 { 2 } else { 1 };
        let target = json!({"tiles": tiles / ipus, "ipus": ipus});
        json!({"version": 1, "target": target, "tensors": {"x": x}, "calls": [{kind: settings}]})
    })
}

/// A map of a tensor in any layout and one that is broadcast along any of its dimensions.
pub fn map() -> impl Strategy<Value = Value> {
    let ops = select(&["add", "sub", "mul"][..]);
    let parts = (tensor(vec(size(), 0..4)), ops, any::<[bool; 3]>(), any::<[bool; 3]>(), 1..9);
    parts.prop_map(|((tiles, mut x), op, repeated, [is_half, is_first, in_place], grain)| {
        let sizes = shape_of(&x).into_iter().zip(repeated);
        let shape: Vec<_> = sizes.map(|(size, is_one)| if is_one { 1 } else { size }).collect();
        let element = if is_half { "half" } else { "float" };
        x["type"] = element.into();
        let m = json!({"shape": shape, "type": element, "mapping": {"kind": "cyclic", "grain": grain}});
        let inputs = if is_first { ["m", "x"] } else { ["x", "m"] };
        let call = json!({"map": {"op": op, "inputs": inputs, "in_place": in_place && !is_first}});
        json!({"version": 1, "target": {"tiles": tiles}, "tensors": {"x": x, "m": m}, "calls": [call]})
    })
}
