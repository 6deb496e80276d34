//! Paints a scene on a canvas.

use crate::draw::{
    Anchor, Camera, Colour, FONT, Layer, Pane, Rect, Scene, Segment, Shape, Stroke, TextStyle,
};
use crate::ui::browser;
use wasm_bindgen::Clamped;
use wasm_bindgen::prelude::*;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, ImageData};

/// Each call into the browser costs, so a setting is passed on only when it changes.
pub struct Painter {
    context: CanvasRenderingContext2d,
    fill: Option<Colour>,
    stroke: Option<Stroke>,
    font: Option<(f32, bool, Anchor)>,
}

fn new_canvas() -> HtmlCanvasElement {
    browser::document().create_element("canvas").unwrap_throw().unchecked_into()
}

/// The scene at rest and at twice its size, as a data address.
pub fn png(scene: &Scene) -> String {
    let canvas = new_canvas();
    let mut painter = Painter::new(&canvas, scene, 2.0);
    painter.still(scene, None);
    painter.actors(scene, None, 1.0);
    canvas.to_data_url().unwrap_or_default()
}

impl Painter {
    /// Sizes the canvas for the scene, and clears it.
    pub fn new(canvas: &HtmlCanvasElement, scene: &Scene, density: f64) -> Self {
        let [width, height] = scene.size.map(|side| (f64::from(side) * density).round() as u32);
        if (canvas.width(), canvas.height()) != (width, height) {
            canvas.set_width(width);
            canvas.set_height(height);
        }
        let context: CanvasRenderingContext2d =
            canvas.get_context("2d").ok().flatten().unwrap_throw().unchecked_into();
        context.set_transform(density, 0.0, 0.0, density, 0.0, 0.0).ok();
        context.clear_rect(0.0, 0.0, scene.size[0].into(), scene.size[1].into());
        context.set_image_smoothing_enabled(false);
        context.set_line_join("round");
        Self { context, fill: None, stroke: None, font: None }
    }

    pub fn still(&mut self, scene: &Scene, cameras: Option<&[Camera]>) {
        self.shape(
            &Shape::Rects {
                rects: vec![Rect::new(0.0, 0.0, scene.size[0], scene.size[1])],
                fill: scene.background,
            },
            [0.0; 2],
        );
        for layer in &scene.layers {
            self.within(layer, cameras, |painter| {
                layer.shapes.iter().for_each(|shape| painter.shape(shape, [0.0; 2]))
            });
        }
    }

    pub fn actors(&mut self, scene: &Scene, cameras: Option<&[Camera]>, time: f32) {
        for layer in scene.layers.iter().filter(|layer| !layer.actors.is_empty()) {
            self.within(layer, cameras, |painter| {
                for (actor, (offset, opacity)) in layer
                    .actors
                    .iter()
                    .map(|actor| (actor, actor.at(time)))
                    .filter(|(_, at)| at.1 > 0.0)
                {
                    painter.context.set_global_alpha(opacity.into());
                    actor
                        .shapes
                        .iter()
                        .for_each(|shape| painter.shape(shape, offset.map(f64::from)));
                }
            });
        }
    }

    /// Clips to a layer's pane. If its camera has moved since it was laid out, it is stretched to match until the next scene comes.
    fn within(&mut self, layer: &Layer, cameras: Option<&[Camera]>, paint: impl FnOnce(&mut Self)) {
        self.context.save();
        if let Some(pane) = layer.pane {
            let Rect { x, y, w, h } = pane.rect;
            self.context.begin_path();
            self.context.rect(x.floor().into(), y.floor().into(), w.ceil().into(), h.ceil().into());
            self.context.clip();
            let now = Pane {
                camera: cameras.map_or(pane.camera, |cameras| cameras[pane.id as usize]),
                ..pane
            };
            let [[sx, dx], [sy, dy]] = [(0, x), (1, y)].map(|(axis, edge)| {
                let stretch = pane.span(axis) / now.span(axis);
                [
                    stretch,
                    f64::from(now.scale(axis, 1.0)(pane.start(axis))) - stretch * f64::from(edge),
                ]
            });
            self.context.transform(sx, 0.0, 0.0, sy, dx, dy).ok();
        }
        paint(self);
        self.context.restore();
        (self.fill, self.stroke, self.font) = (None, None, None);
    }

    fn set_fill(&mut self, colour: Colour) {
        if self.fill.replace(colour) != Some(colour) {
            self.context.set_fill_style_str(&format!("{colour:#}"));
        }
    }

    fn finish_path(&mut self, fill: Option<Colour>, stroke: Option<Stroke>) {
        if let Some(fill) = fill {
            self.set_fill(fill);
            self.context.fill();
        }
        if let Some(stroke) = stroke {
            if self.stroke.replace(stroke) != Some(stroke) {
                self.context.set_stroke_style_str(&format!("{:#}", stroke.colour));
                self.context.set_line_width(stroke.width.into());
            }
            self.context.stroke();
        }
    }

    fn shape(&mut self, shape: &Shape, [dx, dy]: [f64; 2]) {
        let point = |[x, y]: [f32; 2]| (f64::from(x) + dx, f64::from(y) + dy);
        let place = |rect: &Rect| (point([rect.x, rect.y]), f64::from(rect.w), f64::from(rect.h));
        match shape {
            Shape::Rects { rects, fill } => {
                self.set_fill(*fill);
                rects
                    .iter()
                    .map(place)
                    .for_each(|((x, y), w, h)| self.context.fill_rect(x, y, w, h));
            }
            Shape::Box { rect, radius, fill, stroke } => {
                let ((x, y), w, h) = place(rect);
                self.context.begin_path();
                self.context.round_rect_with_f64(x, y, w, h, (*radius).into()).ok();
                self.finish_path(*fill, *stroke);
            }
            Shape::Path { segments, fill, stroke } => {
                self.context.begin_path();
                for segment in segments {
                    match *segment {
                        Segment::Move(to) => self.context.move_to(point(to).0, point(to).1),
                        Segment::Line(to) => self.context.line_to(point(to).0, point(to).1),
                        Segment::Curve(a, b, to) => {
                            let [a, b, to] = [a, b, to].map(point);
                            self.context.bezier_curve_to(a.0, a.1, b.0, b.1, to.0, to.1);
                        }
                    }
                }
                self.finish_path(*fill, *stroke);
            }
            Shape::Text { at, text, style } => {
                self.set_font(style);
                self.context.fill_text(text, point(*at).0, point(*at).1).ok();
            }
            Shape::Raster { rect, columns, samples } => {
                let (image, ((x, y), w, h)) = (image(*columns, samples), place(rect));
                image.map(|image| {
                    self.context
                        .draw_image_with_html_canvas_element_and_dw_and_dh(&image, x, y, w, h)
                });
            }
        }
    }

    fn set_font(&mut self, &TextStyle { size, colour, anchor, bold }: &TextStyle) {
        self.set_fill(colour);
        if self.font.replace((size, bold, anchor)) != Some((size, bold, anchor)) {
            self.context.set_font(&format!("{}{size}px {FONT}", if bold { "bold " } else { "" }));
            self.context.set_text_align(["left", "center", "right"][anchor as usize]);
        }
    }
}

fn image(columns: usize, samples: &[Colour]) -> Option<HtmlCanvasElement> {
    let (canvas, bytes): (_, Vec<u8>) =
        (new_canvas(), samples.iter().flat_map(|colour| colour.0).collect());
    canvas.set_width(columns as u32);
    canvas.set_height((samples.len() / columns) as u32);
    let context: CanvasRenderingContext2d = canvas.get_context("2d").ok()??.unchecked_into();
    context
        .put_image_data(
            &ImageData::new_with_u8_clamped_array(Clamped(&bytes), columns as u32).ok()?,
            0.0,
            0.0,
        )
        .ok()?;
    Some(canvas)
}
