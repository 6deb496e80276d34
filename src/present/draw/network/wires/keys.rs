//! The keys on the wires: as they came in, and as they stand now.

use super::frame::Wires;
use crate::core::index::Place;
use crate::core::sim::Moment;
use crate::core::wires::{Key, RoundState};
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::network::row::key_hit;
use crate::present::draw::sizes::{Space, TextSize};
use crate::present::draw::{Colour, Opacity, Shape, TextStyle};
use crate::present::explain::captions::network::labels;
use kurbo::{Point, Rect};

impl Wires<'_, '_> {
    fn key_cell(
        &self,
        builder: &mut SceneBuilder,
        key: Key,
        at: Point,
        fill: Colour,
    ) -> Vec<Shape> {
        let theme = builder.theme;
        let rect = Rect::from_center_size(at, self.cell);
        let fill = match fill {
            _ if self.row.is_followed(key) => theme.followed,
            _ if self.row.is_textbook() => theme.paper,
            _ => fill,
        };
        builder.add_hit(key_hit(rect, key));
        self.lettering.cell(rect, fill, Some(key.value))
    }

    pub fn draw_inputs(&self, builder: &mut SceneBuilder) {
        let theme = builder.theme;
        let network = &self.row.network;
        let fill =
            if network.now.progress == RoundState::Waiting { theme.held } else { theme.card };
        for (element, &y) in self.heights[0].iter().enumerate() {
            let Some(key) = network.key(Place(element)) else { return };
            let cell = self.key_cell(builder, key, Point::new(self.input_x(), y), fill);
            builder.extend(cell);
            let x1 = self.input_x() - self.cell.width / 2.0 - Space::SMALL;
            let room = Rect { x0: self.room.x0, x1, ..Rect::from_center_size((x1, y), self.cell) };
            if key.word.is_some() {
                builder.label(room, &[labels::key_tag(key)], theme.quiet(TextSize::LABEL).at_end());
            }
        }
    }

    /// The keys where they are now. While a round compares, they cross its arrows.
    pub fn draw_keys(&self, builder: &mut SceneBuilder) {
        let theme = builder.theme;
        let network = &self.row.network;
        let Some(keys) = network.keys else { return };
        let index = network.now.round;
        let round = network.this_round();
        let heights = &self.heights[index.0];
        let start_x = self.axis.over(round.step.previous().alone(), self.room).center().x;
        for after in (0..heights.len()).map(Place) {
            let place = if network.now.has_compared() { keys.across(index, after) } else { after };
            let Some(key) = network.key_at(Moment::Before(index), place) else { continue };
            let is_dropped = network.now.has_compared() && round.survivor(after).is_none();
            let fill = if is_dropped {
                theme.card
            } else if self.changes_tile(place) {
                theme.exchange.mix(theme.paper, 0.45)
            } else {
                theme.held
            };
            let is_playing = self.row.marked_step() == Some(round.step);
            if is_dropped && !is_playing {
                continue;
            }
            let at = Point::new(self.keys_x(), heights[after.0]);
            let cell = self.key_cell(builder, key, at, fill);
            if is_playing {
                let opacity = Opacity { before: 1.0, after: if is_dropped { 0.45 } else { 1.0 } };
                builder.slide(cell, Point::new(start_x, heights[place.0]) - at, 0.0..0.3, opacity);
            } else {
                builder.extend(cell);
            }
            let is_result = !is_dropped && network.rounds_done() == network.rounds.len();
            if is_result && !self.row.is_textbook() {
                let x0 = at.x + self.cell.width / 2.0 + Space::SMALL;
                let room = Rect { x0, x1: self.room.x1, ..Rect::from_center_size(at, self.cell) };
                builder.label(room, &[labels::key_tag(key)], theme.quiet(TextSize::LABEL));
            }
        }
    }

    fn changes_tile(&self, place: Place) -> bool {
        let network = &self.row.network;
        network.now.progress == RoundState::Exchanging
            && network.sender(place) != network.this_round().tile(place)
    }

    pub fn draw_heads(&self, builder: &mut SceneBuilder, mut room: Rect) {
        let theme = builder.theme;
        let network = &self.row.network;
        let round = network.this_round();
        let style = theme.quiet(TextSize::LABEL).centred();
        let y = room.center().y;
        let mut write = |room: Rect, x: f64, words: String, style: TextStyle| {
            let half = style.width(&words) / 2.0;
            let x = x.min(room.x1 - half).max(room.x0 + half);
            builder.label(
                Rect::around((x, y), 2.0 * half + 1.0, room.height())
                    .intersect(room.inflate(1.0, 0.0)),
                &[words],
                style,
            )
        };
        if let Some(input) = write(room, self.input_x(), labels::INPUT.into(), style.bold()) {
            room.x0 = input.x1 + Space::SMALL;
        }
        if let Some(result) = write(room, self.result_x(), labels::result(network), style.bold()) {
            room.x1 = result.x0 - Space::SMALL;
        }
        let moving =
            (0..round.pairing.live).filter(|&place| self.changes_tile(Place(place))).count();
        let dropped = round.pairing.live - round.survivors();
        if moving > 0 {
            let style = style.bold().coloured(theme.legible(theme.exchange));
            write(room, self.keys_x(), labels::changing_tile(moving), style);
        } else if dropped > 0 && self.row.marked_step() == Some(round.step) {
            let style = style.bold().coloured(theme.legible(theme.compute));
            write(room, self.keys_x(), labels::dropped(dropped), style);
        }
    }
}
