//! The rule that makes one round of a comparison network.
//!
//! Position `i * batch + r` is element `i` of row `r`. Comparison `c` pairs a left position with the one
//! `distance` later:
//!
//! ```text
//! 0 1 2 3 4 5 6 7 8 9 10      distance 4; 8, 9 and 10 are idle
//! a b c d a b c d . . .
//! ```

use crate::ipu::Tile;
use crate::layout::{Mapping, Run, VarId, ranges};
use std::ops::Range;

/// Where positions lie during a round: each pair on the tile that compares it, and idle ones filling up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Arrangement {
    pub live: usize,
    /// The leading positions that may be compared.
    pub active: usize,
    pub distance: usize,
    pub tiles: usize,
}

impl Arrangement {
    pub fn comparisons(&self) -> usize {
        let (blocks, rest) = (self.active / (2 * self.distance), self.active % (2 * self.distance));
        blocks * self.distance + rest.saturating_sub(self.distance)
    }

    /// The most comparisons on a tile.
    pub fn per_tile(&self) -> usize {
        self.comparisons().div_ceil(self.tiles).max(1)
    }

    /// Each comparing tile and its comparisons.
    pub fn comparing_tiles(&self) -> impl ExactSizeIterator<Item = (Tile, Range<usize>)> + use<> {
        let (all, each) = (self.comparisons(), self.per_tile());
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
        (comparison < self.comparisons())
            .then_some((comparison, if left == position { left + self.distance } else { left }))
    }

    /// The idle positions are consecutive. They top tiles up, from tile 0, to the load of a full round.
    fn for_each_idle_run(&self, visit: &mut impl FnMut(Run)) {
        let (comparisons, each) = (self.comparisons(), self.per_tile());
        let pairs_each = (self.live / 2).div_ceil(self.tiles).max(1);
        let tiles = (self.live / 2).div_ceil(pairs_each).max(1);
        let (mut start, mut left) = (self.left_position(comparisons), self.live - 2 * comparisons);
        for tile in 0..tiles {
            if left == 0 {
                break;
            }
            let offset = 2 * comparisons.saturating_sub(tile * each).min(each);
            let len = if tile + 1 == tiles { left } else { left.min(2 * pairs_each - offset) };
            if len > 0 {
                visit(Run { start, len, tile: Tile::new(tile), offset });
            }
            (start, left) = (start + len, left - len);
        }
    }

    /// Where every position lies, in order. On a tile, each block is its left elements and then its right ones.
    #[inline(never)]
    pub fn for_each_run(&self, mut visit: impl FnMut(Run)) {
        let (all, each, distance) = (self.comparisons(), self.per_tile(), self.distance);
        let (mut block, mut tile) = (0, 0);
        while block < all {
            while (tile + 1) * each <= block {
                tile += 1;
            }
            let room = ((tile + 1) * each).min(all) - block;
            if room >= distance {
                let whole = room - room % distance;
                visit(Run {
                    start: 2 * block,
                    len: 2 * whole,
                    tile: Tile::new(tile),
                    offset: 2 * (block - tile * each),
                });
                block += whole;
                continue;
            }
            let end = (block + distance).min(all);
            for side in 0..2 {
                let (mut at, mut on) = (block, tile);
                while at < end {
                    let len = ((on + 1) * each).min(end) - at;
                    visit(Run {
                        start: block + at + side * distance,
                        len,
                        tile: Tile::new(on),
                        offset: 2 * (at - on * each) + side * len,
                    });
                    (at, on) = (at + len, on + 1);
                }
                if side == 0 && end - block < distance {
                    self.for_each_idle_run(&mut visit);
                }
            }
            block = end;
        }
        if all.is_multiple_of(distance) {
            self.for_each_idle_run(&mut visit);
        }
    }

    pub fn runs(&self) -> Vec<Run> {
        let mut runs = Vec::with_capacity(4 * self.tiles);
        self.for_each_run(|run| runs.push(run));
        runs
    }

    pub fn tile_of(&self, position: usize) -> Tile {
        let mut tile = Tile::default();
        match self.comparison_of(position) {
            Some((comparison, _)) => tile = Tile::new(comparison / self.per_tile()),
            None => self.for_each_idle_run(&mut |run| {
                tile = if run.start <= position { run.tile } else { tile }
            }),
        }
        tile
    }

    pub fn mapping(&self) -> Mapping {
        let mut mapping = Mapping::empty(self.tiles);
        self.for_each_run(|run| mapping.push_run(run));
        mapping
    }

    /// How many positions each tile holds.
    pub fn sizes(&self) -> Vec<usize> {
        let mut sizes = vec![0; self.tiles];
        self.comparing_tiles().for_each(|(tile, own)| sizes[tile.index()] = 2 * own.len());
        self.for_each_idle_run(&mut |run| sizes[run.tile.index()] += run.len);
        sizes
    }
}

/// The positions dropped after a round. The survivors close up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Discard {
    Nothing,
    /// Of every `2 * keep` positions, all but the first `keep`.
    UpperHalves {
        keep: usize,
    },
    Stretch {
        start: usize,
        len: usize,
    },
}

impl Discard {
    /// The same discard, counted in elements of one row.
    pub fn in_one_row(self, batch: usize) -> Self {
        match self {
            Self::Nothing => Self::Nothing,
            Self::UpperHalves { keep } => Self::UpperHalves { keep: keep / batch },
            Self::Stretch { start, len } => {
                Self::Stretch { start: start / batch, len: len / batch }
            }
        }
    }

    /// A position's new number, if it survives.
    pub fn survivor(self, position: usize) -> Option<usize> {
        match self {
            Self::UpperHalves { keep } => (position % (2 * keep) < keep)
                .then(|| position / (2 * keep) * keep + position % keep),
            Self::Stretch { start, len } if position >= start => {
                position.checked_sub(len).filter(|&moved| moved >= start)
            }
            _ => Some(position),
        }
    }

    /// The old number of a survivor.
    #[inline(always)]
    pub fn before(self, survivor: usize) -> usize {
        match self {
            Self::UpperHalves { keep } => survivor / keep * 2 * keep + survivor % keep,
            Self::Stretch { start, len } if survivor >= start => survivor + len,
            _ => survivor,
        }
    }

    pub fn survivors(self, live: usize) -> usize {
        match self {
            Self::Nothing => live,
            Self::UpperHalves { keep } => live / (2 * keep) * keep + (live % (2 * keep)).min(keep),
            Self::Stretch { len, .. } => live - len,
        }
    }

    /// The surviving parts of a run, as `(first row, stride, rows)`.
    pub(super) fn for_each_kept(self, run: Run, visit: &mut impl FnMut(Run, usize, usize)) {
        let end = run.start + run.len;
        match self {
            Self::Nothing => visit(run, 0, 1),
            Self::Stretch { start, len } => {
                let kept = [0..start, start + len..usize::MAX]
                    .map(|side| ranges::overlap(&run.range(), &side));
                kept.iter()
                    .filter(|part| !part.is_empty())
                    .for_each(|part| visit(run.within(part), 0, 1));
            }
            Self::UpperHalves { keep } => {
                let mut at = run.start;
                while at < end {
                    let phase = at % (2 * keep);
                    let len = keep.saturating_sub(phase).min(end - at);
                    let rows = if len == keep { (end - at + keep) / (2 * keep) } else { 1 };
                    if len > 0 {
                        visit(run.within(&(at..at + len)), 2 * keep, rows);
                    }
                    at += rows * 2 * keep - phase;
                }
            }
        }
    }
}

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
    /// Nothing: a descending comparison swaps them, and an ascending one does not.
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
