//! Bars that lie on their sides, each with a name to its left and a figure to its right.

use crate::present::draw::Colour;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::{Radius, Space, TextSize, Weight};
use crate::present::explain::Jump;
use kurbo::Rect;

const TALLEST_ROW: f64 = 64.0;

pub struct BarRow {
    /// From the fullest to the shortest.
    pub names: Vec<String>,
    /// From left to right.
    pub segments: Vec<Segment>,
    pub figure: String,
    pub tip: String,
    pub jump: Option<Jump>,
    pub is_marked: bool,
}

pub struct Segment {
    pub length: f64,
    pub colour: Colour,
}

impl BarRow {
    fn length(&self) -> f64 {
        self.segments.iter().map(|segment| segment.length).sum()
    }
}

pub fn draw(builder: &mut SceneBuilder, area: Rect, rows: &[BarRow]) {
    let pitch = (area.height() / rows.len() as f64).min(TALLEST_ROW);
    let size = if pitch >= Space::LARGE { TextSize::LABEL } else { TextSize::SMALL };
    let style = builder.style(size);
    let name_width = |row: &BarRow| {
        style
            .bold()
            .first_fitting(area.width() * 0.45, &row.names)
            .map_or(0.0, |name| style.bold().width(name))
    };
    let names = rows.iter().map(name_width).fold(0.0, f64::max) + Space::MEDIUM;
    let figures =
        rows.iter().map(|row| style.width(&row.figure)).fold(0.0, f64::max) + Space::MEDIUM;
    let longest = rows.iter().map(BarRow::length).fold(f64::EPSILON, f64::max);
    let scale = (area.width() - names - figures).max(0.0) / longest;

    for (index, row) in rows.iter().enumerate() {
        let strip = Rect::at(area.x0, area.y0 + index as f64 * pitch, area.width(), pitch);
        if row.is_marked {
            builder.boxed(strip, Radius::CELL, Some(builder.theme.card), None);
        }
        let mut rest = strip.inflate(0.0, -0.16 * pitch);
        rest.cut_left(names);
        for segment in &row.segments {
            builder.fill(rest.cut_left(segment.length * scale), segment.colour);
        }
        builder.hit(strip, row.tip.clone(), row.jump);
        if pitch >= size {
            let line = Rect::around(strip.center(), strip.width(), size + Weight::HAIR);
            let name_style = if row.is_marked { style.bold() } else { style };
            builder.label(line.with_width(names - Space::SMALL), &row.names, name_style.at_end());
            let after = Rect { x0: rest.x0 + Space::TIGHT, ..line };
            builder.label(after, &[&row.figure], builder.quiet(size));
        }
    }
}
