//! Text that keeps within the room that it is given.

use super::SceneBuilder;
use crate::core::words;
use crate::present::draw::sizes::Space;
use crate::present::draw::{Anchor, Hit, Pick, Shape, TextStyle, font};
use kurbo::{Point, Rect, Vec2};

impl SceneBuilder<'_> {
    /// Draws text whatever its width, and returns its bounds. `at` is halfway up the text.
    pub fn text(
        &mut self,
        at: impl Into<Point>,
        words: impl Into<String>,
        style: TextStyle,
    ) -> Rect {
        let at = at.into();
        let words = words.into();
        let bounds = Self::text_bounds(at, &words, style);
        self.push(Shape::text(at, words, style));
        bounds
    }

    /// The room that [`text`](Self::text) would take.
    pub fn text_bounds(at: impl Into<Point>, words: &str, style: TextStyle) -> Rect {
        style.bounds(at.into() + Vec2::new(0.0, font::MIDDLE * style.size), words)
    }

    /// Text that is cut short if it would be wider than `room`. Returns its bounds if any is drawn.
    pub fn text_within(
        &mut self,
        at: impl Into<Point>,
        room: f64,
        words: &str,
        style: TextStyle,
    ) -> Option<Rect> {
        if words.is_empty() {
            return None;
        }
        let fitted = style.shortened(room, &words::printable(words))?;
        Some(self.text(at, fitted, style))
    }

    /// The first of several forms that fits in a rectangle, placed by the style's anchor; or nothing.
    pub fn label(
        &mut self,
        room: Rect,
        forms: &[impl AsRef<str>],
        style: TextStyle,
    ) -> Option<Rect> {
        if room.height() < style.size {
            return None;
        }
        let form = style.first_fitting(room.width(), forms)?;
        Some(self.text(anchor_in(room, style), words::printable(form), style))
    }

    /// Text that can be clicked. Returns its bounds.
    pub fn link(
        &mut self,
        at: impl Into<Point>,
        words: &str,
        style: TextStyle,
        pick: Pick,
    ) -> Rect {
        let bounds = self.text(at, words, style.coloured(self.theme.followed));
        self.add_hit(Hit::new(bounds.inflate(Space::TIGHT, Space::TIGHT), "").picking(pick));
        bounds
    }
}

/// Where text in a style is anchored, halfway up a rectangle.
fn anchor_in(room: Rect, style: TextStyle) -> Point {
    let centre = room.center();
    match style.anchor {
        Anchor::Start => Point::new(room.x0, centre.y),
        Anchor::Middle => centre,
        Anchor::End => Point::new(room.x1, centre.y),
    }
}
