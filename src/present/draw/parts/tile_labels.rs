//! The labels beside a map of the chip.

use super::ChipGrid;
use crate::core::ipu::Tile;
use crate::present::draw::Colour;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::{Space, TextSize, Weight};
use itertools::Itertools;
use kurbo::{Point, Rect};

/// Words beside the grid, with a line to the nearest of the tiles that they are about.
pub struct TileLabel {
    pub tiles: Vec<Tile>,
    pub words: String,
    pub colour: Colour,
}

/// `frame` is the part of the screen that shows the grid, and `gutter` the room beside it.
pub fn draw_labels(
    labels: &[&TileLabel],
    builder: &mut SceneBuilder,
    grid: &ChipGrid,
    frame: Rect,
    mut gutter: Rect,
) {
    let style = builder.theme.text(TextSize::LABEL);
    let line = style.line_height();
    gutter.cut_left(Space::MEDIUM);
    let in_view = labels.iter().filter_map(|&label| {
        let faces = label.tiles.iter().map(|&tile| grid.face(tile));
        let nearest = faces
            .filter(|face| frame.contains(face.center()))
            .max_set_by(|a, b| a.x0.total_cmp(&b.x0));
        Some((*nearest.get(nearest.len() / 2)?, label))
    });
    let in_order = in_view.sorted_by(|(a, _), (b, _)| a.y0.total_cmp(&b.y0));
    let wrapped = |(face, label): (Rect, &'_ TileLabel)| {
        (face, label.colour, style.bold().wrapped(gutter.width(), &label.words, 3))
    };
    let labels = in_order.map(wrapped).collect_vec();
    let height = |lines: &Vec<String>| lines.len() as f64 * line + Space::TIGHT;
    let mut to_come: f64 = labels.iter().map(|(_, _, lines)| height(lines)).sum();
    let mut free = gutter.y0;
    for (face, colour, lines) in labels {
        // Each is level with its tile, unless that would crowd those above or below.
        let top = (face.center().y - line / 2.0).min(gutter.y1 - to_come).max(free);
        to_come -= height(&lines);
        free = top + height(&lines);
        if free - Space::TIGHT > gutter.y1 {
            return;
        }
        let level = face.center().y;
        let ends = [
            Point::new(face.x1 + Space::HAIR, level),
            Point::new(frame.x1, level),
            Point::new(gutter.x0 - Space::HAIR, top + line / 2.0),
        ];
        builder.line(&ends, colour.faded(0.5).stroke(Weight::THIN));
        for (index, words) in lines.iter().enumerate() {
            let at = (gutter.x0, top + (index as f64 + 0.5) * line);
            builder.text_within(at, gutter.width(), words, style.bold().coloured(colour));
        }
    }
}
