//! A scene being drawn, and the marks that every view uses.

use super::theme::Theme;
use super::{
    Actor, Anchor, Colour, Hit, Layer, Pane, PaneId, Pick, Point, Rect, Scene, Segment, Shape,
    Stroke, TextStyle, ViewState,
};
use crate::explain::Jump;
use crate::ipu::Cycles;
use crate::words;
use std::collections::BTreeMap;

pub struct SceneBuilder<'a> {
    pub look: &'a ViewState,
    pub theme: Theme,
    /// On screen, rather than in a figure that stands alone.
    pub is_live: bool,
    /// Timelines span at least this, so that two can share a scale.
    pub least_time: Cycles,
    /// The layer being drawn on.
    pub layer: Layer,
    finished: Vec<Layer>,
}

impl<'a> SceneBuilder<'a> {
    pub fn new(look: &'a ViewState, is_live: bool) -> Self {
        Self {
            look,
            is_live,
            least_time: Cycles(0),
            theme: Theme::new(look.dark),
            layer: Layer::default(),
            finished: Vec::new(),
        }
    }

    pub fn finish(mut self, size: Point) -> Scene {
        self.finished.push(self.layer);
        Scene { size, background: self.theme.paper, layers: self.finished }
    }

    /// Draws on a layer that zooms and pans. While it is zoomed, a small map shows where the view is.
    pub fn in_pane(&mut self, pane: Pane, draw: impl FnOnce(&mut Self)) {
        self.finished.push(std::mem::replace(
            &mut self.layer,
            Layer { pane: Some(pane), ..Layer::default() },
        ));
        draw(self);
        self.finished.push(std::mem::take(&mut self.layer));
        if pane.is_zoomed() && pane.rect.h > 80.0 {
            let map = Rect::new(pane.rect.right() - 62.0, pane.rect.bottom() - 48.0, 56.0, 42.0);
            let [x, y] = [0, 1].map(|axis| pane.start(axis) as f32);
            let [w, h] = [0, 1].map(|axis| pane.span(axis) as f32);
            self.boxed(map, 3.0, Some(self.theme.paper.faded(0.9)), self.theme.muted.stroke(1.0));
            self.fill(
                Rect::new(
                    map.x + x * map.w,
                    map.y + y * map.h,
                    (w * map.w).max(2.0),
                    (h * map.h).max(2.0),
                ),
                self.theme.muted,
            );
        }
    }

    pub fn pane(&self, id: PaneId, rect: Rect, most_zoom: [f32; 2]) -> Pane {
        Pane {
            id,
            rect,
            camera: self.look.cameras[id as usize],
            most_zoom: most_zoom.map(|zoom| f64::from(zoom).clamp(1.0, 1e9)),
        }
    }

    pub fn style(&self, size: f32) -> TextStyle {
        TextStyle { size, colour: self.theme.ink, anchor: Anchor::Start, bold: false }
    }

    pub fn quiet(&self, size: f32) -> TextStyle {
        TextStyle { colour: self.theme.muted, ..self.style(size) }
    }

    pub fn push(&mut self, shape: Shape) {
        self.layer.shapes.push(shape);
    }

    /// `at` is halfway up the text.
    pub fn text(&mut self, at: Point, words: impl Into<String>, style: TextStyle) {
        self.push(text(at, words, style));
    }

    /// Text that is cut short if it would be wider than `room`.
    pub fn text_within(&mut self, at: Point, room: f32, words: &str, style: TextStyle) {
        let mut fitted = words::printable(words);
        let mut letters = fitted.chars().count();
        while letters > 0 && style.width(&fitted) > room {
            letters -= 1;
            fitted = words::clipped(&fitted, letters);
        }
        if letters > 0 {
            self.text(at, fitted, style);
        }
    }

    /// Wraps text into at most `most` lines at the top of `area`, and takes their room from it.
    pub fn paragraph(&mut self, area: &mut Rect, words: &str, style: TextStyle, most: usize) {
        let mut lines: Vec<String> = Vec::new();
        for word in words.split(' ') {
            let full = lines.len() == most;
            match lines.last_mut() {
                Some(line) if full || style.width(&format!("{line} {word}")) <= area.w => {
                    *line += &format!(" {word}")
                }
                _ => lines.push(word.to_owned()),
            }
        }
        for line in lines {
            let strip = area.cut_top(style.size * 1.35);
            let x = if style.anchor == Anchor::Middle { strip.centre()[0] } else { strip.x };
            self.text_within([x, strip.centre()[1]], strip.w, &line, style);
        }
    }

    /// A bold name and a quiet remark, on a line taken from the top of `area`.
    pub fn caption(&mut self, area: &mut Rect, name: &str, remark: &str) {
        let (strip, bold) = (area.cut_top(22.0), self.style(13.0).bold());
        let indent = bold.width(name) + 8.0;
        self.text_within([strip.x, strip.y + 9.0], strip.w, name, bold);
        self.text_within(
            [strip.x + indent, strip.y + 9.0],
            strip.w - indent,
            remark,
            self.quiet(12.0),
        );
    }

    pub fn notice(&mut self, area: Rect, words: &str) {
        let mut middle = Rect::around(area.centre(), area.w.min(420.0), 60.0);
        self.paragraph(&mut middle, words, self.quiet(14.0).centred(), 4);
    }

    pub fn fill(&mut self, rect: Rect, fill: Colour) {
        self.push(Shape::Rects { rects: vec![rect], fill });
    }

    /// Rectangles that do not overlap, painted a colour at a time.
    pub fn fill_all(&mut self, rects: impl IntoIterator<Item = (Rect, Colour)>) {
        let mut by_colour = BTreeMap::<_, Vec<_>>::new();
        rects.into_iter().for_each(|(rect, fill)| by_colour.entry(fill).or_default().push(rect));
        by_colour.into_iter().for_each(|(fill, rects)| self.push(Shape::Rects { rects, fill }));
    }

    pub fn boxed(&mut self, rect: Rect, radius: f32, fill: Option<Colour>, stroke: Option<Stroke>) {
        self.push(Shape::Box { rect, radius, fill, stroke });
    }

    /// Marks the selection.
    pub fn ring(&mut self, rect: Rect) {
        self.push(ring(rect, self.theme));
    }

    pub fn line(&mut self, points: &[Point], stroke: Option<Stroke>) {
        self.push(Shape::Path { segments: polyline(points), fill: None, stroke });
    }

    /// A triangle whose tip is at `tip`, pointing away from `behind`.
    pub fn arrowhead(&mut self, behind: Point, tip: Point, size: f32, colour: Colour) {
        let (dx, dy) = (tip[0] - behind[0], tip[1] - behind[1]);
        let [ux, uy] = [dx, dy].map(|along| along * size / (dx * dx + dy * dy).sqrt().max(0.01));
        let wing = |side: f32| [tip[0] - ux + side * uy * 0.5, tip[1] - uy - side * ux * 0.5];
        self.push(Shape::Path {
            segments: polyline(&[tip, wing(1.0), wing(-1.0)]),
            fill: Some(colour),
            stroke: None,
        });
    }

    pub fn hit(&mut self, rect: Rect, tip: String, jump: Option<Jump>) {
        self.layer.hits.push(Hit { rect, tip, pick: jump.map(Pick::Jump) });
    }

    /// Shapes drawn at `to` that travel there from `from` along an arc.
    pub fn travel(
        &mut self,
        shapes: Vec<Shape>,
        [from, to]: [Point; 2],
        during: [f32; 2],
        opacity: [f32; 2],
    ) {
        let offset = |point: Point| [point[0] - to[0], point[1] - to[1]];
        self.layer.actors.push(Actor {
            shapes,
            from: offset(from),
            via: offset(self.bend(from, to)),
            during,
            opacity,
        });
    }

    /// The control point of the arc between two points. Opposite directions bend to opposite sides.
    pub fn bend(&self, from: Point, to: Point) -> Point {
        let [x, y] = [
            (from[0] + to[0]) / 2.0 - 0.16 * (to[1] - from[1]),
            (from[1] + to[1]) / 2.0 + 0.16 * (to[0] - from[0]),
        ];
        match self
            .layer
            .pane
            .map(|pane| pane.rect)
            .filter(|view| view.contains(from) && view.contains(to))
        {
            Some(view) => [x.clamp(view.x, view.right()), y.clamp(view.y, view.bottom())],
            None => [x, y],
        }
    }

    pub fn fade(&mut self, shapes: Vec<Shape>, during: [f32; 2], opacity: [f32; 2]) {
        self.travel(shapes, [[0.0; 2]; 2], during, opacity);
    }
}

pub fn text([x, y]: Point, words: impl Into<String>, style: TextStyle) -> Shape {
    Shape::Text { at: [x, y + 0.35 * style.size], text: words.into(), style }
}

pub fn ring(rect: Rect, theme: Theme) -> Shape {
    let rect = Rect::around(rect.centre(), rect.w.max(5.0) + 2.0, rect.h.max(5.0) + 2.0);
    Shape::Box { rect, radius: 3.0, fill: None, stroke: theme.ink.stroke(2.5) }
}

pub fn polyline(points: &[Point]) -> Vec<Segment> {
    points
        .iter()
        .enumerate()
        .map(|(at, &point)| if at == 0 { Segment::Move(point) } else { Segment::Line(point) })
        .collect()
}

pub fn arc(from: Point, bend: Point, to: Point) -> [Segment; 2] {
    let toward_bend = |end: Point| [0, 1].map(|axis| (end[axis] + 2.0 * bend[axis]) / 3.0);
    [Segment::Move(from), Segment::Curve(toward_bend(from), toward_bend(to), to)]
}

/// A value, to as many digits as fit in a cell.
pub fn number(rect: Rect, x: f64, colour: Colour) -> Shape {
    let style = TextStyle {
        size: (rect.h * 0.55).clamp(10.0, (rect.w * 0.28).clamp(15.0, 22.0)),
        colour,
        anchor: Anchor::Middle,
        bold: false,
    };
    let forms = [words::value(x, 4), words::compact(x), words::value(x, 2), format!("{x:.0e}")];
    let fits = |form: &&String| style.width(form) * 0.85 <= rect.w - 4.0;
    let form = forms
        .iter()
        .find(fits)
        .or(forms.iter().min_by_key(|form| form.len()))
        .cloned()
        .unwrap_or_default();
    let size = style.size * ((rect.w - 4.0) / style.width(&form)).clamp(0.6, 1.0);
    text(rect.centre(), form, TextStyle { size, ..style })
}
