//! The keys under a picture.

use super::SceneBuilder;
use crate::core::ipu::Tile;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::{NARROW, Radius, Space, TextSize, Weight};
use crate::present::draw::theme::Theme;
use crate::present::draw::{Colour, Hit, Shape, TextStyle};
use itertools::Itertools;
use kurbo::{Point, Rect};

pub enum Key {
    Swatch(Colour, String),
    /// A swatch marked as too fine to draw.
    Hatch(Colour, String),
    Outline(Colour, String),
    Line(Colour, String),
    Ramp {
        low: String,
        colours: Vec<Colour>,
        high: String,
    },
    Remark(String),
}

const SWATCH: f64 = 11.0;
const LINE_LENGTH: f64 = 18.0;
const RAMP_LENGTH: f64 = 64.0;
const RAMP_SHADES: usize = 16;

impl Key {
    pub fn ramp(
        low: impl Into<String>,
        colour: impl Fn(f64) -> Colour,
        high: impl Into<String>,
    ) -> Self {
        let colours = (1..=RAMP_SHADES).map(|shade| colour(shade as f64 / RAMP_SHADES as f64));
        Self::Ramp { low: low.into(), colours: colours.collect(), high: high.into() }
    }

    pub fn tiles(theme: Theme, tiles: usize) -> Self {
        let high = format!("tile {}", tiles - 1);
        match tiles {
            1 => Self::Swatch(theme.tile_ramp(0.0), high),
            2..=RAMP_SHADES => {
                let colours =
                    (0..tiles).map(|tile| theme.tile_colour(Tile::new(tile), tiles)).collect();
                Self::Ramp { low: "tile 0".into(), colours, high }
            }
            _ => Self::ramp("tile 0", |along| theme.tile_ramp(along), high),
        }
    }

    /// The words after its mark.
    fn label(&self) -> &str {
        match self {
            Self::Swatch(_, label)
            | Self::Hatch(_, label)
            | Self::Outline(_, label)
            | Self::Line(_, label)
            | Self::Ramp { high: label, .. }
            | Self::Remark(label) => label,
        }
    }

    /// The width of all that comes before its label.
    fn indent(&self, style: TextStyle) -> f64 {
        match self {
            Self::Swatch(..) | Self::Hatch(..) | Self::Outline(..) => SWATCH + Space::TIGHT,
            Self::Line(..) => LINE_LENGTH + Space::TIGHT,
            Self::Ramp { low, .. } => style.width(low) + RAMP_LENGTH + 2.0 * Space::TIGHT,
            Self::Remark(_) => 0.0,
        }
    }
}

fn line_height(style: TextStyle) -> f64 {
    style.size * 1.5
}

/// Where each key goes when they are set in lines from the top of `room`, however many that takes.
fn flow(room: Rect, keys: &[Key], style: TextStyle) -> Vec<Rect> {
    let mut places = Vec::new();
    let mut next = room.origin();
    for key in keys {
        let width = (key.indent(style) + style.width(key.label())).min(room.width());
        if next.x > room.x0 && next.x + width > room.x1 {
            next = Point::new(room.x0, next.y + line_height(style));
        }
        places.push(Rect::at(next.x, next.y, width, line_height(style)));
        next.x += width + Space::LARGE;
    }
    places
}

impl SceneBuilder<'_> {
    /// Draws keys at the bottom of `area`, and takes from it as much room as they need.
    pub fn legend_below(&mut self, area: &mut Rect, keys: &[Key]) {
        let places = flow(*area, keys, self.quiet(TextSize::LABEL));
        let Some(last) = places.last() else { return };
        let room = area.cut_bottom(last.y1 - area.y0);
        area.cut_bottom(Space::SMALL);
        self.legend(room, keys);
    }

    /// Takes room for a legend from the bottom of `area`. It is the same at every step, so the picture stays put.
    pub fn legend_room(&self, area: &mut Rect) -> Rect {
        let lines = match area.width() {
            ..NARROW => 3.0,
            ..1100.0 => 2.0,
            _ => 1.0,
        };
        let room = area.cut_bottom(lines * line_height(self.quiet(TextSize::LABEL)));
        area.cut_bottom(Space::SMALL);
        room
    }

    /// Draws keys in a fixed room, in smaller type if need be. On screen, any that still do not fit
    /// are counted, and pointing at the count lists them.
    pub fn legend(&mut self, room: Rect, keys: &[Key]) {
        let is_inside = |place: &Rect| place.y1 <= room.y1 + Space::HAIR;
        let is_in_column = !self.is_live && room.width() < NARROW;
        let largest = if is_in_column { TextSize::SMALL } else { TextSize::LABEL };
        let styles = [largest, TextSize::SMALL].map(|size| self.quiet(size));
        let roomy = styles.into_iter().find(|&style| flow(room, keys, style).iter().all(is_inside));
        let style = roomy.unwrap_or(self.quiet(self.least_text));

        let mut places = flow(room, keys, style);
        if !places.iter().all(is_inside) {
            let mut narrower = room;
            let for_count = if self.is_live { style.width("+00 more") + Space::SMALL } else { 0.0 };
            let mut corner = narrower.cut_right(for_count);
            places = flow(narrower, keys, style);
            places.retain(is_inside);
            let left_out = &keys[places.len()..];
            let corner = corner.cut_bottom(line_height(style));
            if self.is_live {
                self.label(corner, &[format!("+{} more", left_out.len())], style.at_end());
            }
            self.add_hit(Hit::new(corner, left_out.iter().map(Key::label).join("; ")));
        }
        self.within_part("legend", |builder| {
            for (key, place) in keys.iter().zip(places) {
                builder.key(key, place, style);
            }
        });
    }

    fn key(&mut self, key: &Key, mut place: Rect, style: TextStyle) {
        let y = place.center().y;
        let lead = place.cut_left(key.indent(style));
        let mark = Rect::at(lead.x0, y - SWATCH / 2.0, lead.width() - Space::TIGHT, SWATCH);
        let border = self.theme.line.stroke(Weight::HAIR);
        match key {
            Key::Swatch(colour, _) => self.boxed(mark, Radius::SWATCH, Some(*colour), border),
            Key::Hatch(colour, _) => {
                self.boxed(mark, Radius::SWATCH, Some(*colour), border);
                self.hatch(mark);
            }
            Key::Outline(colour, _) => {
                self.boxed(mark, Radius::SWATCH, None, colour.stroke(Weight::BOLD));
            }
            Key::Line(colour, _) => {
                let ends = [Point::new(mark.x0, y), Point::new(mark.x1, y)];
                self.line(&ends, colour.stroke(Weight::BOLD));
            }
            Key::Ramp { low, colours, .. } => {
                self.text_within((mark.x0, y), mark.width(), low, style);
                let rect = Rect { x0: (mark.x1 - RAMP_LENGTH).max(mark.x0), ..mark };
                self.push(Shape::Raster { rect, columns: colours.len(), samples: colours.clone() });
            }
            Key::Remark(_) => {}
        }
        let room = place.width() + Weight::HAIR;
        self.text_within((place.x0, y), room, key.label(), style);
        if style.width(key.label()) > room {
            self.add_hit(Hit::new(place, key.label()));
        }
    }
}
