//! The tensors beside the tiles. Tiles are cards of values where there is room, and else a map.

mod cards;
mod grid;
mod ipus;
mod keys;
mod map;
mod measure;
mod routes;
mod status;
mod tensor;
mod tiles;
mod token;

use super::builder::{Key, SceneBuilder};
use super::geometry::RectExt;
use super::sizes::{NARROW, Space, TextSize};
use super::{Landmark, Subject};
use crate::core::scenario::Side;
use kurbo::Rect;
use tensor::Table;

/// Below this width the tensors go above the tiles.
const SIDE_BY_SIDE_FROM: f64 = 640.0;
/// Enough for a tensor's heading and the names of its axes.
const LEAST_WIDTH: f64 = 190.0;

pub(super) fn draw(builder: &mut SceneBuilder, subject: &Subject, mut area: Rect) {
    let room = legend_room(builder, subject, &mut area);
    let input = Table::of(subject, Side::Input);
    let output = Table::of(subject, Side::Output);
    let is_flat = input.rows <= 4 && input.columns >= 8;
    let places = if is_flat || area.width() < SIDE_BY_SIDE_FROM {
        TensorPlaces::above(&mut area, &input, &output)
    } else {
        TensorPlaces::beside(&mut area, &input, &output)
    };
    let mut keys = vec![Key::tiles(builder.theme, subject.study.routine.target.tiles)];
    keys.extend(tensor::draw(builder, subject, &input, places.input));
    let output_key = tensor::draw(builder, subject, &output, places.output);
    if keys.len() == 1 {
        keys.extend(output_key);
    }
    builder.landmark(Landmark::Tiles, area);
    keys.extend(tiles::draw(builder, subject, area).keys);
    builder.legend(room, &keys);
}

pub(super) fn tiles_alone(builder: &mut SceneBuilder, subject: &Subject, mut area: Rect) {
    let room = legend_room(builder, subject, &mut area);
    let mut drawn = tiles::draw(builder, subject, area);
    if drawn.has_tile_colours {
        drawn.keys.insert(0, Key::tiles(builder.theme, subject.study.routine.target.tiles));
    }
    builder.legend(room, &drawn.keys);
}

/// It is the same at every step, so that the picture stays put. A map has more to explain than cards.
fn legend_room(builder: &SceneBuilder, subject: &Subject, area: &mut Rect) -> Rect {
    let mut room = builder.legend_room(area);
    let line = 1.5 * TextSize::LABEL;
    let target = subject.study.routine.target;
    let has_many_keys = target.tiles > grid::FEW_TILES || target.has_several_ipus();
    if has_many_keys && room.height() < 2.0 * line {
        area.cut_bottom(line);
        room.y0 -= line;
    }
    room
}

struct TensorPlaces {
    input: Rect,
    output: Rect,
}

impl TensorPlaces {
    /// In a band taken from the top of `area`.
    fn above(area: &mut Rect, input: &Table, output: &Table) -> Self {
        let is_narrow = area.width() < NARROW;
        let most = (area.height() * 0.3).max(tensor::LEAST_HEIGHT);
        let mut band = area.cut_top(input.height().max(output.height()).min(most));
        area.cut_top(if is_narrow { Space::TIGHT } else { Space::MEDIUM });
        let even = input.columns as f64 / (input.columns + output.columns).max(1) as f64;
        let fraction = even.clamp(0.5, if is_narrow { 0.6 } else { 0.75 });
        let gap = if is_narrow { Space::MEDIUM } else { Space::SECTION };
        let input =
            band.cut_left(((band.width() - gap) * fraction).min(input.width().max(LEAST_WIDTH)));
        band.cut_left(gap);
        Self { input, output: band }
    }

    /// In a column taken from the left of `area`.
    fn beside(area: &mut Rect, input: &Table, output: &Table) -> Self {
        let mut column = area.cut_left(input.width().min(area.width() * 0.25).max(LEAST_WIDTH));
        area.cut_left(Space::SECTION + Space::SMALL);
        let output_height = output.height().min(column.height() * 0.35);
        let input =
            column.cut_top(input.height().min(column.height() - output_height - Space::MEDIUM));
        column.cut_top(Space::MEDIUM);
        Self { input, output: column.cut_top(output_height) }
    }
}
