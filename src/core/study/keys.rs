//! What is known of the keys of a network.

use super::caches::KeyCache;
use super::{Focus, GroupStudy, Selection};
use crate::core::index::{BatchRow, Place, RoundIndex, SeenIndex};
use crate::core::program::{Goal, Ranking};
use crate::core::sim::{History, Journey, Moment, Simulation};
use std::rc::Rc;

/// The keys of one batch row, wherever the network takes them.
#[derive(Clone, Copy)]
pub struct RowKeys<'a> {
    simulation: &'a Simulation,
    cache: &'a KeyCache,
    ranking: Ranking,
    row: BatchRow,
}

impl RowKeys<'_> {
    pub fn key(&self, element: Place) -> f64 {
        self.simulation.inputs[0].at(self.index_of(element).0)
    }

    /// Where an element of the row is in the whole input.
    pub fn index_of(&self, element: Place) -> SeenIndex {
        self.ranking.input_rows.element(self.row, element)
    }

    /// Where the key at `place` is once the round has compared; and so, too, where it was before.
    pub fn across(&self, round: RoundIndex, place: Place) -> Place {
        self.simulation.history.across(round, self.row, place)
    }

    pub fn element_at(&self, moment: Moment, place: Place) -> Place {
        self.elements_at(moment, &[place])[0]
    }

    pub fn elements_at(&self, moment: Moment, places: &[Place]) -> Vec<Place> {
        self.simulation.history.elements_at(moment, self.row, places)
    }

    pub fn keys_at(&self, moment: Moment, places: &[Place]) -> Vec<f64> {
        self.elements_at(moment, places).into_iter().map(|element| self.key(element)).collect()
    }

    /// The way of the best key in the result. Of equals, it is the one that comes first there.
    pub fn winner(&self) -> Rc<Journey> {
        let mut known = self.cache.winner.borrow_mut();
        known.take_if(|journey| journey.row != self.row);
        known.get_or_insert_with(|| Rc::new(self.journey(self.result(self.best_place())))).clone()
    }

    fn best_place(&self) -> Place {
        let Ranking { k, largest, .. } = self.ranking;
        let results = self.ranking.output_rows();
        let key = |place| self.simulation.outputs[0].at(results.element(self.row, Place(place)).0);
        let mut best = 0;
        for place in 1..k {
            let is_better = if largest { key(place) > key(best) } else { key(place) < key(best) };
            if is_better {
                best = place;
            }
        }
        Place(best)
    }

    /// The element at a place of the result.
    fn result(&self, place: Place) -> Place {
        let past_the_last = RoundIndex(self.simulation.routine().swaps().count());
        self.element_at(Moment::Before(past_the_last), place)
    }

    pub fn journey(&self, element: Place) -> Journey {
        self.simulation.history.journey(self.simulation, self.row, element)
    }
}

impl GroupStudy {
    pub fn history(&self) -> Option<&History> {
        match self.routine.goal {
            Goal::Ranking(_) => Some(&self.simulation.as_ref()?.history),
            Goal::Fold(_) | Goal::Map(_) => None,
        }
    }

    /// The keys of one batch row. `None` unless this is a network that has values and such a row.
    pub fn row_keys(&self, row: BatchRow) -> Option<RowKeys<'_>> {
        let Goal::Ranking(ranking) = self.routine.goal else { return None };
        if row.0 >= ranking.batch {
            return None;
        }
        Some(RowKeys { simulation: self.simulation.as_ref()?, cache: &self.keys, ranking, row })
    }

    /// Which of the input's keys ended at an element of a network's result.
    pub(super) fn key_in_result_at(&self, element: SeenIndex) -> Option<SeenIndex> {
        let Goal::Ranking(ranking) = self.routine.goal else { return None };
        if element.0 >= ranking.batch * ranking.k {
            return None;
        }
        let rows = ranking.output_rows();
        let keys = self.row_keys(rows.row_of(element))?;
        Some(keys.index_of(keys.result(rows.place_of(element))))
    }

    pub(super) fn follow_key(&self, selection: Selection) -> Option<Focus> {
        let Goal::Ranking(ranking) = self.routine.goal else { return None };
        let Ranking { batch, n, k, .. } = ranking;
        if self.simulation.is_none() {
            return Some(Focus::Untraced(
                "Without values, a key's way through the network is not known.",
            ));
        }
        let journey = match selection {
            Selection::Input(element) if element < SeenIndex(batch * n) => {
                let rows = ranking.input_rows;
                self.row_keys(rows.row_of(element))?.journey(rows.place_of(element))
            }
            Selection::Output(element) if element < SeenIndex(batch * k) => {
                let rows = ranking.output_rows();
                let keys = self.row_keys(rows.row_of(element))?;
                keys.journey(keys.result(rows.place_of(element)))
            }
            Selection::Wire { rounds: 0, row, place } if place.0 < n => {
                self.row_keys(row)?.journey(place)
            }
            Selection::Wire { rounds, row, place } => {
                let keys = self.row_keys(row)?;
                let round = RoundIndex(rounds.checked_sub(1)?);
                let (_, swap) = self.routine.swaps().nth(round.0)?;
                if place.0 >= swap.round.arrangement.live / batch {
                    return None;
                }
                keys.journey(keys.element_at(Moment::After(round), place))
            }
            _ => return None,
        };
        Some(Focus::Key(journey))
    }
}
