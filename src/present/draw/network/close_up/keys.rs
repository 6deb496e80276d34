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
    pub(super) fn keys(&self, builder: &mut SceneBuilder, keys: RowKeys, badges: Badges) {
        let now = self.network.now;
        let scale = KeyScale::at(self.network, keys, Moment::Before(now.round));
        // The followed key passes in front of the others.
        let wires = self.excerpt.wires.iter();
        for wire in wires.sorted_by_key(|wire| wire.place == self.followed.before) {
            let Some(element) = wire.before else { continue };
            let place = wire.place;
            let landing = keys.across(now.round, place);
            if self.columns.shows_exchange && now.progress != Progress::Waiting {
                self.trace(builder, badges, self.left(place), element);
            }
            if now.has_compared() {
                self.trace(builder, badges, self.paired(place), element);
            } else {
                self.empty_slot(builder, self.paired(place));
            }
            if self.columns.shows_compare {
                self.empty_slot(builder, self.compared(place));
            }

            let (from, to) = match now.progress {
                Progress::Waiting => (self.left(place), self.left(place)),
                Progress::Exchanging => (self.left(place), self.paired(place)),
                Progress::Comparing => (self.paired(place), self.compared(landing)),
                Progress::Finished => (self.compared(landing), self.compared(landing)),
            };
            let shapes = badges.coloured(builder, &scale, to, element);
            if now.has_compared() && self.excerpt.wire(landing).survivor.is_none() {
                badges.discard(builder, shapes, Line::new(from, to), element);
            } else {
                builder.slide(shapes, from - to, turn(from, to), Opacity::SOLID);
            }
            answer_for(builder, self.network, badges.rect(to), element);
        }
    }

    /// Where a key has been.
    fn trace(&self, builder: &mut SceneBuilder, badges: Badges, centre: Point, element: Place) {
        builder.extend(badges.plain(builder, centre, element));
        answer_for(builder, self.network, badges.rect(centre), element);
    }

    fn empty_slot(&self, builder: &mut SceneBuilder, centre: Point) {
        let rect = Rect::from_center_size(centre, self.slot);
        builder.boxed(rect, Radius::CELL, None, builder.theme.line.stroke(Weight::THIN));
    }

    /// Without values, keys are named by their places, and the results by their sizes.
    pub(super) fn unknown_keys(&self, builder: &mut SceneBuilder) {
        for wire in &self.excerpt.wires {
            let place = wire.place;
            let name = [format!("key at {}", count(place)), count(place)];
            if self.columns.shows_exchange {
                self.named_slot(builder, self.left(place), &name);
            }
            self.named_slot(builder, self.paired(place), &name);
            if self.columns.shows_compare {
                let outcome = match self.network.this_round().pair_of(place) {
                    Some(pair) if pair.larger() == place => "the larger",
                    Some(_) => "the smaller",
                    None => "unchanged",
                };
                self.named_slot(builder, self.compared(place), &[outcome.into()]);
            }
        }
    }

    fn named_slot(&self, builder: &mut SceneBuilder, centre: Point, names: &[String]) {
        let theme = builder.theme;
        let rect = Rect::from_center_size(centre, self.slot);
        builder.boxed(rect, Radius::CELL, Some(theme.paper), theme.line.stroke(Weight::THIN));
        builder.label(rect, names, builder.quiet(TextSize::SMALL).centred());
    }
}
