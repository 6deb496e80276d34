//! What the store asks of the engine, and what it is told.
//!
//! A request names the revision that it is about. A reply is a picture, a file or a patch, and
//! never a changed copy of the scenario in hand, so one that comes late cannot undo an edit.

use super::{Frame, Outline, Patch, Revision, Wanted};
use crate::core::index::OperationIndex;
use crate::core::ipu::{ElementType, Tile};
use crate::core::problem::Problem;
use crate::core::scenario::{Sample, Side, StorageOrder};
use crate::present::advise::{Advice, Axis, Freedom, Sweep, SweepRange};
use crate::present::draw::{Scene, ViewState};
use crate::present::explain::HalfRuns;
use crate::present::export::{Export, Figure, FileKind, Preview};
use crate::present::import::{NamedArray, Question, Remark, TableAnswers, TablePreview};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// Names a file that the caller holds. Its contents never change.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FileId(pub String);

impl FileId {
    pub fn of_sample(sample: Sample) -> Self {
        Self(sample.file())
    }

    pub fn of_labels(sample: Sample) -> Option<Self> {
        Some(Self(sample.labels_file()?.into()))
    }

    /// Every file that ships with tilescope.
    pub fn built_in() -> impl Iterator<Item = Self> {
        let files = |&sample| [Self::of_sample(sample)].into_iter().chain(Self::of_labels(sample));
        Sample::ALL.iter().flat_map(files)
    }
}

/// One revision of a document.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    pub revision: Revision,
    /// As JSON.
    pub scenario: String,
    /// The operation that an edit, a search or a sweep is about.
    pub operation: OperationIndex,
    /// The opened files, by the names that its tensors give in `file`.
    pub files: BTreeMap<String, FileId>,
    /// It came by a link that was too small for its data.
    pub data_left_out: bool,
}

impl Source {
    pub(super) fn files(&self) -> impl Iterator<Item = &FileId> {
        self.files.values()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// Replaces the study that is shown. If the source is refused, the last good one stays.
    Load {
        source: Source,
        with_values: bool,
        wanted: Wanted,
    },
    /// Sets the study that the shown one is compared with.
    Pin(Option<Source>),
    SetSweep(Option<Sweep>),
    Show(Wanted),
    /// Reads a file. Any data in it is handed back to be kept under a new name.
    Open {
        file: FileId,
        expected: Expected,
        reading: TableAnswers,
        keep_as: FileId,
    },
    OpenLink {
        fragment: String,
        keep_as: FileId,
    },
    Edit(Source, Edit),
    Export {
        source: Source,
        export: Export,
    },
    /// A preview of a figure of the study that is shown.
    Preview(Figure),
    /// A scene of the study that is shown, for the browser to paint in its own fonts and save.
    Screenshot(ViewState),
    /// Writes a scenario file. It takes no plan, so it is never held up by a slow one.
    Save {
        source: Source,
        pinned: Option<Source>,
    },
    Share {
        source: Source,
        pinned: Option<Source>,
        /// What is on screen, as JSON.
        screen: String,
    },
    Search(Source, Freedom),
    Sweep {
        source: Source,
        axis: Axis,
        reach: SweepRange,
    },
    Prove(Source),
    /// Runs some operations in half, for the table.
    TryHalf(Source, BTreeSet<OperationIndex>),
}

impl Request {
    pub fn needs_renderer(&self) -> bool {
        matches!(self, Self::Export { export: Export::Figure(figure), .. } if figure.kind != FileKind::Svg)
    }

    /// The caller's files that answering it may need, besides the samples.
    pub fn files(&self) -> Vec<&FileId> {
        match self {
            Self::Load { source, .. } | Self::Export { source, .. } | Self::Pin(Some(source)) => {
                source.files().collect()
            }
            Self::Save { source, pinned } | Self::Share { source, pinned, .. } => {
                pinned.iter().chain([source]).flat_map(Source::files).collect()
            }
            Self::TryHalf(source, _) => source.files().collect(),
            Self::Open { file, .. } => vec![file],
            _ => Vec::new(),
        }
    }
}

/// What a file is taken to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Expected {
    /// Whatever it holds. A scenario is opened only if it can be planned.
    Anything,
    /// A scenario, which the data or mapping that follows may have to complete.
    Scenario,
    Data,
}

/// Changes to a mapping, which can take too long for the page's own thread.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Edit {
    /// A block of the tensor's table, which is `width` columns wide.
    Paint { side: Side, rows: Range<usize>, columns: Range<usize>, width: usize, tile: Tile },
    /// A pasted mapping, and the input's storage order if that is to change.
    Map { side: Side, text: String, order: Option<StorageOrder> },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    /// The fraction that is done. More will follow.
    Progress(f32),
    /// The plan's picture, while its values are still being computed. More will follow.
    Interim(Box<Outline>, Box<Frame>),
    Loaded(Box<Outline>, Box<Frame>),
    Frame(Box<Frame>),
    /// Pinning can change how many steps there are.
    Pinned(Option<Box<Outline>>),
    Done,
    Refused(Problem),
    /// The worker could not fetch its engine.
    NotLoaded,
    OpenedScenario {
        work: Opened,
        pinned: Option<Opened>,
    },
    OpenedData {
        file: FileId,
        shape: Vec<usize>,
        element: Option<ElementType>,
        remarks: Vec<Remark>,
        preview: Option<TablePreview>,
    },
    /// The arrays of an archive that are named after tensors, and how many others it has.
    OpenedArrays {
        arrays: Vec<NamedArray>,
        /// A file for each array. It is `None` if they are to be read from the archive as needed.
        copies: Option<Vec<FileId>>,
        others: usize,
    },
    /// The file can be read in more than one way.
    Question(Question),
    /// A mapping cannot be used until its storage order is known.
    OpenedMapping(String),
    OpenedLink {
        work: Opened,
        pinned: Option<Opened>,
        /// What was on the sender's screen, as JSON.
        screen: String,
    },
    Patch(Patch),
    /// Its contents have been given to [`Caller::deliver`](super::Caller::deliver).
    File {
        name: String,
        media_type: String,
    },
    /// For the page to paint and save as PNG.
    Picture {
        name: String,
        scene: Scene,
    },
    Preview(Preview),
    Link {
        fragment: String,
        data_left_out: bool,
    },
    /// The suggestions that have been found so far. More will follow.
    AdviceSoFar(Advice),
    Advice(Advice),
    Swept(Sweep),
    /// The runs that have finished since the last reply. More will follow.
    HalfRunsSoFar(HalfRuns),
    /// The last of the runs.
    HalfRuns(HalfRuns),
    /// What the checker found wrong with the plan, if anything.
    Checked(Option<String>),
}

impl Reply {
    pub fn is_last(&self) -> bool {
        !matches!(
            self,
            Self::Progress(_) | Self::Interim(..) | Self::AdviceSoFar(_) | Self::HalfRunsSoFar(_)
        )
    }
}

/// New work, from a file or a link.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opened {
    /// As JSON.
    pub scenario: String,
    /// Values that were too many to list in the scenario, by the names that its tensors give.
    pub files: BTreeMap<String, FileId>,
    pub data_left_out: bool,
}
