//! The marks that every view uses, still and moving.

use super::SceneBuilder;
use crate::present::draw::{Actor, Colour, Opacity, Shape, Stroke};
use kurbo::{Point, Rect, Vec2};
use std::collections::BTreeMap;
use std::ops::Range;

impl SceneBuilder<'_> {
    pub fn fill(&mut self, rect: Rect, fill: Colour) {
        self.push(Shape::Rects { rects: vec![rect], fill });
    }

    /// Rectangles that do not overlap, painted a colour at a time.
    pub fn fill_all(&mut self, rects: impl IntoIterator<Item = (Rect, Colour)>) {
        let mut by_colour = BTreeMap::<_, Vec<_>>::new();
        for (rect, fill) in rects {
            by_colour.entry(fill).or_default().push(rect);
        }
        self.extend(by_colour.into_iter().map(|(fill, rects)| Shape::Rects { rects, fill }));
    }

    pub fn boxed(&mut self, rect: Rect, radius: f64, fill: Option<Colour>, stroke: Option<Stroke>) {
        self.push(Shape::Box { rect, radius, fill, stroke });
    }

    /// Marks the selection.
    pub fn ring(&mut self, rect: Rect) {
        self.extend(self.ring_shapes(rect));
    }

    /// The selection's mark, for an actor or a highlight.
    pub fn ring_shapes(&self, rect: Rect) -> [Shape; 2] {
        Shape::ring(rect, self.theme.followed, self.theme.paper)
    }

    pub fn line(&mut self, points: &[Point], stroke: Option<Stroke>) {
        self.push(Shape::line(points, stroke));
    }

    /// Shapes that come to rest in a straight line, from this far away.
    pub fn slide(&mut self, shapes: Vec<Shape>, from: Vec2, during: Range<f64>, opacity: Opacity) {
        self.layer.actors.push(Actor { shapes, from, via: from / 2.0, during, opacity });
    }

    pub fn fade(&mut self, shapes: Vec<Shape>, during: Range<f64>, opacity: Opacity) {
        self.slide(shapes, Vec2::ZERO, during, opacity);
    }
}
