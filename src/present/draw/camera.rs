//! Zoom and pan. A pane's content is the unit square, and its camera says which part is on the screen.

use kurbo::{Affine, Point, Rect, Size, Vec2};
use serde::{Deserialize, Deserializer, Serialize};
use std::ops::Range;

/// A part of the screen that zooms and pans.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pane {
    pub id: PaneId,
    /// In screen space.
    pub rect: Rect,
    pub camera: Camera,
    /// The reader's camera when this was laid out. The pane's own differs if it has followed the step.
    pub asked: Camera,
    /// The magnification of each axis at level 1.
    pub most_zoom: Vec2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PaneId {
    Tiles,
    Input,
    Output,
    Timeline,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Camera {
    /// From 0, the whole, to 1, the finest detail on both axes.
    pub level: f64,
    /// The top left of the view, in content space.
    pub corner: Point,
}

/// A camera for each pane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Cameras {
    pub tiles: Camera,
    pub input: Camera,
    pub output: Camera,
    pub timeline: Camera,
}

/// The forms in which links and browser storage hold the cameras.
#[derive(Deserialize)]
#[serde(untagged)]
enum StoredCameras {
    /// Earlier releases wrote a list. Its fourth camera is that of a pane that no longer exists.
    Listed([Camera; 5]),
    Named(Cameras),
}

impl Cameras {
    /// Reads cameras that any release has stored.
    pub(super) fn read_stored<'de, D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        // The messages to a worker do not name their fields, and are never stored.
        if !reader.is_human_readable() {
            return Self::deserialize(reader);
        }
        Ok(match StoredCameras::deserialize(reader)? {
            StoredCameras::Listed([tiles, input, output, _, timeline]) => {
                Self { tiles, input, output, timeline }
            }
            StoredCameras::Named(cameras) => cameras,
        })
    }

    pub fn of(mut self, pane: PaneId) -> Camera {
        *self.of_mut(pane)
    }

    pub fn of_mut(&mut self, pane: PaneId) -> &mut Camera {
        match pane {
            PaneId::Tiles => &mut self.tiles,
            PaneId::Input => &mut self.input,
            PaneId::Output => &mut self.output,
            PaneId::Timeline => &mut self.timeline,
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Camera> {
        let Self { tiles, input, output, timeline } = self;
        [tiles, input, output, timeline].into_iter()
    }
}

impl Pane {
    /// The part of the content that is on the screen.
    pub fn view(&self) -> Rect {
        let level = self.camera.level.clamp(0.0, 1.0);
        let span = |most_zoom: f64| libm::pow(most_zoom.max(1.0), -level);
        let size = Size::new(span(self.most_zoom.x), span(self.most_zoom.y));
        let corner = Point::new(
            self.camera.corner.x.clamp(0.0, 1.0 - size.width),
            self.camera.corner.y.clamp(0.0, 1.0 - size.height),
        );
        Rect::from_origin_size(corner, size)
    }

    pub fn is_zoomed(&self) -> bool {
        self.view().size().min_side() < 0.99
    }

    pub fn content_to_screen(&self) -> Affine {
        let view = self.view();
        // A pane with no room still needs a transform that can be inverted.
        let across = self.rect.width().max(1.0) / view.width();
        let down = self.rect.height().max(1.0) / view.height();
        Affine::translate(-view.origin().to_vec2())
            .then_scale_non_uniform(across, down)
            .then_translate(self.rect.origin().to_vec2())
    }

    pub fn screen_to_content(&self) -> Affine {
        self.content_to_screen().inverse()
    }

    /// From a distance across the content, which is `units` wide, to the screen.
    pub fn x_scale(&self, units: f64) -> impl Fn(f64) -> f64 + Copy + use<> {
        let to_screen = self.content_to_screen();
        move |across| (to_screen * Point::new(across / units, 0.0)).x
    }

    /// From a distance down the content, which is `units` high, to the screen.
    pub fn y_scale(&self, units: f64) -> impl Fn(f64) -> f64 + Copy + use<> {
        let to_screen = self.content_to_screen();
        move |down| (to_screen * Point::new(0.0, down / units)).y
    }

    /// Which of `count` equal columns are in view.
    pub fn visible_columns(&self, count: usize) -> Range<usize> {
        let view = self.view();
        cells_within(view.x0..view.x1, count)
    }

    /// Which of `count` equal rows are in view.
    pub fn visible_rows(&self, count: usize) -> Range<usize> {
        let view = self.view();
        cells_within(view.y0..view.y1, count)
    }

    /// The pane under the reader's present camera, which may have moved since it was laid out.
    pub fn under(self, cameras: &Cameras) -> Self {
        let camera = cameras.of(self.id);
        if camera == self.asked { self } else { Self { camera, asked: camera, ..self } }
    }

    /// The camera that magnifies by `factor`, and brings what was at `from` on the screen to `to`.
    pub fn moved(&self, from: Point, to: Point, factor: f64) -> Camera {
        self.showing(self.screen_to_content() * from, to, factor)
    }

    /// The camera that magnifies by `factor`, and shows some content as near to `screen` as it can.
    pub fn showing(&self, content: Point, screen: Point, factor: f64) -> Camera {
        let range = libm::log(self.most_zoom.x.max(self.most_zoom.y));
        let level = if range > 0.0 {
            (self.camera.level + libm::log(factor) / range).clamp(0.0, 1.0)
        } else {
            0.0
        };
        let mut next = Self { camera: Camera { level, corner: Point::ZERO }, ..*self };
        next.camera.corner = (content - next.screen_to_content() * screen).to_point();
        Camera { level, corner: next.view().origin() }
    }
}

fn cells_within(fractions: Range<f64>, count: usize) -> Range<usize> {
    let first = (fractions.start * count as f64) as usize;
    let end = (fractions.end * count as f64).ceil() as usize;
    first..end.min(count)
}
