//! The marks that every view uses, still and moving.

use super::SceneBuilder;
use crate::present::draw::sizes::{Space, Weight};
use crate::present::draw::{Actor, Colour, Opacity, Shape, Stroke};
use kurbo::{BezPath, Point, Rect, Vec2};
use std::collections::BTreeMap;
use std::ops::Range;

/// How far an arc's control point is from its chord, as a fraction of the chord.
const BEND: f64 = 0.16;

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

    /// Marks what has been filled as too fine to draw.
    pub fn hatch(&mut self, rect: Rect) {
        let in_view = self.layer.pane.map_or(rect, |pane| rect.intersect(pane.rect));
        self.push(Shape::hatch(in_view, self.theme.paper.faded(0.55)));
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

    pub fn path(&mut self, path: BezPath, stroke: Option<Stroke>) {
        self.push(Shape::Path { path, fill: None, stroke });
    }

    /// The arc between two points that [`travel`](Self::travel) takes.
    pub fn arc(&self, from: Point, to: Point) -> BezPath {
        let mut path = BezPath::new();
        path.move_to(from);
        path.quad_to(self.bend(from, to), to);
        path
    }

    /// An arrow along an arc, over a halo that sets it off from any ground, in light or dark.
    pub fn arrow_shapes(&self, from: Point, to: Point, colour: Colour, width: f64) -> Vec<Shape> {
        let halo = self.theme.paper.faded(0.8 * colour.opacity());
        let shaft = |stroke| Shape::Path { path: self.arc(from, to), fill: None, stroke };
        let mut head =
            Shape::arrowhead(self.bend(from, to), to, Space::TIGHT + 2.0 * width, colour);
        let plain_head = head.clone();
        if let Shape::Path { stroke, .. } = &mut head {
            *stroke = halo.stroke(Weight::HALO);
        }
        vec![
            shaft(halo.stroke(width + Weight::HALO)),
            head,
            shaft(colour.stroke(width)),
            plain_head,
        ]
    }

    /// The control point of the arc between two points. Opposite directions bend to opposite sides.
    pub fn bend(&self, from: Point, to: Point) -> Point {
        let bend = from.midpoint(to) + BEND * (to - from).turn_90();
        match self.layer.pane {
            Some(pane) if pane.rect.contains(from) && pane.rect.contains(to) => Point::new(
                bend.x.clamp(pane.rect.x0, pane.rect.x1),
                bend.y.clamp(pane.rect.y0, pane.rect.y1),
            ),
            _ => bend,
        }
    }

    /// Shapes drawn at `to` that travel there from `from` along an arc.
    pub fn travel(
        &mut self,
        shapes: Vec<Shape>,
        from: Point,
        to: Point,
        during: Range<f64>,
        opacity: Opacity,
    ) {
        let via = self.bend(from, to) - to;
        self.layer.actors.push(Actor { shapes, from: from - to, via, during, opacity });
    }

    /// Shapes that come to rest in a straight line, from this far away.
    pub fn slide(&mut self, shapes: Vec<Shape>, from: Vec2, during: Range<f64>, opacity: Opacity) {
        self.layer.actors.push(Actor { shapes, from, via: from / 2.0, during, opacity });
    }

    /// The same round a corner: up or down first, and then across.
    pub fn turn(&mut self, shapes: Vec<Shape>, from: Vec2, during: Range<f64>) {
        let via = Vec2::new(from.x, 0.0);
        self.layer.actors.push(Actor { shapes, from, via, during, opacity: Opacity::SOLID });
    }

    /// Keeps what `draw` adds above the actors so far, which are painted over all still shapes.
    pub fn above_actors(&mut self, draw: impl FnOnce(&mut Self)) {
        let first = self.layer.shapes.len();
        draw(self);
        let shapes = self.layer.shapes.split_off(first);
        self.fade(shapes, 0.0..1.0, Opacity::SOLID);
    }

    pub fn fade(&mut self, shapes: Vec<Shape>, during: Range<f64>, opacity: Opacity) {
        self.slide(shapes, Vec2::ZERO, during, opacity);
    }
}
