//! Lays each view out as a [`Scene`]: shapes, motion and hit targets, with no browser in sight.

mod builder;
mod camera;
mod charts;
mod chip;
mod dataflow;
mod legend;
mod network;
mod page;
mod scene;
mod theme;
mod timeline;
mod view_state;

pub use camera::{Camera, Pane, PaneId};
pub use page::{figure, screen};
pub use scene::{
    Actor, Anchor, Colour, FONT, Grid, GridOf, Hit, Layer, Pick, Point, Rect, Scene, Segment,
    Shape, Stroke, TextStyle,
};
pub use view_state::{Colouring, ViewKind, ViewOption, ViewState};

use crate::index::StepNumber;
use crate::study::{Focus, Study};
use std::rc::Rc;

/// What one picture is of.
struct Subject<'a> {
    study: &'a Study,
    focus: Rc<Focus>,
    step: StepNumber,
}
