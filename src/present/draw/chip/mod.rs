//! Where the data lies: the tensors, beside the tiles that hold them. A few tiles are cards of real
//! values, and many are the map that Partials has too.

mod cards;
mod quantity;
mod tensor;

use super::followed::Followed;
use super::layout::{Block, Width};
use super::view::{Part, Picture, View};
use super::{Panel, Subject, tiles};
use crate::core::program::Goal;
use crate::present::explain::{Caption, captions};
use quantity::Quantity;
use tensor::FollowedElements;

pub struct Chip;

impl View for Chip {
    fn shows_one_group(&self) -> bool {
        true
    }

    fn picture<'a>(&self, subject: &Subject<'a>) -> Picture<'a> {
        let followed = match &subject.study.routine.goal {
            Goal::Fold(fold) => Followed::of(subject, fold),
            _ => None,
        };
        let (caption, tiles) = match (Quantity::chosen(subject), &followed) {
            (Some(quantity), _) => (quantity.caption(), quantity.map(subject)),
            (None, Some(followed)) => (followed.caption(), cards::or_map(followed)),
            (None, None) => any_step(subject),
        };
        let elements = match &followed {
            Some(followed) => FollowedElements::of_fold(followed),
            None => FollowedElements::of_selection(subject),
        };
        let details = vec![
            Part::new(Panel::Tensors, tensor::both(subject, elements)),
            Part::new(Panel::Chip, tiles).with_width(Width::Shares(tensor::tiles_share(subject))),
        ];
        Picture { caption, overview: None, details }
    }
}

fn any_step<'a>(subject: &Subject<'a>) -> (Caption, Block<'a>) {
    (captions::any_step(subject.study, subject.step), tiles::titled(tiles::of_step(subject)))
}
