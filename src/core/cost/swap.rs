//! PopLibs' estimate for a compare-and-swap vertex, which takes every pair as swapped.

use crate::core::ipu::WORKERS;
use crate::core::program::{Round, Routine, Swap, Ties, Worklist};
use std::collections::BTreeMap;
use std::ops::Range;

/// Worker cycles for each part of the vertex's loops.
struct Rates {
    pair: u64,
    first_pair: u64,
    block: u64,
    first_block: u64,
    entry: u64,
    start: u64,
}

/// PopLibs has a vertex for each of these, in one version for float keys and one for integers.
const FLOAT_KEYS: Rates =
    Rates { pair: 13, first_pair: 13, block: 13, first_block: 3, entry: 17, start: 40 };
const INTEGER_KEYS: Rates =
    Rates { pair: 12, first_pair: 12, block: 17, first_block: 3, entry: 22, start: 42 };
const FLOAT_CARRYING: Rates =
    Rates { pair: 11, first_pair: 8, block: 11, first_block: 11, entry: 4, start: 23 };
const INTEGER_CARRYING: Rates =
    Rates { pair: 17, first_pair: 17, block: 22, first_block: 5, entry: 30, start: 43 };
const FLOAT_STABLE: Rates =
    Rates { pair: 25, first_pair: 25, block: 24, first_block: 6, entry: 30, start: 45 };
const INTEGER_STABLE: Rates =
    Rates { pair: 27, first_pair: 27, block: 25, first_block: 7, entry: 30, start: 49 };

const PER_REVERSAL: u64 = 2;
/// Tile cycles, before the workers start.
const SUPERVISOR: u64 = 19;

impl Rates {
    fn of(routine: &Routine, swap: &Swap) -> Self {
        let (floats, integers) = match (swap.carried, swap.ties) {
            (None, _) => (FLOAT_KEYS, INTEGER_KEYS),
            (Some(_), Ties::Unbroken) => (FLOAT_CARRYING, INTEGER_CARRYING),
            (Some(_), _) => (FLOAT_STABLE, INTEGER_STABLE),
        };
        if routine.variable(swap.keys).element.is_floating() { floats } else { integers }
    }

    fn worker(&self, list: &Worklist, flip: usize) -> u64 {
        // PopLibs counts every entry's reversals from the worker's starting counter.
        let until_flip = flip - list.since_flip();
        let mut cycles = self.start;
        for (index, (distance, pairs)) in list.entries().enumerate() {
            let first_block = if index == 0 { list.first_block() } else { distance.min(pairs) };
            let more_blocks = (pairs - first_block).div_ceil(distance);
            let reversals = if pairs < until_flip { 0 } else { 1 + (pairs - until_flip) / flip };
            cycles += self.entry + self.first_pair + self.first_block;
            cycles += (pairs as u64 - 1) * self.pair;
            cycles += more_blocks as u64 * self.block;
            cycles += reversals as u64 * PER_REVERSAL;
        }
        cycles
    }
}

/// Tile cycles for the vertex that makes these comparisons.
pub fn swap_cycles(routine: &Routine, swap: &Swap, own: Range<usize>) -> u64 {
    let rates = Rates::of(routine, swap);
    let mut slowest = 0;
    swap.round.for_each_worklist(own, |list| {
        slowest = slowest.max(rates.worker(list, swap.round.flip));
    });
    SUPERVISOR + WORKERS as u64 * slowest
}

/// The estimate for each comparing tile. Tiles that start alike within a block and a flip cost alike,
/// and so do all those that cross neither.
pub fn tile_cycles(routine: &Routine, swap: &Swap) -> impl Iterator<Item = u64> {
    let Round { arrangement, flip, .. } = swap.round;
    let each = arrangement.per_tile();
    let mut known = BTreeMap::new();
    arrangement.comparing_tiles().map(move |(_, own)| {
        let room = |period: usize| (period - own.start % period).min(each + 1);
        let likeness = (room(arrangement.distance), room(flip), own.len());
        *known.entry(likeness).or_insert_with(|| swap_cycles(routine, swap, own))
    })
}
