//! Lays each view out as a [`Scene`]: shapes, motion and hit targets, with no browser in sight.
//!
//! A view (`view.rs`, listed in `views.rs`) turns a `Subject` into a caption and a few parts. Each part
//! is a tree of boxes that measure themselves (`layout`), drawn with shared marks (`parts`). `compose.rs`
//! gives them room on a screen, and `figure.rs` on paper. All their words come from `explain::captions`.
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
mod layer;
mod layout;
mod map;
mod medium;
mod network;
pub mod pace;
mod paper;
mod partials;
mod parts;
mod plan;
mod pointing;
mod ribbon;
mod scene;
mod shape;
pub mod sizes;
mod steering;
mod storyboard;
mod subject;
pub mod theme;
mod tiles;
mod timeline;
mod view;
mod view_state;
mod views;

pub use camera::{Camera, Cameras, Pane, PaneId};
pub use colour::{Colour, Stroke};
pub use compose::{Alternatives, screen};
pub use figure::{animated_figure, figure};
pub use highlight::{CellRegion, GroupKind, Groups, Highlight};
pub use medium::Medium;
pub use paper::{Length, Omissions, Palette, Paper, Unit, parse_points};
pub use pointing::{Lit, Pointed};
pub use scene::{Actor, Grid, GridOf, Half, Hit, Opacity, Pick, Scene, SceneLayer, StepRow};
pub use shape::{Anchor, Shape, TextStyle};
use subject::Subject;
pub use view_state::{Colouring, Panel, ViewKind, ViewOption, ViewState};
