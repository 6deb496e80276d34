//! A large network as a funnel: a stripe for each round, as tall as the keys that are left.

use super::axis::{PlaceAxis, steps_of};
use super::row::ShownRow;
use crate::core::index::{Place, StepNumber};
use crate::core::wires::{NetworkSection, RoundState, SectionJob};
use crate::core::words::count;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::layout::{Block, Height, canvas, column, heading, named};
use crate::present::draw::parts::{clock_height, clock_span, plain_cell};
use crate::present::draw::sizes::{NARROW, Space, TextSize, Weight};
use crate::present::draw::{Colour, Shape, TextStyle};
use crate::present::explain::captions::network::labels;
use kurbo::{BezPath, Point, Rect};
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

/// The line above the stripes, which holds their counts.
const COUNTS: f64 = 22.0;
const LOWEST: f64 = 20.0;
const TALLEST: f64 = 190.0;

/// The funnel under a heading that says how to read it.
pub fn titled<'a>(row: &Rc<ShownRow<'a>>) -> Block<'a> {
    let medium = row.subject.medium;
    let remark = labels::how_to_read_funnel(&row.network);
    let name = heading(medium.theme, &labels::name(&row.network), &remark);
    let name = (!medium.omits.legend).then_some(name);
    column(Space::TIGHT, name.into_iter().chain([funnel(row)]))
}

pub fn funnel<'a>(row: &Rc<ShownRow<'a>>) -> Block<'a> {
    let row = row.clone();
    let medium = row.subject.medium;
    let measure = move |width| {
        let best = if width < NARROW { 56.0 } else { 150.0 };
        Height::between(44.0, best).plus(COUNTS + clock_height(medium))
    };
    let draw = move |builder: &mut SceneBuilder, room: Rect| {
        if room.height() < measure(room.width()).least {
            return;
        }
        let mut room = room.with_height(room.height().min(COUNTS + TALLEST + clock_height(medium)));
        let clock_row = room.cut_bottom(clock_height(medium));
        room.cut_top(COUNTS);
        let end = (clock_span(medium, room).start - room.x0).max(Space::MEDIUM);
        let routine = &row.network.study.routine;
        let axis = PlaceAxis::new(routine, room.x0 + end..room.x1 - end, |_| 1.0, None);
        let funnel = Funnel { row: &row, axis: &axis, room };
        funnel.draw_stripes(builder);
        funnel.draw_counts(builder);
        funnel.draw_path(builder);
        axis.lead_to_rounds(builder, &row, room);
        axis.draw_clock(builder, &row, clock_row);
    };
    named("funnel", canvas(measure, draw))
}

struct Funnel<'f, 'a> {
    row: &'f ShownRow<'a>,
    axis: &'f PlaceAxis,
    room: Rect,
}

impl Funnel<'_, '_> {
    /// The part of the room that so many keys fill.
    fn band(&self, keys: usize) -> Rect {
        let ranking = self.row.network.ranking;
        let log = |keys: usize| libm::log(keys as f64 / ranking.k as f64);
        let fraction = if self.row.network.discards() { log(keys) / log(ranking.n) } else { 1.0 };
        let height = LOWEST + fraction * (self.room.height() - LOWEST);
        Rect::around(self.room.center(), self.room.width(), height)
    }

    /// The blocks at each end, for the input and the result.
    fn ends(&self) -> [Rect; 2] {
        let network = &self.row.network;
        let steps = self.axis.over(network.study.routine.all_steps(), self.room);
        [
            Rect { x1: steps.x0 - Space::HAIR, ..self.band(network.ranking.n) },
            Rect { x0: steps.x1 + Space::HAIR, ..self.band(network.ranking.k) },
        ]
    }

    fn fill(&self, steps: &Range<StepNumber>) -> Colour {
        let theme = self.row.subject.medium.theme;
        match (self.row.marked_step(), self.row.hue()) {
            (Some(now), Some(hue)) if steps.contains(&now) => hue,
            (Some(now), _) if now < steps.start => theme.held,
            _ => theme.held.mix(theme.solid, 0.65),
        }
    }

    fn draw_stripes(&self, builder: &mut SceneBuilder) {
        let network = &self.row.network;
        let rounds = network.rounds.iter();
        let rounds = rounds.map(|round| (steps_of(round), round.pairing.live, round.survivors()));
        let others = NetworkSection::all(network).into_iter().filter(|section| section.rounds == 0);
        let others = others.map(|section| (section.steps, section.keys_before, section.keys_after));

        // One path for each colour is cheaper to paint than one for each stripe.
        let mut paths = BTreeMap::<_, BezPath>::new();
        for (steps, before, after) in rounds.chain(others) {
            let path = paths.entry(self.fill(&steps)).or_default();
            let left = self.axis.over(steps, self.band(before));
            let right = self.band(after);
            let x1 = left.x1 - (left.width() / 8.0).min(Space::HAIR);
            path.move_to((left.x0, left.y0));
            path.line_to((x1, right.y0));
            path.line_to((x1, right.y1));
            path.line_to((left.x0, left.y1));
            path.close_path();
        }
        for (fill, path) in paths {
            builder.push(Shape::Path { path, fill: Some(fill), stroke: None });
        }
        let [input, result] = self.ends();
        let is_finished = network.step == network.study.routine.last_step();
        let theme = builder.theme;
        builder.push(plain_cell(input, theme.solid));
        builder.push(plain_cell(result, if is_finished { theme.solid } else { theme.held }));
    }

    /// Writes the keys that each halving leaves. Where they would crowd, the present count comes first.
    fn draw_counts(&self, builder: &mut SceneBuilder) {
        let network = &self.row.network;
        let theme = builder.theme;
        let is_narrow = self.room.width() < NARROW;
        let size = if is_narrow { TextSize::SMALL } else { TextSize::BODY };
        let strong = theme.text(if is_narrow { size } else { TextSize::HEADING }).bold();
        let [input, result] = self.ends();
        let result_name = labels::result(network);
        let result_x = result.x0.min(self.room.x1 - strong.width(&result_name));
        let mut counts: Vec<(Point, String, TextStyle)> = vec![
            (input.origin(), labels::all_keys(network), strong),
            (Point::new(result_x, result.y0), result_name, strong),
        ];
        for section in NetworkSection::all(network) {
            let merge = network.rounds.iter().find(|round| section.steps.contains(&round.step));
            let Some(merge) = merge.filter(|_| section.job == SectionJob::Halve) else { continue };
            let at =
                self.axis.over(merge.step + 1..section.steps.end, self.band(merge.survivors()));
            let words = count(merge.survivors());
            if self.row.marked_step().is_some_and(|now| section.steps.contains(&now)) {
                counts.insert(2, (at.origin(), words, strong));
            } else {
                counts.push((at.origin(), words, theme.quiet(size)));
            }
        }
        let mut taken: Vec<Range<f64>> = Vec::new();
        for (corner, words, style) in counts {
            let own = corner.x..corner.x + style.width(&words) + Space::TIGHT;
            let is_clear = |other: &Range<f64>| other.end <= own.start || own.end <= other.start;
            if taken.iter().all(is_clear) && own.end <= self.room.x1 + Space::TIGHT + 1.0 {
                let at = Point::new(corner.x, corner.y - Space::TIGHT - 1.0);
                builder.push(Shape::Text { at, text: words, style });
                taken.push(own);
            }
        }
    }

    /// The followed key's way so far. Its height is its place among the keys that are left.
    fn draw_path(&self, builder: &mut SceneBuilder) {
        let network = &self.row.network;
        let journey = self.row.followed.journey.as_ref().filter(|_| self.row.is_marked());
        let Some((journey, key)) = journey.and_then(|it| Some((it, network.key(it.element)?)))
        else {
            return;
        };
        let y = |Place(place), keys: usize| {
            let band = self.band(keys).inflate(0.0, -Space::TIGHT);
            band.y0 + band.height() * (place as f64 + 0.5) / keys as f64
        };
        let [input, result] = self.ends();
        let mut head = Point::new(input.x0, y(journey.element, network.ranking.n));
        let mut points = vec![head];
        let has_begun = network.now.progress != RoundState::Waiting;
        let begun = network.now.round.0 + usize::from(has_begun);
        for (round, &(before, after)) in network.rounds.iter().zip(&journey.places).take(begun) {
            let stripe = self.axis.over(steps_of(round), self.room);
            head = Point::new(stripe.x0, y(before, round.pairing.live));
            points.push(head);
            head = match round.survivor(after) {
                Some(place) if round.step <= network.step => {
                    Point::new(stripe.x1, y(place, round.survivors()))
                }
                _ => Point::new(stripe.center().x, head.y),
            };
            points.push(head);
        }
        let theme = builder.theme;
        builder.line(&points, theme.followed.stroke(Weight::BOLD));
        if self.row.marked_step().is_none() {
            return;
        }
        let dot = Rect::around(head, 11.0, 11.0);
        builder.boxed(dot, 5.5, Some(theme.followed), theme.paper.stroke(Weight::MEDIUM));

        let style = theme.text(TextSize::LABEL).bold().centred().coloured(theme.followed.ink());
        let name = labels::key_name(key);
        let width = style.width(&name) + Space::MEDIUM;
        let fits_right = dot.x1 + Space::TIGHT + width <= result.x1;
        let x = if fits_right { dot.x1 + Space::TIGHT } else { dot.x0 - Space::TIGHT - width };
        // The tag keeps below the counts, which stand above the stripes to its right.
        let lowest_top = self.band(self.keys_at(x + width)).y0;
        let top = (head.y - LOWEST / 2.0).max(lowest_top).min(self.room.y1 - LOWEST);
        let tag = Rect::at(x, top, width, LOWEST).inflate(0.0, -1.0);
        if tag.x0 >= self.room.x0 {
            builder.push(plain_cell(tag, theme.followed));
            builder.label(tag, &[name], style);
        }
    }

    /// How many keys are left once the round at some distance across has run.
    fn keys_at(&self, x: f64) -> usize {
        let network = &self.row.network;
        let mut rounds = network.rounds.iter();
        let round = rounds.find(|round| self.axis.over(steps_of(round), self.room).x1 >= x);
        round.map_or(network.ranking.k, |round| round.survivors())
    }
}
