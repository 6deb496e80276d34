//! One batch row of a bitonic network: the whole of it, the chip, and a few of the present round's
//! comparisons. One key is followed through all three.

mod axis;
mod bars;
mod cards;
mod close_up;
mod diagram;
mod funnel;
mod key_cell;
mod row;
mod runs;
mod tiles;
mod wires;

pub(super) use cards::cards_or_map;
pub(super) use close_up::close_up;
pub(super) use diagram::diagram;
pub(super) use row::ShownRow;

use super::layout::{Width, text};
use super::sizes::TextSize;
use super::view::{Picture, PicturePart, View};
use super::{Panel, Subject};
use crate::present::explain::captions;

pub struct NetworkView;

impl View for NetworkView {
    fn shows_one_group(&self) -> bool {
        true
    }

    fn picture<'a>(&self, subject: &Subject<'a>) -> Picture<'a> {
        let Some(row) = ShownRow::of(subject) else {
            let quiet = subject.medium.theme.quiet(TextSize::BODY);
            let why_not = text(captions::plan::idle(subject.study), quiet);
            return Picture::whole(captions::plan::whole(subject.whole), why_not);
        };
        let overview = if row.has_few_wires() { wires::wires(&row) } else { funnel::titled(&row) };
        let mut details = Vec::new();
        if subject.state.panel == Some(Panel::Runs) {
            details.push(PicturePart::new(Panel::Runs, runs::runs(&row)));
        }
        if row.has_details() {
            // The Chip view has room for a few keys on their tiles, and the cards name those tiles.
            if !row.has_few_wires() || subject.state.panel == Some(Panel::Chip) {
                details.push(PicturePart::new(Panel::Chip, super::tiles::titled(tiles::map(&row))));
            }
            details.push(
                PicturePart::new(Panel::CloseUp, close_up(&row)).with_width(Width::Shares(1.7)),
            );
        }
        Picture {
            caption: row.caption(),
            overview: Some(PicturePart::new(Panel::Plan, overview)),
            details,
        }
    }
}
