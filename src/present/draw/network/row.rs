//! What all the parts of a network's picture are drawn from.

use crate::core::index::{Place, StepNumber};
use crate::core::study::{Focus, Selection};
use crate::core::wires::{FollowedKey, Key, RowNetwork};
use crate::present::draw::{Colour, Hit, Omissions, Pick, Subject};
use crate::present::explain::Caption;
use crate::present::explain::captions::network::{self as words, labels};
use kurbo::Rect;
use std::rc::Rc;

/// The batch row that is shown, with its followed key.
pub struct ShownRow<'a> {
    pub subject: Subject<'a>,
    pub network: RowNetwork<'a>,
    pub followed: FollowedKey,
}

impl<'a> ShownRow<'a> {
    /// `None` if the plan compares nothing.
    pub fn of(subject: &Subject<'a>) -> Option<Rc<Self>> {
        let mut subject = subject.clone();
        let last = subject.study.routine.last_step();
        if subject.step == last && is_textbook(&subject) {
            subject.medium.marks_step = false;
        }
        let row = match &*subject.focus {
            Focus::Key(journey) => journey.row,
            _ => subject.state.row,
        };
        let step = if subject.medium.marks_step { subject.step } else { last };
        let network = RowNetwork::new(subject.study, row, step)?.labelled_by(subject.whole);
        let hides_outcome = subject.state.hides_outcome && subject.step < last;
        let followed = FollowedKey::new(&network, &subject.focus, hides_outcome);
        Some(Rc::new(Self { subject, network, followed }))
    }

    pub fn caption(&self) -> Caption {
        words::caption(&self.network, self.is_marked().then_some(&self.followed))
    }

    /// Whether the followed key is to be marked. A figure can leave its marks out.
    pub fn is_marked(&self) -> bool {
        !self.subject.medium.omits.path
    }

    pub fn is_followed(&self, key: Key) -> bool {
        self.is_marked() && self.followed.element() == Some(key.element)
    }

    /// Every key of the row, as it came in. There are none if the plan has no values.
    pub(super) fn values(&self) -> impl Iterator<Item = f64> {
        let elements = (0..self.network.ranking.n).map(Place);
        elements.filter_map(|element| Some(self.network.key(element)?.value))
    }

    /// Whether it is a figure of nothing but wires and comparators.
    pub(super) fn is_textbook(&self) -> bool {
        is_textbook(&self.subject)
    }

    /// Whether there is room to draw a wire for each key.
    pub fn has_few_wires(&self) -> bool {
        const MOST_WIRES: usize = 32;
        self.network.ranking.n <= MOST_WIRES
    }

    /// Whether the parts that are about one step belong in the picture. They would make a figure in
    /// a column longer than its page.
    pub fn has_details(&self) -> bool {
        let Subject { medium, state, .. } = self.subject;
        let is_wanted = state.panel.is_some() || !medium.is_column && !self.is_textbook();
        medium.marks_step && is_wanted
    }

    /// The step that is singled out, if any is.
    pub(super) fn marked_step(&self) -> Option<StepNumber> {
        self.subject.medium.marks_step.then_some(self.network.step)
    }

    /// The colour of that step, which step 0 does not have.
    pub(super) fn hue(&self) -> Option<Colour> {
        let step = self.network.study.routine.step(self.marked_step()?)?;
        Some(self.subject.medium.theme.of_step(step))
    }
}

fn is_textbook(subject: &Subject) -> bool {
    subject.medium.omits == Omissions { legend: true, reasons: true, path: true }
}

/// Makes a click on a key follow it.
pub fn key_hit(rect: Rect, key: Key) -> Hit {
    Hit::new(rect, labels::key_tip(key)).picking(Pick::select(Selection::Input(key.index)))
}
