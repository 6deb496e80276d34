//! Virtual graphs of fewer tiles.

use super::relayout;
use crate::core::scenario::CopyTo;
use crate::present::advise::search::change::{Change, Changes};
use crate::present::advise::search::places::tiles_needed;
use crate::present::advise::search::trials::Trials;
use std::iter::successors;

/// Each leader on the fewest tiles that hold its tensors, and for a network on some more. An IPU
/// after the first is taken whole, as its tiles' numbers would otherwise change.
pub fn fewer(trials: &Trials) -> Vec<Changes> {
    let mut candidates = Vec::new();
    for leader in trials.leaders() {
        let changed = leader.changes.applied_to(trials.base);
        let target = changed.target();
        let mut fewest = tiles_needed(&changed);
        if fewest > target.tiles_per_ipu() {
            fewest = fewest.next_multiple_of(target.tiles_per_ipu());
        }
        let larger = for_a_network(trials).into_iter().filter(|&tiles| tiles > fewest);
        let counts = larger.chain([fewest]).filter(|&tiles| tiles < target.tiles);
        candidates
            .extend(counts.map(|tiles| leader.changes.with(trials.base, [Change::Tiles(tiles)])));
    }
    candidates
}

/// A workload's main tensor, created on fewer tiles: a network's on several counts of them, and a
/// sum's on one IPU.
pub fn with_new_layout(trials: &Trials) -> Vec<Changes> {
    let base = trials.base;
    let Some(tensor) = relayout::main_tensor(trials) else { return Vec::new() };
    if base.is_only_ranked(tensor) {
        let created = Change::Create(tensor, CopyTo::default());
        let on = |tiles| Changes::new(base, [created.clone(), Change::Tiles(tiles)]);
        return for_a_network(trials).into_iter().map(on).collect();
    }
    if !base.target().has_several_ipus() {
        return Vec::new();
    }
    let one_ipu = Changes::new(base, [Change::Tiles(base.target().tiles_per_ipu())]);
    relayout::created_for_sums(trials, tensor, &one_ipu)
}

/// The counts of tiles that are worth trying for the workload's largest network. Fewer can only
/// help once a tile's pairs take less time than the exchange between rounds.
fn for_a_network(trials: &Trials) -> Vec<usize> {
    const MOST_KEYS_PER_TILE: usize = 128;
    let base = trials.base;
    let networks = base.operations().filter_map(|(_, operation)| operation.top_k());
    let keys = networks.map(|top_k| base[top_k.keys].elements()).max().unwrap_or(0);
    let doublings = successors(Some(1), |count| Some(2 * count));
    let fewer = doublings.take_while(|&count| count < base.target().tiles.min(keys));
    fewer.filter(|&count| keys / count <= MOST_KEYS_PER_TILE).collect()
}
