//! What the reader has chosen to look at.

use super::{Camera, PaneId, Point, Scene};
use crate::index::{BatchRow, StepNumber};
use crate::named::named;
use crate::scenario::Scenario;
use crate::study::Selection;
use serde::{Deserialize, Serialize};

named! {
    #[derive(Default)]
    pub enum ViewKind {
        #[default]
        Chip = "chip",
        Dataflow = "dataflow",
        Network = "network",
        Timeline = "timeline",
        Charts = "charts",
        Memory = "memory",
        Cycles = "cycles",
        Traffic = "traffic",
        Messages = "messages",
        Storyboard = "storyboard",
        Sweep = "sweep",
    }
}

named! {
    /// What the chip's tiles are coloured by.
    #[derive(Default)]
    pub enum Colouring {
        #[default]
        Activity = "activity",
        Memory = "memory",
        Cycles = "cycles",
        Sent = "sent",
        Received = "received",
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ViewState {
    pub view: ViewKind,
    pub step: StepNumber,
    pub selection: Option<Selection>,
    pub colouring: Colouring,
    /// The batch row of the network view.
    pub row: BatchRow,
    /// One for each kind of pane.
    pub cameras: [Camera; 5],
    pub size: Point,
    pub dark: bool,
}

/// One change to how a view is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ViewOption {
    Kind(ViewKind),
    Colouring(Colouring),
    Row(BatchRow),
    Camera(PaneId, Camera),
    /// Every pane shows its whole content again.
    Fit,
    Size(Point),
    Dark(bool),
}

impl ViewState {
    pub fn set(&mut self, option: ViewOption) {
        match option {
            ViewOption::Kind(kind) => self.view = kind,
            ViewOption::Colouring(colouring) => self.colouring = colouring,
            ViewOption::Row(row) => {
                self.row = row;
                self.selection = None;
            }
            ViewOption::Camera(pane, camera) => self.cameras[pane as usize] = camera,
            ViewOption::Fit => self.cameras = Default::default(),
            ViewOption::Size(size) => self.size = size,
            ViewOption::Dark(dark) => self.dark = dark,
        }
    }

    /// Whether the size of the picture is known yet.
    pub fn has_size(&self) -> bool {
        self.size[0] > 0.0
    }

    pub fn is_zoomed(&self) -> bool {
        self.cameras.iter().any(|camera| camera.level > 0.0)
    }

    /// The same view on the screen that `other` is shown on.
    pub fn on_screen_of(self, other: &Self) -> Self {
        Self { size: other.size, dark: other.dark, ..self }
    }

    /// Pans the main pane of a scene by fractions of its width and height, and zooms it by a factor.
    pub fn steer(&mut self, scene: &Scene, across: f32, down: f32, factor: f64) {
        let mut panes = scene.layers.iter().filter_map(|layer| layer.pane);
        let Some(mut pane) = panes.rfind(|pane| !matches!(pane.id, PaneId::Input | PaneId::Output))
        else {
            return;
        };
        pane.camera = self.cameras[pane.id as usize];
        // Tiles and places are numbered from the top left, where the busiest usually are.
        let [x, y] = if pane.camera.corner == [0.0; 2] {
            [pane.rect.x, pane.rect.y]
        } else {
            pane.rect.centre()
        };
        self.cameras[pane.id as usize] =
            pane.moved([x, y], [x + across * pane.rect.w, y + down * pane.rect.h], factor);
    }
}

impl ViewKind {
    /// The views that the page offers as tabs for a scenario, with their labels.
    pub fn tabs(is_network: bool) -> Vec<(Self, &'static str)> {
        let mut tabs = vec![(Self::Chip, "Chip")];
        if is_network {
            tabs.push((Self::Network, "Network"));
        }
        tabs.extend([
            (Self::Dataflow, "Dataflow"),
            (Self::Timeline, "Timeline"),
            (Self::Charts, "Charts"),
        ]);
        tabs
    }

    /// The view that new work opens in.
    pub fn first_for(scenario: &Scenario) -> Self {
        if scenario.top_k.is_some() { Self::Network } else { Self::Chip }
    }
}
