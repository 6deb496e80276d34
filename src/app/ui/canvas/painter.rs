//! Paints a scene on a canvas.

use crate::app::ui::browser;
use crate::present::draw::{
    Anchor, Cameras, Colour, Lit, Scene, SceneLayer, Shape, Stroke, TextStyle, font,
};
use kurbo::{BezPath, PathEl, Point, Rect, Vec2};
use wasm_bindgen::Clamped;
use wasm_bindgen::prelude::*;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, ImageData};

pub struct Painter<'a> {
    context: CanvasRenderingContext2d,
    scene: &'a Scene,
    /// Without these, each pane is painted as it was laid out.
    cameras: Option<Cameras>,
    settings: Settings,
}

/// What the context was last told. Each call into the browser costs, so only changes are passed on.
#[derive(Default)]
struct Settings {
    fill: Option<Colour>,
    stroke: Option<Stroke>,
    /// With its colour left out, as that is the fill.
    font: Option<TextStyle>,
}

/// The scene at rest and at twice its size, as a data address.
pub fn png(scene: &Scene) -> String {
    let canvas = new_canvas();
    let mut painter = Painter::new(&canvas, scene, 2.0);
    painter.still();
    painter.actors(1.0);
    canvas.to_data_url().unwrap_or_default()
}

impl<'a> Painter<'a> {
    /// Sizes the canvas for the scene, and clears it.
    pub fn new(canvas: &HtmlCanvasElement, scene: &'a Scene, density: f64) -> Self {
        let pixels = (scene.size * density).round();
        if canvas.width() != pixels.width as u32 || canvas.height() != pixels.height as u32 {
            canvas.set_width(pixels.width as u32);
            canvas.set_height(pixels.height as u32);
        }
        let context = context_of(canvas).unwrap_throw();
        context.set_transform(density, 0.0, 0.0, density, 0.0, 0.0).ok();
        context.clear_rect(0.0, 0.0, scene.size.width, scene.size.height);
        context.set_image_smoothing_enabled(false);
        context.set_line_join("round");
        Self { context, scene, cameras: None, settings: Settings::default() }
    }

    /// A pane whose camera has moved since it was laid out is stretched to match, until the next scene comes.
    pub fn under(self, cameras: Cameras) -> Self {
        Self { cameras: Some(cameras), ..self }
    }

    pub fn still(&mut self) {
        self.set_fill(self.scene.background);
        self.fill_rect(self.scene.size.to_rect());
        for layer in &self.scene.layers {
            self.within(layer, |painter| painter.shapes(&layer.shapes, Vec2::ZERO));
        }
    }

    pub fn actors(&mut self, time: f64) {
        for layer in self.scene.layers.iter().filter(|layer| !layer.actors.is_empty()) {
            self.within(layer, |painter| {
                for actor in &layer.actors {
                    let pose = actor.at(time);
                    if pose.opacity > 0.0 {
                        painter.context.set_global_alpha(pose.opacity);
                        painter.shapes(&actor.shapes, pose.offset);
                    }
                }
            });
        }
    }

    pub fn lit(&mut self, lit: &[Lit]) {
        for Lit { layer, shapes } in lit {
            if let Some(layer) = self.scene.layers.get(*layer) {
                self.within(layer, |painter| painter.shapes(shapes, Vec2::ZERO));
            }
        }
    }

    /// Paints within a layer's pane, if it has one.
    fn within(&mut self, layer: &SceneLayer, paint: impl FnOnce(&mut Self)) {
        self.context.save();
        if let Some(pane) = layer.pane {
            let clip = pane.rect.expand();
            self.context.begin_path();
            self.context.rect(clip.x0, clip.y0, clip.width(), clip.height());
            self.context.clip();
            let now = self.cameras.map_or(pane, |cameras| pane.under(&cameras));
            if now != pane {
                let stretch = now.content_to_screen() * pane.screen_to_content();
                let [a, b, c, d, e, f] = stretch.as_coeffs();
                self.context.transform(a, b, c, d, e, f).ok();
            }
        }
        paint(self);
        self.context.restore();
        self.settings = Settings::default();
    }

    fn shapes(&mut self, shapes: &[Shape], offset: Vec2) {
        for shape in shapes {
            self.shape(shape, offset);
        }
    }

    fn shape(&mut self, shape: &Shape, offset: Vec2) {
        match shape {
            Shape::Rects { rects, fill } => {
                self.set_fill(*fill);
                for &rect in rects {
                    self.fill_rect(rect + offset);
                }
            }
            Shape::Box { rect, radius, fill, stroke } => {
                let Point { x, y } = rect.origin() + offset;
                self.context.begin_path();
                self.context.round_rect_with_f64(x, y, rect.width(), rect.height(), *radius).ok();
                self.finish_path(*fill, *stroke);
            }
            Shape::Path { path, fill, stroke } => {
                self.trace(path, offset);
                self.finish_path(*fill, *stroke);
            }
            Shape::Text { at, text, style } => {
                let Point { x, y } = *at + offset;
                self.set_font(*style);
                self.context.fill_text(text, x, y).ok();
            }
            Shape::Raster { rect, columns, samples } => {
                let Some(image) = image(*columns, samples) else { return };
                let Point { x, y } = rect.origin() + offset;
                let (width, height) = rect.size().into();
                self.context
                    .draw_image_with_html_canvas_element_and_dw_and_dh(&image, x, y, width, height)
                    .ok();
            }
        }
    }

    fn fill_rect(&self, rect: Rect) {
        self.context.fill_rect(rect.x0, rect.y0, rect.width(), rect.height());
    }

    fn trace(&self, path: &BezPath, offset: Vec2) {
        self.context.begin_path();
        for element in path.iter() {
            match kurbo::TranslateScale::translate(offset) * element {
                PathEl::MoveTo(to) => self.context.move_to(to.x, to.y),
                PathEl::LineTo(to) => self.context.line_to(to.x, to.y),
                PathEl::QuadTo(via, to) => {
                    self.context.quadratic_curve_to(via.x, via.y, to.x, to.y);
                }
                PathEl::CurveTo(first, second, to) => {
                    self.context.bezier_curve_to(first.x, first.y, second.x, second.y, to.x, to.y);
                }
                PathEl::ClosePath => self.context.close_path(),
            }
        }
    }

    fn finish_path(&mut self, fill: Option<Colour>, stroke: Option<Stroke>) {
        if let Some(fill) = fill {
            self.set_fill(fill);
            self.context.fill();
        }
        if let Some(stroke) = stroke {
            if self.settings.stroke.replace(stroke) != Some(stroke) {
                self.context.set_stroke_style_str(&format!("{:#}", stroke.colour));
                self.context.set_line_width(stroke.width);
            }
            self.context.stroke();
        }
    }

    fn set_fill(&mut self, colour: Colour) {
        if self.settings.fill.replace(colour) != Some(colour) {
            self.context.set_fill_style_str(&format!("{colour:#}"));
        }
    }

    fn set_font(&mut self, style: TextStyle) {
        self.set_fill(style.colour);
        let font = style.coloured(Colour::default());
        if self.settings.font.replace(font) == Some(font) {
            return;
        }
        let weight = if style.bold { "bold" } else { "normal" };
        self.context.set_font(&format!("{weight} {:.2}px {}", style.size, font::FAMILIES));
        self.context.set_text_align(match style.anchor {
            Anchor::Start => "left",
            Anchor::Middle => "center",
            Anchor::End => "right",
        });
    }
}

fn new_canvas() -> HtmlCanvasElement {
    browser::document().create_element("canvas").unwrap_throw().unchecked_into()
}

fn context_of(canvas: &HtmlCanvasElement) -> Option<CanvasRenderingContext2d> {
    Some(canvas.get_context("2d").ok()??.unchecked_into())
}

/// A canvas with a pixel for each sample.
fn image(columns: usize, samples: &[Colour]) -> Option<HtmlCanvasElement> {
    let canvas = new_canvas();
    canvas.set_width(columns as u32);
    canvas.set_height(samples.len().checked_div(columns)? as u32);
    let bytes: Vec<u8> = samples.iter().flat_map(|colour| colour.0).collect();
    let pixels = ImageData::new_with_u8_clamped_array(Clamped(&bytes), columns as u32).ok()?;
    context_of(&canvas)?.put_image_data(&pixels, 0.0, 0.0).ok()?;
    Some(canvas)
}
