//! A picture as data, in screen space. The canvas and the SVG writer both paint it.

use super::{CellRegion, Colour, Groups, Highlight, Pane, Panel, Shape, ViewKind, ViewOption};
use crate::core::index::{SeenIndex, StepNumber};
use crate::core::scenario::Side;
use crate::core::study::Selection;
use crate::present::explain::{Caption, Jump};
use kurbo::{ParamCurve, Point, QuadBez, Rect, Size, Vec2};
use serde::{Deserialize, Serialize};
use std::ops::Range;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    pub size: Size,
    pub background: Colour,
    /// The colour of the rings around whatever is lit.
    pub selection: Colour,
    pub layers: Vec<SceneLayer>,
    /// The page shows this above the picture. A figure has drawn its own.
    pub caption: Caption,
    /// Where the page's scrubber goes, if the picture has left room for it.
    pub clock: Option<StepRow>,
    /// The parts that the view has, each of which can be asked for alone.
    pub panels: Vec<Panel>,
    /// Whether some of those parts were left out for lack of room.
    pub is_cramped: bool,
}

/// A row of steps that lies under a picture of the plan, on the same axis.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StepRow {
    pub rect: Rect,
    /// Where each step lies from left to right, beginning with step 1.
    pub steps: Vec<Range<f64>>,
    /// Words such as "send" and "add", each for one step or for several.
    pub labels: Vec<(Range<f64>, String)>,
}

impl Scene {
    /// The scene with its actors at rest where they are at a time from 0 to 1.
    pub fn frozen_at(&self, time: f64) -> Self {
        let mut frozen = self.clone();
        for actor in frozen.layers.iter_mut().flat_map(|layer| &mut layer.actors) {
            actor.freeze_at(time);
        }
        frozen
    }

    /// What stays still, and on a clear ground, what moves over it.
    pub fn into_still_and_moving(mut self) -> (Self, Self) {
        let take_actors = |layer: &mut SceneLayer| SceneLayer {
            pane: layer.pane,
            actors: std::mem::take(&mut layer.actors),
            ..SceneLayer::default()
        };
        let layers = self.layers.iter_mut().map(take_actors).collect();
        let moving = Self { size: self.size, layers, ..Self::default() };
        (self, moving)
    }

    pub(super) fn recolour(&mut self, change: impl Fn(Colour) -> Colour) {
        self.background = change(self.background);
        self.shape_lists().flatten().for_each(|shape| shape.recolour(&change));
    }

    pub(super) fn drop_text_below(&mut self, size: f64) {
        for shapes in self.shape_lists() {
            shapes.retain(|shape| !matches!(shape, Shape::Text { style, .. } if style.size < size));
        }
    }

    fn shape_lists(&mut self) -> impl Iterator<Item = &mut Vec<Shape>> {
        self.layers.iter_mut().flat_map(|SceneLayer { shapes, actors, .. }| {
            actors.iter_mut().map(|actor| &mut actor.shapes).chain([shapes])
        })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SceneLayer {
    /// If it zooms and pans: the pane that it is clipped to, as it was when this was laid out.
    pub pane: Option<Pane>,
    pub half: Half,
    /// In a figure, the name of the part that it belongs to.
    pub part: String,
    pub shapes: Vec<Shape>,
    pub actors: Vec<Actor>,
    /// Later ones are on top.
    pub hits: Vec<Hit>,
    pub grid: Option<Grid>,
    pub regions: Vec<CellRegion>,
    pub highlights: Vec<Highlight>,
    /// Where zooming in from the keyboard heads for, in content space.
    pub aim: Option<Point>,
}

/// Which of two compared plans a layer shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Half {
    /// The plan that is being edited: B, or the only one.
    #[default]
    InHand,
    /// A, which cannot be edited.
    Pinned,
}

/// Shapes that move and fade while a step plays. They are given where they come to rest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Actor {
    pub shapes: Vec<Shape>,
    /// Where they start, from their resting place.
    pub from: Vec2,
    /// The control point of their curve, from their resting place.
    pub via: Vec2,
    /// The part of the step, from 0 to 1, during which they move.
    pub during: Range<f64>,
    pub opacity: Opacity,
}

/// An actor's opacity before it moves, and after.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opacity {
    pub before: f64,
    pub after: f64,
}

impl Opacity {
    pub const SOLID: Self = Self { before: 1.0, after: 1.0 };
    pub const APPEARS: Self = Self { before: 0.0, after: 1.0 };
    pub const VANISHES: Self = Self { before: 1.0, after: 0.0 };
    /// Seen only while it moves.
    pub const PASSES: Self = Self { before: 0.0, after: 0.0 };
}

/// An actor at one moment.
pub struct Pose {
    pub offset: Vec2,
    pub opacity: f64,
}

impl Actor {
    /// Keeps it throughout the step as it is at one time.
    pub fn freeze_at(&mut self, time: f64) {
        let Pose { offset, opacity } = self.at(time);
        for shape in &mut self.shapes {
            shape.translate(offset);
        }
        self.from = Vec2::ZERO;
        self.via = Vec2::ZERO;
        self.opacity = Opacity { before: opacity, after: opacity };
    }

    /// `time` runs from 0 to 1 over a step.
    pub fn at(&self, time: f64) -> Pose {
        const SUDDENNESS: i32 = 6;
        let Range { start, end } = self.during;
        let done = if time >= end { 1.0 } else { ((time - start) / (end - start)).max(0.0) };
        let eased = done * done * (3.0 - 2.0 * done);
        let way = QuadBez::new(self.from.to_point(), self.via.to_point(), Point::ZERO);
        let Opacity { before, after } = self.opacity;
        // What moves is visible for most of its way.
        let moves = self.from != Vec2::ZERO;
        let has_come = 1.0 - (1.0 - done).powi(SUDDENNESS);
        let has_gone = done.powi(SUDDENNESS);
        let opacity = if moves && self.opacity == Opacity::PASSES {
            has_come - has_gone
        } else if after < before {
            before + has_gone * (after - before)
        } else {
            before + (if moves { has_come } else { done }) * (after - before)
        };
        Pose { offset: way.eval(eased).to_vec2(), opacity }
    }
}

/// A place that answers the pointer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hit {
    pub rect: Rect,
    /// An empty one is not shown.
    pub tip: String,
    pub pick: Option<Pick>,
    /// What lights up while it is pointed at.
    pub lights: Vec<Groups>,
}

impl Hit {
    pub fn new(rect: Rect, tip: impl Into<String>) -> Self {
        Self { rect, tip: tip.into(), pick: None, lights: Vec::new() }
    }

    pub fn picking(self, pick: Pick) -> Self {
        Self { pick: Some(pick), ..self }
    }

    pub fn lighting(mut self, groups: Groups) -> Self {
        self.lights.push(groups);
        self
    }
}

/// What a click does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Pick {
    Jump(Jump),
    /// Opens the scenario with the swept setting at this value.
    SweptValue(usize),
    /// Goes to a step in another view.
    Open {
        view: ViewKind,
        step: StepNumber,
    },
    /// Changes how the view is drawn.
    Option(ViewOption),
}

impl Pick {
    pub fn select(selection: Selection) -> Self {
        Self::Jump(Jump::select(selection))
    }
}

/// A pane whose whole content is a table, too fine to list a hit for each cell.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grid {
    pub rows: usize,
    pub columns: usize,
    pub of: GridOf,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum GridOf {
    /// A tensor, whose elements a selection counts from `first`.
    Elements { side: Side, first: SeenIndex },
    /// Tiles down.
    Tiles,
}
