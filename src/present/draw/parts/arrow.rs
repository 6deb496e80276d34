//! Arrows, and things that travel along them.

use crate::present::draw::sizes::Space;
use crate::present::draw::{Actor, Colour, Opacity, Shape};
use kurbo::{BezPath, Point, Rect};
use std::ops::Range;

/// A quadratic curve, which is also the way that an [`Actor`] takes.
#[derive(Clone, Copy)]
pub struct Arrow {
    pub from: Point,
    pub via: Point,
    pub to: Point,
}

impl Arrow {
    pub fn straight(from: Point, to: Point) -> Self {
        Self { from, via: from.midpoint(to), to }
    }

    /// A shallow arc. Opposite directions bend to opposite sides.
    pub fn arc(from: Point, to: Point) -> Self {
        const BEND: f64 = 0.14;
        Self { from, via: from.midpoint(to) + BEND * (to - from).turn_90(), to }
    }

    /// Up or down first, and then across.
    pub fn elbow(from: Point, to: Point) -> Self {
        Self { from, via: Point::new(from.x, to.y), to }
    }

    /// Stops short at each end, so that it clears the marks that it joins.
    pub fn trimmed(self, length: f64) -> Self {
        let towards_via = |end: Point| {
            let way = self.via - end;
            end + way * (length / way.length().max(f64::EPSILON)).min(0.8)
        };
        Self { from: towards_via(self.from), to: towards_via(self.to), ..self }
    }

    /// The line without a head.
    pub fn shaft(self, colour: Colour, width: f64) -> Shape {
        let mut path = BezPath::new();
        path.move_to(self.from);
        path.quad_to(self.via, self.to);
        Shape::Path { path, fill: None, stroke: colour.stroke(width) }
    }

    pub fn shapes(self, colour: Colour, width: f64) -> [Shape; 2] {
        let head = Space::TIGHT + 2.0 * width;
        let shaft = Self { to: self.trimmed(head / 2.0).to, ..self };
        [shaft.shaft(colour, width), Shape::arrowhead(self.via, self.to, head, colour)]
    }

    /// Moves some shapes along it. They are given where they come to rest.
    pub fn carrying(self, shapes: Vec<Shape>, during: Range<f64>, opacity: Opacity) -> Actor {
        Actor { shapes, from: self.from - self.to, via: self.via - self.to, during, opacity }
    }

    /// A square that is seen only while it travels.
    pub fn message(self, size: f64, fill: Colour, during: Range<f64>) -> Actor {
        let rects = vec![Rect::from_center_size(self.to, (size, size))];
        self.carrying(vec![Shape::Rects { rects, fill }], during, Opacity::PASSES)
    }
}
