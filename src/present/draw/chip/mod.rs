//! Where the data lies: the tensors, beside the tiles that hold them. A few tiles are cards of real
//! values, and many are the map that Partials has too.

mod cards;
mod quantity;
mod tensor;

use super::followed::Followed;
use super::layout::{Block, Width, column};
use super::network::{self, ShownRow};
use super::sizes::Space;
use super::view::{Picture, PicturePart, View};
use super::{Panel, Subject, map, tiles};
use crate::core::program::Goal;
use crate::core::study::MapReads;
use crate::present::explain::{Caption, captions};
use quantity::Quantity;
use tensor::FollowedElements;

pub struct ChipView;

impl View for ChipView {
    fn shows_one_group(&self) -> bool {
        true
    }

    fn picture<'a>(&self, subject: &Subject<'a>) -> Picture<'a> {
        let followed = match &subject.study.routine.goal {
            Goal::Fold(fold) => Followed::of(subject, fold),
            _ => None,
        };
        let row = ShownRow::of(subject);
        let reading = map::reading(subject);
        let (caption, tiles) = match (Quantity::chosen(subject), &followed, &row) {
            (Some(quantity), ..) => (quantity.caption(), quantity.map(subject)),
            (None, Some(followed), _) => (followed.caption(), cards::or_map(followed)),
            (None, None, Some(row)) => (row.caption(), network::cards_or_map(row)),
            (None, None, None) => any_step(subject, reading.as_ref()),
        };
        let elements = match (&followed, &row) {
            (Some(followed), _) => FollowedElements::of_fold(followed),
            (None, Some(row)) => FollowedElements::of_key(row),
            (None, None) => reading.as_ref().map(FollowedElements::of_map).unwrap_or_default(),
        };
        // A map has no room for a network's keys, so a few of them are shown beside it.
        let keys = row.filter(|row| !row.has_few_wires() && row.has_details());
        let keys = keys.map(|row| network::close_up(&row));
        let tensors = [tensor::both(subject, elements)].into_iter().chain(keys);
        let details = vec![
            PicturePart::new(Panel::Tensors, column(Space::SECTION, tensors)),
            PicturePart::new(Panel::Chip, tiles)
                .with_width(Width::Shares(tensor::tiles_share(subject))),
        ];
        Picture { caption, overview: None, details }
    }
}

fn any_step<'a>(subject: &Subject<'a>, reading: Option<&MapReads>) -> (Caption, Block<'a>) {
    let (caption, chip) = match reading {
        Some(reading) => map::on_chip(subject, reading),
        None => (captions::any_step(subject.study, subject.step), tiles::of_step(subject)),
    };
    (caption, tiles::titled(chip))
}
