//! What the store is told, and what it asks to have done.

use super::form::Form;
use super::{
    Dialog, Direction, FigureEdit, Go, Lane, OperationKind, Recent, Record, Screen, Ticket, Turn,
    WorkId,
};
use crate::app::engine::{Edit, Expected, FileId, Reply, Request, Revision, SideTab};
use crate::core::index::{OperationIndex, StepNumber};
use crate::core::ipu::Tile;
use crate::core::scenario::CallEdit;
use crate::core::scenario::examples::Example;
use crate::present::advise::{Axis, Freedom, SweepRange};
use crate::present::draw::{Pick, Scene};
use crate::present::explain::Jump;
use crate::present::export::Export;
use crate::present::import::Reading;
use crate::present::lessons::Topic;
use json::Value;
use std::time::Duration;

#[derive(Clone, Debug)]
pub enum Message {
    /// The whole text of a field, after a keystroke.
    Type {
        path: String,
        form: Form,
        text: String,
    },
    LeaveField,
    /// A choice from a menu or a box. Null unsets the key.
    Set {
        path: String,
        value: Value,
    },
    Edit(Edit),
    SwitchOperation(OperationKind),
    /// Makes an operation the one that is edited and shown.
    Choose(OperationIndex),
    EditCalls(CallEdit),
    Brush(Option<Tile>),
    PaintSelection,
    Undo,
    Redo,
    ToggleComparison,
    CompareOneByOne,

    /// The page has opened, or its history entry has changed.
    Arrive {
        /// The work that the history entry names.
        entry: Option<WorkId>,
        /// What follows the `#` in the address.
        fragment: Option<String>,
        /// The work that was last on screen in any tab.
        latest: Option<WorkId>,
    },
    /// The answer to [`Effect::Read`].
    Read {
        id: WorkId,
        outcome: Result<Option<Box<Restored>>, String>,
    },
    Reopen(WorkId),
    Recent(Vec<Recent>),
    CouldNotKeep(String),
    Example(&'static Example),
    Open(Vec<Incoming>),
    /// Reads the last table in another way, and leaves it on show.
    ReadAgain(Reading),
    Export(Export),
    /// Saves the view as a PNG that the browser paints, so in any font that its text needs.
    Screenshot,
    OpenFigure {
        is_animation: bool,
    },
    EditFigure(FigureEdit),
    SaveFigure,
    Share,

    Pick(Pick),
    /// Goes where a link in the drawer leads, without leaving its topic.
    Follow(Jump),
    ClearSelection,
    SelectNext(Direction),
    /// Pans by fractions of the main pane, and zooms by a factor.
    Steer {
        across: f32,
        down: f32,
        zoom: f64,
    },
    Go(Go),
    TogglePlay,
    /// Doublings of the usual speed.
    Speed(i32),

    /// Opens the drawer at a topic, or closes it.
    Tab(Option<SideTab>),
    /// Shows a view by its place among the tabs, from 0.
    NthView(usize),
    ToggleOptions,
    Dialog(Option<Dialog>),
    /// Gives the page to a lesson, or takes it back.
    SetAsideFor(Option<Topic>),
    Turn(Turn),
    Present(bool),
    Escape,
    DismissAlert,
    DismissNotice,

    /// Opens the advice, and starts a search if there has been none.
    Advise,
    Search,
    /// What a search may change.
    SetFreedom(Freedom),
    Sweep(Axis),
    /// Sweeps the same setting again, over other values.
    SweepOver(SweepRange),
    CancelAdvice,
    /// Takes a suggestion, counted through the drop-in ones and then the others.
    ApplyOffer(usize),

    Heard {
        ticket: Ticket,
        reply: Reply,
    },
    Died(Lane),
    Cancel,
    Timer(Timer),
}

/// Stored work, as it was read.
#[derive(Clone, Debug)]
pub struct Restored {
    pub record: Record,
    /// No other tab has it open.
    pub is_own: bool,
}

/// A file or a paste to be opened.
#[derive(Clone, Debug, PartialEq)]
pub struct Incoming {
    pub file: FileId,
    /// Nothing for a paste.
    pub name: Option<String>,
    pub expected: Expected,
    pub reading: Reading,
    /// The tensor keeps its type, rather than taking the file's.
    pub keeps_type: bool,
}

impl Incoming {
    /// A file or a paste that the user has said nothing about.
    pub fn new(file: FileId, name: Option<String>) -> Self {
        let reading = Reading::default();
        Self { file, name, expected: Expected::Anything, reading, keeps_type: false }
    }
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
}

#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    /// Sends a request to a worker, starting one if need be. Each reply comes back with the ticket.
    Ask {
        lane: Lane,
        ticket: Ticket,
        request: Box<Request>,
    },
    Stop(Lane),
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
    DownloadPicture {
        name: String,
        scene: Scene,
    },
    CopyLink(String),
    /// Asks for the whole screen, or gives it back.
    FillScreen(bool),
}
