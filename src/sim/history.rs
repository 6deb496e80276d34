//! Which comparisons of a network swapped. From that, any key can be followed forward or back.

use super::Simulation;
use crate::index::{BatchRow, Place, RoundIndex, StepNumber};
use crate::layout::even_cut;
use crate::program::{Discard, Program, Swap};
use std::ops::Range;

pub struct History {
    batch: usize,
    rounds: Vec<Record>,
}

/// One round, in elements of a row.
struct Record {
    live: usize,
    distance: usize,
    discard: Discard,
    /// A bit for each comparison of the whole batch.
    swapped: Box<[u64]>,
}

impl Record {
    #[inline(always)]
    fn across(&self, batch: usize, BatchRow(row): BatchRow, Place(place): Place) -> Place {
        // Within a row the distance is a power of two.
        let low = self.distance - 1;
        let comparison = ((place >> 1 & !low) | (place & low)) * batch + row;
        let bit = self.swapped.get(comparison / 64).map_or(0, |bits| bits >> (comparison % 64) & 1);
        Place(place ^ (self.distance * bit as usize))
    }
}

/// One key's way through a network.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Journey {
    pub row: BatchRow,
    /// Where it starts, which is its index along the row.
    pub element: Place,
    /// Its place in the row before and after each round that it takes part in.
    pub places: Vec<(Place, Place)>,
    pub fate: Fate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// Its place in the result.
    Ranked(Place),
    /// Discarded after its last round, having last been compared with this element, if with any.
    KnockedOut { by: Option<Place> },
}

impl History {
    pub(super) fn new(program: &Program, swapped: Vec<Vec<u64>>) -> Self {
        let batch = program.batch();
        let record = |((_, swap), swapped): ((StepNumber, &Swap), Vec<u64>)| Record {
            live: swap.round.arrangement.live / batch,
            distance: swap.round.arrangement.distance / batch,
            discard: swap.round.discard.in_one_row(batch),
            swapped: swapped.into(),
        };
        Self { batch, rounds: program.swaps().zip(swapped).map(record).collect() }
    }

    /// Where the key at `place` is once the round has compared; and so, too, where it was before.
    pub fn across(&self, round: RoundIndex, row: BatchRow, place: Place) -> Place {
        self.rounds[round.0].across(self.batch, row, place)
    }

    /// The element of the row that is at `place` as this round begins.
    #[inline(never)]
    pub fn element_before(&self, round: RoundIndex, row: BatchRow, mut place: Place) -> Place {
        for record in self.rounds[..round.0].iter().rev() {
            place = record.across(self.batch, row, Place(record.discard.before(place.0)));
        }
        place
    }

    /// The element that is at `place` once this round has compared, before anything is discarded.
    pub fn element_after(&self, round: RoundIndex, row: BatchRow, place: Place) -> Place {
        self.element_before(round, row, self.across(round, row, place))
    }

    /// For each place and then each count of rounds done: roughly how the key there ranks in its row, from 0 to 255.
    pub fn ranks(
        &self,
        simulation: &Simulation,
        row: BatchRow,
        rounds: Range<usize>,
        places: &[usize],
    ) -> Vec<Option<u8>> {
        let (keys, n) = (&simulation.inputs[0], simulation.inputs[0].words.len() / self.batch);
        let mut quantiles: Vec<_> =
            (0..255).map(|at| keys.at(row.0 * n + even_cut(n, at, 255))).collect();
        quantiles.sort_by(f64::total_cmp);
        let rank = |place: usize, done: usize| {
            let element = match done.checked_sub(1).map(RoundIndex) {
                Some(round) => (place < self.rounds[round.0].live)
                    .then(|| self.element_after(round, row, Place(place)).0)?,
                None => place,
            };
            Some(quantiles.partition_point(|&quantile| quantile < keys.at(row.0 * n + element))
                as u8)
        };
        places
            .iter()
            .flat_map(|&place| rounds.clone().map(move |done| (place, done)))
            .map(|(place, done)| rank(place, done))
            .collect()
    }

    pub fn journey(&self, simulation: &Simulation, row: BatchRow, element: Place) -> Journey {
        let (mut places, mut place, mut rival) = (Vec::new(), element, None);
        for (round, (_, swap)) in simulation.program().swaps().enumerate() {
            let round = RoundIndex(round);
            if let Some((_, partner)) =
                swap.round.arrangement.comparison_of(place.0 * self.batch + row.0)
            {
                rival = Some((round, Place(partner / self.batch)));
            }
            let after = self.across(round, row, place);
            places.push((place, after));
            let Some(survivor) = self.rounds[round.0].discard.survivor(after.0) else {
                let by = rival.map(|(round, place)| self.element_before(round, row, place));
                return Journey { row, element, places, fate: Fate::KnockedOut { by } };
            };
            place = Place(survivor);
        }
        Journey { row, element, places, fate: Fate::Ranked(place) }
    }
}
