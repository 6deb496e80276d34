//! The cost model against the IPU Model's published cycle counts (PopLibs, SDK 2.0, `tests/benchmark_results.csv`).

use crate::support::planned;
use json::json;

type Row = (&'static [usize], &'static [usize], &'static str, Option<usize>, [u64; 2]);

const PUBLISHED: [Row; 6] = [
    (&[16, 4, 16, 32, 8], &[1, 3], "max", Some(1024), [1466, 1466]),
    (&[16, 4, 16, 32, 8], &[1, 3], "add", Some(1024), [1882, 1882]),
    (&[128, 16, 8, 16], &[0, 2], "add", None, [2446, 2587]),
    (&[4, 25088, 8], &[1], "square_add", None, [3232, 3040]),
    (&[4, 6272, 8], &[1], "add", Some(1200), [2811, 2811]),
    (&[4, 12544, 8], &[1], "add", None, [3125, 3357]),
];

#[test]
fn estimates_are_within_15_percent() {
    for (shape, dims, op, tiles, counts) in PUBLISHED {
        for (chip, published) in ["mk1", "mk2"].into_iter().zip(counts) {
            let reduce = json!({"input": {"shape": shape, "type": "half"}, "dims": dims, "op": op});
            let study = planned(
                &json!({"version": 1, "target": {"chip": chip, "tiles": tiles}, "reduce": reduce}),
            );
            let error = 100.0 * (study.cost.cycles().0 as f64 / published as f64 - 1.0);
            println!(
                "{shape:?} {op} {chip}: {} for {published}, {error:+.1}%",
                study.cost.cycles()
            );
            assert!(error.abs() <= 15.0);
        }
    }
}

/// PopLibs' own estimate for this vertex is the same at any length.
#[test]
fn a_longer_row_costs_more() {
    let cycles = |length: usize| {
        let reduce = json!({"input": {"shape": [6, length], "type": "float"}, "dims": [1]});
        planned(&json!({"version": 1, "target": {"tiles": 1}, "reduce": reduce})).cost.cycles().0
    };
    assert_eq!(cycles(20_000) - cycles(10_000), 6 * 10_000 / 2);
}
