//! The comparisons of the present round, one at a time.

use super::network::{Key, RowNetwork};
use crate::core::index::Place;
use crate::core::ipu::Tile;
use crate::core::sim::Moment;
use itertools::Itertools;

/// Two keys that a tile compares, or one that has no partner in this round.
pub struct Meeting<'a> {
    pub tile: Tile,
    /// In order of place.
    pub entrants: Vec<Entrant<'a>>,
    /// The place that gets the larger key. It is `None` for a key on its own.
    pub larger: Option<Place>,
}

/// What happens to the key at one place in the present round.
#[derive(Clone, Copy, Debug)]
pub struct Entrant<'a> {
    pub place: Place,
    /// `None` if the plan has no values.
    pub key: Option<Key<'a>>,
    /// The tile that holds it before the exchange.
    pub sender: Tile,
    /// Its place once it has been compared. Without values, it is taken not to move.
    pub after: Place,
    /// Whether the round then discards it.
    pub is_dropped: bool,
}

impl<'a> Meeting<'a> {
    pub fn at(network: &RowNetwork<'a>, place: Place) -> Self {
        let index = network.now.round;
        let round = network.this_round();
        let pair = round.pair_of(place);
        let entrant = |place| {
            let after = network.keys.map_or(place, |keys| keys.across(index, place));
            Entrant {
                place,
                key: network.key_at(Moment::Before(index), place),
                sender: network.sender(place),
                after,
                is_dropped: round.survivor(after).is_none(),
            }
        };
        let places = pair.map_or(vec![place], |pair| vec![pair.first, pair.second]);
        Self {
            tile: round.tile(place),
            entrants: places.into_iter().map(entrant).collect(),
            larger: pair.map(|pair| pair.larger()),
        }
    }

    /// The meeting at a place, and then some nearby, up to `most` in all. If any nearby pair does
    /// the opposite of the first, swapping where that stays, then the second is such a pair.
    pub fn around(network: &RowNetwork<'a>, place: Place, most: usize) -> Vec<Self> {
        const SEARCHED: usize = 128;
        let round = network.this_round();
        let all = round.pairing.comparisons();
        let own = round.pairing.comparison_of(place.0).map(|(comparison, _)| comparison);
        let later = own.map_or(all, |own| own + 1)..all;
        let earlier = (0..own.unwrap_or(all)).rev();
        let nearby = later.interleave(earlier).take(SEARCHED);
        let mut places = nearby.map(|comparison| round.pair(comparison).first).collect_vec();

        let swaps = |at| network.keys.is_some_and(|keys| keys.across(network.now.round, at) != at);
        // A tie would not show why it does the opposite.
        let contrasts =
            |&other: &Place| swaps(other) != swaps(place) && !Self::at(network, other).is_tie();
        if let Some(contrast) = places.iter().position(contrasts) {
            places[..=contrast].rotate_right(1);
        }
        [place].into_iter().chain(places).take(most).map(|at| Self::at(network, at)).collect()
    }

    pub fn swaps(&self) -> bool {
        self.entrants[0].after != self.entrants[0].place
    }

    pub fn is_tie(&self) -> bool {
        let values = self.entrants.iter().filter_map(|entrant| Some(entrant.key?.value));
        values.tuple_windows().any(|(first, second)| first == second)
    }

    /// The entrant at one of its places, and that entrant's partner.
    pub fn seen_from(&self, place: Place) -> (Entrant<'a>, Option<Entrant<'a>>) {
        match self.entrants[..] {
            [first, second] if second.place == place => (second, Some(first)),
            _ => (self.entrants[0], self.entrants.get(1).copied()),
        }
    }
}
