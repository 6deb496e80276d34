//! Turns the mouse, the wheel and fingers into clicks, pans, pinches and brush strokes.

use super::brush::{BrushStroke, Reach};
use super::{Gesture, Props};
use crate::core::ipu::Tile;
use crate::present::draw::{Pane, Pick, Scene, ViewOption};
use kurbo::{Line, Point, Rect};

/// A press that moves less than this many pixels is a click.
const CLICK_SLACK: f64 = 5.0;
/// Scrolling this many pixels magnifies by e.
const WHEEL_PIXELS: f64 = 300.0;

/// A mouse, pen or finger at one moment.
#[derive(Clone, Copy)]
pub struct Pointer {
    pub id: i32,
    pub at: Point,
    pub reach: Reach,
}

#[derive(Default)]
pub struct Pointers {
    /// Those that are down: one drags, and two pinch.
    presses: Vec<Press>,
    /// The pane under them, as it was when the last of them went down or up.
    pane: Option<Pane>,
    has_moved: bool,
    /// A pinch never ends in a click or a brush stroke.
    has_pinched: bool,
    /// The block that the brush covers so far.
    pub painting: Option<Rect>,
}

struct Press {
    id: i32,
    way: Line,
}

impl Pointers {
    pub fn any_down(&self) -> bool {
        !self.presses.is_empty()
    }

    pub fn down(&mut self, pointer: Pointer, scene: &Scene, props: &Props) {
        self.presses.retain(|press| press.id != pointer.id);
        if self.presses.is_empty() {
            *self = Self::default();
        } else {
            self.has_pinched = true;
            self.painting = None;
        }
        self.presses.push(Press { id: pointer.id, way: Line::new(pointer.at, pointer.at) });
        self.regrip(scene, props);
    }

    pub fn moved(&mut self, pointer: Pointer, scene: &Scene, props: &Props) -> Option<Gesture> {
        let press = self.presses.iter_mut().find(|press| press.id == pointer.id)?;
        press.way.p1 = pointer.at;
        let way = press.way;
        self.has_moved |= way.length() > CLICK_SLACK;
        if let [first, second, ..] = &self.presses[..] {
            let before = Line::new(first.way.p0, second.way.p0);
            let now = Line::new(first.way.p1, second.way.p1);
            let factor = now.length().max(1.0) / before.length().max(1.0);
            return Some(steer(self.pane?, Line::new(before.midpoint(), now.midpoint()), factor));
        }
        self.painting = self.stroke(way, pointer, scene, props).map(|stroke| stroke.rect);
        if self.painting.is_some() || !self.has_moved {
            return None;
        }
        Some(steer(self.pane.filter(Pane::is_zoomed)?, way, 1.0))
    }

    pub fn up(&mut self, pointer: Pointer, scene: &Scene, props: &Props) -> Option<Gesture> {
        let index = self.presses.iter().position(|press| press.id == pointer.id)?;
        let way = Line::new(self.presses.remove(index).way.p0, pointer.at);
        self.painting = None;
        self.regrip(scene, props);
        if let Some(stroke) = self.stroke(way, pointer, scene, props) {
            return Some(Gesture::Paint(stroke.edit));
        }
        if self.has_moved || self.has_pinched {
            return None;
        }
        Some(scene.pointed(way.p0).pick.map_or(Gesture::ClickedNothing, Gesture::Pick))
    }

    /// Starts each press afresh from where it is, so that the picture does not jump as fingers come and go.
    fn regrip(&mut self, scene: &Scene, props: &Props) {
        for press in &mut self.presses {
            press.way.p0 = press.way.p1;
        }
        self.pane = self.presses.iter().find_map(|press| pane_at(press.way.p0, scene, props));
    }

    fn stroke(
        &self,
        way: Line,
        pointer: Pointer,
        scene: &Scene,
        props: &Props,
    ) -> Option<BrushStroke> {
        if self.has_pinched {
            return None;
        }
        BrushStroke::along(scene, way, Tile::new(props.brush?), pointer.reach)
    }
}

/// Zooms the pane under the wheel, if there is one.
pub fn wheel(at: Point, pixels: f64, scene: &Scene, props: &Props) -> Option<Gesture> {
    let factor = libm::exp((-pixels / WHEEL_PIXELS).clamp(-2.0, 2.0));
    Some(steer(pane_at(at, scene, props)?, Line::new(at, at), factor))
}

fn pane_at(point: Point, scene: &Scene, props: &Props) -> Option<Pane> {
    Some(scene.pane_layer_at(point)?.pane?.under(&props.view.cameras))
}

fn steer(pane: Pane, way: Line, factor: f64) -> Gesture {
    Gesture::Pick(Pick::Option(ViewOption::Camera(pane.id, pane.moved(way.p0, way.p1, factor))))
}
