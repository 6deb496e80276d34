//! A network in full: a wire for each place, comparators between them, and the keys riding along.

use super::Network;
use crate::draw::Opacity;
use crate::draw::builder::{Key, SceneBuilder};
use crate::draw::geometry::RectExt;
use crate::draw::numbers::number;
use crate::draw::sizes::TextSize;
use crate::draw::theme::tile_colour;
use crate::draw::{Colour, Shape, TextStyle};
use crate::explain::Jump;
use crate::index::{BatchRow, Place, RoundIndex};
use crate::sim::Journey;
use crate::study::Selection;
use crate::words;
use kurbo::{BezPath, Point, Rect, Size};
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
    pitch: Size,
}

pub fn draw(sheet: &mut SceneBuilder, network: &Network, followed: Option<&Journey>) -> Vec<Key> {
    let (theme, (columns, places), x, y) =
        (sheet.theme, network.visible(), network.x(), network.y());
    let row = (y(places.end as f64) - y(places.start as f64)) / places.len() as f64;
    let wires = Wires { network, pitch: Size::new(x(1.0) - x(0.0), row) };
    let current = network
        .rounds
        .iter()
        .position(|&(step, _)| step == network.subject.step || step == network.subject.step + 1);
    if let Some(round) = current {
        sheet.boxed(
            Rect::at(
                x(round as f64 + 1.0),
                network.pane.rect.y0,
                wires.pitch.width,
                network.pane.rect.height(),
            ),
            4.0,
            Some(theme.card),
            None,
        );
    }
    if let Some(journey) = followed {
        wires.halo(sheet, journey);
    }
    let mut lines = BTreeMap::<Colour, BezPath>::new();
    let mut crossings = Vec::new();
    for column in columns.clone() {
        for place in places.start..places.end.min(network.live(column)) {
            wires.wire(sheet, column, place, &mut lines, &mut crossings);
        }
    }
    let width = (row * 0.1).clamp(1.5, 3.5);
    for (colour, path) in lines {
        sheet.path(path, colour.stroke(width));
    }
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
        Point::new(self.network.x()(column as f64 + across), y.clamp(-1e4, 1e4))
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
        lines: &mut BTreeMap<Colour, BezPath>,
        crossings: &mut Vec<Rect>,
    ) {
        let (network, theme) = (self.network, sheet.theme);
        let mut line = |colour, from: Point, to: Point| {
            let path = lines.entry(colour).or_default();
            path.move_to(from);
            path.line_to(to);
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
            let side = (self.pitch.height * 0.3).clamp(3.5, 8.0);
            crossings.push(Rect::around(arrived, side * 0.6, side * 1.5));
        }
        if dropped {
            sheet.text(
                (end.x - 1.0, end.y),
                "×",
                sheet.style((self.pitch.height * 0.9).min(17.0)).bold().centred(),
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
        let size = (self.pitch.height * 0.32)
            .min(self.pitch.width * 0.5 / lanes as f64 + 3.0)
            .clamp(3.0, 9.0);
        far.y = if is_stub {
            own.y + (far.y - own.y).signum() * self.pitch.height * 0.45
        } else {
            (own.y + far.y) / 2.0
        };
        sheet.line(&[own, far], colour.stroke(if is_current { 2.0 } else { 1.2 }));
        if takes_larger {
            sheet.push(Shape::arrowhead(far, own, size * 1.15, colour));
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
        let size = Size::new(
            (self.pitch.width * 0.34).clamp(24.0, 46.0),
            (self.pitch.height - 3.0).min(26.0),
        );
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
            Rect::around(self.at(column, 0.5, place), self.pitch.width, self.pitch.height),
            tip,
            Some(Jump::select(wire)),
        );
        if size.height < 11.0 {
            return;
        }
        let survivor = network.discard(column).survivor(place);
        if column < done || arriving {
            if self.pitch.width >= 44.0 && self.pitch.height >= 24.0
                || column == 0 && self.pitch.width >= 26.0
            {
                let above =
                    Rect::around((resting.x, resting.y - 9.0), self.pitch.width * 0.45 + 8.0, 19.0);
                sheet.extend(number(above, key, theme.muted));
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
        let rect = Rect::around(to, size.width, size.height);
        let swapped = !arriving && from.y != to.y;
        let stroke = if swapped { theme.compute.stroke(2.5) } else { theme.paper.stroke(1.0) };
        let mut shapes = vec![Shape::Box { rect, radius: 5.0, fill: Some(colour), stroke }];
        shapes.extend(number(rect, key, colour.ink()));
        if network.subject.study.program.inputs.len() > 1 && self.pitch.height >= 44.0 {
            let style = TextStyle { colour: theme.muted, ..sheet.style(TextSize::TINY).centred() };
            shapes.push(Shape::text((to.x, rect.y1 + 6.0), format!("#{element}"), style));
        }
        if followed.is_some_and(|journey| journey.element.0 == element) {
            shapes.extend(sheet.ring_shapes(rect));
        }
        sheet.travel(
            shapes,
            from,
            to,
            0.1..0.85,
            Opacity { before: 1.0, after: if survivor.is_none() { 0.3 } else { 1.0 } },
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
        sheet.line(&points, sheet.theme.ink.faded(0.2).stroke((self.pitch.height * 0.6).min(16.0)));
    }
}
