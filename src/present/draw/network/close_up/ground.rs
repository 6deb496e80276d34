//! What the close-up's keys move over: tiles, the lines between them, and the labels.

use super::CloseUp;
use super::layout::BETWEEN;
use crate::core::index::Place;
use crate::core::ipu::Tile;
use crate::core::scenario::Carry;
use crate::core::study::Selection;
use crate::core::words::{count, plural};
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::network::badge::Tag;
use crate::present::draw::network::marks::{SETTLING, comparator, cross, ease, eased};
use crate::present::draw::network::model::{Meeting, Progress, Wire};
use crate::present::draw::sizes::{Radius, Space, TextSize, Weight};
use crate::present::draw::{Groups, Hit, Opacity, Pick};
use crate::present::explain::Jump;
use itertools::Itertools;
use kurbo::{Point, Rect, Vec2};

/// How far a card reaches past the keys on it.
const MARGIN: f64 = 3.0;
/// The room for a comparator, before the lines that swap.
const COMPARATOR_ROOM: f64 = 16.0;

impl CloseUp<'_> {
    pub(super) fn heads(&self, builder: &mut SceneBuilder, line: Rect, tag: Tag) {
        let theme = builder.theme;
        let columns = &self.columns;
        let quiet = builder.quiet(TextSize::SMALL);
        let above = |column: Rect| Rect { y0: line.y0, y1: line.y1 - Space::HAIR, ..column };
        let progress = self.network.now.progress;
        let step_style =
            |is_now: bool| if is_now { quiet.bold().coloured(theme.ink) } else { quiet };

        builder.label(above(columns.first_place), &["place"], quiet);
        builder.label(above(columns.last_place), &["place"], quiet.at_end());
        let key = match (tag, self.network.carry()) {
            (Tag::Brief, Carry::Values) => "key (carried)",
            (Tag::Brief, _) => "key [index]",
            _ => "",
        };
        let mut free = above(columns.paired.union(columns.tile));
        if columns.shows_exchange {
            let room = above(columns.exchange).inflate(self.slot.width / 2.0, 0.0);
            let style = step_style(progress == Progress::Exchanging).centred();
            let hue = builder.theme.exchange_name;
            let forms = [
                format!("exchange: {hue} lines change tile"),
                format!("exchange: {hue} is sent"),
                "exchange".into(),
            ];
            let head = builder.label(room, &forms, style).unwrap_or(room);
            let keys = Rect { x1: head.x0 - Space::SMALL, ..above(columns.sender) };
            if !key.is_empty() {
                builder.label(keys, &[key], quiet);
            }
            free.x0 = free.x0.max(head.x1 + Space::SMALL);
        } else if !key.is_empty()
            && let Some(head) = builder.label(above(columns.paired), &[key], quiet)
        {
            free.x0 = head.x1 + Space::SMALL;
        }
        if columns.shows_compare {
            let middle = columns.compare.center().x;
            let reach = (middle - free.x0).min(free.x1 - middle);
            let room = Rect::around((middle, free.center().y), 2.0 * reach, free.height());
            let style = step_style(progress == Progress::Comparing).centred();
            let forms = [
                "compare: the larger key goes to the arrowhead",
                "compare: larger to the arrowhead",
                "compare: arrow to larger",
                "compare and swap",
                "compare",
            ];
            builder.label(room, &forms, style);
        }
    }

    pub(super) fn ground(&self, builder: &mut SceneBuilder) {
        self.meeting_cards(builder);
        if self.columns.shows_exchange {
            self.sender_cards(builder);
            self.gaps(builder);
            self.routes(builder);
        }
        if self.columns.shows_compare {
            self.comparisons(builder);
        }
        self.places(builder);
    }

    fn sender_cards(&self, builder: &mut SceneBuilder) {
        let columns = &self.columns;
        let together =
            |one: &Wire, next: &Wire| one.sender == next.sender && one.place + 1 == next.place;
        for wires in self.excerpt.wires.chunk_by(together) {
            let top = self.left(wires[0].place).y;
            let bottom = self.left(wires[wires.len() - 1].place).y;
            let rect = Rect::new(columns.sender.x0, top, columns.left.x1 + MARGIN, bottom);
            let rect = rect.inflate(0.0, (self.rows.pitch - Space::HAIR) / 2.0);
            self.card(builder, rect, columns.sender, wires[0].sender);
        }
    }

    fn meeting_cards(&self, builder: &mut SceneBuilder) {
        let columns = &self.columns;
        let places =
            self.excerpt.meetings.iter().flat_map(|meeting| meeting.places()).collect_vec();
        let tile_of = |place: Place| self.excerpt.wire(place).tile;
        for places in places.chunk_by(|&one, &next| tile_of(one) == tile_of(next)) {
            let top = self.paired(places[0]).y;
            let bottom = self.paired(places[places.len() - 1]).y;
            let rect = Rect::new(columns.paired.x0 - MARGIN, top, columns.tile.x1, bottom);
            let rect = rect.inflate(0.0, (self.rows.pitch + BETWEEN - Space::TIGHT) / 2.0);
            self.card(builder, rect, columns.tile, tile_of(places[0]));
        }
    }

    /// A tile, named in one strip of its card.
    fn card(&self, builder: &mut SceneBuilder, rect: Rect, strip: Rect, tile: Tile) {
        let theme = builder.theme;
        builder.boxed(rect, Radius::CARD, Some(theme.card), theme.line.stroke(Weight::THIN));
        let name = Rect { y0: rect.y0, y1: rect.y1, ..strip };
        builder.label(name, &[tile.to_string()], builder.style(TextSize::SMALL).centred());
        let pick = Pick::Jump(Jump::select(Selection::Tile(tile)));
        builder
            .add_hit(Hit::new(name, tile.to_string()).picking(pick).lighting(Groups::tile(tile)));
        builder.highlight(Groups::tile(tile), builder.ring_shapes(rect));
        if self.followed.tile == Some(tile) {
            builder.ring(rect);
        }
    }

    fn gaps(&self, builder: &mut SceneBuilder) {
        let strip = self.columns.first_place.union(self.columns.left);
        for (above, below) in self.excerpt.wires.iter().tuple_windows() {
            let skipped = below.place.0 - above.place.0 - 1;
            if skipped > 0 {
                let y = self.left(above.place).midpoint(self.left(below.place)).y;
                let room = Rect::around((strip.center().x, y), strip.width(), TextSize::LABEL);
                let places = plural(skipped, "place");
                let forms = [
                    format!("· · · {places} between · · ·"),
                    format!("· · · {places} · · ·"),
                    places,
                ];
                builder.label(room, &forms, builder.quiet(TextSize::SMALL).centred());
            }
        }
    }

    /// The followed key's line is drawn last, and heavier.
    fn weight(&self, place: Place) -> f64 {
        if place == self.followed.before { 2.0 * Weight::MEDIUM } else { Weight::MEDIUM }
    }

    fn routes(&self, builder: &mut SceneBuilder) {
        let theme = builder.theme;
        let to_edge = Vec2::new(self.slot.width / 2.0, 0.0);
        let wires = self.excerpt.wires.iter();
        for wire in wires.sorted_by_key(|wire| wire.place == self.followed.before) {
            let colour = if wire.is_sent() { theme.exchange } else { theme.sync };
            let path = eased(self.left(wire.place) + to_edge, self.paired(wire.place) - to_edge);
            builder.path(path, colour.stroke(self.weight(wire.place)));
        }
    }

    fn comparisons(&self, builder: &mut SceneBuilder) {
        let theme = builder.theme;
        let zone = self.columns.compare;
        let has_compared = self.network.now.has_compared();
        let fork = (zone.x0 + COMPARATOR_ROOM).min(zone.x1);
        for &meeting in &self.excerpt.meetings {
            for place in meeting.places() {
                let y = self.paired(place).y;
                let mut end = Point::new(zone.x1, y);
                let mut colour = theme.sync;
                if let Meeting::Pair(pair) = meeting
                    && has_compared
                    && self.excerpt.wire(place).swaps()
                {
                    end.y = self.paired(pair.other(place)).y;
                    colour = theme.compute;
                }
                let mut path = eased(Point::new(zone.x0, y), Point::new(fork, y));
                ease(&mut path, Point::new(fork, y), end);
                builder.path(path, colour.stroke(self.weight(place)));
            }
            if let Meeting::Pair(pair) = meeting {
                let at =
                    |place| Point::new(zone.x0 + COMPARATOR_ROOM / 2.0 + 1.0, self.paired(place).y);
                let smaller = at(pair.other(pair.larger()));
                if smaller != at(pair.larger()) {
                    builder.extend(comparator(smaller, at(pair.larger()), Space::SMALL, theme.ink));
                }
            }
        }
    }

    fn places(&self, builder: &mut SceneBuilder) {
        let columns = &self.columns;
        let style = builder.quiet(TextSize::SMALL).at_end();
        let row = |strip: Rect, y: f64| {
            Rect::around((strip.center().x, y), strip.width(), self.rows.pitch)
        };
        for wire in &self.excerpt.wires {
            let label = [count(wire.place)];
            let met = self.paired(wire.place).y;
            let began = if columns.shows_exchange { self.left(wire.place).y } else { met };
            let mut first = row(columns.first_place, began);
            first.cut_right(Space::TIGHT);
            builder.label(first, &label, style);
            builder.label(row(columns.last_place, met), &label, style);

            if wire.survivor.is_none() && self.network.now.has_compared() {
                let fate = row(columns.fate, met);
                let mark = vec![cross(fate.center() + Vec2::new(2.0, 0.0), 7.0, builder.theme.ink)];
                builder.hit(fate, "discarded".into(), None);
                if self.network.now.progress == Progress::Comparing {
                    builder.fade(mark, SETTLING, Opacity::APPEARS);
                } else {
                    builder.extend(mark);
                }
            }
        }
    }
}
