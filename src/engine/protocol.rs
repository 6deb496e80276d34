//! What the page asks of the engine, and what it is told. A file may travel beside either.

use crate::advise::{Axis, Finding, Suggestion, Sweep};
use crate::draw::{Scene, ViewState};
use crate::explain::{JumpLink, Narration, Section};
use crate::index::StepNumber;
use crate::ipu::{Cycles, Tile};
use crate::named::named;
use crate::problem::Problem;
use crate::scenario::Side;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// A scenario as JSON, and the name under which its data file is known, if it has one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    pub scenario: String,
    pub data: Option<String>,
}

/// The parts of the side panel that are worked out only while they are open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Panel {
    Findings,
    Choices,
    Rounding,
    Tiles,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Wanted {
    pub look: ViewState,
    pub panels: Vec<Panel>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// Replaces the study. If the source is refused, the last good one stays.
    Load {
        source: Source,
        with_values: bool,
        wanted: Wanted,
    },
    Pin(Option<Source>),
    SetSweep(Option<Sweep>),
    Show(Wanted),
    /// Reads the file that comes with it. Data is fitted to the scenario in hand.
    Open {
        name: String,
        scenario: String,
    },
    OpenLink(String),
    Edit(Edit),
    Export(Format, ViewState),
    Search(String),
    Sweep(String, Axis),
}

/// Changes to the scenario that need its plan.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Edit {
    /// A block of the tensor's table, which is `width` columns wide.
    Paint {
        side: Side,
        rows: Range<usize>,
        columns: Range<usize>,
        width: usize,
        tile: Tile,
    },
    /// A pasted mapping, and the number of the storage order that the input has, if that is to change.
    Map {
        side: Side,
        text: String,
        order: Option<usize>,
    },
    Set(Axis, usize),
}

named! {
    pub enum Format {
        /// The plan diagram.
        Svg = "svg",
        /// The view in hand.
        View = "view",
        Png = "png",
        Storyboard = "storyboard",
        Json = "json",
        Dot = "dot",
        Csv = "csv",
        Trace = "trace",
        Cpp = "cpp",
        Npy = "npy",
        Carried = "carried",
        Scenario = "scenario",
        Link = "link",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    /// More will follow these two.
    Progress(f32),
    /// The plan's picture, while its values are still being computed.
    Interim(Box<Outline>, Box<Frame>),
    Loaded(Box<Outline>, Box<Frame>),
    Frame(Box<Frame>),
    /// Pinning can change how many steps there are.
    Pinned(Option<Box<Outline>>),
    Done,
    Refused(Problem),
    Opened(Opened),
    /// A pasted or dropped mapping, which needs a storage order.
    Mapping(String),
    Edited(String),
    /// The file comes with it.
    File {
        name: String,
        media_type: String,
    },
    /// For the page to paint and save as PNG.
    Picture {
        name: String,
        scene: Scene,
    },
    Link {
        fragment: String,
        left_out: Option<String>,
    },
    Suggestions(Vec<Suggestion>),
    Swept(Sweep),
}

impl Reply {
    pub fn is_last(&self) -> bool {
        !matches!(self, Self::Progress(_) | Self::Interim(..))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Opened {
    pub scenario: String,
    /// Its values are in a file: the one that comes with this reply, or else the one that was opened.
    pub has_file: bool,
    pub is_new_scenario: bool,
    pub notice: Option<String>,
    /// From a link.
    pub look: Option<ViewState>,
    pub data_left_out: bool,
}

/// What stays the same from step to step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    pub description: String,
    pub headline: String,
    /// Whether it fits, in a few words and in full, and where the worst of it is.
    pub memory: JumpLink,
    pub memory_detail: String,
    pub fits: bool,
    pub overflow: Option<JumpLink>,
    pub notices: Vec<String>,
    /// Why the values could not be had, though the plan could.
    pub problem: Option<Problem>,
    /// From step 0. While comparing, those of a longer pinned plan follow.
    pub steps: Vec<StepMark>,
    pub tiles: usize,
    pub batch: usize,
    /// What is said of the result as a whole; each frame lists some of it.
    pub result: Section,
    pub stages: Section,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StepMark {
    pub is_exchange: bool,
    pub cycles: Cycles,
    pub opens_phase: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub step: StepNumber,
    pub scene: Scene,
    pub narration: Narration,
    pub outputs: Section,
    pub selected: Option<Section>,
    pub comparison: Option<Section>,
    pub findings: Option<Vec<Finding>>,
    pub panels: Vec<(Panel, Section)>,
}
