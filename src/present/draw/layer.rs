//! A chain of calls as tensors that narrow and widen again, above the call that is running.

use super::view::{Part, Picture, View};
use super::{Panel, Subject, map, network, partials, ribbon};
use crate::core::program::Goal;
use crate::present::explain::captions::layer as words;

pub struct Layer;

impl View for Layer {
    fn shows_one_group(&self) -> bool {
        false
    }

    fn picture<'a>(&self, subject: &Subject<'a>) -> Picture<'a> {
        let of_call = view_of(&subject.study.routine.goal).picture(subject);
        let Subject { whole, whole_step, study, .. } = *subject;
        Picture {
            caption: words::caption(whole, study.index, whole_step, of_call.caption),
            overview: Some(Part::new(Panel::Plan, ribbon::ribbon(subject))),
            details: of_call.details,
        }
    }
}

/// The view that shows most of one kind of call.
pub fn view_of(goal: &Goal) -> &'static dyn View {
    match goal {
        Goal::Fold(_) => &partials::Partials,
        Goal::Ranking(_) => &network::Network,
        Goal::Map(_) => &map::Map,
    }
}
