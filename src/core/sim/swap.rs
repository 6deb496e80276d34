//! The compare-and-swap vertex: each worker walks its worklist over its tile's memory.

use super::TieRule;
use crate::core::ipu::{ElementType, Word};
use crate::core::program::{Memory, Routine, Stretch, Swap};
use std::hint::select_unpredictable;

/// Returns a bit for each comparison, set if it swapped.
pub fn run(routine: &Routine, memory: &mut Memory<Word>, swap: &Swap, ties: TieRule) -> Vec<u64> {
    if !swap.lanes().all(|var| memory.require_whole(routine, var)) {
        return Vec::new();
    }
    memory.with_whole(routine, swap.keys, |keys, rest| {
        let carried = swap.carried.map(|var| Carried {
            element: routine.variable(var).element,
            cells: rest.whole_mut(routine, var),
        });
        let round = Round { routine, swap, ties, keys, carried };
        match routine.variable(swap.keys).element {
            ElementType::Int => round.run(|key| key as i32),
            ElementType::Unsigned => round.run(|key| key),
            _ => round.run(f32::from_bits),
        }
    })
}

/// A round, with all the tiles' shards of its lanes.
struct Round<'a> {
    routine: &'a Routine,
    swap: &'a Swap,
    ties: TieRule,
    keys: &'a mut [Word],
    carried: Option<Carried<'a>>,
}

struct Carried<'a> {
    element: ElementType,
    cells: &'a mut [Word],
}

impl Round<'_> {
    /// A pair swaps when "the left is greater" equals "ascending". The tie rule says whether the
    /// left of two equal keys counts as greater.
    // Browsers optimise a function only as a whole, and sooner if it is small.
    #[inline(never)]
    fn run<K: PartialOrd>(self, key: impl Fn(Word) -> K) -> Vec<u64> {
        let Self { routine, swap, ties, keys, carried } = self;
        let Some(Carried { element, cells }) = carried else {
            return for_each_pair(routine, swap, |left, right, ascending| {
                let swapped = ascending == (key(keys[left]) > key(keys[right]));
                exchange(keys, left, right, swapped);
                swapped
            });
        };
        for_each_pair(routine, swap, |left, right, ascending| {
            let left_key = key(keys[left]);
            let right_key = key(keys[right]);
            let carried = |at: usize| element.decode(cells[at]);
            let is_greater = if left_key == right_key {
                match ties {
                    TieRule::SwapIfDescending => false,
                    TieRule::NeverSwap => !ascending,
                    TieRule::ByCarried => carried(left) > carried(right),
                    TieRule::ByCarriedReversed => carried(left) < carried(right),
                }
            } else {
                left_key > right_key
            };
            let swapped = ascending == is_greater;
            exchange(keys, left, right, swapped);
            exchange(cells, left, right, swapped);
            swapped
        })
    }
}

fn exchange(cells: &mut [Word], left: usize, right: usize, swapped: bool) {
    let (a, b) = (cells[left], cells[right]);
    cells[left] = select_unpredictable(swapped, b, a);
    cells[right] = select_unpredictable(swapped, a, b);
}

/// Makes each comparison, given its two cells among all the tiles' shards and its direction.
fn for_each_pair(
    routine: &Routine,
    swap: &Swap,
    mut compare: impl FnMut(usize, usize, bool) -> bool,
) -> Vec<u64> {
    let keys = routine.variable(swap.keys);
    let mut swapped = Vec::with_capacity(swap.round.arrangement.comparisons() / 64 + 1);
    let mut bits = 0;
    let mut filled = 0;
    for (tile, own) in swap.round.arrangement.comparing_tiles() {
        let base = keys.shard(tile).start;
        swap.round.for_each_worklist(own, |list| {
            list.for_each_stretch(swap.round.flip, |Stretch { left, len, distance, ascending }| {
                for at in base + left..base + left + len {
                    bits |= u64::from(compare(at, at + distance, ascending)) << filled;
                    filled += 1;
                    if filled == u64::BITS {
                        swapped.push(bits);
                        bits = 0;
                        filled = 0;
                    }
                }
            });
        });
    }
    swapped.push(bits);
    swapped
}
