//! The key under a picture.

use super::builder::SceneBuilder;
use super::theme::{PLAIN_TILES, tile_colour, tile_ramp};
use super::{Colour, Rect, Shape};
use crate::ipu::Tile;

pub enum Key {
    Swatch(Colour, String),
    Outline(Colour, String),
    Line(Colour, String),
    /// Colours from low to high, and the words on either side.
    Ramp(String, Vec<Colour>, String),
    Remark(String),
}

const LINE_HEIGHT: f32 = 18.0;
const GAP: f32 = 16.0;

impl Key {
    pub fn ramp(
        low: impl Into<String>,
        colour: impl Fn(f32) -> Colour,
        high: impl Into<String>,
    ) -> Self {
        Self::Ramp(
            low.into(),
            (1..=16).map(|step| colour(step as f32 / 16.0)).collect(),
            high.into(),
        )
    }

    pub fn tiles(tiles: usize) -> Self {
        let last = format!(
            "tile {}{}",
            tiles - 1,
            if tiles > PLAIN_TILES { ", odd ones paler" } else { "" }
        );
        match tiles {
            1 => Self::Swatch(tile_ramp(0.0), last),
            2..=16 => Self::Ramp(
                "tile 0".into(),
                (0..tiles).map(|tile| tile_colour(Tile::new(tile), tiles)).collect(),
                last,
            ),
            _ => Self::ramp("tile 0", tile_ramp, last),
        }
    }

    /// The words before its mark, the mark's width, and the words after.
    fn parts(&self) -> (&str, f32, &str) {
        match self {
            Self::Swatch(_, label) | Self::Outline(_, label) => ("", 11.0, label),
            Self::Line(_, label) => ("", 18.0, label),
            Self::Ramp(low, _, high) => (low, 64.0, high),
            Self::Remark(label) => ("", 0.0, label),
        }
    }
}

impl SceneBuilder<'_> {
    /// Takes room for the legend from the bottom of `area`. It is the same at every step, so the picture stays put.
    pub fn legend_room(&self, area: &mut Rect) -> Rect {
        let lines = if area.w < 520.0 {
            3.0
        } else if area.w < 1100.0 {
            2.0
        } else {
            1.0
        };
        let mut room = area.cut_bottom(lines * LINE_HEIGHT + 8.0);
        room.cut_top(8.0);
        room
    }

    pub fn legend(&mut self, room: Rect, keys: &[Key]) {
        let (style, mut x, mut y) = (self.quiet(12.0), room.x, room.y + LINE_HEIGHT / 2.0);
        for key in keys {
            let (before, mark, after) = key.parts();
            let indent = if before.is_empty() { 0.0 } else { style.width(before) + 5.0 };
            let label = indent + if mark > 0.0 { mark + 5.0 } else { 0.0 };
            if x > room.x && x + label + style.width(after) > room.right() {
                (x, y) = (room.x, y + LINE_HEIGHT);
            }
            if y > room.bottom() {
                return;
            }
            let rect = Rect::new(x + indent, y - 5.5, mark, 11.0);
            match key {
                Key::Swatch(colour, _) => {
                    self.boxed(rect, 2.0, Some(*colour), self.theme.line.stroke(0.5))
                }
                Key::Outline(colour, _) => self.boxed(rect, 2.0, None, colour.stroke(2.0)),
                Key::Line(colour, _) => {
                    self.line(&[[rect.x, y], [rect.right(), y]], colour.stroke(2.5))
                }
                Key::Ramp(_, colours, _) => self.push(Shape::Raster {
                    rect,
                    columns: colours.len(),
                    samples: colours.clone(),
                }),
                Key::Remark(_) => {}
            }
            self.text_within([x, y], room.w, before, style);
            self.text_within([x + label, y], room.right() - x - label + 1.0, after, style);
            x += label + style.width(after) + GAP;
        }
    }
}
