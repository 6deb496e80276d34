//! Lays each view out as a [`Scene`]: shapes, motion and hit targets, with no browser in sight.
//!
//! Geometry is [`kurbo`]'s, in two spaces. *Screen* is pixels from the scene's top left, and is
//! what a scene holds. *Content* is the unit square over all that a [`Pane`] can show.

pub mod builder;
mod camera;
mod charts;
mod chip;
mod colour;
mod compose;
mod figure;
mod followed;
pub mod font;
pub mod geometry;
mod groups;
mod highlight;
mod layout;
mod medium;
mod network;
pub mod pace;
mod paper;
mod partials;
mod parts;
mod plan;
mod pointing;
mod scene;
mod shape;
pub mod sizes;
mod storyboard;
mod subject;
pub mod theme;
mod tiles;
mod timeline;
mod view;
mod view_state;
mod views;

pub use camera::{Camera, Cameras, Pane, PaneId};
pub use colour::Colour;
pub use compose::{Company, screen};
pub use figure::{animated_figure, figure};
pub use highlight::{GroupKind, Groups, Highlight, Lit, Region, Tie};
pub use medium::Medium;
pub use paper::{Length, Omissions, Palette, Paper, Unit, parse_points};
pub use pointing::{GridCell, Pointed};
pub use scene::{Actor, Clock, Grid, GridOf, Half, Hit, Layer, Opacity, Panel, Pick, Pose, Scene};
pub use shape::{Anchor, Shape, Stroke, TextStyle};
use subject::Subject;
pub use view_state::{Colouring, ViewKind, ViewOption, ViewState};
