//! The key that the picture follows.

use super::Network;
use crate::core::index::{Place, RoundIndex};
use crate::core::ipu::Tile;
use crate::core::sim::Journey;
use crate::core::study::Focus;

pub struct Followed {
    /// The selected key while it lasts, and otherwise the winner. Nothing if there are no values,
    /// or if the winner is not to be given away.
    pub journey: Option<Journey>,
    pub is_selected: bool,
    /// The selected key, if an earlier round has discarded it.
    pub knocked_out: Option<Journey>,
    /// Its place as the present round begins. Without values, this is just a place to look at.
    pub before: Place,
    /// Its place once the present round has compared.
    pub after: Place,
    /// The selected tile.
    pub tile: Option<Tile>,
}

impl Followed {
    pub fn new(network: &Network, focus: &Focus) -> Self {
        let RoundIndex(round) = network.now.round;
        let mut followed = Self {
            journey: None,
            is_selected: false,
            knocked_out: None,
            before: Place(0),
            after: Place(0),
            tile: None,
        };
        match focus {
            Focus::Key(journey) if round < journey.places.len() => {
                followed.journey = Some(journey.clone());
                followed.is_selected = true;
            }
            Focus::Key(journey) => followed.knocked_out = Some(journey.clone()),
            Focus::Tile(tile) => {
                followed.tile = Some(*tile);
                if let Some(places) = network.this_round().places_on(*tile).first() {
                    followed.before = Place(places.start);
                    followed.after = followed.before;
                }
            }
            _ => {}
        }
        if let Some(keys) = network.keys.filter(|_| !network.hides_outcome) {
            followed.journey.get_or_insert_with(|| Journey::clone(&keys.winner()));
        }
        if let Some(journey) = &followed.journey {
            (followed.before, followed.after) = journey.places[round];
        } else if let Some(keys) = network.keys {
            followed.after = keys.across(network.now.round, followed.before);
        }
        followed
    }

    pub fn element(&self) -> Option<Place> {
        self.journey.as_ref().map(|journey| journey.element)
    }

    /// Its place once the present step has run.
    pub fn place(&self, network: &Network) -> Place {
        if network.now.has_compared() { self.after } else { self.before }
    }

    pub fn name(&self, network: &Network) -> &'static str {
        if self.is_selected {
            "the selected key"
        } else if network.discards() {
            "the winner"
        } else if network.ranking.largest {
            "the largest key"
        } else {
            "the smallest key"
        }
    }
}
