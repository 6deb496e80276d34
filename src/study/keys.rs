//! What is known of the keys of a network.

use super::{Focus, Selection, Study};
use crate::index::{BatchRow, Place, RoundIndex, SeenIndex};
use crate::program::{Goal, Ranking};
use crate::sim::History;
use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

/// A batch row, and the rounds done and places at which it is sampled.
type RankQuery = (BatchRow, Range<usize>, Vec<usize>);
type Ranks = Rc<[Option<u8>]>;

#[derive(Default)]
pub(super) struct KeyCache {
    ranks: RefCell<Option<(RankQuery, Ranks)>>,
}

impl Study {
    pub fn history(&self) -> Option<&History> {
        let simulation = self.simulation.as_ref().filter(|_| self.program.is_ranking())?;
        Some(&simulation.history)
    }

    /// The last answer is kept, as a playing network asks the same at every step.
    pub fn key_ranks(
        &self,
        row: BatchRow,
        rounds: Range<usize>,
        places: Vec<usize>,
    ) -> Option<Ranks> {
        let (simulation, history, query) =
            (self.simulation.as_ref()?, self.history()?, (row, rounds, places));
        let mut known = self.keys.ranks.borrow_mut();
        known.take_if(|(other, _)| *other != query);
        let work_out =
            || (query.clone(), history.ranks(simulation, row, query.1.clone(), &query.2).into());
        Some(known.get_or_insert_with(work_out).1.clone())
    }

    pub(super) fn follow_key(&self, selection: Selection) -> Option<Focus> {
        let Goal::Ranking(Ranking { batch, n, k, .. }) = self.program.goal else { return None };
        let (Some(simulation), Some(history)) = (&self.simulation, self.history()) else {
            return Some(Focus::Untraced(
                "Without values, a key's way through the network is not known.",
            ));
        };
        let (row, element) = match selection {
            Selection::Input(SeenIndex(index)) if index < batch * n => {
                (BatchRow(index / n), Place(index % n))
            }
            Selection::Output(SeenIndex(index)) if index < batch * k => {
                let row = BatchRow(index / k);
                let past_the_last = RoundIndex(self.program.swaps().count());
                (row, history.element_before(past_the_last, row, Place(index % k)))
            }
            Selection::Wire { rounds: 0, row, place } if row.0 < batch && place.0 < n => {
                (row, place)
            }
            Selection::Wire { rounds, row, place } if row.0 < batch && rounds > 0 => {
                self.program
                    .swaps()
                    .nth(rounds - 1)
                    .filter(|(_, swap)| place.0 < swap.round.arrangement.live / batch)?;
                (row, history.element_after(RoundIndex(rounds - 1), row, place))
            }
            _ => return None,
        };
        Some(Focus::Key(history.journey(simulation, row, element)))
    }
}
