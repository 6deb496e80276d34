//! A chain of calls as tensors that narrow and widen again, above the call that is running.

mod likeliest;

use super::view::{Picture, PicturePart, View};
use super::{Panel, Subject, map, network, partials, ribbon};
use crate::core::program::Goal;
use crate::present::explain::captions::layer as words;
use likeliest::Likeliest;

pub struct LayerView;

impl View for LayerView {
    fn shows_one_group(&self) -> bool {
        false
    }

    fn picture<'a>(&self, subject: &Subject<'a>) -> Picture<'a> {
        let mut of_call = view_of(&subject.study.routine.goal).picture(subject);
        if let Some(likeliest) = Likeliest::of(subject) {
            // The words take the place of the chip, and come last so that they always have room.
            of_call.keep_only(Panel::CloseUp);
            of_call.caption = likeliest.caption(of_call.caption);
            of_call.details.push(PicturePart::new(Panel::Tensors, likeliest.block(subject)));
        }
        let Subject { whole, whole_step, study, .. } = *subject;
        Picture {
            caption: words::caption(whole, study.index, whole_step, of_call.caption),
            overview: Some(PicturePart::new(Panel::Plan, ribbon::ribbon(subject))),
            details: of_call.details,
        }
    }
}

/// The view that shows most of one kind of call.
pub fn view_of(goal: &Goal) -> &'static dyn View {
    match goal {
        Goal::Fold(_) => &partials::PartialsView,
        Goal::Ranking(_) => &network::NetworkView,
        Goal::Map(_) => &map::MapView,
    }
}
