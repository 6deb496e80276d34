//! The cost model against published cycle counts, and the chart of them in `docs/cost-model.md`.

mod chart;

use crate::support::{fixture, path, planned};
use itertools::Itertools;
use json::{Value, json};
use std::sync::LazyLock;
use tilescope::internals::ipu::Cycles;

/// A half reduction in PopLibs' `tests/benchmark_results.csv` at SDK 2.0, timed on the IPU Model.
struct Published {
    shape: &'static [usize],
    dims: &'static [usize],
    op: &'static str,
    tiles: Option<usize>,
    mk1: u64,
    mk2: u64,
}

#[rustfmt::skip]
const PUBLISHED: [Published; 6] = [
    Published { shape: &[16, 4, 16, 32, 8], dims: &[1, 3], op: "max", tiles: Some(1024), mk1: 1466, mk2: 1466 },
    Published { shape: &[16, 4, 16, 32, 8], dims: &[1, 3], op: "add", tiles: Some(1024), mk1: 1882, mk2: 1882 },
    Published { shape: &[128, 16, 8, 16], dims: &[0, 2], op: "add", tiles: None, mk1: 2446, mk2: 2587 },
    Published { shape: &[4, 25088, 8], dims: &[1], op: "square_add", tiles: None, mk1: 3232, mk2: 3040 },
    Published { shape: &[4, 6272, 8], dims: &[1], op: "add", tiles: Some(1200), mk1: 2811, mk2: 2811 },
    Published { shape: &[4, 12544, 8], dims: &[1], op: "add", tiles: None, mk1: 3125, mk2: 3357 },
];

struct Point {
    name: String,
    published: u64,
    estimated: u64,
}

impl Point {
    fn ratio(&self) -> f64 {
        self.estimated as f64 / self.published as f64
    }
}

fn cycles(scenario: Value) -> u64 {
    planned(&scenario).cost.cycles().0
}

/// The start-up and the launch of a compute set were fitted to these.
static REDUCTIONS: LazyLock<Vec<Point>> = LazyLock::new(|| {
    let mut points = Vec::new();
    for Published { shape, dims, op, tiles, mk1, mk2 } in PUBLISHED {
        for (chip, published) in [("mk1", mk1), ("mk2", mk2)] {
            let reduce = json!({"input": {"shape": shape, "type": "half"}, "dims": dims, "op": op});
            let target = json!({"chip": chip, "tiles": tiles});
            let estimated = cycles(json!({"version": 1, "target": target, "reduce": reduce}));
            points.push(Point {
                name: format!("{op} of {shape:?} on {chip}"),
                published,
                estimated,
            });
        }
    }
    points
});

/// The rule for the exchange between rounds was chosen to suit these. Each is a difference of four
/// timings of a whole program on a Bow, which cancels all of its work that is not the top-k.
static TOP_KS: LazyLock<Vec<Point>> = LazyLock::new(|| {
    let point = |(rows, n, k, published): (usize, usize, usize, u64)| {
        let top = |n: usize, k: usize| {
            let keys = json!({"shape": [rows, 1, n], "type": "half"});
            let top_k = json!({"keys": keys, "k": k, "order": "none", "carry": "indices"});
            cycles(json!({"version": 1, "target": {"chip": "bow"}, "top_k": top_k}))
        };
        let estimated = top(n, k) + top(1024, 64) - top(n, 64) - top(1024, k);
        Point { name: format!("top {k} of [{rows}, {n}]"), published, estimated }
    };
    let table = fixture("top-k-on-hardware.csv");
    csv::Reader::from_reader(&table[..]).deserialize().map(Result::unwrap).map(point).collect()
});

/// Nothing was fitted to these timings of a Mk1.
static INDEPENDENT: LazyLock<Vec<Point>> = LazyLock::new(|| {
    let sum = |per_tile: usize, copy: Value| {
        let mapping = json!({"kind": "linear", "grain": per_tile, "min_per_tile": 0});
        let input = json!({"shape": [1216 * per_tile], "mapping": mapping, "copy_to": copy});
        let reduce = json!({"input": input, "dims": [0]});
        planned(&json!({"version": 1, "target": {"chip": "mk1"}, "reduce": reduce})).cost
    };
    let gather = sum(1, json!({"mapping": {"kind": "single", "tile": 0}}));
    let points = [
        ("sum of one float per tile", 3150, sum(1, Value::Null).cycles()),
        ("sum of 16 floats per tile", 3360, sum(16, Value::Null).cycles()),
        (
            "one word from every tile to one",
            1336,
            gather.steps[0].cycles() + gather.steps[1].cycles(),
        ),
    ];
    let point = |(name, published, cycles): (&str, u64, Cycles)| Point {
        name: name.into(),
        published,
        estimated: cycles.0,
    };
    points.map(point).into()
});

/// Prints the points, and returns their ratios in order of size.
fn ratios(points: &[Point]) -> Vec<f64> {
    for point @ Point { name, published, estimated } in points {
        println!("{name}: {estimated} for {published}, {:.3}", point.ratio());
    }
    points.iter().map(Point::ratio).sorted_by(f64::total_cmp).collect()
}

#[test]
fn reductions_are_within_7_percent() {
    assert!(ratios(&REDUCTIONS).iter().all(|ratio| (ratio - 1.0).abs() <= 0.07));
}

#[test]
fn top_ks_are_within_4_percent_at_the_median() {
    let ratios = ratios(&TOP_KS);
    assert!((ratios[ratios.len() / 2] - 1.0).abs() <= 0.04);
    assert!(ratios.iter().all(|ratio| (0.9..=1.2).contains(ratio)));
}

#[test]
fn the_independent_timings_are_within_a_factor_of_two_and_a_half() {
    assert!(ratios(&INDEPENDENT).iter().all(|ratio| (0.4..=2.5).contains(ratio)));
}

/// `INSTA_UPDATE=always` rewrites the chart, as it does the snapshots.
#[test]
fn the_chart_in_the_manual_is_current() {
    let file = path("docs/pictures/calibration.svg");
    let drawn = chart::chart(&REDUCTIONS, &TOP_KS, &INDEPENDENT);
    if std::env::var("INSTA_UPDATE").is_ok_and(|update| update == "always") {
        std::fs::write(&file, &drawn).unwrap();
    }
    assert!(std::fs::read_to_string(file).unwrap() == drawn, "the chart is out of date");
}
