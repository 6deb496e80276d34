//! The keys of the close-up: in colour where they are now, and plain where they have been.

use super::CloseUp;
use crate::core::index::Place;
use crate::core::sim::Moment;
use crate::core::study::RowKeys;
use crate::core::words::count;
use crate::present::draw::Opacity;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::network::badge::{Badges, answer_for};
use crate::present::draw::network::marks::turn;
use crate::present::draw::network::model::{KeyScale, Progress};
use crate::present::draw::sizes::{Radius, TextSize, Weight};
use itertools::Itertools;
use kurbo::{Line, Point, Rect};

impl CloseUp<'_> {
    pub(super) fn keys(&self, sheet: &mut SceneBuilder, keys: RowKeys, badges: Badges) {
        let now = self.network.now;
        let scale = KeyScale::at(self.network, keys, Moment::Before(now.round));
        // The followed key passes in front of the others.
        let wires = self.excerpt.wires.iter();
        for wire in wires.sorted_by_key(|wire| wire.place == self.followed.before) {
            let Some(element) = wire.before else { continue };
            let place = wire.place;
            let landing = keys.across(now.round, place);
            if self.columns.shows_exchange && now.progress != Progress::Waiting {
                self.trace(sheet, badges, self.left(place), element);
            }
            if now.has_compared() {
                self.trace(sheet, badges, self.paired(place), element);
            } else {
                self.empty_slot(sheet, self.paired(place));
            }
            if self.columns.shows_compare {
                self.empty_slot(sheet, self.compared(place));
            }

            let (from, to) = match now.progress {
                Progress::Waiting => (self.left(place), self.left(place)),
                Progress::Exchanging => (self.left(place), self.paired(place)),
                Progress::Comparing => (self.paired(place), self.compared(landing)),
                Progress::Finished => (self.compared(landing), self.compared(landing)),
            };
            let shapes = badges.coloured(sheet, &scale, to, element);
            if now.has_compared() && self.excerpt.wire(landing).survivor.is_none() {
                badges.discard(sheet, shapes, Line::new(from, to), element);
            } else {
                sheet.slide(shapes, from - to, turn(from, to), Opacity::SOLID);
            }
            answer_for(sheet, self.network, badges.rect(to), element);
        }
    }

    /// Where a key has been.
    fn trace(&self, sheet: &mut SceneBuilder, badges: Badges, centre: Point, element: Place) {
        sheet.extend(badges.plain(sheet, centre, element));
        answer_for(sheet, self.network, badges.rect(centre), element);
    }

    fn empty_slot(&self, sheet: &mut SceneBuilder, centre: Point) {
        let rect = Rect::from_center_size(centre, self.slot);
        sheet.boxed(rect, Radius::CELL, None, sheet.theme.line.stroke(Weight::THIN));
    }

    /// Without values, keys are named by their places, and the results by their sizes.
    pub(super) fn unknown_keys(&self, sheet: &mut SceneBuilder) {
        for wire in &self.excerpt.wires {
            let place = wire.place;
            let name = [format!("key at {}", count(place)), count(place)];
            if self.columns.shows_exchange {
                self.named_slot(sheet, self.left(place), &name);
            }
            self.named_slot(sheet, self.paired(place), &name);
            if self.columns.shows_compare {
                let outcome = match self.network.this_round().pair_of(place) {
                    Some(pair) if pair.larger() == place => "the larger",
                    Some(_) => "the smaller",
                    None => "unchanged",
                };
                self.named_slot(sheet, self.compared(place), &[outcome.into()]);
            }
        }
    }

    fn named_slot(&self, sheet: &mut SceneBuilder, centre: Point, names: &[String]) {
        let theme = sheet.theme;
        let rect = Rect::from_center_size(centre, self.slot);
        sheet.boxed(rect, Radius::CELL, Some(theme.paper), theme.line.stroke(Weight::THIN));
        sheet.label(rect, names, sheet.quiet(TextSize::SMALL).centred());
    }
}
