//! What the store is told.

use super::{
    Assignment, Dialog, Direction, FigureEdit, Go, Incoming, LessonMove, OperationKind, Recent,
    Record, Ticket, Timer, WorkId, WorkerRole,
};
use crate::app::engine::{Edit, Reply, SideTab};
use crate::core::index::OperationIndex;
use crate::core::ipu::Tile;
use crate::core::scenario::CallEdit;
use crate::core::scenario::examples::Example;
use crate::present::advise::{Axis, Freedom, SweepRange};
use crate::present::draw::Pick;
use crate::present::explain::{Jump, Rearrangement};
use crate::present::export::Export;
use crate::present::import::TableAnswers;
use crate::present::lessons::Topic;

#[derive(Clone, Debug)]
pub enum Message {
    /// The whole text of a field, after a keystroke.
    Type {
        field: String,
        text: String,
    },
    LeaveField,
    /// A choice from a menu or a box.
    Set(Assignment),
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
    /// The answer to [`Effect::Read`](super::Effect::Read).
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
    ReadAgain(TableAnswers),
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
    Dialog(Option<Dialog>),
    /// Gives the page to a lesson, or takes it back.
    SetAsideFor(Option<Topic>),
    Turn(LessonMove),
    Present(bool),
    Escape,
    DismissAlert,
    DismissNotice,

    /// Puts the table of operations in the place of the picture.
    ShowTable,
    Arrange(Rearrangement),
    SaveTable,
    /// Changes the floats that the chosen operation works on to halves.
    UseHalf,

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
    Died(WorkerRole),
    Cancel,
    Timer(Timer),
}

impl Message {
    pub fn set(key: impl Into<String>, text: impl Into<String>) -> Self {
        Self::Set(Assignment::new(key, text))
    }
}

/// Stored work, as it was read.
#[derive(Clone, Debug)]
pub struct Restored {
    pub record: Record,
    /// No other tab has it open.
    pub is_own: bool,
}
