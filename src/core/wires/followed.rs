//! The one key that every view of a network follows.

use super::network::RowNetwork;
use crate::core::index::Place;
use crate::core::sim::{Journey, Moment};
use crate::core::study::Focus;

pub struct FollowedKey {
    /// `None` if the plan has no values.
    pub journey: Option<Journey>,
    /// Whether it is followed because it is the best key of its row.
    pub is_winner: bool,
    /// The selected key, if an earlier round has discarded it.
    pub knocked_out: Option<Journey>,
    /// Its place as the present round begins. Without values, this is just a place to look at.
    pub before: Place,
}

impl FollowedKey {
    /// The selected key while it lasts, or a key on the selected tile, or else the winner.
    ///
    /// Where the outcome is hidden, the row's first key stands in for the winner, and once that has
    /// been discarded, whichever key has the first place.
    pub fn new(network: &RowNetwork, focus: &Focus, hides_outcome: bool) -> Self {
        let round = network.now.round;
        let lasts = |journey: &Journey| round.0 < journey.places.len();
        let (selected, place_on_tile) = match focus {
            Focus::Key(journey) => (Some(journey), None),
            Focus::Tile(tile) => (None, network.this_round().first_place_on(*tile)),
            _ => (None, None),
        };
        let mut is_winner = false;
        let journey = network.keys.map(|keys| {
            let at = |place| keys.journey(keys.element_at(Moment::Before(round), place));
            match (selected, place_on_tile) {
                (Some(journey), _) if lasts(journey) => journey.clone(),
                (_, Some(place)) => at(place),
                _ if hides_outcome => {
                    Some(keys.journey(Place(0))).filter(lasts).unwrap_or_else(|| at(Place(0)))
                }
                _ => {
                    is_winner = true;
                    Journey::clone(&keys.winner())
                }
            }
        });
        let unmoved = place_on_tile.unwrap_or_default();
        let (before, _) = journey.as_ref().map_or((unmoved, unmoved), |it| it.places[round.0]);
        let knocked_out = selected.filter(|journey| !lasts(journey)).cloned();
        Self { journey, is_winner, knocked_out, before }
    }

    /// Where it began in its row.
    pub fn element(&self) -> Option<Place> {
        self.journey.as_ref().map(|journey| journey.element)
    }
}
