//! A picture as data, in pixels. The canvas and the SVG writer both paint it.

use super::{Pane, ViewOption};
use crate::explain::Jump;
use crate::scenario::Side;
use serde::{Deserialize, Serialize};
use std::fmt;

/// These share their letter widths, so text fits wherever it is painted.
pub const FONT: &str = "Helvetica, Arial, 'Liberation Sans', sans-serif";

pub type Point = [f32; 2];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    pub size: Point,
    pub background: Colour,
    pub layers: Vec<Layer>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Layer {
    /// If it zooms and pans: the pane that it is clipped to, as it was when this was laid out.
    pub pane: Option<Pane>,
    pub shapes: Vec<Shape>,
    pub actors: Vec<Actor>,
    /// Later ones are on top.
    pub hits: Vec<Hit>,
    pub grid: Option<Grid>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    Rects {
        rects: Vec<Rect>,
        fill: Colour,
    },
    Box {
        rect: Rect,
        radius: f32,
        fill: Option<Colour>,
        stroke: Option<Stroke>,
    },
    Path {
        segments: Vec<Segment>,
        fill: Option<Colour>,
        stroke: Option<Stroke>,
    },
    /// `at` is on the baseline.
    Text {
        at: Point,
        text: String,
        style: TextStyle,
    },
    /// Rows of samples, stretched over a rectangle.
    Raster {
        rect: Rect,
        columns: usize,
        samples: Vec<Colour>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Segment {
    Move(Point),
    Line(Point),
    Curve(Point, Point, Point),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stroke {
    pub colour: Colour,
    pub width: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TextStyle {
    pub size: f32,
    pub colour: Colour,
    pub anchor: Anchor,
    pub bold: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

/// Shapes that move and fade while a step plays. They are given where they come to rest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Actor {
    pub shapes: Vec<Shape>,
    /// Offsets from the resting place: where they start, and the control point of their curve.
    pub from: Point,
    pub via: Point,
    /// The part of the step, from 0 to 1, during which they move.
    pub during: [f32; 2],
    /// Their opacity before that, and after.
    pub opacity: [f32; 2],
}

impl Actor {
    /// Its offset and opacity at a time from 0 to 1.
    pub fn at(&self, time: f32) -> (Point, f32) {
        let linear = ((time - self.during[0]) / (self.during[1] - self.during[0])).clamp(0.0, 1.0);
        let done = linear * linear * (3.0 - 2.0 * linear);
        let offset = [0, 1].map(|axis| {
            (1.0 - done) * ((1.0 - done) * self.from[axis] + 2.0 * done * self.via[axis])
        });
        // What vanishes stays visible for most of its way.
        let fade = if self.opacity[1] < self.opacity[0] { linear.powi(6) } else { linear };
        (offset, self.opacity[0] + fade * (self.opacity[1] - self.opacity[0]))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hit {
    pub rect: Rect,
    pub tip: String,
    pub pick: Option<Pick>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Pick {
    Jump(Jump),
    /// Opens the scenario with the swept setting at this value.
    SweptValue(usize),
    /// Changes how the view is drawn.
    Option(ViewOption),
}

/// A pane that is a table, too fine to list a hit for each cell.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grid {
    pub rows: usize,
    pub columns: usize,
    pub of: GridOf,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum GridOf {
    Elements(Side),
    /// Places down, and rounds done across, for one batch row.
    Wires {
        row: usize,
    },
    /// Tiles down.
    Tiles,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    pub x: f32,
    pub y: f32,
    pub w: f32,
    pub h: f32,
}

impl Rect {
    pub fn new(x: f32, y: f32, w: f32, h: f32) -> Self {
        Self { x, y, w: w.max(0.0), h: h.max(0.0) }
    }

    pub fn around([x, y]: Point, w: f32, h: f32) -> Self {
        Self::new(x - w / 2.0, y - h / 2.0, w, h)
    }

    pub fn right(self) -> f32 {
        self.x + self.w
    }

    pub fn bottom(self) -> f32 {
        self.y + self.h
    }

    pub fn centre(self) -> Point {
        [self.x + self.w / 2.0, self.y + self.h / 2.0]
    }

    pub fn contains(self, [x, y]: Point) -> bool {
        (self.x..self.right()).contains(&x) && (self.y..self.bottom()).contains(&y)
    }

    pub fn meets(self, other: Self) -> bool {
        self.x < other.right()
            && other.x < self.right()
            && self.y < other.bottom()
            && other.y < self.bottom()
    }

    pub fn inset(self, by: f32) -> Self {
        Self::around(self.centre(), (self.w - 2.0 * by).max(0.0), (self.h - 2.0 * by).max(0.0))
    }

    /// Takes a strip off the top, and returns the strip.
    pub fn cut_top(&mut self, h: f32) -> Self {
        let strip = Self { h: h.min(self.h), ..*self };
        *self = Self::new(self.x, strip.bottom(), self.w, self.h - h);
        strip
    }

    pub fn cut_bottom(&mut self, h: f32) -> Self {
        let rest = self.cut_top((self.h - h).max(0.0));
        std::mem::replace(self, rest)
    }

    pub fn cut_left(&mut self, w: f32) -> Self {
        let strip = Self { w: w.min(self.w), ..*self };
        *self = Self::new(strip.right(), self.y, self.w - w, self.h);
        strip
    }
}

/// Red, green, blue and opacity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Colour(pub [u8; 4]);

impl Colour {
    pub const fn hex(rgb: u32) -> Self {
        Self((rgb << 8 | 0xff).to_be_bytes())
    }

    /// This much of the way to `other`.
    pub fn mix(self, other: Self, fraction: f32) -> Self {
        Self([0, 1, 2, 3].map(|i| {
            (f32::from(self.0[i]) * (1.0 - fraction) + f32::from(other.0[i]) * fraction).round()
                as u8
        }))
    }

    pub fn faded(self, opacity: f32) -> Self {
        let [r, g, b, _] = self.0;
        Self([r, g, b, (opacity * 255.0) as u8])
    }

    pub fn opacity(self) -> f32 {
        f32::from(self.0[3]) / 255.0
    }

    /// Whichever of black and white can be read on it.
    pub fn ink(self) -> Self {
        let [r, g, b, _] = self.0.map(f32::from);
        Self::hex(if 0.299 * r + 0.587 * g + 0.114 * b > 135.0 { 0x14_1820 } else { 0xff_ffff })
    }

    pub fn stroke(self, width: f32) -> Option<Stroke> {
        Some(Stroke { colour: self, width })
    }
}

/// `#rrggbb`, or with `{:#}`, `#rrggbbaa`.
impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rgba = u32::from_be_bytes(self.0);
        if f.alternate() { write!(f, "#{rgba:08x}") } else { write!(f, "#{:06x}", rgba >> 8) }
    }
}

impl TextStyle {
    pub fn bold(self) -> Self {
        Self { bold: true, ..self }
    }

    pub fn centred(self) -> Self {
        Self { anchor: Anchor::Middle, ..self }
    }

    pub fn at_end(self) -> Self {
        Self { anchor: Anchor::End, ..self }
    }

    /// An estimate, from the usual widths of Helvetica's letters.
    pub fn width(self, text: &str) -> f32 {
        let letter = |c: char| match c {
            _ if " ,.:;'ijlftI[]|·".contains(c) => 0.28,
            _ if "r()-".contains(c) => 0.34,
            _ if "mwMW→…".contains(c) || c > '\u{2e80}' => 0.95,
            _ if c.is_ascii_uppercase() => 0.69,
            _ => 0.556,
        };
        text.chars().map(letter).sum::<f32>() * self.size * if self.bold { 1.06 } else { 1.0 }
    }
}
