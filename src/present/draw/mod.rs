//! Lays each view out as a [`Scene`]: shapes, motion and hit targets, with no browser in sight.
//!
//! Geometry is [`kurbo`]'s, in two spaces. *Screen* is pixels from the scene's top left, and is
//! what a scene holds. *Content* is the unit square over all that a [`Pane`] can show.

pub mod builder;
mod camera;
mod charts;
mod chip;
mod colour;
mod figure;
pub mod font;
pub mod geometry;
mod groups;
mod highlight;
mod network;
pub mod numbers;
pub mod pace;
mod page;
mod paper;
mod partials;
mod pointing;
mod scene;
mod shape;
pub mod sizes;
mod storyboard;
pub mod theme;
mod tile_layout;
mod timeline;
mod view_state;

pub use camera::{Camera, Cameras, Pane, PaneId};
pub use colour::Colour;
pub use figure::{animated_figure, figure};
pub use highlight::{GroupKind, Groups, Highlight, Lit, Region, Tie};
pub use page::{Company, screen};
pub use paper::{Length, Palette, Paper, Unit, parse_points};
pub use pointing::{GridCell, Pointed};
pub use scene::{
    Actor, Clock, Grid, GridOf, Half, Hit, Landmark, Layer, Opacity, Panel, Pick, Pose, Scene,
};
pub use shape::{Anchor, Shape, Stroke, TextStyle};
pub use view_state::{Colouring, PieceChoice, ViewKind, ViewOption, ViewState};

use crate::core::index::StepNumber;
use crate::core::program::Member;
use crate::core::study::{Focus, Study};
use std::rc::Rc;

/// What one picture is of.
struct Subject<'a> {
    study: &'a Study,
    focus: Rc<Focus>,
    step: StepNumber,
    /// The study of which `study` is one group, or else that same one.
    whole: &'a Study,
    /// The step of the whole. A group that has no work in it stays at its own last `step`.
    whole_step: StepNumber,
    /// The chosen operation.
    member: &'a Member,
}

impl Subject<'_> {
    /// The same at another step.
    fn at(&self, step: StepNumber) -> Self {
        Self { focus: self.focus.clone(), step, whole_step: step, ..*self }
    }
}
