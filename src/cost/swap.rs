//! PopLibs' estimate for a compare-and-swap vertex, which takes every pair as swapped.

use crate::ipu::WORKERS;
use crate::program::{Program, Swap, Ties, Worklist};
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

impl Rates {
    fn of(program: &Program, swap: &Swap) -> Self {
        let [pair, first_pair, block, first_block, entry, start] =
            match (swap.carried, swap.ties, program.variable(swap.keys).element.is_floating()) {
                (None, _, true) => [13, 13, 13, 3, 17, 40],
                (None, _, false) => [12, 12, 17, 3, 22, 42],
                (_, Ties::Unbroken, true) => [11, 8, 11, 11, 4, 23],
                (_, Ties::Unbroken, false) => [17, 17, 22, 5, 30, 43],
                (_, _, true) => [25, 25, 24, 6, 30, 45],
                (_, _, false) => [27, 27, 25, 7, 30, 49],
            };
        Self { pair, first_pair, block, first_block, entry, start }
    }

    fn worker(&self, list: &Worklist, flip: usize) -> u64 {
        // PopLibs counts every entry's reversals from the worker's starting counter.
        let until_flip = flip - list.since_flip();
        let entry = |(index, (distance, pairs)): (usize, (usize, usize))| {
            let first = if index == 0 { list.first_block() } else { distance.min(pairs) };
            let more_blocks = (pairs - first).div_ceil(distance) as u64;
            let reversals = pairs.checked_sub(until_flip).map_or(0, |rest| 1 + rest / flip) as u64;
            let fixed = self.entry + self.first_pair + self.first_block;
            fixed + (pairs as u64 - 1) * self.pair + more_blocks * self.block + 2 * reversals
        };
        self.start + list.entries().enumerate().map(entry).sum::<u64>()
    }
}

/// Tile cycles for the vertex that makes these comparisons.
pub fn swap_cycles(program: &Program, swap: &Swap, own: Range<usize>) -> u64 {
    const SUPERVISOR: u64 = 19;
    let (rates, mut slowest) = (Rates::of(program, swap), 0);
    swap.round
        .for_each_worklist(own, |list| slowest = slowest.max(rates.worker(list, swap.round.flip)));
    SUPERVISOR + WORKERS as u64 * slowest
}

/// The estimate for each comparing tile. Tiles that start alike within a block and a flip cost alike,
/// and so do all those that cross neither.
pub fn tile_cycles(program: &Program, swap: &Swap) -> impl Iterator<Item = u64> {
    let (arrangement, flip) = (swap.round.arrangement, swap.round.flip);
    let each = arrangement.per_tile();
    let mut known = BTreeMap::new();
    arrangement.comparing_tiles().map(move |(_, own)| {
        let room = |period: usize| (period - own.start % period).min(each + 1);
        let likeness = (room(arrangement.distance), room(flip), own.len());
        *known.entry(likeness).or_insert_with(|| swap_cycles(program, swap, own))
    })
}
