//! What the reader has chosen to look at.

use super::{Camera, Cameras, PaneId};
use crate::core::index::{BatchRow, GroupIndex, OperationIndex, StepNumber};
use crate::core::named::named;
use crate::core::study::{Selection, Study};
use kurbo::Size;
use serde::{Deserialize, Serialize};

/// Links and the browser's storage hold this as JSON, so a new field needs a default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ViewState {
    pub view: ViewKind,
    pub step: StepNumber,
    /// The operation that the views of one operation show, and that a selected value belongs to.
    pub operation: OperationIndex,
    pub selection: Option<Selection>,
    /// In a chain of calls, the group that a selected value belongs to.
    pub group: Option<GroupIndex>,
    pub colouring: Colouring,
    /// The batch row of the network view.
    pub row: BatchRow,
    /// The one part of the view that is shown, if the reader has asked for one.
    pub panel: Option<Panel>,
    /// Whether the timeline draws tiles that do the same work as one row.
    pub group_tiles: bool,
    #[serde(deserialize_with = "Cameras::read_stored")]
    pub cameras: Cameras,
    /// The step at which a camera was last moved. At any other, a pane may follow the step instead.
    pub steered_at: StepNumber,
    /// The picture's width and height, in pixels.
    pub size: [f32; 2],
    pub dark: bool,
    /// Nothing that a later step decides is shown, so that a class can predict it.
    pub hides_outcome: bool,
}

named! {
    #[derive(Default)]
    pub enum ViewKind {
        #[default]
        Chip = "chip",
        Partials = "partials",
        /// The tensors of a chain of calls, above the call that is running.
        Layer = "layer",
        /// A lane for each group or call, where there are several.
        Groups = "groups",
        /// The whole plan with its reasons, at no step in particular. It has no tab.
        Dataflow = "dataflow",
        Network = "network",
        Timeline = "timeline" | "cycles",
        Memory = "memory" | "charts",
        Traffic = "traffic",
        Messages = "messages",
        Storyboard = "storyboard",
        Sweep = "sweep",
    }
}

named! {
    /// A part of a view.
    pub enum Panel {
        Plan = "plan",
        Tensors = "tensors",
        Chip = "chip",
        CloseUp = "close-up",
        /// A network's keys as bars. It is drawn only when it is asked for.
        Runs = "runs",
    }
}

impl Panel {
    pub fn label(self) -> &'static str {
        match self {
            Self::Plan => "Diagram",
            Self::Tensors => "Tensors",
            Self::Chip => "Tiles",
            Self::CloseUp => "Close-up",
            Self::Runs => "Why this works",
        }
    }
}

named! {
    /// What the chip's tiles are coloured by.
    #[derive(Default)]
    pub enum Colouring {
        #[default]
        Activity = "activity",
        /// Cycles, or in a round of a network, swaps.
        Work = "work",
        Memory = "memory",
        Cycles = "cycles",
        Sent = "sent",
        Received = "received",
    }
}

impl Colouring {
    pub fn label(self) -> &'static str {
        match self {
            Self::Activity => "who takes part",
            Self::Work => "work in this step",
            Self::Memory => "memory",
            Self::Cycles => "cycles in all",
            Self::Sent => "bytes sent",
            Self::Received => "bytes received",
        }
    }
}

/// One change to how a view is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ViewOption {
    Kind(ViewKind),
    Colouring(Colouring),
    Row(BatchRow),
    Panel(Option<Panel>),
    GroupTiles(bool),
    Camera(PaneId, Camera),
    /// Every pane shows its whole content again.
    Fit,
    Size([f32; 2]),
    Dark(bool),
}

impl ViewState {
    pub fn set(&mut self, option: ViewOption) {
        match option {
            ViewOption::Kind(kind) => {
                self.view = kind;
                self.panel = None;
            }
            ViewOption::Colouring(colouring) => self.colouring = colouring,
            ViewOption::Row(row) => {
                self.row = row;
                self.selection = None;
            }
            ViewOption::Panel(panel) => self.panel = panel,
            ViewOption::GroupTiles(grouped) => self.group_tiles = grouped,
            ViewOption::Camera(pane, camera) => {
                *self.cameras.of_mut(pane) = camera;
                self.steered_at = self.step;
            }
            ViewOption::Fit => self.cameras = Cameras::default(),
            ViewOption::Size(size) => self.size = size,
            ViewOption::Dark(dark) => self.dark = dark,
        }
    }

    /// Lets go of what was chosen within the last operation.
    pub fn show_operation(&mut self, operation: OperationIndex) {
        self.operation = operation;
        self.selection.take_if(|selection| !matches!(selection, Selection::Tile(_)));
        self.row = BatchRow::default();
        self.cameras = Cameras::default();
    }

    /// The group that a picture shows: in a chain the one that is running, and otherwise the chosen
    /// operation's.
    pub fn shown_group(&self, study: &Study) -> GroupIndex {
        let step = self.step.min(study.last_step());
        let follows_steps =
            self.view == ViewKind::Layer || study.is_chain && !self.view.is_timeless();
        if !follows_steps {
            return study.group_at(self.operation, step, None);
        }
        let selected = study.selected_group(self.operation, self.group);
        study.running_group(step, |group| group == selected)
    }

    pub fn screen_size(&self) -> Size {
        let [width, height] = self.size;
        Size::new(width.into(), height.into())
    }

    /// Whether the size of the picture is known yet.
    pub fn has_size(&self) -> bool {
        self.screen_size().width > 0.0
    }

    pub fn is_zoomed(&self) -> bool {
        self.cameras.iter().any(|camera| camera.level > 0.0)
    }

    /// The same view on the screen that `other` is shown on.
    pub fn on_screen_of(self, other: &Self) -> Self {
        Self { size: other.size, dark: other.dark, hides_outcome: other.hides_outcome, ..self }
    }

    /// The plan diagram or the storyboard, which owe nothing to the screen but the chosen operation.
    pub fn of_whole_plan(&self, view: ViewKind) -> Self {
        Self { view, operation: self.operation, ..Self::default() }
    }
}
