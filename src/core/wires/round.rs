//! One round of a network, as one batch row sees it.

use crate::core::index::{BatchRow, Place, StepNumber};
use crate::core::ipu::Tile;
use crate::core::program::{Arrangement, Discard, Round, Swap, Ties};

#[derive(Clone, Copy)]
pub struct RowRound {
    /// The step that compares. Its exchange is the one before.
    pub step: StepNumber,
    /// How the row's own places pair up. Its tiles mean nothing, as rows share them.
    pub pairing: Arrangement,
    pub discard: Discard,
    pub ties: Ties,
    /// The round over the whole batch, in which place `p` is position `p * batch + row`.
    whole: Round,
    batch: usize,
    row: BatchRow,
}

/// Two places that are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pair {
    pub first: Place,
    pub second: Place,
    /// Whether the larger key is left in the second place.
    pub ascends: bool,
}

impl RowRound {
    pub(super) fn new(step: StepNumber, swap: &Swap, batch: usize, row: BatchRow) -> Self {
        let Arrangement { live, active, distance, tiles } = swap.round.arrangement;
        let pairing = Arrangement {
            live: live / batch,
            active: active / batch,
            distance: distance / batch,
            tiles,
        };
        let discard = swap.round.discard.in_one_row(batch);
        Self { step, pairing, discard, ties: swap.ties, whole: swap.round, batch, row }
    }

    /// How many keys it leaves.
    pub fn survivors(&self) -> usize {
        self.discard.survivors(self.pairing.live)
    }

    /// The comparison that a place takes part in, unless it is idle.
    pub fn pair_of(&self, place: Place) -> Option<Pair> {
        let (comparison, _) = self.pairing.comparison_of(place.0)?;
        Some(self.pair(comparison))
    }

    /// One of the row's own comparisons.
    pub fn pair(&self, comparison: usize) -> Pair {
        let first = Place(self.pairing.left_position(comparison));
        let ascends = self.whole.ascends(comparison * self.batch + self.row.0);
        Pair { first, second: first + self.pairing.distance, ascends }
    }

    pub fn tile(&self, place: Place) -> Tile {
        self.whole.arrangement.tile_of(place.0 * self.batch + self.row.0)
    }

    /// The first of the row's places that lies on a tile.
    pub(super) fn first_place_on(&self, tile: Tile) -> Option<Place> {
        let first_from = |position: usize| position.saturating_sub(self.row.0).div_ceil(self.batch);
        let runs = self.whole.arrangement.runs().into_iter().filter(|run| run.tile == tile);
        runs.flat_map(|run| first_from(run.start)..first_from(run.start + run.len))
            .map(Place)
            .next()
    }

    /// A place's number in the next round, unless it is discarded.
    pub fn survivor(&self, place: Place) -> Option<Place> {
        self.discard.survivor(place.0).map(Place)
    }

    /// Whether it compares across pairs of runs in order to discard one of each.
    pub fn is_merge(&self) -> bool {
        matches!(self.discard, Discard::UpperHalves { .. })
    }

    /// The places in each stretch that it is helping to sort in one direction.
    pub fn run_length(&self) -> usize {
        if self.is_merge() { self.pairing.distance } else { 2 * (self.whole.flip / self.batch) }
    }
}

impl Pair {
    pub fn other(self, place: Place) -> Place {
        if place == self.first { self.second } else { self.first }
    }

    /// The place that gets the larger key.
    pub fn larger(self) -> Place {
        if self.ascends { self.second } else { self.first }
    }
}
