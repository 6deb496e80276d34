//! The band that joins what a stage or a call reads to what it makes.

use crate::present::draw::sizes::Space;
use crate::present::draw::{Colour, Shape};
use kurbo::{BezPath, Rect};

/// It narrows or widens smoothly from the right side of one block to the left side of the next.
pub fn band(before: Rect, after: Rect, fill: Colour) -> Shape {
    let (left, right) = (before.x1 + Space::HAIR, after.x0 - Space::HAIR);
    let middle = left.midpoint(right);
    let mut path = BezPath::new();
    path.move_to((left, before.y0));
    path.curve_to((middle, before.y0), (middle, after.y0), (right, after.y0));
    path.line_to((right, after.y1));
    path.curve_to((middle, after.y1), (middle, before.y1), (left, before.y1));
    path.close_path();
    Shape::Path { path, fill: Some(fill), stroke: None }
}
