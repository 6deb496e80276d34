//! The rule that makes one round of a comparison network.
//!
//! Position `i * batch + r` is element `i` of row `r`. Comparison `c` pairs a left position with the one
//! `distance` later:
//!
//! ```text
//! 0 1 2 3 4 5 6 7 8 9 10      distance 4; 8, 9 and 10 are idle
//! a b c d a b c d . . .
//! ```

mod discard;
mod intake;

pub use discard::Discard;
pub(super) use discard::StridedRun;
pub(super) use intake::Intake;

use crate::core::ipu::Tile;
use crate::core::layout::{Mapping, TileRun, VarId};
use std::ops::Range;

/// Where positions lie during a round: each pair on the tile that compares it, and idle ones filling up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Arrangement {
    /// The positions that have not been discarded.
    pub live: usize,
    /// The leading positions that may be compared.
    pub active: usize,
    pub distance: usize,
    pub tiles: usize,
}

struct FullLoad {
    /// The last tile also takes an odd position that is left over.
    positions_each: usize,
    tiles: usize,
}

/// Which position of a pair.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Left,
    Right,
}

impl Arrangement {
    pub fn comparisons(&self) -> usize {
        let block = 2 * self.distance;
        let in_last_block = (self.active % block).saturating_sub(self.distance);
        self.active / block * self.distance + in_last_block
    }

    /// The most comparisons on a tile.
    pub fn per_tile(&self) -> usize {
        self.comparisons().div_ceil(self.tiles).max(1)
    }

    /// Each comparing tile and its comparisons.
    pub fn comparing_tiles(&self) -> impl ExactSizeIterator<Item = (Tile, Range<usize>)> + use<> {
        let all = self.comparisons();
        let each = self.per_tile();
        (0..all.div_ceil(each))
            .map(move |tile| (Tile::new(tile), tile * each..((tile + 1) * each).min(all)))
    }

    pub fn left_position(&self, comparison: usize) -> usize {
        comparison / self.distance * 2 * self.distance + comparison % self.distance
    }

    /// The comparison that a position takes part in, and its partner there.
    pub fn comparison_of(&self, position: usize) -> Option<(usize, usize)> {
        let comparison = position / (2 * self.distance) * self.distance + position % self.distance;
        let left = self.left_position(comparison);
        if comparison >= self.comparisons() {
            return None;
        }
        let partner = if position == left { left + self.distance } else { left };
        Some((comparison, partner))
    }

    /// How the tiles would share a round in which every live position took part.
    fn full_load(&self) -> FullLoad {
        let pairs = self.live / 2;
        let pairs_each = pairs.div_ceil(self.tiles).max(1);
        FullLoad { positions_each: 2 * pairs_each, tiles: pairs.div_ceil(pairs_each).max(1) }
    }

    /// The idle positions are consecutive. They top tiles up, from tile 0, to the load of a full round.
    fn for_each_idle_run(&self, visit: &mut impl FnMut(TileRun)) {
        let comparisons = self.comparisons();
        let each = self.per_tile();
        let full = self.full_load();
        let mut start = self.left_position(comparisons);
        let mut unplaced = self.live - 2 * comparisons;
        for tile in 0..full.tiles {
            if unplaced == 0 {
                break;
            }
            let compared = 2 * comparisons.saturating_sub(tile * each).min(each);
            let is_last = tile + 1 == full.tiles;
            let len = if is_last { unplaced } else { unplaced.min(full.positions_each - compared) };
            if len > 0 {
                visit(TileRun { start, len, tile: Tile::new(tile), offset: compared });
            }
            start += len;
            unplaced -= len;
        }
    }

    /// The tile of an idle position, without visiting the tiles before it.
    fn idle_tile(&self, position: usize) -> Tile {
        let comparisons = self.comparisons();
        let full = self.full_load();
        let idle_before = position.saturating_sub(self.left_position(comparisons));
        // The first tiles make the most comparisons, and so all have the same room to spare.
        let busiest = comparisons / self.per_tile();
        let spare = full.positions_each - 2 * self.per_tile();
        let tile = if idle_before < busiest * spare {
            idle_before / spare
        } else {
            // From there on, every compared position lies on this tile or an earlier one.
            (2 * comparisons + idle_before) / full.positions_each
        };
        Tile::new(tile.min(full.tiles - 1))
    }

    /// Where every position lies, in order. On a tile, each block is its left elements and then its right ones.
    #[inline(never)]
    pub fn for_each_run(&self, mut visit: impl FnMut(TileRun)) {
        let all = self.comparisons();
        let each = self.per_tile();
        // The first comparison of a block, and the tile that makes it.
        let mut block = 0;
        let mut tile = 0;
        while block < all {
            while (tile + 1) * each <= block {
                tile += 1;
            }
            let room = ((tile + 1) * each).min(all) - block;
            if room >= self.distance {
                // Whole blocks on one tile lie just as they are numbered.
                let whole = room - room % self.distance;
                let offset = 2 * (block - tile * each);
                visit(TileRun { start: 2 * block, len: 2 * whole, tile: Tile::new(tile), offset });
                block += whole;
            } else {
                let end = (block + self.distance).min(all);
                self.for_each_run_of_side(block..end, Side::Left, tile, each, &mut visit);
                if end - block < self.distance {
                    self.for_each_idle_run(&mut visit);
                }
                self.for_each_run_of_side(block..end, Side::Right, tile, each, &mut visit);
                block = end;
            }
        }
        if all.is_multiple_of(self.distance) {
            self.for_each_idle_run(&mut visit);
        }
    }

    /// One side of a block that is ragged or spans tiles, from `tile` on. Each makes `each` comparisons.
    fn for_each_run_of_side(
        &self,
        block: Range<usize>,
        side: Side,
        mut tile: usize,
        each: usize,
        visit: &mut impl FnMut(TileRun),
    ) {
        let mut comparison = block.start;
        while comparison < block.end {
            let len = ((tile + 1) * each).min(block.end) - comparison;
            let mut start = block.start + comparison;
            let mut offset = 2 * (comparison - tile * each);
            if side == Side::Right {
                start += self.distance;
                offset += len;
            }
            visit(TileRun { start, len, tile: Tile::new(tile), offset });
            comparison += len;
            tile += 1;
        }
    }

    pub fn runs(&self) -> Vec<TileRun> {
        let mut runs = Vec::with_capacity(4 * self.tiles);
        self.for_each_run(|run| runs.push(run));
        runs
    }

    pub fn tile_of(&self, position: usize) -> Tile {
        match self.comparison_of(position) {
            Some((comparison, _)) => Tile::new(comparison / self.per_tile()),
            None => self.idle_tile(position),
        }
    }

    /// Visits the tiles of `count` positions that are `distance` apart, each with how many it holds.
    #[inline]
    fn for_each_tile_along(&self, first: usize, count: usize, mut visit: impl FnMut(Tile, usize)) {
        // 32-bit division is much the faster, and every count here fits.
        let distance = self.distance as u32;
        let all = self.comparisons() as u32;
        let each = self.per_tile() as u32;
        let into_side = first as u32 % distance;
        // Sides of blocks are counted from 0, so that block `b` has sides `2 * b` and `2 * b + 1`.
        let mut side = first as u32 / distance;
        let end = side + count as u32;
        while side < end {
            let comparison = side / 2 * distance + into_side;
            if comparison >= all {
                visit(self.idle_tile((side * distance + into_side) as usize), 1);
                side += 1;
                continue;
            }
            let tile = comparison / each;
            let past_tile = ((tile + 1) * each).min(all);
            let next = (2 * (past_tile - into_side).div_ceil(distance)).min(end);
            visit(Tile::new(tile as usize), (next - side) as usize);
            side = next;
        }
    }

    pub fn mapping(&self) -> Mapping {
        let mut mapping = Mapping::empty(self.tiles);
        self.for_each_run(|run| mapping.push_run(run));
        mapping
    }

    /// The memory that holds the survivors of a discard, in their order.
    pub(super) fn for_each_kept(&self, discard: Discard, mut visit: impl FnMut(StridedRun)) {
        self.for_each_run(|run| discard.for_each_kept(run, &mut visit));
    }

    /// Where each survivor of a discard lies.
    pub fn mapping_after(&self, discard: Discard) -> Mapping {
        let mut mapping = Mapping::empty(self.tiles);
        self.for_each_kept(discard, |StridedRun { first, stride, rows }| {
            for row in 0..rows {
                let offset = first.offset + row * stride;
                mapping.push_run(TileRun { start: mapping.end(), offset, ..first });
            }
        });
        mapping
    }

    /// How many positions each tile holds.
    pub fn sizes(&self) -> Vec<usize> {
        let mut sizes = vec![0; self.tiles];
        for (tile, own) in self.comparing_tiles() {
            sizes[tile.index()] = 2 * own.len();
        }
        self.for_each_idle_run(&mut |run| sizes[run.tile.index()] += run.len);
        sizes
    }
}

/// Which pairs a round compares, which way round it leaves each, and what it then discards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Round {
    pub arrangement: Arrangement,
    /// The direction reverses after this many comparisons.
    pub flip: usize,
    /// Whether comparison 0 leaves the smaller key in the lower position.
    pub ascending: bool,
    pub discard: Discard,
    /// 0, or 1 in the second sort of a stable result.
    pub pass: usize,
}

impl Round {
    pub fn ascends(&self, comparison: usize) -> bool {
        self.ascending ^ (comparison / self.flip % 2 == 1)
    }
}

/// What decides between equal keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ties {
    /// No tie-break: a descending comparison swaps equal keys, and an ascending one does not.
    Unbroken,
    ByValue,
    ByValueReversed,
}

/// One round of compare-and-swap, in place.
#[derive(Clone, Debug)]
pub struct Swap {
    pub keys: VarId,
    pub carried: Option<VarId>,
    pub ties: Ties,
    pub round: Round,
}

impl Swap {
    pub fn lanes(&self) -> impl Iterator<Item = VarId> + use<> {
        [self.keys].into_iter().chain(self.carried)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use itertools::{Itertools, iproduct};

    /// Ragged and whole, with and without an end that sits the round out.
    fn arrangements() -> impl Iterator<Item = Arrangement> {
        let cases = iproduct!(2..50_usize, [1, 2, 3, 4, 8], [1, 3, 4, 7, 64], [false, true]);
        cases.map(|(live, distance, tiles, rests)| {
            let active = if rests { live - live % (4 * distance) } else { live };
            Arrangement { live, active, distance, tiles }
        })
    }

    #[test]
    fn runs_hold_each_position_once_on_the_tile_that_is_named_for_it() {
        for arrangement in arrangements() {
            let runs = arrangement.runs();
            let listed = runs.iter().flat_map(|run| run.range().map(|at| (at, run.tile)));
            let named = (0..arrangement.live).map(|at| (at, arrangement.tile_of(at)));
            assert_eq!(listed.collect_vec(), named.collect_vec(), "{arrangement:?}");
        }
    }

    #[test]
    fn a_ragged_block_leaves_its_unpaired_left_positions_idle() {
        let arrangement = Arrangement { live: 13, active: 13, distance: 4, tiles: 4 };
        let partner = |at| arrangement.comparison_of(at).map(|(_, partner)| partner);
        assert_eq!([8, 9, 11, 12].map(partner), [Some(12), None, None, Some(8)]);
    }
}
