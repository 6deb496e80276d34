//! Which comparisons of a network swapped. From that, any key can be followed forward or back.

use super::Simulation;
use crate::core::index::{BatchRow, Place, RoundIndex};
use crate::core::program::{Discard, Routine};

/// A bit for each comparison of a run. Keys are named by their *element*: the place where they began.
pub struct History {
    batch: usize,
    rounds: Vec<Record>,
}

/// One round, in places of a row.
struct Record {
    distance: usize,
    discard: Discard,
    /// A bit for each comparison of the whole batch.
    swapped: Box<[u64]>,
}

/// A time at which every key of a network has a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    /// As a round begins. Before the first is the input, and before one past the last is the result.
    Before(RoundIndex),
    /// Once a round has compared, but before it discards anything.
    After(RoundIndex),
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
    pub(super) fn new(routine: &Routine, swapped: Vec<Vec<u64>>) -> Self {
        let batch = routine.batch();
        let mut rounds = Vec::new();
        for ((_, swap), swapped) in routine.swaps().zip(swapped) {
            rounds.push(Record {
                distance: swap.round.arrangement.distance / batch,
                discard: swap.round.discard.in_one_row(batch),
                swapped: swapped.into(),
            });
        }
        Self { batch, rounds }
    }

    /// Where the key at `place` is once the round has compared; and so, too, where it was before.
    pub fn across(&self, round: RoundIndex, row: BatchRow, place: Place) -> Place {
        self.rounds[round.0].across(self.batch, row, place)
    }

    /// The element of the row that is at `place` as this round begins.
    pub fn element_before(&self, round: RoundIndex, row: BatchRow, place: Place) -> Place {
        let mut places = [place];
        self.trace_back(round, row, &mut places);
        places[0]
    }

    /// The element at each of some places. This is much faster than asking for them one by one.
    pub fn elements_at(&self, moment: Moment, row: BatchRow, places: &[Place]) -> Vec<Place> {
        let mut places = places.to_vec();
        match moment {
            Moment::Before(round) => self.trace_back(round, row, &mut places),
            Moment::After(round) => {
                for place in &mut places {
                    *place = self.across(round, row, *place);
                }
                self.trace_back(round, row, &mut places);
            }
        }
        places
    }

    /// Undoes every round before this one. A round at a time, the look-ups do not wait for each other.
    #[inline(never)]
    fn trace_back(&self, round: RoundIndex, row: BatchRow, places: &mut [Place]) {
        for record in self.rounds[..round.0].iter().rev() {
            for place in places.iter_mut() {
                *place = record.across(self.batch, row, Place(record.discard.before(place.0)));
            }
        }
    }

    pub fn journey(&self, simulation: &Simulation, row: BatchRow, element: Place) -> Journey {
        let mut places = Vec::new();
        let mut place = element;
        let mut last_meeting = None;
        for (index, (_, swap)) in simulation.routine().swaps().enumerate() {
            let round = RoundIndex(index);
            let position = place.0 * self.batch + row.0;
            if let Some((_, partner)) = swap.round.arrangement.comparison_of(position) {
                last_meeting = Some((round, Place(partner / self.batch)));
            }
            let after = self.across(round, row, place);
            places.push((place, after));
            let Some(survivor) = self.rounds[index].discard.survivor(after.0) else {
                let by = last_meeting.map(|(round, rival)| self.element_before(round, row, rival));
                return Journey { row, element, places, fate: Fate::KnockedOut { by } };
            };
            place = Place(survivor);
        }
        Journey { row, element, places, fate: Fate::Ranked(place) }
    }
}

impl Record {
    fn across(&self, batch: usize, BatchRow(row): BatchRow, Place(place): Place) -> Place {
        // Within a row the distance is a power of two, so partners differ in just that bit.
        // Taking the bit out of either place leaves the number of their comparison.
        let low_bits = self.distance - 1;
        let in_row = (place >> 1 & !low_bits) | (place & low_bits);
        let comparison = in_row * batch + row;
        // An idle place gives a number past the last comparison, where no bit is set.
        let word = self.swapped.get(comparison / 64).copied().unwrap_or(0);
        let swapped = (word >> (comparison % 64) & 1) as usize;
        Place(place ^ (self.distance * swapped))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_places_of_a_comparison_that_swapped_change_over() {
        // Two rows of 7 at distance 2 make 3 comparisons each. Row 1's last, of places 4 and 6, swapped.
        let record = Record { distance: 2, discard: Discard::Nothing, swapped: [1 << 5].into() };
        let after = |row| [0, 1, 2, 3, 4, 5, 6].map(|at| record.across(2, row, Place(at)).0);
        assert_eq!(after(BatchRow(0)), [0, 1, 2, 3, 4, 5, 6]);
        assert_eq!(after(BatchRow(1)), [0, 1, 2, 3, 6, 5, 4]);
    }
}
