//! The classic diagram: a wire for each place in the colour of its tile, and an arrow for each comparison.

use super::plot::{Column, Plot};
use crate::core::index::{Place, RoundIndex};
use crate::core::sim::Moment;
use crate::present::draw::builder::{Key, SceneBuilder};
use crate::present::draw::network::marks::{comparator, cross, dot, ease};
use crate::present::draw::network::model::{Network, Progress};
use crate::present::draw::sizes::Weight;
use crate::present::draw::theme::Theme;
use crate::present::draw::{Colour, Shape};
use itertools::Itertools;
use kurbo::{BezPath, Point};
use std::collections::BTreeMap;

/// The side of the mark at the end of a discarded wire.
const CROSS: f64 = 6.0;

pub fn tile_key(theme: Theme, tiles: usize) -> Key {
    match Key::tiles(theme, tiles) {
        Key::Ramp { low, colours, high } => {
            Key::Ramp { low: format!("wires: {low}"), colours, high }
        }
        key => key,
    }
}

pub fn draw(builder: &mut SceneBuilder, network: &Network, plot: &Plot) {
    let wired = || plot.visible().iter().filter(|column| column.is_wired);
    let mut paths = BTreeMap::new();
    for column in wired() {
        for place in column.places().map(Place) {
            add_wire(builder.theme, &mut paths, network, plot, column, place);
        }
    }
    let finest = wired().map(|column| column.pitch).fold(f64::MAX, f64::min);
    let width = (finest / 10.0).clamp(Weight::MEDIUM, Weight::HALO);
    for (colour, path) in paths {
        builder.path(path, colour.stroke(width));
    }
    for column in wired() {
        if let Moment::After(round) = column.moment {
            comparators(builder, network, column, round);
            discards(builder, network, column, round);
        }
    }
}

/// A wire keeps its last tile's colour until the round's exchange has moved it.
fn add_wire(
    theme: Theme,
    paths: &mut BTreeMap<Colour, BezPath>,
    network: &Network,
    plot: &Plot,
    column: &Column,
    place: Place,
) {
    let tiles = network.study.routine.target.tiles;
    let colour_at = |moment| theme.tile_colour(network.tile(moment, place), tiles);
    let (Moment::Before(round) | Moment::After(round)) = column.moment;
    let source = network.source(round, place);
    let y = column.y(place);
    let mut start = Point::new(column.lead_end(), y);
    if column.moment == Moment::Before(RoundIndex(0)) {
        start.x = column.rect.x0;
    } else if plot.before(round).places().contains(&source.0) {
        // Wires from out of view have no lead, as those would only make a steep tangle.
        let from = Point::new(column.rect.x0, plot.before(round).y(source));
        let path = paths.entry(colour_at(Moment::Before(round))).or_default();
        path.move_to(from);
        ease(path, from, start);
    }
    let is_discarded =
        column.moment == Moment::After(round) && network.round(round).survivor(place).is_none();
    let end = if is_discarded { discard_mark(column, place).x - CROSS } else { column.rect.x1 };
    let path = paths.entry(colour_at(column.moment)).or_default();
    path.move_to(start);
    path.line_to((end, y));
}

fn comparators(builder: &mut SceneBuilder, network: &Network, column: &Column, index: RoundIndex) {
    let theme = builder.theme;
    let round = network.round(index);
    let is_now = network.now.round == index;
    let colour = if is_now && network.now.progress == Progress::Comparing {
        theme.compute
    } else if is_now || network.has_reached(column.moment) {
        theme.ink
    } else {
        theme.muted.mix(theme.paper, 0.25)
    };
    let size = (0.45 * column.pitch).min(column.lane_width() + 2.0).clamp(4.0, 9.0);
    let pairs = column.places().filter_map(|place| round.pair_of(Place(place)));
    for pair in pairs.unique_by(|pair| pair.first) {
        let x = column.lane(pair.first, round.pairing.distance);
        let larger = Point::new(x, column.y(pair.larger()));
        let smaller = Point::new(x, column.y(pair.other(pair.larger())));
        if column.has_stubs() {
            let reach = (larger - smaller).normalize() * 0.6 * column.pitch;
            builder.line(&[larger - reach, larger - reach / 4.0], colour.stroke(Weight::MEDIUM));
            builder.push(Shape::arrowhead(smaller, larger, size, colour));
            builder.line(&[smaller, smaller + reach], colour.stroke(Weight::MEDIUM));
            builder.push(dot(smaller, 0.7 * size, colour));
        } else {
            builder.extend(comparator(smaller, larger, size, colour));
        }
    }
}

fn discard_mark(column: &Column, place: Place) -> Point {
    Point::new(column.rect.x1 - CROSS / 3.0, column.y(place))
}

fn discards(builder: &mut SceneBuilder, network: &Network, column: &Column, round: RoundIndex) {
    for place in column.places().map(Place) {
        if network.round(round).survivor(place).is_none() {
            builder.push(cross(discard_mark(column, place), CROSS, builder.theme.ink));
        }
    }
}
