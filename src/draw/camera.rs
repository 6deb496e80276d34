//! Zoom and pan. A pane's content is the unit square, and the camera says which part is in view.

use super::{Point, Rect};
use serde::{Deserialize, Serialize};
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PaneId {
    Tiles,
    Input,
    Output,
    Network,
    Timeline,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Camera {
    /// From 0, the whole, to 1, the finest detail on both axes.
    pub level: f64,
    /// The top left of the view, in content.
    pub corner: [f64; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pane {
    pub id: PaneId,
    pub rect: Rect,
    pub camera: Camera,
    /// The magnification of each axis at level 1.
    pub most_zoom: [f64; 2],
}

impl Pane {
    fn side(&self, axis: usize) -> (f64, f64) {
        let Rect { x, y, w, h } = self.rect;
        ([x, y][axis].into(), f64::from([w, h][axis]).max(1.0))
    }

    /// The share of the content that is in view along an axis.
    pub fn span(&self, axis: usize) -> f64 {
        libm::pow(self.most_zoom[axis].max(1.0), -self.camera.level.clamp(0.0, 1.0))
    }

    pub fn start(&self, axis: usize) -> f64 {
        self.camera.corner[axis].clamp(0.0, 1.0 - self.span(axis))
    }

    pub fn is_zoomed(&self) -> bool {
        self.span(0).min(self.span(1)) < 0.99
    }

    /// From content to pixels along one axis, where the content is `units` long.
    pub fn scale(&self, axis: usize, units: f64) -> impl Fn(f64) -> f32 + Copy + use<> {
        let ((origin, length), start, span) = (self.side(axis), self.start(axis), self.span(axis));
        move |at| (origin + (at / units - start) / span * length) as f32
    }

    pub fn to_content(&self, point: Point) -> [f64; 2] {
        [0, 1].map(|axis| {
            self.start(axis)
                + (f64::from(point[axis]) - self.side(axis).0) / self.side(axis).1 * self.span(axis)
        })
    }

    /// Which of `count` equal cells along an axis are in view.
    pub fn visible(&self, axis: usize, count: usize) -> Range<usize> {
        let (start, count_f) = (self.start(axis), count as f64);
        (start * count_f) as usize
            ..(((start + self.span(axis)) * count_f).ceil() as usize).min(count)
    }

    /// The camera that magnifies by `factor`, and puts what was under `grabbed` under `point`.
    pub fn moved(&self, grabbed: Point, point: Point, factor: f64) -> Camera {
        let (held, range) =
            (self.to_content(grabbed), libm::log(self.most_zoom[0].max(self.most_zoom[1])));
        let level = if range > 0.0 {
            (self.camera.level + libm::log(factor) / range).clamp(0.0, 1.0)
        } else {
            0.0
        };
        let mut next = Self { camera: Camera { level, corner: [0.0; 2] }, ..*self };
        let within = next.to_content(point);
        next.camera.corner = [held[0] - within[0], held[1] - within[1]];
        Camera { level, corner: [next.start(0), next.start(1)] }
    }
}
