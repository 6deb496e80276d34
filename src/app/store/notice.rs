//! What the store has to tell the user, and its wording.

use super::OperationKind;
use crate::core::ipu::ElementType;
use crate::core::problem::Problem;
use crate::core::scenario::Reset;
use crate::core::words;
use crate::present::import::{NamedArray, Remark};
use itertools::Itertools;
use std::fmt;

/// A longer list would not fit in a notice.
const LISTED_ITEMS: usize = 4;

/// Something was done that the user may not have expected.
#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    /// A name is that of a file; a paste has none.
    OpenedScenario {
        name: Option<String>,
    },
    OpenedData {
        name: Option<String>,
        shape: Vec<usize>,
        element: ElementType,
        remarks: Vec<Remark>,
        resets: Vec<Reset>,
    },
    OpenedArrays {
        name: Option<String>,
        arrays: Vec<NamedArray>,
        /// How many of the archive's arrays no tensor is named after.
        others: usize,
        /// The tensors that still have no values of their own.
        seeded: Vec<String>,
        /// The tensors that still name a file which is not open.
        missing: Vec<String>,
        resets: Vec<Reset>,
    },
    OpenedLink,
    LinkViewDamaged,
    LoneNumberIgnored,
    ValuesNowSeeded,
    /// No operation read it any more.
    TensorRemoved,
    Switched {
        to: OperationKind,
        resets: Vec<Reset>,
    },
    /// A pasted mapping used more tiles than the target had.
    TilesRaised(usize),
    StrokeOutdated,
    SavedWithoutData,
    SavedWithoutArchive,
    /// The scenario was saved without the engine, which alone can read data files.
    SavedWithoutFiles,
}

/// Something could not be done.
#[derive(Clone, Debug, PartialEq)]
pub enum Alert {
    CouldNotOpen { name: Option<String>, problem: Problem },
    CouldNotOpenLink(Problem),
    CouldNotCompare(Problem),
    CouldNotDo(Problem),
    NotChecked(Problem),
    NotWritten(Problem),
    CouldNotKeep(String),
    UnreadableRecord(String),
    WorkerRestarted,
    WorkerKeepsStopping,
}

impl Notice {
    /// Whether it tells of a change, which Undo would reverse.
    pub fn is_undoable(&self) -> bool {
        matches!(
            self,
            Self::OpenedScenario { .. }
                | Self::OpenedData { .. }
                | Self::OpenedArrays { .. }
                | Self::OpenedLink
                | Self::ValuesNowSeeded
                | Self::TensorRemoved
                | Self::TilesRaised(_)
                | Self::Switched { .. }
        )
    }
}

fn source(name: Option<&String>) -> &str {
    name.map_or("the pasted text", String::as_str)
}

/// A list of any length, short enough for a notice.
fn first_few(items: &[String]) -> String {
    let shown = words::join(items.iter().take(LISTED_ITEMS), ", ");
    match items.len().saturating_sub(LISTED_ITEMS) {
        0 => shown,
        more => format!("{shown} and {} more", words::count(more)),
    }
}

fn write_resets(f: &mut fmt::Formatter<'_>, resets: &[Reset]) -> fmt::Result {
    if resets.is_empty() {
        return Ok(());
    }
    write!(f, " Reset to suit it: {}.", settings(resets))
}

fn setting(reset: Reset) -> &'static str {
    match reset {
        Reset::Type => "the type",
        Reset::StorageOrder => "the storage order",
        Reset::Mapping => "the mapping",
        Reset::Copy => "the copy",
        Reset::ReducedDimensions => "the reduced dimensions",
        Reset::DimensionOrder => "the order of dimensions",
        Reset::OutputMapping => "the output mapping",
        Reset::OldOutput => "the old output",
        Reset::RankedDimension => "the ranked dimension",
        Reset::K => "k",
        Reset::CarriedValues => "the carried values",
    }
}

fn settings(resets: &[Reset]) -> String {
    resets.iter().copied().map(setting).join(", ")
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OpenedScenario { name } => {
                write!(f, "The scenario was replaced by that of {}.", source(name.as_ref()))
            }
            Self::OpenedData { name, shape, element, remarks, resets } => {
                let shape = words::shape(shape);
                write!(
                    f,
                    "The tensor was replaced by {element} {shape} from {}.",
                    source(name.as_ref())
                )?;
                for remark in remarks {
                    write!(f, " {remark}")?;
                }
                write_resets(f, resets)
            }
            Self::OpenedArrays { name, arrays, others, seeded, missing, resets } => {
                let filled = |array: &NamedArray| {
                    format!("{} {}", words::printable(&array.name), words::shape(&array.shape))
                };
                let filled = match arrays.len() {
                    1..=LISTED_ITEMS => arrays.iter().map(filled).join(", "),
                    count => words::plural(count, "tensor"),
                };
                write!(f, "Values were read from {} for {filled}.", source(name.as_ref()))?;
                if *others > 0 {
                    write!(
                        f,
                        " No tensor is named after its {}.",
                        words::plural(others, "other array")
                    )?;
                }
                if !seeded.is_empty() {
                    write!(
                        f,
                        " It has no array for {}, so those values stay random.",
                        first_few(seeded)
                    )?;
                }
                if !missing.is_empty() {
                    write!(f, " It has no array for {}.", first_few(missing))?;
                }
                for remark in
                    arrays.iter().flat_map(|array| &array.remarks).map(Remark::to_string).unique()
                {
                    write!(f, " {remark}")?;
                }
                write_resets(f, resets)
            }
            Self::OpenedLink => f.write_str("The scenario was replaced by the link's."),
            Self::LinkViewDamaged => {
                f.write_str("The link's view and step could not be read, so it opens at the start.")
            }
            Self::LoneNumberIgnored => f.write_str(
                "A single pasted number is not taken as a tensor. To use it, paste it in a field.",
            ),
            Self::ValuesNowSeeded => f.write_str("The data was replaced by random values."),
            Self::TensorRemoved => f.write_str("A tensor was removed, as nothing reads it now."),
            Self::Switched { to, resets } => {
                write!(f, "The tensor was carried to {}. Reset to suit it: ", to.label())?;
                write!(f, "{}.", settings(resets))
            }
            Self::TilesRaised(tiles) => write!(
                f,
                "The target now has {}, as the mapping needs.",
                words::plural(*tiles, "tile")
            ),
            Self::StrokeOutdated => f.write_str(
                "The last change to the mapping was not made, as the tensor has changed since.",
            ),
            Self::SavedWithoutFiles => f.write_str(
                "The scenario was saved without its data files or any comparison. Open those again \
                 beside it.",
            ),
            Self::SavedWithoutArchive => f.write_str(
                "The archive's values are too many to save in the scenario. Open the archive again \
                 beside it.",
            ),
            Self::SavedWithoutData => f.write_str(
                "The saved file has random values, because the link that you opened had no data.",
            ),
        }
    }
}

impl fmt::Display for Alert {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::CouldNotOpen { name, problem } => {
                write!(f, "Could not open {}: {problem}.", source(name.as_ref()))
            }
            Self::CouldNotOpenLink(problem) => write!(f, "Could not open the link: {problem}."),
            Self::CouldNotCompare(problem) => write!(f, "The comparison was ended: {problem}."),
            Self::CouldNotDo(problem) => write!(f, "That could not be done: {problem}."),
            Self::NotChecked(problem) => write!(f, "The plan could not be checked: {problem}."),
            Self::NotWritten(problem) => {
                let cause = problem.to_string();
                write!(f, "Nothing was saved or shared: {}.", cause.trim_end_matches('.'))
            }
            Self::CouldNotKeep(cause) => write!(
                f,
                "This browser could not keep your work, as {cause}. Save it from the Export menu."
            ),
            Self::UnreadableRecord(cause) => {
                write!(f, "The stored work could not be opened, and is left as it is: {cause}.")
            }
            Self::WorkerRestarted => f.write_str(
                "The worker stopped, perhaps for lack of memory, and was restarted. Your scenario \
                 is kept.",
            ),
            Self::WorkerKeepsStopping => f.write_str(
                "The worker keeps stopping. Your scenario is kept; reload the page to try again.",
            ),
        }
    }
}
