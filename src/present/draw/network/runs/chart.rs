//! One profile as bars, over a bracket for each of its runs.

use super::heights::Heights;
use super::labels;
use crate::core::index::Place;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::network::badge::answer_for;
use crate::present::draw::network::marks::{MOVING, SETTLING};
use crate::present::draw::network::model::{
    Followed, KeyScale, Network, Profile, Progress, RowRound, RunShape, Window,
};
use crate::present::draw::numbers::CellNumbers;
use crate::present::draw::sizes::{Space, TextSize, Weight};
use crate::present::draw::theme::key_ramp;
use crate::present::draw::{Colour, Opacity, Shape};
use itertools::Itertools;
use kurbo::{Point, Rect, Size, Vec2};
use std::cmp::Ordering;
use std::ops::Range;

const BRACKETS_HEIGHT: f64 = 19.0;
/// The room above the tallest bar, for the followed key's pointer.
const HEADROOM: f64 = 8.0;
const WIDEST_BAR: f64 = 64.0;
/// The height of the least key's bar, which is room for its figure.
const FOOT: f64 = 15.0;

pub struct Chart<'a> {
    network: &'a Network<'a>,
    followed: &'a Followed,
    window: &'a Window,
    scale: &'a KeyScale,
    heights: Heights,
    bars: Rect,
    brackets: Rect,
    /// Nothing unless the bars are wide enough to bear their keys.
    numbers: Option<CellNumbers>,
}

impl<'a> Chart<'a> {
    pub fn new(
        network: &'a Network<'a>,
        followed: &'a Followed,
        window: &'a Window,
        scale: &'a KeyScale,
        heights: Heights,
        keys: &[f64],
        area: Rect,
    ) -> Self {
        let mut bars = area.with_width(area.width().min(WIDEST_BAR * window.places.len() as f64));
        let brackets = bars.cut_bottom(BRACKETS_HEIGHT);
        bars.cut_top(HEADROOM);
        let cell = Size::new(bars.width() / keys.len() as f64, FOOT);
        let mut numbers = None;
        if bars.height() >= 2.0 * FOOT && cell.width >= Space::MEDIUM {
            numbers = CellNumbers::fit(keys, network.study.input().element, cell);
        }
        Self { network, followed, window, scale, heights, bars, brackets, numbers }
    }

    pub fn before(&self, builder: &mut SceneBuilder, profile: &Profile) {
        for (sample, place) in self.window.samples().into_iter().enumerate() {
            let key = profile.keys[sample];
            builder.extend(self.bar_shapes(place, key, self.colour(key)));
            self.offer(builder, place, profile, sample);
        }
        builder.extend(self.pointer(builder, self.followed.before));
        self.brackets(builder, profile, None);
    }

    /// The same bars, each with a dash at the height of its partner, which comes from that one's bar.
    pub fn paired(&self, builder: &mut SceneBuilder, profile: &Profile) {
        let round = self.network.this_round();

        let mut from_left = Vec::new();
        let mut from_right = Vec::new();
        for (sample, place) in self.window.samples().into_iter().enumerate() {
            let key = profile.keys[sample];
            builder.extend(self.bar_shapes(
                place,
                key,
                self.colour(key).mix(builder.theme.paper, 0.45),
            ));
            let Some(pair) = round.pair_of(place) else { continue };
            let partner = pair.other(place);
            let partner_sample = (partner.0 - self.window.places.start) / self.window.stride;
            let top = self.bar(place, profile.keys[partner_sample]);
            let dash = Rect::at(top.x0, top.y0 - Weight::THIN, top.width(), Weight::BOLD);
            if partner < place {
                from_left.push(dash);
            } else {
                from_right.push(dash);
            }
        }

        let reach = Vec2::new(self.reach(), 0.0);
        for (rects, from) in [(from_left, -reach), (from_right, reach)] {
            let dashes = Shape::Rects { rects, fill: builder.theme.ink };
            builder.slide(vec![dashes], from, MOVING, Opacity::SOLID);
        }
        let block = 2 * round.pairing.distance;
        let Range { start, end } = self.window.places;
        for first in (start..end.min(round.pairing.active)).step_by(block) {
            let bracket = self.bracket(builder, &(first..(first + block).min(end)));
            let forms = ["these halves are paired", "paired"];
            if round.pair_of(Place(first)).is_some() {
                builder.label(bracket, &forms, builder.quiet(TextSize::SMALL).centred());
            }
        }
    }

    pub fn after(&self, builder: &mut SceneBuilder, profile: &Profile) {
        let Some(keys) = self.network.keys else { return };
        let round = self.network.this_round();

        let mut from_left = Vec::new();
        let mut from_right = Vec::new();
        for (sample, place) in self.window.samples().into_iter().enumerate() {
            let key = profile.keys[sample];
            let shapes = self.bar_shapes(place, key, self.colour(key));
            match keys.across(self.network.now.round, place).cmp(&place) {
                Ordering::Less => from_left.extend(shapes),
                Ordering::Equal => builder.extend(shapes),
                Ordering::Greater => from_right.extend(shapes),
            }
            self.offer(builder, place, profile, sample);
        }
        let is_playing = self.network.now.progress == Progress::Comparing;
        let playing = if is_playing { 1.0 } else { 0.0 };
        let reach = Vec2::new(playing * self.reach(), 0.0);
        builder.slide(from_left, -reach, MOVING, Opacity::SOLID);
        builder.slide(from_right, reach, MOVING, Opacity::SOLID);

        let mut verdicts = self.veils(builder, profile);
        verdicts.extend(self.dividers(builder, profile));
        builder.fade(verdicts, SETTLING, Opacity { before: 1.0 - playing, after: 1.0 });

        let Followed { before, after, .. } = *self.followed;
        let from = Vec2::new(playing * (self.x(before.0) - self.x(after.0)), 0.0);
        builder.slide(self.pointer(builder, after), from, MOVING, Opacity::SOLID);
        self.brackets(builder, profile, Some(round));
    }

    /// The left side of a place.
    fn x(&self, place: usize) -> f64 {
        let Range { start, end } = self.window.places;
        self.bars.x0 + self.bars.width() * (place - start) as f64 / (end - start) as f64
    }

    /// How far apart partners are.
    fn reach(&self) -> f64 {
        let distance = self.network.this_round().pairing.distance;
        self.bars.width() * distance as f64 / self.window.places.len() as f64
    }

    fn bar(&self, place: Place, key: f64) -> Rect {
        let left = self.x(place.0);
        let right = self.x((place.0 + self.window.stride).min(self.window.places.end));
        let foot = if self.numbers.is_some() { FOOT } else { FOOT.min(self.bars.height() / 6.0) };
        let top = self.bars.y1 - foot - (self.bars.height() - foot) * self.heights.fraction(key);
        let gap = ((right - left) / 8.0).floor().min(Space::TIGHT);
        // Thin bars are put on whole pixels, or their blurred edges would make stripes.
        Rect::new((left + gap / 2.0).round(), top, (right - gap / 2.0).round(), self.bars.y1)
    }

    fn colour(&self, key: f64) -> Colour {
        key_ramp(self.scale.fraction(key))
    }

    fn bar_shapes(&self, place: Place, key: f64, fill: Colour) -> Vec<Shape> {
        let mut bar = self.bar(place, key);
        let mut shapes = vec![Shape::Rects { rects: vec![bar], fill }];
        if let Some(numbers) = self.numbers {
            shapes.push(numbers.shape(bar.cut_bottom(FOOT), key, fill.ink()));
        }
        shapes
    }

    fn offer(&self, builder: &mut SceneBuilder, place: Place, profile: &Profile, sample: usize) {
        let bar = self.bar(place, profile.keys[sample]);
        answer_for(builder, self.network, bar, profile.elements[sample]);
    }

    /// The followed key's own bar, which a sample may have missed, under an arrowhead.
    fn pointer(&self, builder: &SceneBuilder, place: Place) -> Vec<Shape> {
        let (Some(keys), Some(element)) = (self.network.keys, self.followed.element()) else {
            return Vec::new();
        };
        let ink = builder.theme.followed;
        let x = self.x(place.0).midpoint(self.x(place.0 + 1));
        let bar = self.bar(place, keys.key(element));
        if bar.width() < Space::SMALL {
            let tip = Point::new(x, bar.y0 - 1.0);
            let stem = Shape::line(&[tip, Point::new(x, bar.y1)], ink.stroke(Weight::MEDIUM));
            vec![stem, Shape::arrowhead(tip - Vec2::new(0.0, 1.0), tip, HEADROOM, ink)]
        } else {
            builder.ring_shapes(bar).into()
        }
    }

    /// Washes over the keys that the round discards.
    fn veils(&self, builder: &SceneBuilder, profile: &Profile) -> Vec<Shape> {
        let round = self.network.this_round();
        let mut rects = Vec::new();
        for (place, &key) in self.window.samples().into_iter().zip(&profile.keys) {
            if round.survivor(place).is_none() {
                rects.push(self.bar(place, key));
            }
        }
        vec![Shape::Rects { rects, fill: builder.theme.paper.faded(0.55) }]
    }

    /// A level line across each block, which its smaller half stays under and its larger half reaches.
    fn dividers(&self, builder: &SceneBuilder, profile: &Profile) -> Vec<Shape> {
        let round = self.network.this_round();
        let mut lines = Vec::new();
        for (one, next) in profile.runs.iter().tuple_windows() {
            let larger = match (one.shape, next.shape) {
                (RunShape::Smaller, RunShape::Larger) => next,
                (RunShape::Larger, RunShape::Smaller) => one,
                _ => continue,
            };
            if one.places.start % (2 * round.pairing.distance) != 0 {
                continue;
            }
            let keys = &profile.keys[self.window.samples_of(&larger.places)];
            let least = keys.iter().copied().fold(f64::INFINITY, f64::min);
            let y = self.bar(Place(one.places.start), least).y0;
            let ends =
                [one.places.start, next.places.end].map(|place| Point::new(self.x(place), y));
            lines.push(Shape::line(&ends, builder.theme.compute.stroke(Weight::MEDIUM)));
        }
        lines
    }

    fn brackets(
        &self,
        builder: &mut SceneBuilder,
        profile: &Profile,
        discarding: Option<&RowRound>,
    ) {
        let style = builder.quiet(TextSize::SMALL).centred();
        for run in &profile.runs {
            let room = self.bracket(builder, &run.places);
            let forms = labels::run(run, discarding);
            let towards = match run.shape {
                RunShape::Rising => 1.0,
                RunShape::Falling => -1.0,
                _ => 0.0,
            };
            builder.label(room, forms, style);
            if towards != 0.0 && room.width() >= Space::SMALL {
                let middle = Point::new(room.center().x, self.brackets.y0 + Space::TIGHT);
                let tip = middle + Vec2::new(towards * room.width() / 2.0, 0.0);
                builder.push(Shape::arrowhead(middle, tip, 6.0, builder.theme.muted));
            }
        }
    }

    /// Underlines some places, and returns the room for their name.
    fn bracket(&self, builder: &mut SceneBuilder, places: &Range<usize>) -> Rect {
        let span = Rect { x0: self.x(places.start), x1: self.x(places.end), ..self.brackets };
        let mut room = span.inflate(-(span.width() / 6.0).min(Space::HAIR), 0.0);
        let y = room.cut_top(Space::TIGHT + Space::HAIR).y0 + Space::TIGHT;
        let ends = [Point::new(room.x0, y), Point::new(room.x1, y)];
        builder.line(&ends, builder.theme.muted.stroke(Weight::THIN));
        room
    }
}
