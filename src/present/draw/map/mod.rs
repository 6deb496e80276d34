//! An element-wise step: the chip, and one tile's arithmetic with its real values.

mod close_up;

use super::layout::{Width, text};
use super::parts::ChipMap;
use super::sizes::TextSize;
use super::view::{Picture, PicturePart, View};
use super::{Panel, Subject, tiles};
use crate::core::program::Goal;
use crate::core::study::{Focus, MapReads};
use crate::present::explain::Caption;
use crate::present::explain::captions::{self, map as words};

pub struct MapView;

impl View for MapView {
    fn shows_one_group(&self) -> bool {
        true
    }

    fn picture<'a>(&self, subject: &Subject<'a>) -> Picture<'a> {
        let (Goal::Map(goal), Some(reading)) = (&subject.study.routine.goal, reading(subject))
        else {
            let quiet = subject.medium.theme.quiet(TextSize::BODY);
            let caption = captions::any_step(subject.study, subject.step);
            return Picture::whole(caption, text(captions::plan::idle(subject.study), quiet));
        };
        let (caption, map) = on_chip(subject, &reading);
        let close_up = close_up::close_up(subject, goal, reading);
        let details = vec![
            PicturePart::new(Panel::Chip, tiles::titled(map)),
            PicturePart::new(Panel::CloseUp, close_up).with_width(Width::Shares(1.2)),
        ];
        Picture { caption, overview: None, details }
    }
}

/// The followed output, or the first on a selected tile. It is `None` unless the subject is a map
/// that has outputs.
pub fn reading(subject: &Subject) -> Option<MapReads> {
    let routine = &subject.study.routine;
    let Goal::Map(goal) = &routine.goal else { return None };
    let port = &routine.outputs[0];
    let on_selected_tile = match *subject.focus {
        Focus::Tile(tile) => port.mapping.element_at(tile, Default::default()),
        _ => None,
    };
    let followed = subject.chain.as_ref().and_then(|chain| chain.at(subject.result()));
    let output = on_selected_tile.map(|stored| port.view.seen(stored)).or(followed);
    (port.elements() > 0).then(|| subject.study.reading(goal, output.unwrap_or_default()))
}

/// The step in words, and on the map of the chip.
pub fn on_chip<'a>(subject: &Subject<'a>, reading: &MapReads) -> (Caption, ChipMap<'a>) {
    let followed = (!subject.medium.omits.path).then_some(reading);
    let caption = words::caption(subject.result(), subject.study, subject.step, followed);
    (caption, tiles::of_map(subject, followed))
}
