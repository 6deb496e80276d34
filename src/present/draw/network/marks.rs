//! Small marks that the parts of the picture share, so that each means the same everywhere.

use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::Weight;
use crate::present::draw::{Colour, Shape};
use kurbo::{BezPath, Point, Rect, Vec2};
use std::ops::Range;

/// The part of a step during which keys move.
pub const MOVING: Range<f64> = 0.1..0.75;

/// The part of a step during which what follows from their moves appears.
pub const SETTLING: Range<f64> = 0.75..0.95;

/// When a key makes its move. One that rises sets off later, so that two that swap do not collide.
pub fn turn(from: Point, to: Point) -> Range<f64> {
    const LAG: f64 = 0.25;
    if to.y < from.y { MOVING.start + LAG..MOVING.end } else { MOVING.start..MOVING.end - LAG }
}

/// A comparator: a dot where the smaller key goes, and an arrowhead where the larger one does.
pub fn comparator(smaller: Point, larger: Point, size: f64, colour: Colour) -> [Shape; 3] {
    let width = (size / 5.0).clamp(Weight::THIN, Weight::BOLD);
    let neck = larger - (larger - smaller).normalize() * size / 2.0;
    [
        Shape::line(&[smaller, neck], colour.stroke(width)),
        dot(smaller, 0.7 * size, colour),
        Shape::arrowhead(smaller, larger, size, colour),
    ]
}

pub fn dot(centre: Point, diameter: f64, colour: Colour) -> Shape {
    let rect = Rect::around(centre, diameter, diameter);
    Shape::Box { rect, radius: diameter / 2.0, fill: Some(colour), stroke: None }
}

/// The mark of a discard.
pub fn cross(centre: Point, side: f64, colour: Colour) -> Shape {
    let mut path = BezPath::new();
    for arm in [Vec2::new(side, side) / 2.0, Vec2::new(side, -side) / 2.0] {
        path.move_to(centre - arm);
        path.line_to(centre + arm);
    }
    Shape::Path { path, fill: None, stroke: colour.stroke(Weight::MEDIUM) }
}

/// Goes on from `from` to `to` in a curve that is level at both ends.
pub fn ease(path: &mut BezPath, from: Point, to: Point) {
    if from.y == to.y {
        return path.line_to(to);
    }
    let middle = from.midpoint(to).x;
    path.curve_to(Point::new(middle, from.y), Point::new(middle, to.y), to);
}

/// That curve alone.
pub fn eased(from: Point, to: Point) -> BezPath {
    let mut path = BezPath::new();
    path.move_to(from);
    ease(&mut path, from, to);
    path
}
