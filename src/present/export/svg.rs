//! A scene as SVG. It uses only plain shapes and attributes, which every renderer treats alike.

use crate::core::words::printable;
use crate::present::draw::{
    Anchor, Colour, Half, Length, Scene, SceneLayer, Shape, Stroke, TextStyle, Unit, font,
};
use kurbo::{PathEl, Point, Rect};
use std::collections::BTreeMap;
use svg::node::element::{ClipPath, Element, Group, Path, Rectangle, Text, Title};
use svg::{Document, Node};

/// The scene at rest, with each of its pixels as long as `pixel`. [`Scene::frozen_at`] gives any
/// other moment of its animation.
pub fn svg(scene: &Scene, pixel: Length, title: &str) -> String {
    let length = |pixels: f64| match pixel.times(pixels) {
        Length { amount, unit: Unit::Pixel } => round(amount).to_string(),
        length => length.to_string(),
    };
    let mut document = Document::new()
        .set("viewBox", (0.0, 0.0, round(scene.size.width), round(scene.size.height)))
        .set("width", length(scene.size.width))
        .set("height", length(scene.size.height))
        .set("font-family", font::FAMILIES)
        .set("role", "img")
        .add(Title::new(printable(title)));
    if scene.background.opacity() > 0.0 {
        let ground = painted(rectangle(scene.size.to_rect()), Some(scene.background), None);
        document.append(Group::new().set("id", "background").add(ground));
    }
    let mut names = Names::default();
    let is_compared = scene.layers.iter().any(|layer| layer.half == Half::Pinned);
    for layers in scene.layers.chunk_by(|a, b| (a.half, &a.part) == (b.half, &b.part)) {
        if layers.iter().all(is_blank) {
            continue;
        }
        let half = if is_compared && layers[0].half == Half::Pinned { "pinned-" } else { "" };
        let part = if layers[0].part.is_empty() { "picture" } else { &layers[0].part };
        let mut group = Group::new().set("id", names.unique(format!("{half}{part}")));
        for layer in layers.iter().filter(|layer| !is_blank(layer)) {
            add_layer(&mut group, layer, &mut names);
        }
        document.append(group);
    }
    format!("{document}\n")
}

/// How often each name has been given.
#[derive(Default)]
struct Names(BTreeMap<String, usize>);

impl Names {
    /// `stage`, then `stage-2`, and so on.
    fn unique(&mut self, name: String) -> String {
        let uses = self.0.entry(name.clone()).or_default();
        *uses += 1;
        if *uses == 1 { name } else { format!("{name}-{uses}") }
    }
}

fn is_blank(layer: &SceneLayer) -> bool {
    layer.shapes.is_empty() && layer.actors.iter().all(|actor| actor.opacity.after <= 0.0)
}

fn add_layer(part: &mut Group, layer: &SceneLayer, names: &mut Names) {
    let mut elements: Vec<Element> = layer.shapes.iter().map(element).collect();
    for actor in layer.actors.iter().filter(|actor| actor.opacity.after > 0.0) {
        match actor.opacity.after {
            1.0.. => elements.extend(actor.shapes.iter().map(element)),
            opacity => elements.push(group_of(&actor.shapes).set("opacity", round(opacity)).into()),
        }
    }
    let Some(pane) = layer.pane else {
        return elements.into_iter().for_each(|element| part.append(element));
    };
    // Figures that are inline in one page share their ids, so an id must imply its rectangle.
    let Rect { x0, y0, x1, y1 } = pane.rect;
    let id = names.unique(format!("clip_{}_{}_{}_{}", round(x0), round(y0), round(x1), round(y1)));
    let clipped = Group::new().set("clip-path", format!("url(#{id})"));
    part.append(ClipPath::new().set("id", id).add(rectangle(pane.rect)));
    part.append(elements.into_iter().fold(clipped, Group::add));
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
