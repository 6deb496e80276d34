//! A scene as SVG. It uses only plain shapes and attributes, which every renderer treats alike.

use crate::draw::{Anchor, Colour, Scene, Shape, Stroke, TextStyle, font};
use crate::words::printable;
use kurbo::{PathEl, Point, Rect};
use std::collections::BTreeMap;
use svg::node::element::{ClipPath, Element, Group, Path, Rectangle, Text, Title};
use svg::{Document, Node};

/// The scene at rest. [`Scene::frozen_at`] gives any other moment of its animation.
pub fn svg(scene: &Scene, title: &str) -> String {
    let mut document = Document::new()
        .set("viewBox", (0.0, 0.0, scene.size.width, scene.size.height))
        .set("width", scene.size.width)
        .set("height", scene.size.height)
        .set("font-family", font::FAMILIES)
        .set("role", "img")
        .add(Title::new(printable(title)))
        .add(rectangle(scene.size.to_rect()).set("fill", scene.background.to_string()));
    for (index, layer) in scene.layers.iter().enumerate() {
        let mut group = group_of(&layer.shapes);
        if let Some(pane) = layer.pane {
            let id = format!("pane{index}");
            group.assign("clip-path", format!("url(#{id})"));
            document.append(ClipPath::new().set("id", id).add(rectangle(pane.rect)));
        }
        for actor in layer.actors.iter().filter(|actor| actor.opacity.after > 0.0) {
            group.append(group_of(&actor.shapes).set("opacity", round(actor.opacity.after)));
        }
        document.append(group);
    }
    format!("{document}\n")
}

fn group_of(shapes: &[Shape]) -> Group {
    shapes.iter().fold(Group::new(), |group, shape| group.add(element(shape)))
}

fn element(shape: &Shape) -> Element {
    match shape {
        Shape::Rects { rects, fill } => {
            let outlines: String = rects.iter().map(outline).collect();
            painted(Path::new().set("d", outlines), Some(*fill), None)
        }
        Shape::Box { rect, radius, fill, stroke } => {
            // A canvas keeps its corners circular where SVG would stretch them.
            let radius = radius.min(rect.size().min_side() / 2.0);
            painted(rectangle(*rect).set("rx", round(radius)), *fill, *stroke)
        }
        Shape::Path { path, fill, stroke } => {
            let commands: String = path.iter().map(command).collect();
            painted(Path::new().set("d", commands).set("stroke-linejoin", "round"), *fill, *stroke)
        }
        Shape::Text { at, text: words, style } => text(*at, words, *style),
        Shape::Raster { rect, columns, samples } => raster(*rect, *columns, samples),
    }
}

/// To a hundredth of a pixel, which keeps files small.
fn round(length: f64) -> f64 {
    (length * 100.0).round() / 100.0
}

fn pair(point: Point) -> String {
    format!("{} {}", round(point.x), round(point.y))
}

fn outline(rect: &Rect) -> String {
    let width = round(rect.width());
    format!("M{}h{width}v{}h{}z", pair(rect.origin()), round(rect.height()), -width)
}

fn command(element: PathEl) -> String {
    match element {
        PathEl::MoveTo(to) => format!("M{}", pair(to)),
        PathEl::LineTo(to) => format!("L{}", pair(to)),
        PathEl::QuadTo(via, to) => format!("Q{} {}", pair(via), pair(to)),
        PathEl::CurveTo(first, second, to) => {
            format!("C{} {} {}", pair(first), pair(second), pair(to))
        }
        PathEl::ClosePath => "z".into(),
    }
}

fn rectangle(rect: Rect) -> Rectangle {
    Rectangle::new()
        .set("x", round(rect.x0))
        .set("y", round(rect.y0))
        .set("width", round(rect.width()))
        .set("height", round(rect.height()))
}

fn painted(element: impl Into<Element>, fill: Option<Colour>, stroke: Option<Stroke>) -> Element {
    let mut element = element.into();
    match fill {
        Some(colour) => set_colour(&mut element, "fill", colour),
        None => element.assign("fill", "none"),
    }
    if let Some(stroke) = stroke {
        set_colour(&mut element, "stroke", stroke.colour);
        element.assign("stroke-width", round(stroke.width));
    }
    element
}

fn set_colour(element: &mut Element, attribute: &str, colour: Colour) {
    element.assign(attribute, colour.to_string());
    if colour.opacity() < 1.0 {
        element.assign(format!("{attribute}-opacity"), round(colour.opacity()));
    }
}

fn text(baseline: Point, words: &str, style: TextStyle) -> Element {
    let mut text = Text::new(printable(words))
        .set("x", round(baseline.x))
        .set("y", round(baseline.y))
        .set("font-size", round(style.size));
    match style.anchor {
        Anchor::Start => {}
        Anchor::Middle => text.assign("text-anchor", "middle"),
        Anchor::End => text.assign("text-anchor", "end"),
    }
    if style.bold {
        text.assign("font-weight", "bold");
    }
    painted(text, Some(style.colour), None)
}

/// Runs of one colour, as a path for each colour. An embedded image would be blurred by some renderers.
fn raster(rect: Rect, columns: usize, samples: &[Colour]) -> Element {
    if samples.is_empty() || columns == 0 {
        return Group::new().into();
    }
    let mut paths = BTreeMap::<Colour, String>::new();
    for (y, row) in samples.chunks(columns).enumerate() {
        let mut x = 0;
        for run in row.chunk_by(PartialEq::eq) {
            if run[0].opacity() > 0.0 {
                *paths.entry(run[0]).or_default() += &format!("M{x} {y}h{0}v1h-{0}z", run.len());
            }
            x += run.len();
        }
    }
    let across = rect.width() / columns as f64;
    let down = rect.height() / samples.len().div_ceil(columns) as f64;
    let mut group = Group::new()
        .set("transform", format!("matrix({across:.5} 0 0 {down:.5} {})", pair(rect.origin())))
        .set("shape-rendering", "crispEdges");
    for (colour, path) in paths {
        group.append(painted(Path::new().set("d", path), Some(colour), None));
    }
    group.into()
}
