//! A fold from its input to its output: the whole funnel, the chip, and one piece with its real values.

mod close_up;
mod excerpt;
mod table;

use super::followed::Followed;
use super::layout::{Width, column, heading};
use super::sizes::Space;
use super::view::{Picture, PicturePart, View};
use super::{Panel, Subject, plan, tiles};
use crate::core::program::Goal;
use crate::present::explain::captions;

pub struct PartialsView;

impl View for PartialsView {
    fn shows_one_group(&self) -> bool {
        true
    }

    fn picture<'a>(&self, subject: &Subject<'a>) -> Picture<'a> {
        let followed = match &subject.study.routine.goal {
            Goal::Fold(fold) => Followed::of(subject, fold),
            _ => None,
        };
        let Some(followed) = followed else {
            return Picture::whole(captions::plan::whole(subject.whole), plan::diagram(subject));
        };
        let scale = captions::plan::scale(followed.counts());
        let name = heading(subject.medium.theme, captions::plan::NAME, &scale);
        let name = (!subject.medium.omits.legend).then_some(name);
        let funnel = plan::funnel(subject, followed.fold, Some(followed.clone()));
        let close_up = if followed.is_copying() {
            tiles::after_copy(&followed)
        } else {
            close_up::close_up(&followed)
        };
        Picture {
            caption: followed.caption(),
            overview: Some(PicturePart::new(
                Panel::Plan,
                column(Space::TIGHT, name.into_iter().chain([funnel])),
            )),
            details: vec![
                PicturePart::new(Panel::Chip, tiles::titled(tiles::of_fold(&followed))),
                PicturePart::new(Panel::CloseUp, close_up).with_width(Width::Shares(1.1)),
            ],
        }
    }
}
