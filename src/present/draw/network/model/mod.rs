//! One batch row of a network at one step, with no pixels: its rounds, wires and keys.

mod excerpt;
mod followed;
mod profile;
mod scale;
mod story;
#[cfg(test)]
mod tests;

pub use excerpt::{Excerpt, Meeting, Wire};
pub use followed::Followed;
pub use profile::{Profile, Run, RunShape, Window};
pub use scale::KeyScale;
pub use story::{exact, story};

use crate::core::index::{BatchRow, Place, RoundIndex, StepNumber};
use crate::core::ipu::Tile;
use crate::core::program::{Arrangement, Discard, Ranking, Round, Ties};
use crate::core::scenario::Carry;
use crate::core::sim::Moment;
use crate::core::study::{GroupStudy, RowKeys};
use std::ops::Range;

pub struct Network<'a> {
    pub study: &'a GroupStudy,
    pub ranking: Ranking,
    pub row: BatchRow,
    /// There is at least one.
    pub rounds: Vec<RowRound>,
    /// Nothing if the plan has no values.
    pub keys: Option<RowKeys<'a>>,
    pub now: Now,
    pub step: StepNumber,
    /// The winner is not singled out, and no key is shown in a round that is still to come.
    pub hides_outcome: bool,
}

/// A round, as one batch row sees it.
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

/// The round that a step belongs to, or is nearest, and how far that has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Now {
    pub round: RoundIndex,
    pub progress: Progress,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// The step is the start, a copy or a cast, and the round is still to come.
    Waiting,
    Exchanging,
    Comparing,
    /// The step is a cast after the last round.
    Finished,
}

/// Two places that are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pair {
    pub first: Place,
    pub second: Place,
    /// Whether the larger key is left in the second place.
    pub ascends: bool,
}

impl<'a> Network<'a> {
    /// Nothing if the plan has no rounds.
    pub fn new(
        study: &'a GroupStudy,
        ranking: Ranking,
        row: BatchRow,
        step: StepNumber,
    ) -> Option<Self> {
        let batch = ranking.batch;
        let mut rounds = Vec::new();
        for (step, swap) in study.routine.swaps() {
            let Arrangement { live, active, distance, tiles } = swap.round.arrangement;
            let pairing = Arrangement {
                live: live / batch,
                active: active / batch,
                distance: distance / batch,
                tiles,
            };
            let discard = swap.round.discard.in_one_row(batch);
            let whole = swap.round;
            rounds.push(RowRound { step, pairing, discard, ties: swap.ties, whole, batch, row });
        }
        let now = Now::at(step, &rounds)?;
        Some(Self {
            study,
            ranking,
            row,
            rounds,
            keys: study.row_keys(row),
            now,
            step,
            hides_outcome: false,
        })
    }

    pub fn round(&self, round: RoundIndex) -> &RowRound {
        &self.rounds[round.0]
    }

    pub fn this_round(&self) -> &RowRound {
        self.round(self.now.round)
    }

    pub fn carry(&self) -> Carry {
        self.study.operation().top_k().map_or(Carry::Nothing, |top_k| top_k.carry)
    }

    pub fn discards(&self) -> bool {
        self.ranking.k < self.ranking.n
    }

    /// Whether the present round opens a phase that follows a sort, as each sort ends at distance 1.
    pub fn starts_from_sorted_runs(&self) -> bool {
        let previous = self.rounds[..self.now.round.0].last();
        previous.is_none_or(|previous| previous.pairing.distance == 1)
    }

    /// How many keys the row has.
    pub fn live(&self, moment: Moment) -> usize {
        let (Moment::Before(round) | Moment::After(round)) = moment;
        self.rounds.get(round.0).map_or(self.ranking.k, |round| round.pairing.live)
    }

    /// Whether the steps so far have brought the keys to a moment.
    pub fn has_reached(&self, moment: Moment) -> bool {
        let compared = self.now.round + usize::from(self.now.has_compared());
        match moment {
            Moment::Before(round) => round <= compared,
            Moment::After(round) => round < compared,
        }
    }

    /// The tile that holds a place. Before a round, that is where the last one left it.
    pub fn tile(&self, moment: Moment, place: Place) -> Tile {
        match moment {
            Moment::After(round) => self.round(round).tile(place),
            Moment::Before(RoundIndex(0)) => {
                let index = self.ranking.input_rows.element(self.row, place);
                self.study.routine.input_at(self.step).cell(index).tile
            }
            Moment::Before(round) => self.round(round - 1).tile(self.source(round, place)),
        }
    }

    /// The tile that a place's key is copied from, if this step belongs to the copy.
    pub fn copied_from(&self, place: Place) -> Option<Tile> {
        let routine = &self.study.routine;
        let index = self.ranking.input_rows.element(self.row, place);
        routine.copy_steps().contains(&self.step).then(|| routine.inputs[0].cell(index).tile)
    }

    /// The number that a place of this round had before the survivors closed up.
    pub fn source(&self, round: RoundIndex, place: Place) -> Place {
        match self.rounds[..round.0].last() {
            Some(previous) => Place(previous.discard.before(place.0)),
            None => place,
        }
    }
}

impl Now {
    fn at(step: StepNumber, rounds: &[RowRound]) -> Option<Self> {
        let last = RoundIndex(rounds.len().checked_sub(1)?);
        let round = RoundIndex(rounds.partition_point(|round| round.step < step));
        let Some(next) = rounds.get(round.0) else {
            return Some(Self { round: last, progress: Progress::Finished });
        };
        let progress = if step == next.step {
            Progress::Comparing
        } else if step == next.step.previous() {
            Progress::Exchanging
        } else {
            Progress::Waiting
        };
        Some(Self { round, progress })
    }

    pub fn has_compared(self) -> bool {
        matches!(self.progress, Progress::Comparing | Progress::Finished)
    }
}

impl RowRound {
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

    /// The row's places that lie on a tile.
    pub fn places_on(&self, tile: Tile) -> Vec<Range<usize>> {
        let first_from = |position: usize| position.saturating_sub(self.row.0).div_ceil(self.batch);
        let runs = self.whole.arrangement.runs().into_iter().filter(|run| run.tile == tile);
        runs.map(|run| first_from(run.start)..first_from(run.start + run.len))
            .filter(|places| !places.is_empty())
            .collect()
    }

    /// A place's number in the next round, unless it is discarded.
    pub fn survivor(&self, place: Place) -> Option<Place> {
        self.discard.survivor(place.0).map(Place)
    }

    /// Whether it compares across pairs of runs in order to discard one of each.
    pub fn is_merge(&self) -> bool {
        matches!(self.discard, Discard::UpperHalves { .. })
    }

    /// Whether it belongs to the second sort of a stable result.
    pub fn is_second_pass(&self) -> bool {
        self.whole.pass > 0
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
