//! A network in full: a wire for each place, comparators between them, and the keys riding along.

use super::Network;
use crate::draw::builder::{SceneBuilder, number, ring};
use crate::draw::legend::Key;
use crate::draw::theme::tile_colour;
use crate::draw::{Colour, Point, Rect, Segment, Shape, TextStyle};
use crate::explain::Jump;
use crate::index::{BatchRow, Place, RoundIndex};
use crate::sim::Journey;
use crate::study::Selection;
use crate::words;
use std::collections::BTreeMap;

/// Across a column: the exchange ends, the comparators lie, and the keys rest.
const ARRIVED: f64 = 0.2;
const COMPARATORS: [f64; 2] = [0.22, 0.66];
const RESTING: f64 = 0.83;
/// Comparators that reach further than this are drawn as stubs.
const LONGEST: usize = 16;

struct Wires<'a> {
    network: &'a Network<'a>,
    /// The width of a column and the height of a place.
    pitch: Point,
}

pub fn draw(sheet: &mut SceneBuilder, network: &Network, followed: Option<&Journey>) -> Vec<Key> {
    let (theme, (columns, places), x, y) =
        (sheet.theme, network.visible(), network.x(), network.y());
    let row = (y(places.end as f64) - y(places.start as f64)) / places.len() as f32;
    let wires = Wires { network, pitch: [x(1.0) - x(0.0), row] };
    let current = network
        .rounds
        .iter()
        .position(|&(step, _)| step == network.subject.step || step == network.subject.step + 1);
    if let Some(round) = current {
        sheet.boxed(
            Rect::new(
                x(round as f64 + 1.0),
                network.pane.rect.y,
                wires.pitch[0],
                network.pane.rect.h,
            ),
            4.0,
            Some(theme.card),
            None,
        );
    }
    if let Some(journey) = followed {
        wires.halo(sheet, journey);
    }
    let mut lines = BTreeMap::<Colour, Vec<Segment>>::new();
    let mut crossings = Vec::new();
    for column in columns.clone() {
        for place in places.start..places.end.min(network.live(column)) {
            wires.wire(sheet, column, place, &mut lines, &mut crossings);
        }
    }
    let width = (row * 0.1).clamp(1.5, 3.5);
    lines.into_iter().for_each(|(colour, segments)| {
        sheet.push(Shape::Path { segments, fill: None, stroke: colour.stroke(width) })
    });
    sheet.push(Shape::Rects { rects: crossings, fill: theme.exchange });
    for column in columns {
        for place in places.start..places.end.min(network.live(column)) {
            wires.comparator(
                sheet,
                column,
                place,
                current.is_some_and(|round| round + 1 == column),
            );
            wires.key(sheet, column, place, current, followed);
        }
    }
    vec![
        Key::tiles(network.subject.study.program.target.tiles),
        Key::Swatch(theme.exchange, "changes tile".into()),
        Key::Line(theme.compute, "this round".into()),
        Key::Remark("an arrow points to where the larger key goes".into()),
        Key::Remark("pale wires are idle; × is discarded".into()),
    ]
}

impl Wires<'_> {
    fn at(&self, column: usize, across: f64, place: usize) -> Point {
        let y = self.network.y()(place as f64 + 0.5);
        [self.network.x()(column as f64 + across), y.clamp(-1e4, 1e4)]
    }

    /// The comparison that a place takes part in: its number, and the other place.
    fn partner(&self, column: usize, place: usize) -> Option<(usize, usize)> {
        let Network { rounds, batch, row, .. } = self.network;
        let (comparison, other) =
            rounds[column.checked_sub(1)?].1.arrangement.comparison_of(place * batch + row)?;
        Some((comparison, other / batch))
    }

    fn colour(&self, column: usize, place: usize) -> Colour {
        tile_colour(
            self.network.tile(column, place),
            self.network.subject.study.program.target.tiles,
        )
    }

    fn wire(
        &self,
        sheet: &mut SceneBuilder,
        column: usize,
        place: usize,
        lines: &mut BTreeMap<Colour, Vec<Segment>>,
        crossings: &mut Vec<Rect>,
    ) {
        let (network, theme) = (self.network, sheet.theme);
        let mut line = |colour, from, to| {
            lines.entry(colour).or_default().extend([Segment::Move(from), Segment::Line(to)])
        };
        let (own, end) = (self.colour(column, place), self.at(column, 1.0, place));
        let Some(previous) = column.checked_sub(1) else {
            return line(own, self.at(0, 0.5, place), end);
        };
        let (before, arrived) =
            (network.discard(previous).before(place), self.at(column, ARRIVED, place));
        let start = if before.abs_diff(place) > 2 * LONGEST { place } else { before };
        line(self.colour(previous, before), self.at(column, 0.0, start), arrived);
        let dropped = network.discard(column).survivor(place).is_none();
        let end = if dropped { self.at(column, 0.97, place) } else { end };
        line(
            if self.partner(column, place).is_some() { own } else { own.mix(theme.paper, 0.7) },
            arrived,
            end,
        );
        if network.tile(previous, before) != network.tile(column, place) {
            let side = (self.pitch[1] * 0.3).clamp(3.5, 8.0);
            crossings.push(Rect::around(arrived, side * 0.6, side * 1.5));
        }
        if dropped {
            sheet.text(
                [end[0] - 1.0, end[1]],
                "×",
                sheet.style((self.pitch[1] * 0.9).min(17.0)).bold().centred(),
            );
        }
    }

    fn comparator(&self, sheet: &mut SceneBuilder, column: usize, place: usize, is_current: bool) {
        let Some((comparison, other)) = self.partner(column, place) else { return };
        let (theme, distance) = (sheet.theme, place.abs_diff(other));
        let (lanes, is_stub) = (distance.min(LONGEST), distance > LONGEST);
        let lane = if is_stub { 0.5 } else { ((place % lanes) as f64 + 0.5) / lanes as f64 };
        let across = COMPARATORS[0] + (COMPARATORS[1] - COMPARATORS[0]) * lane + 0.04;
        let (own, mut far) = (self.at(column, across, place), self.at(column, across, other));
        let takes_larger = self.network.rounds[column - 1].1.ascends(comparison) == (place > other);
        let colour = if is_current {
            theme.compute
        } else if column <= self.network.done() {
            theme.ink.mix(theme.paper, 0.2)
        } else {
            theme.sync
        };
        let size =
            (self.pitch[1] * 0.32).min(self.pitch[0] * 0.5 / lanes as f32 + 3.0).clamp(3.0, 9.0);
        far[1] = if is_stub {
            own[1] + (far[1] - own[1]).signum() * self.pitch[1] * 0.45
        } else {
            (own[1] + far[1]) / 2.0
        };
        sheet.line(&[own, far], colour.stroke(if is_current { 2.0 } else { 1.2 }));
        if takes_larger {
            sheet.arrowhead(far, own, size * 1.15, colour);
        } else {
            sheet.boxed(Rect::around(own, size * 0.7, size * 0.7), size, Some(colour), None);
        }
    }

    /// Past keys are left as plain figures, and the present ones ride their wires.
    fn key(
        &self,
        sheet: &mut SceneBuilder,
        column: usize,
        place: usize,
        current: Option<usize>,
        followed: Option<&Journey>,
    ) {
        let (network, theme) = (self.network, sheet.theme);
        let (done, arriving) =
            (network.done(), current.is_some_and(|round| round == network.done()));
        let Some((element, key)) = network.key(column, place).filter(|_| column <= done) else {
            return;
        };
        let size = [(self.pitch[0] * 0.34).clamp(24.0, 46.0), (self.pitch[1] - 3.0).min(26.0)];
        let resting = self.at(column, if column == 0 { 0.5 } else { RESTING }, place);
        let against = self
            .partner(column, place)
            .map(|(_, other)| format!(", after meeting place {other}"))
            .unwrap_or_default();
        let tip = format!(
            "{} (element {element}) at place {place} on {}{against}",
            words::value(key, 7),
            network.tile(column, place)
        );
        let wire =
            Selection::Wire { rounds: column, row: BatchRow(network.row), place: Place(place) };
        sheet.hit(
            Rect::around(self.at(column, 0.5, place), self.pitch[0], self.pitch[1]),
            tip,
            Some(Jump::select(wire)),
        );
        if size[1] < 11.0 {
            return;
        }
        let survivor = network.discard(column).survivor(place);
        if column < done || arriving {
            if self.pitch[0] >= 44.0 && self.pitch[1] >= 24.0
                || column == 0 && self.pitch[0] >= 26.0
            {
                let above =
                    Rect::around([resting[0], resting[1] - 9.0], self.pitch[0] * 0.45 + 8.0, 19.0);
                sheet.push(number(above, key, theme.muted));
            }
            if column < done || survivor.is_none() {
                return;
            }
        }
        let (from, to, colour) = match survivor.filter(|_| arriving) {
            Some(next) => {
                (resting, self.at(column + 1, ARRIVED - 0.1, next), self.colour(column + 1, next))
            }
            None if current.is_some() => {
                let before = network.history.map_or(place, |history| {
                    history.across(RoundIndex(column - 1), BatchRow(network.row), Place(place)).0
                });
                (self.at(column, ARRIVED - 0.1, before), resting, self.colour(column, place))
            }
            None => (resting, resting, self.colour(column, place)),
        };
        let rect = Rect::around(to, size[0], size[1]);
        let swapped = !arriving && from[1] != to[1];
        let stroke = if swapped { theme.compute.stroke(2.5) } else { theme.paper.stroke(1.0) };
        let mut shapes = vec![
            Shape::Box { rect, radius: 5.0, fill: Some(colour), stroke },
            number(rect, key, colour.ink()),
        ];
        if network.subject.study.program.inputs.len() > 1 && self.pitch[1] >= 44.0 {
            let style = TextStyle { colour: theme.muted, ..sheet.style(10.0).centred() };
            shapes.push(crate::draw::builder::text(
                [to[0], rect.bottom() + 6.0],
                format!("#{element}"),
                style,
            ));
        }
        shapes.extend(
            followed.filter(|journey| journey.element.0 == element).map(|_| ring(rect, theme)),
        );
        sheet.travel(
            shapes,
            [from, to],
            [0.1, 0.85],
            [1.0, if survivor.is_none() { 0.3 } else { 1.0 }],
        );
    }

    /// A broad stroke under the followed key's whole way.
    fn halo(&self, sheet: &mut SceneBuilder, journey: &Journey) {
        let mut points =
            vec![self.at(0, 0.5, journey.element.0), self.at(0, 1.0, journey.element.0)];
        for (column, &(before, after)) in (1..).zip(&journey.places) {
            let stops = [
                (ARRIVED, before),
                (COMPARATORS[0] + 0.1, before),
                (COMPARATORS[1], after),
                (1.0, after),
            ];
            points.extend(stops.map(|(across, place)| self.at(column, across, place.0)));
        }
        sheet.line(&points, sheet.theme.ink.faded(0.2).stroke((self.pitch[1] * 0.6).min(16.0)));
    }
}
