//! The cost model, against PopLibs' own estimates.

use crate::support::{on_one_tile, planned};
use json::json;
use tilescope::internals::index::StepNumber;
use tilescope::internals::ipu::{Cycles, Tile};

/// Starting a compute set on a tile.
const LAUNCH: u64 = 50;

/// PopLibs' own estimate for this vertex is the same at any length.
#[test]
fn a_longer_row_costs_more() {
    let cycles = |length: usize| {
        let reduce = json!({"input": {"shape": [6, length], "type": "float"}, "dims": [1]});
        planned(&on_one_tile("reduce", reduce)).cost.cycles().0
    };
    assert_eq!(cycles(20_000) - cycles(10_000), 6 * 10_000 / 2);
}

/// The figures are those of `getCast1DCycleEstimate`, and six times those of its one-worker twin.
#[test]
fn a_cast_costs_what_poplibs_estimates() {
    let cycles = |from: &str, to: &str, elements: usize| {
        let input = json!({"shape": [1, elements], "type": from});
        let reduce = json!({"input": input, "dims": [0], "output_type": to});
        planned(&on_one_tile("reduce", reduce)).cost.steps[0].cycles().0 - LAUNCH
    };
    assert_eq!(cycles("float", "half", 60_000), 30_246);
    assert_eq!(cycles("half", "float", 60_000), 30_240);
    assert_eq!(cycles("int", "float", 60_000), 120_234);
    assert_eq!(cycles("float", "half", 12), 6 * 32);
    assert_eq!(cycles("float", "half", 13), 270);
}

#[test]
fn making_the_indices_is_part_of_the_start_up() {
    let cost = |shape: &[usize], carry: &str| {
        planned(&on_one_tile("top_k", json!({"keys": {"shape": shape}, "carry": carry}))).cost
    };
    let given = cost(&[1200], "values");
    let made = cost(&[1200], "indices");
    assert_eq!(given.indices, Cycles(0));
    // Each worker counts out 100 vectors.
    assert_eq!(made.indices, Cycles(LAUNCH + 6 * (14 + 3 * 100)));
    assert_eq!(made.begins(StepNumber::FIRST), given.start_up() + made.indices);
    let steps: Cycles = made.steps.iter().map(|step| step.cycles()).sum();
    assert_eq!(made.cycles(), made.start_up() + steps);
    assert_eq!(cost(&[3, 400], "indices").indices, Cycles(90 + 100 + 1200));
}

#[test]
fn cycles_and_bytes_are_not_clipped_to_32_bits() {
    const KEYS: u64 = 1 << 29;
    let top_k = json!({"keys": {"shape": [KEYS]}, "k": 1, "carry": "indices", "stable": true});
    let cost = planned(&on_one_tile("top_k", top_k)).cost;
    assert_eq!(cost.steps[0].traffic.copied(Tile::new(0)).0, 8 * KEYS);
    assert!(cost.steps[1].cycles().0 > 25 * KEYS / 2);
}
