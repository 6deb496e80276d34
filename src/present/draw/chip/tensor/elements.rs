//! Which elements of the tensors the followed value belongs to.

use crate::core::index::SeenIndex;
use crate::core::sim::Fate;
use crate::core::study::MapReads;
use crate::present::draw::followed::Followed;
use crate::present::draw::network::ShownRow;

/// Where the followed value lies in the tensors. Elements are counted through the whole group.
#[derive(Clone, Copy, Default)]
pub struct FollowedElements {
    pub input: Option<SeenIndex>,
    pub output: Option<SeenIndex>,
    /// Whether the input has gone into a total, which is followed in its place.
    pub is_input_spent: bool,
}

impl FollowedElements {
    pub fn of_fold(followed: &Followed) -> Self {
        if !followed.is_marked() {
            return Self::default();
        }
        let first = &followed.route.hops[0];
        let operand = followed.subject.study.routine.operand();
        let input = first.operand().and_then(|it| operand.element_in(it.origin));
        Self { input, output: Some(first.column.output), is_input_spent: followed.place > 0 }
    }

    pub fn of_map(reading: &MapReads) -> Self {
        let input = Some(reading.arguments[0].element);
        Self { input, output: Some(reading.output), is_input_spent: false }
    }

    /// A network's followed key. Its place in the result is marked once the network has put it there.
    pub fn of_key(row: &ShownRow) -> Self {
        let Some(journey) = row.followed.journey.as_ref().filter(|_| row.is_marked()) else {
            return Self::default();
        };
        let network = &row.network;
        let ranking = network.ranking;
        let output = match journey.fate {
            Fate::Ranked(place) if network.rounds_done() == network.rounds.len() => {
                Some(ranking.output_rows().element(journey.row, place))
            }
            _ => None,
        };
        Self {
            input: Some(ranking.input_rows.element(journey.row, journey.element)),
            output,
            is_input_spent: false,
        }
    }
}
