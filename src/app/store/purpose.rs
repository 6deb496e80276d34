//! Why the picture's worker has been asked something.

use super::{Edition, Incoming};
use crate::app::engine::{Edit, Revision, Wanted};
use crate::present::export::{Export, Figure};

pub(super) enum RequestPurpose {
    Load { edition: Edition, wanted: Wanted, has_plan: bool },
    Pin,
    SetSweep,
    Show(Wanted),
    Preview(Figure),
    Task(Task),
}

/// Something that the user asked for once.
pub(super) struct Task {
    pub kind: TaskKind,
    /// The document when it was asked for, and then when it was sent.
    pub edition: Edition,
    /// The user has done nothing since asking for it, as long as the document is at this revision.
    pub follows: Revision,
    /// A worker has already died while doing it.
    pub is_second_try: bool,
    /// The user has undone it before its reply came.
    pub is_withdrawn: bool,
}

pub(super) enum TaskKind {
    Open(Incoming),
    OpenLink(String),
    Edit(Edit),
    Export(Export),
    /// An export from the figure dialog, which stays open until it is written.
    Figure(Box<Figure>),
    Screenshot,
    Share,
}

impl Task {
    pub fn is_change(&self) -> bool {
        matches!(self.kind, TaskKind::Open(_) | TaskKind::Edit(_)) && !self.is_withdrawn
    }
}
