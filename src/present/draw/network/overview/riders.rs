//! The keys on the wires: badges where they are now, and plain figures where they have been.

use super::plot::{Column, Plot};
use crate::core::index::{Place, RoundIndex};
use crate::core::scenario::Carry;
use crate::core::sim::Moment;
use crate::core::study::RowKeys;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::network::badge::{Badges, Tag, answer_for};
use crate::present::draw::network::marks::{SETTLING, turn};
use crate::present::draw::network::model::{Followed, KeyScale, Network, Progress};
use crate::present::draw::sizes::{Radius, Space, TextSize, Weight};
use crate::present::draw::{Opacity, Shape};
use itertools::Itertools;
use kurbo::{Line, Point, Rect, Size};

const INPUT: Moment = Moment::Before(RoundIndex(0));
const TALLEST_BADGE: f64 = 22.0;
/// With more wires than this in view, past keys are written only where runs are sorted.
const UNCROWDED_WIRES: usize = 16;

struct Riders<'a> {
    network: &'a Network<'a>,

    plot: &'a Plot,
    keys: RowKeys<'a>,
    badges: Badges<'a>,
}

/// Returns how the badges are tagged.
pub fn draw(
    builder: &mut SceneBuilder,
    network: &Network,
    followed: &Followed,
    plot: &Plot,
) -> Tag {
    let Some(keys) = network.keys else { return Tag::Absent };
    let has_keys = |column: &&Column| column.is_wired && column.holds_keys();
    let wired = plot.visible().iter().filter(has_keys).collect_vec();
    if wired.is_empty() {
        return Tag::Absent;
    }

    let round = network.now.round;
    let present = match network.now.progress {
        Progress::Waiting => plot.before(round),
        _ => plot.of_round(round),
    };
    let mut room = Size::new(f64::MAX, TALLEST_BADGE);
    let mut elements = Vec::new();
    for column in &wired {
        room.width = room.width.min(width_for_key(network, column));
        if column.moment == present.moment || column.moment == INPUT {
            room.height = room.height.min(column.pitch - Space::HAIR);
        }
        elements.extend(keys.elements_at(column.moment, &places_of(column)));
    }
    let elements = elements.into_iter().unique().collect_vec();
    let tags: &[Tag] =
        if network.carry() == Carry::Nothing { &[] } else { &[Tag::Beside, Tag::Brief] };
    let badges = Badges::fit(builder, network, followed, keys, &elements, room, tags);
    let riders = Riders { network, plot, keys, badges };

    for column in &wired {
        if column.rect.x0 < present.rect.x0 {
            riders.past(builder, column);
        }
    }
    if wired.iter().any(|column| column.moment == present.moment) {
        riders.present(builder, present);
    }
    if let Some(result) = plot.result()
        && wired.iter().any(|column| column.moment == result.moment)
        && network.has_reached(result.moment)
    {
        riders.result(builder, result);
    }
    badges.tag
}

fn width_for_key(network: &Network, column: &Column) -> f64 {
    let zone = column.key_zone().width();
    // The mark of a discard stands after the key.
    let margin = if network.discards() { Space::MEDIUM } else { Space::TIGHT };
    zone - margin.min(zone / 5.0)
}

fn places_of(column: &Column) -> Vec<Place> {
    column.places().map(Place).collect()
}

impl Riders<'_> {
    /// Each place in view, and the element that is there at a moment.
    fn occupants(&self, column: &Column, moment: Moment) -> Vec<(Place, Place)> {
        let places = places_of(column);
        let elements = self.keys.elements_at(moment, &places);
        places.into_iter().zip(elements).collect()
    }

    fn past(&self, builder: &mut SceneBuilder, column: &Column) {
        let now = self.network.now;
        if now.progress == Progress::Exchanging {
            // The keys that are about to be compared stand in front of their comparators.
            let reach = column.rest(Place(0)).x + self.badges.size.width / 2.0;
            let standing = self.badges.rect(self.paired(Place(0)));
            if reach > standing.x0 {
                return;
            }
        }
        if let Moment::After(round) = column.moment
            && self.network.round(round).pairing.distance > 1
            && column.places().len() > UNCROWDED_WIRES
        {
            return;
        }
        let size = (column.pitch - Space::HAIR).min(TextSize::LABEL);
        let style = builder.quiet(size).centred();
        let least = builder.least_text;
        let can_be_read =
            |text: &str| size >= least && style.width(text) < column.key_zone().width();
        for (place, element) in self.occupants(column, column.moment) {
            let centre = column.rest(place);
            let text = self.badges.key_text(element);
            if column.moment == INPUT {
                builder.extend(self.badges.plain(builder, centre, element));
            } else if !text.is_empty() && can_be_read(&text) {
                let ground = Rect::around(centre, style.width(&text) + Space::SMALL, size + 1.0);
                builder.boxed(ground, Radius::CARD, Some(builder.theme.paper), None);
                builder.text(centre, text, style);
            }
            answer_for(builder, self.network, self.badges.rect(centre), element);
        }
    }

    /// Where a key stands between the present round's exchange and its comparison.
    fn paired(&self, place: Place) -> Point {
        let column = self.plot.of_round(self.network.now.round);
        Point::new(column.lead_end() - self.badges.size.width / 2.0 - Space::HAIR, column.y(place))
    }

    fn present(&self, builder: &mut SceneBuilder, column: &Column) {
        let network = self.network;
        let round = network.now.round;
        let moment = match network.now.progress {
            Progress::Exchanging => Moment::Before(round),
            _ => column.moment,
        };
        let scale = KeyScale::at(network, self.keys, moment);
        for (place, element) in self.occupants(column, moment) {
            let (from, to) = match network.now.progress {
                Progress::Waiting | Progress::Finished => (column.rest(place), column.rest(place)),
                Progress::Exchanging => {
                    (self.plot.before(round).rest(network.source(round, place)), self.paired(place))
                }
                Progress::Comparing => {
                    (self.paired(self.keys.across(round, place)), column.rest(place))
                }
            };
            let mut shapes = self.badge(builder, &scale, to, element);
            let is_sent = network.now.progress == Progress::Exchanging
                && network.tile(moment, place) != network.tile(column.moment, place);
            if is_sent {
                let stroke = builder.theme.exchange.stroke(Weight::BOLD);
                let rect = self.badges.rect(to);
                shapes.push(Shape::Box { rect, radius: Radius::CELL, fill: None, stroke });
            }
            let is_discarded =
                network.now.has_compared() && network.round(round).survivor(place).is_none();
            if is_discarded {
                self.badges.discard(builder, shapes, Line::new(from, to), element);
            } else {
                builder.slide(shapes, from - to, turn(from, to), Opacity::SOLID);
            }
        }
    }

    fn result(&self, builder: &mut SceneBuilder, column: &Column) {
        let scale = KeyScale::at(self.network, self.keys, Moment::After(self.network.now.round));
        for (place, element) in self.occupants(column, column.moment) {
            let shapes = self.badge(builder, &scale, column.rest(place), element);
            if self.network.now.progress == Progress::Comparing {
                builder.fade(shapes, SETTLING, Opacity::APPEARS);
            } else {
                builder.extend(shapes);
            }
        }
    }

    fn badge(
        &self,
        builder: &mut SceneBuilder,
        scale: &KeyScale,
        centre: Point,
        element: Place,
    ) -> Vec<Shape> {
        answer_for(builder, self.network, self.badges.rect(centre), element);
        self.badges.coloured(builder, scale, centre, element)
    }
}
