//! The compare-and-swap vertex: each worker walks its worklist over its tile's memory.

use crate::ipu::{ElementType, Word};
use crate::program::{Memory, Program, Stretch, Swap, Ties};
use std::hint::select_unpredictable;

/// Returns a bit for each comparison, set if it swapped.
pub fn run(program: &Program, memory: &mut Memory<Word>, swap: &Swap) -> Vec<u64> {
    match program.variable(swap.keys).element {
        ElementType::Int => run_as(program, memory, swap, |key| key as i32),
        ElementType::Unsigned => run_as(program, memory, swap, |key| key),
        _ => run_as(program, memory, swap, f32::from_bits),
    }
}

/// A pair swaps when "the left is greater" equals "ascending", so a descending comparison swaps equals.
// Browsers optimise a function only as a whole, and sooner if it is small.
#[inline(never)]
fn run_as<K: PartialOrd>(
    program: &Program,
    memory: &mut Memory<Word>,
    swap: &Swap,
    key: impl Fn(Word) -> K,
) -> Vec<u64> {
    memory.with_whole(program, swap.keys, |keys, rest| {
        let Some(carried) = swap.carried else {
            return for_each_pair(program, swap, |left, right, ascending| {
                let swapped = ascending == (key(keys[left]) > key(keys[right]));
                exchange(keys, left, right, swapped);
                swapped
            });
        };
        let (element, values) =
            (program.variable(carried).element, rest.whole_mut(program, carried));
        for_each_pair(program, swap, |left, right, ascending| {
            let (a, b) = (key(keys[left]), key(keys[right]));
            let greater = if swap.ties != Ties::Unbroken && a == b {
                let (a, b) = (element.decode(values[left]), element.decode(values[right]));
                if swap.ties == Ties::ByValue { a > b } else { a < b }
            } else {
                a > b
            };
            exchange(keys, left, right, ascending == greater);
            exchange(values, left, right, ascending == greater);
            ascending == greater
        })
    })
}

#[inline(always)]
fn exchange(cells: &mut [Word], left: usize, right: usize, swapped: bool) {
    let (a, b) = (cells[left], cells[right]);
    cells[left] = select_unpredictable(swapped, b, a);
    cells[right] = select_unpredictable(swapped, a, b);
}

/// Makes each comparison, given its two places among all the tiles' shards and its direction.
#[inline(always)]
fn for_each_pair(
    program: &Program,
    swap: &Swap,
    mut compare: impl FnMut(usize, usize, bool) -> bool,
) -> Vec<u64> {
    let (keys, mut swapped) = (program.variable(swap.keys), Vec::new());
    let (mut bits, mut filled) = (0, 0);
    for (tile, own) in swap.round.arrangement.comparing_tiles() {
        let base = keys.shard(tile).start;
        swap.round.for_each_worklist(own, |list| {
            list.for_each_stretch(swap.round.flip, |Stretch { left, len, distance, ascending }| {
                for at in base + left..base + left + len {
                    bits |= u64::from(compare(at, at + distance, ascending)) << filled;
                    filled += 1;
                    if filled == u64::BITS {
                        swapped.push(bits);
                        (bits, filled) = (0, 0);
                    }
                }
            });
        });
    }
    swapped.push(bits);
    swapped
}
