//! What the store asks to have done.

use super::{Record, Screen, WorkId};
use crate::app::engine::{Request, Revision};
use crate::core::index::StepNumber;
use crate::present::draw::Scene;
use crate::present::lessons::Topic;
use std::time::Duration;

#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    /// Sends a request to a worker, starting one if need be. Each reply comes back with the ticket.
    Ask {
        role: WorkerRole,
        ticket: Ticket,
        request: Box<Request>,
    },
    Stop(WorkerRole),
    Wake {
        after: Duration,
        timer: Timer,
    },
    Animate {
        step: StepNumber,
        lasts: Duration,
    },

    /// Writes a record with its files, and claims it for this tab.
    Keep {
        id: WorkId,
        record: Box<Record>,
    },
    /// Notes what is on screen, and that this is the work for a new tab to open.
    KeepScreen {
        id: WorkId,
        screen: Box<Screen>,
    },
    Read(WorkId),
    ListRecent,
    /// Makes the present history entry name this work.
    NameEntry {
        id: WorkId,
        /// The link in the address still describes it.
        keeps_link: bool,
    },
    /// Adds a history entry, so that Back returns to the present one.
    PushEntry(WorkId),
    /// Adds a history entry whose address is a lesson's page, or is no longer one.
    NameStop(Option<Topic>),
    /// Hands the page back to the work's store.
    LeaveLesson,

    /// Saves the file that came with the reply.
    Download {
        name: String,
        media_type: String,
    },
    /// Saves a scenario file that the store wrote itself.
    DownloadScenario(String),
    /// Saves the table of operations, as CSV.
    DownloadTable(String),
    DownloadPicture {
        name: String,
        scene: Box<Scene>,
    },
    CopyLink(String),
    /// Asks for the whole screen, or gives it back.
    FillScreen(bool),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Timer {
    /// A request has taken long enough to be worth showing, or abandoning.
    Slow(Ticket),
    /// The animation of a step has ended.
    Advance(u64),
    /// Typing has paused.
    Keep(Revision),
    /// Editing has paused.
    Prove(Revision),
    /// Editing has paused for long enough to begin filling in the table.
    TryHalf(Revision),
}

/// Advice, proofs and the table have workers of their own, so that they never hold up the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum WorkerRole {
    Picture,
    Advice,
    Proof,
    Table,
}

/// Names one request, so that its replies can be told from those of an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ticket(pub(super) u64);
