//! A few wires of the present round: one place, its partner, and the pairs beside theirs.

use super::{Network, Pair, RowRound};
use crate::core::index::Place;
use crate::core::ipu::Tile;
use crate::core::sim::Moment;

pub struct Excerpt {
    /// In order of place.
    pub wires: Vec<Wire>,
    /// The same places, as the tiles compare them.
    pub meetings: Vec<Meeting>,
}

/// What happens at one place in the present round.
#[derive(Clone, Copy, Debug)]
pub struct Wire {
    pub place: Place,
    /// Where it lies before the exchange.
    pub sender: Tile,
    pub tile: Tile,
    /// The element that is here before the comparison, if there are values.
    pub before: Option<Place>,
    pub after: Option<Place>,
    /// Its number in the next round, unless it is discarded.
    pub survivor: Option<Place>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meeting {
    Pair(Pair),
    Idle(Place),
}

impl Excerpt {
    pub const MOST_WIRES: usize = 16;

    /// At most `most` wires, which is a power of two, so that they are whole blocks where they can be.
    pub fn around(network: &Network, place: Place, most: usize) -> Self {
        let meetings = meetings_around(network.this_round(), place, most);
        let mut places: Vec<_> = meetings.iter().flat_map(|meeting| meeting.places()).collect();
        places.sort();
        let wires = places.into_iter().map(|place| Wire::at(network, place)).collect();
        Self { wires, meetings }
    }

    /// Where one of its places comes among the wires.
    pub fn position(&self, place: Place) -> usize {
        self.wires.partition_point(|wire| wire.place < place)
    }

    pub fn wire(&self, place: Place) -> &Wire {
        &self.wires[self.position(place)]
    }
}

fn meetings_around(round: &RowRound, place: Place, most: usize) -> Vec<Meeting> {
    let comparisons = round.pairing.comparisons();
    let first_idle = round.pairing.left_position(comparisons);
    let all_idle = round.pairing.live - 2 * comparisons;

    let own = round.pairing.comparison_of(place.0).map(|(comparison, _)| comparison);
    let kept_for_idle = if own.is_some() { 0 } else { all_idle.min(most / 2) };
    let pairs = comparisons.min((most - kept_for_idle) / 2);
    let idle = all_idle.min(most - 2 * pairs);

    // Idle places come after every pair's first place, so the last pairs are their neighbours.
    let first_pair = group_start(own.unwrap_or(comparisons), pairs, comparisons);
    let own_idle = if own.is_some() { 0 } else { place.0 - first_idle };
    let idle_start = first_idle + group_start(own_idle, idle, all_idle);
    let pairs = (first_pair..first_pair + pairs).map(|pair| Meeting::Pair(round.pair(pair)));
    pairs.chain((idle_start..idle_start + idle).map(|at| Meeting::Idle(Place(at)))).collect()
}

/// The start of the group of `size` that holds an item, moved back if it would pass the end.
fn group_start(item: usize, size: usize, items: usize) -> usize {
    (item - item % size.max(1)).min(items - size)
}

impl Wire {
    pub fn at(network: &Network, place: Place) -> Self {
        let round = network.now.round;
        let element = |moment| network.keys.map(|keys| keys.element_at(moment, place));
        Self {
            place,
            sender: network.tile(Moment::Before(round), place),
            tile: network.tile(Moment::After(round), place),
            before: element(Moment::Before(round)),
            after: element(Moment::After(round)),
            survivor: network.round(round).survivor(place),
        }
    }

    pub fn is_sent(&self) -> bool {
        self.sender != self.tile
    }

    pub fn swaps(&self) -> bool {
        self.before != self.after
    }
}

impl Meeting {
    pub fn places(self) -> Vec<Place> {
        match self {
            Self::Pair(pair) => vec![pair.first, pair.second],
            Self::Idle(place) => vec![place],
        }
    }
}
