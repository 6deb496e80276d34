//! The followed key's whole way: a broad band under the wires, and a line over the map.

use super::plot::{Column, Plot};
use crate::core::index::{Place, RoundIndex};
use crate::core::sim::{Fate, Journey};
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::network::marks::{MOVING, cross, dot, ease};
use crate::present::draw::network::model::{Followed, Network, Progress};
use crate::present::draw::sizes::Weight;
use crate::present::draw::{Colour, Opacity};
use kurbo::{BezPath, Point};

/// A key's passage through one column.
struct Leg<'a> {
    column: &'a Column,
    before: Place,
    after: Place,
    /// The lane of the comparator that moves it, if one does.
    crossing: Option<f64>,
}

fn legs<'a>(network: &Network, plot: &'a Plot, journey: &Journey) -> Vec<Leg<'a>> {
    let still = |column, place| Leg { column, before: place, after: place, crossing: None };
    let mut legs = vec![still(&plot.columns[0], journey.element)];
    for (index, &(before, after)) in journey.places.iter().enumerate() {
        let column = plot.of_round(RoundIndex(index));
        let mut leg = Leg { after, ..still(column, before) };
        if before != after {
            leg.crossing =
                Some(column.lane(before.min(after), network.rounds[index].pairing.distance));
        }
        legs.push(leg);
    }
    if let (Some(column), Fate::Ranked(place)) = (plot.result(), journey.fate) {
        legs.push(still(column, place));
    }
    legs.retain(|leg| !network.hides_outcome || network.has_reached(leg.column.moment));
    legs
}

pub fn underlay_colour(builder: &SceneBuilder) -> Colour {
    builder.theme.followed.mix(builder.theme.paper, 0.8)
}

pub fn underlay(builder: &mut SceneBuilder, network: &Network, followed: &Followed, plot: &Plot) {
    for journey in followed.knocked_out.iter().chain(&followed.journey) {
        band(builder, network, plot, journey);
    }
}

fn band(builder: &mut SceneBuilder, network: &Network, plot: &Plot, journey: &Journey) {
    const WIDEST: f64 = 11.0;
    let mut path = BezPath::new();
    let mut last: Option<Point> = None;
    let mut width = WIDEST;
    for Leg { column, before, after, crossing } in legs(network, plot, journey) {
        if column.is_wired {
            let arrival = Point::new(column.lead_end(), column.y(before));
            let start = last.unwrap_or(Point::new(column.rect.x0, arrival.y));
            if path.elements().is_empty() {
                path.move_to(start);
            }
            ease(&mut path, start, arrival);
            if let Some(lane) = crossing {
                path.line_to((lane, arrival.y));
                path.line_to((lane, column.y(after)));
            }
            path.line_to((column.rect.x1, column.y(after)));
            width = width.min(0.7 * column.pitch);
        }
        last = Some(Point::new(column.rect.x1, column.y(after)));
    }
    builder.path(path, underlay_colour(builder).stroke(width));
}

pub fn overlay(builder: &mut SceneBuilder, network: &Network, followed: &Followed, plot: &Plot) {
    if let Some(journey) = &followed.knocked_out {
        line(builder, network, plot, journey, builder.theme.muted);
    }
    if let Some(journey) = &followed.journey {
        line(builder, network, plot, journey, builder.theme.followed);
    }
}

fn line(
    builder: &mut SceneBuilder,
    network: &Network,
    plot: &Plot,
    journey: &Journey,
    ink: Colour,
) {
    let paper = builder.theme.paper;
    let legs = legs(network, plot, journey);
    let mapped = &legs[..legs.partition_point(|leg| !leg.column.is_wired)];
    let Some(last) = mapped.last() else { return };
    let mut points: Vec<_> = mapped.iter().map(|leg| on_map(leg.column, leg.after)).collect();
    let end = points[points.len() - 1];
    let is_whole_way = mapped.len() > journey.places.len();
    let is_knocked_out = is_whole_way && matches!(journey.fate, Fate::KnockedOut { .. });
    if !is_knocked_out {
        points.push(Point::new(last.column.rect.x1, end.y));
    }
    let reached = mapped.partition_point(|leg| network.has_reached(leg.column.moment));
    builder.line(&points[reached - 1..], paper.faded(0.7).stroke(Weight::THIN + Weight::HALO));
    builder.line(&points[reached - 1..], ink.stroke(Weight::THIN));
    builder.line(&points[..reached], paper.stroke(Weight::BOLD + Weight::HALO));
    builder.line(&points[..reached], ink.stroke(Weight::BOLD));
    if is_knocked_out {
        builder.extend([dot(end, 14.0, paper), cross(end, 7.0, builder.theme.followed)]);
    }
}

/// The middle of a cell, kept far enough from the map's top and bottom for a line to show.
fn on_map(column: &Column, place: Place) -> Point {
    let mut point = column.rest(place);
    if column.places().contains(&place.0) {
        point.y = point.y.min(column.rect.y1 - Weight::BOLD).max(column.rect.y0 + Weight::BOLD);
    }
    point
}

/// Where the key is now on the map. It is drawn outside the pane, whose edge would cut it.
pub fn marker(builder: &mut SceneBuilder, network: &Network, followed: &Followed, plot: &Plot) {
    const DIAMETER: f64 = 10.0;
    let round = network.now.round;
    let column = plot.of_round(round);
    if followed.journey.is_none() || column.is_wired {
        return;
    }
    let left_at = on_map(plot.before(round), network.source(round, followed.before));
    let paired_at = on_map(column, followed.before);
    let compared_at = on_map(column, followed.after);
    let (from, to) = match network.now.progress {
        Progress::Waiting => (left_at, left_at),
        Progress::Exchanging => (left_at, paired_at),
        Progress::Comparing => (paired_at, compared_at),
        Progress::Finished => (compared_at, compared_at),
    };
    if !plot.pane.rect.contains(to) {
        return;
    }
    let theme = builder.theme;
    let shapes = vec![
        dot(to, DIAMETER + 2.0 * Weight::BOLD, theme.paper),
        dot(to, DIAMETER, theme.followed),
    ];
    let from = if plot.pane.rect.contains(from) { from } else { to };
    builder.slide(shapes, from - to, MOVING, Opacity::SOLID);
}
