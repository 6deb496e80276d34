//! What a round of a network drops, and how the rest close up.

use crate::core::layout::{TileRun, ranges};

/// The positions dropped after a round. The survivors close up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Discard {
    Nothing,
    /// Of every `2 * keep` positions, all but the first `keep`.
    UpperHalves {
        keep: usize,
    },
    /// `len` positions from `start`.
    Stretch {
        start: usize,
        len: usize,
    },
}

impl Discard {
    /// Returns this discard, counted in elements of one row.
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
            Self::Nothing => Some(position),
            Self::UpperHalves { keep } if position % (2 * keep) >= keep => None,
            Self::UpperHalves { keep } => Some(position / (2 * keep) * keep + position % keep),
            Self::Stretch { start, .. } if position < start => Some(position),
            Self::Stretch { start, len } if position < start + len => None,
            Self::Stretch { len, .. } => Some(position - len),
        }
    }

    /// The old number of a survivor.
    pub fn before(self, survivor: usize) -> usize {
        match self {
            Self::UpperHalves { keep } => survivor / keep * 2 * keep + survivor % keep,
            Self::Stretch { start, len } if survivor >= start => survivor + len,
            _ => survivor,
        }
    }

    /// How many of `live` positions are left.
    pub fn survivors(self, live: usize) -> usize {
        match self {
            Self::Nothing => live,
            Self::UpperHalves { keep } => live / (2 * keep) * keep + (live % (2 * keep)).min(keep),
            Self::Stretch { len, .. } => live - len,
        }
    }

    /// The surviving parts of a run, in order.
    pub(in crate::core::program) fn for_each_kept(
        self,
        run: TileRun,
        visit: &mut impl FnMut(StridedRun),
    ) {
        match self {
            Self::Nothing => visit(StridedRun::single(run)),
            Self::Stretch { start, len } => {
                for side in [0..start, start + len..usize::MAX] {
                    let kept = ranges::overlap(&run.range(), &side);
                    if !kept.is_empty() {
                        visit(StridedRun::single(run.within(&kept)));
                    }
                }
            }
            Self::UpperHalves { keep } => {
                let stride = 2 * keep;
                let end = run.start + run.len;
                let mut at = run.start;
                while at < end {
                    let into_block = at % stride;
                    let len = keep.saturating_sub(into_block).min(end - at);
                    // From a whole lower half on, all the run's other whole ones go with it.
                    let rows = if len == keep { (end - at + keep) / stride } else { 1 };
                    if len > 0 {
                        visit(StridedRun { first: run.within(&(at..at + len)), stride, rows });
                    }
                    at += rows * stride - into_block;
                }
            }
        }
    }
}

/// Equal runs on one tile, each `stride` after the one before.
#[derive(Clone, Copy, Debug)]
pub(in crate::core::program) struct StridedRun {
    pub first: TileRun,
    pub stride: usize,
    pub rows: usize,
}

impl StridedRun {
    pub fn single(first: TileRun) -> Self {
        Self { first, stride: 0, rows: 1 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::ipu::Tile;
    use itertools::{Itertools, iproduct};

    #[test]
    fn the_kept_parts_of_a_run_are_its_survivors() {
        let discards = [Discard::UpperHalves { keep: 3 }, Discard::Stretch { start: 5, len: 4 }];
        for (discard, start, len) in iproduct!(discards, 0..14, 1..22) {
            let run = TileRun { start, len, tile: Tile::default(), offset: 0 };
            let mut kept = Vec::new();
            discard.for_each_kept(run, &mut |StridedRun { first, stride, rows }| {
                kept.extend(iproduct!(0..rows, first.range()).map(|(row, at)| at + row * stride));
            });
            let survivors = run.range().filter_map(|at| discard.survivor(at));
            assert_eq!(kept, survivors.map(|survivor| discard.before(survivor)).collect_vec());
        }
    }
}
