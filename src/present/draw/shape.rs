//! The few shapes that every painter knows, and the makers of those that have several parts.

use super::font::{self, Advances};
use super::geometry::RectExt;
use super::sizes::{Radius, Weight};
use super::{Colour, Stroke};
use kurbo::{Affine, BezPath, Point, Rect, Vec2};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    Rects {
        rects: Vec<Rect>,
        fill: Colour,
    },
    Box {
        rect: Rect,
        radius: f64,
        fill: Option<Colour>,
        stroke: Option<Stroke>,
    },
    Path {
        path: BezPath,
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
pub struct TextStyle {
    pub size: f64,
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

impl Shape {
    /// `at` is halfway up the text.
    pub fn text(at: impl Into<Point>, words: impl Into<String>, style: TextStyle) -> Self {
        let at = at.into() + Vec2::new(0.0, font::MIDDLE * style.size);
        Self::Text { at, text: words.into(), style }
    }

    /// Straight lines through the points.
    pub fn line(points: &[Point], stroke: Option<Stroke>) -> Self {
        Self::Path { path: polyline(points), fill: None, stroke }
    }

    pub fn polygon(corners: &[Point], fill: Colour) -> Self {
        Self::Path { path: polyline(corners), fill: Some(fill), stroke: None }
    }

    /// A triangle whose tip is at `tip`, pointing away from `behind`.
    pub fn arrowhead(behind: Point, tip: Point, length: f64, colour: Colour) -> Self {
        let way = tip - behind;
        let along = way * (length / way.length().max(f64::EPSILON));
        let wing = along.turn_90() / 2.0;
        Self::polygon(&[tip, tip - along + wing, tip - along - wing], colour)
    }

    /// An outline just outside a rectangle, over a halo that sets it off from any ground.
    pub fn ring(rect: Rect, colour: Colour, halo: Colour) -> [Self; 2] {
        const SMALLEST: f64 = 5.0;
        let rect =
            Rect::around(rect.center(), rect.width().max(SMALLEST), rect.height().max(SMALLEST))
                .inflate(Weight::BOLD / 2.0, Weight::BOLD / 2.0);
        [halo.stroke(Weight::BOLD + Weight::HALO), colour.stroke(Weight::BOLD)]
            .map(|stroke| Self::Box { rect, radius: Radius::CELL, fill: None, stroke })
    }

    pub fn recolour(&mut self, change: impl Fn(Colour) -> Colour) {
        let recolour = |colour: &mut Colour| *colour = change(*colour);
        match self {
            Self::Rects { fill, .. } => recolour(fill),
            Self::Box { fill, stroke, .. } | Self::Path { fill, stroke, .. } => {
                let stroke = stroke.as_mut().map(|stroke| &mut stroke.colour);
                fill.iter_mut().chain(stroke).for_each(recolour);
            }
            Self::Text { style, .. } => recolour(&mut style.colour),
            Self::Raster { samples, .. } => samples.iter_mut().for_each(recolour),
        }
    }

    pub fn translate(&mut self, offset: Vec2) {
        match self {
            Self::Rects { rects, .. } => {
                for rect in rects {
                    *rect = *rect + offset;
                }
            }
            Self::Box { rect, .. } | Self::Raster { rect, .. } => *rect = *rect + offset,
            Self::Path { path, .. } => path.apply_affine(Affine::translate(offset)),
            Self::Text { at, .. } => *at += offset,
        }
    }
}

fn polyline(points: &[Point]) -> BezPath {
    let mut path = BezPath::new();
    if let Some((&first, rest)) = points.split_first() {
        path.move_to(first);
        for &point in rest {
            path.line_to(point);
        }
    }
    path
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

    pub fn coloured(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }

    pub fn line_height(self) -> f64 {
        self.size * font::LEADING
    }

    pub fn width(self, text: &str) -> f64 {
        let advances = self.advances();
        text.chars().map(|letter| advances.get(letter)).sum::<f64>() * self.size
    }

    /// The room that text takes when it is anchored at a point on its baseline.
    pub fn bounds(self, baseline: Point, text: &str) -> Rect {
        let width = self.width(text);
        let left = match self.anchor {
            Anchor::Start => baseline.x,
            Anchor::Middle => baseline.x - width / 2.0,
            Anchor::End => baseline.x - width,
        };
        let top = baseline.y - font::ASCENT * self.size;
        Rect::at(left, top, width, (font::ASCENT + font::DESCENT) * self.size)
    }

    /// The first of several forms that is no wider than `room`.
    pub fn first_fitting(self, room: f64, forms: &[impl AsRef<str>]) -> Option<&str> {
        forms.iter().map(AsRef::as_ref).find(|form| self.width(form) <= room)
    }

    /// The text, cut short with an ellipsis if it is wider than `room`, unless none of it fits.
    pub fn shortened(self, room: f64, text: &str) -> Option<String> {
        if self.width(text) <= room {
            return Some(text.to_owned());
        }
        let mut width = self.width("…");
        let mut kept = String::new();
        for letter in text.chars() {
            width += self.advances().get(letter) * self.size;
            if width > room {
                break;
            }
            kept.push(letter);
        }
        let kept = kept.trim_end();
        if kept.is_empty() { None } else { Some(format!("{kept}…")) }
    }

    /// The text broken at spaces into at most `most` lines. The last takes all that is left.
    pub fn wrapped(self, room: f64, text: &str, most: usize) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        let mut width = 0.0;
        for word in text.split(' ') {
            let is_last_line = lines.len() >= most;
            width += self.width(" ") + self.width(word);
            match lines.last_mut() {
                Some(line) if is_last_line || width <= room => {
                    line.push(' ');
                    line.push_str(word);
                }
                _ => {
                    lines.push(word.to_owned());
                    width = self.width(word);
                }
            }
        }
        lines
    }

    fn advances(self) -> &'static Advances {
        if self.bold { Advances::bold() } else { Advances::regular() }
    }
}
