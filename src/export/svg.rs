//! A scene as SVG, at rest. It uses only plain shapes and attributes, which every renderer treats alike.

use crate::draw::{Anchor, Colour, FONT, Rect, Scene, Segment, Shape, Stroke};
use crate::words::printable;
use std::collections::BTreeMap;
use svg::node::element::{ClipPath, Element, Group, Path, Rectangle, Text, Title};
use svg::{Document, Node};

pub fn svg(scene: &Scene, title: &str) -> String {
    let [width, height] = scene.size;
    let mut document = Document::new()
        .set("viewBox", (0.0, 0.0, width, height))
        .set("width", width)
        .set("height", height)
        .set("font-family", FONT)
        .set("role", "img")
        .add(Title::new(printable(title)))
        .add(
            rectangle(Rect::new(0.0, 0.0, width, height)).set("fill", scene.background.to_string()),
        );
    for (index, layer) in scene.layers.iter().enumerate() {
        let mut group = Group::new();
        if let Some(pane) = layer.pane {
            document.append(
                ClipPath::new().set("id", format!("pane{index}")).add(rectangle(pane.rect)),
            );
            group.assign("clip-path", format!("url(#pane{index})"));
        }
        layer.shapes.iter().for_each(|shape| group.append(element(shape)));
        for actor in layer.actors.iter().filter(|actor| actor.opacity[1] > 0.0) {
            let resting = Group::new().set("opacity", actor.opacity[1]);
            group.append(
                actor.shapes.iter().fold(resting, |resting, shape| resting.add(element(shape))),
            );
        }
        document.append(group);
    }
    format!("{document}\n")
}

fn round(x: f32) -> f32 {
    (x * 100.0).round() / 100.0
}

fn rectangle(rect: Rect) -> Rectangle {
    Rectangle::new()
        .set("x", round(rect.x))
        .set("y", round(rect.y))
        .set("width", round(rect.w))
        .set("height", round(rect.h))
}

fn painted(element: impl Into<Element>, fill: Option<Colour>, stroke: Option<Stroke>) -> Element {
    let mut element = element.into();
    element.assign("fill", "none");
    for (name, colour) in [("fill", fill), ("stroke", stroke.map(|stroke| stroke.colour))] {
        let Some(colour) = colour else { continue };
        element.assign(name, colour.to_string());
        if colour.opacity() < 1.0 {
            element.assign(format!("{name}-opacity"), round(colour.opacity()));
        }
    }
    stroke.into_iter().for_each(|stroke| element.assign("stroke-width", round(stroke.width)));
    element
}

fn element(shape: &Shape) -> Element {
    match shape {
        Shape::Rects { rects, fill } => {
            let outline = |rect: &Rect| {
                format!(
                    "M{} {}h{w}v{}h-{w}z",
                    round(rect.x),
                    round(rect.y),
                    round(rect.h),
                    w = round(rect.w)
                )
            };
            painted(
                Path::new().set("d", rects.iter().map(outline).collect::<String>()),
                Some(*fill),
                None,
            )
        }
        Shape::Box { rect, radius, fill, stroke } => {
            painted(rectangle(*rect).set("rx", round(*radius)), *fill, *stroke)
        }
        Shape::Path { segments, fill, stroke } => {
            let point = |[x, y]: [f32; 2]| format!("{} {}", round(x), round(y));
            let command = |segment: &Segment| match *segment {
                Segment::Move(to) => format!("M{}", point(to)),
                Segment::Line(to) => format!("L{}", point(to)),
                Segment::Curve(a, b, to) => format!("C{} {} {}", point(a), point(b), point(to)),
            };
            let path = Path::new()
                .set("d", segments.iter().map(command).collect::<String>())
                .set("stroke-linejoin", "round");
            painted(path, *fill, *stroke)
        }
        Shape::Text { at, text, style } => {
            let mut text = Text::new(printable(text))
                .set("x", round(at[0]))
                .set("y", round(at[1]))
                .set("font-size", round(style.size));
            if style.anchor != Anchor::Start {
                text.assign(
                    "text-anchor",
                    if style.anchor == Anchor::Middle { "middle" } else { "end" },
                );
            }
            painted(
                if style.bold { text.set("font-weight", "bold") } else { text },
                Some(style.colour),
                None,
            )
        }
        Shape::Raster { rect, columns, samples } => raster(*rect, *columns, samples),
    }
}

/// Runs of one colour, as a path for each colour. An embedded image would be blurred by some renderers.
fn raster(rect: Rect, columns: usize, samples: &[Colour]) -> Element {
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
    let (across, down) = (rect.w / columns as f32, rect.h / (samples.len() / columns) as f32);
    let group = Group::new()
        .set("transform", format!("matrix({across} 0 0 {down} {} {})", rect.x, rect.y))
        .set("shape-rendering", "crispEdges");
    paths
        .into_iter()
        .fold(group, |group, (colour, path)| {
            group.add(Path::new().set("d", path).set("fill", colour.to_string()))
        })
        .into()
}
