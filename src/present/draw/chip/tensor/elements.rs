//! Which elements of the tensors the followed value belongs to.

use crate::core::index::SeenIndex;
use crate::core::program::Goal;
use crate::core::sim::Fate;
use crate::core::study::Focus;
use crate::present::draw::Subject;
use crate::present::draw::followed::Followed;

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

    /// The selected key of a network, if there is one.
    pub fn of_selection(subject: &Subject) -> Self {
        let (Focus::Key(journey), Goal::Ranking(ranking)) =
            (&*subject.focus, &subject.study.routine.goal)
        else {
            return Self::default();
        };
        let output = match journey.fate {
            Fate::Ranked(place) => Some(ranking.output_rows().element(journey.row, place)),
            Fate::KnockedOut { .. } => None,
        };
        Self {
            input: Some(ranking.input_rows.element(journey.row, journey.element)),
            output,
            is_input_spent: false,
        }
    }
}
