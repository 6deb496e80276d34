//! The one owner of the user's work.
//!
//! [`Store::update`] takes a [`Message`] and returns the [`Effect`]s that should follow. It reads
//! no clock, storage or file, so the page, the command line and the tests all drive the same code.
//!
//! ```text
//! message ─▶ update ─▶ effects ─▶ worker, storage, address, download
//!               ▲                     │
//!               └───── messages ◀─────┘
//! ```

mod advice;
mod assignment;
mod calls;
mod code;
mod document;
mod editing;
mod effect;
mod figure;
pub mod form;
mod incoming;
mod keeping;
mod lesson;
mod message;
mod mode;
mod navigation;
mod notice;
mod opening;
mod operation;
mod picture;
mod playback;
mod proof;
mod purpose;
mod reading;
mod record;
mod screen;
mod stored;
mod table;
mod tasks;
mod track;
mod typing;
mod undo;
mod workers;

pub use advice::Advisor;
pub use assignment::Assignment;
pub use code::SCENARIO;
pub use document::{Document, Edition};
pub use effect::{Effect, Ticket, Timer, WorkerRole};
pub use figure::{FigureDialog, FigureEdit, FigureField, FigureSize, FigureSubject};
pub use incoming::Incoming;
pub use lesson::{LessonMove, Walk};
pub use message::{Message, Restored};
pub use mode::Mode;
pub use notice::{Alert, Notice};
pub use operation::OperationKind;
pub use picture::ShownPicture;
pub use playback::{Direction, Go};
pub use proof::Proof;
pub use reading::FileReading;
pub use record::{Recent, Record, SortedOut, WorkId, sort_out};
pub use screen::{Dialog, Screen, SweepSetting};
pub use track::Track;
pub use typing::{Draft, Mistake};

use crate::app::engine::{FileId, Revision};
use crate::core::ipu::Tile;
use crate::core::scenario::examples;
use crate::present::advise::SweepRange;
use crate::present::lessons::Topic;
use std::collections::BTreeMap;
use std::rc::Rc;

pub struct Store {
    pub work: Work,
    pub screen: Screen,
    /// The last plan that was finished. While the document has a mistake, it is of an earlier one.
    pub picture: Option<ShownPicture>,
    /// What has been typed, by id, in the field in hand and in those that have a mistake.
    pub drafts: BTreeMap<String, Draft>,
    pub advisor: Advisor,
    pub playback: playback::Playback,

    pub alert: Option<Alert>,
    pub notice: Option<Notice>,
    pub dialog: Option<Dialog>,
    pub last_read: Option<FileReading>,
    pub figure: FigureDialog,
    /// The tile that dragging over a tensor paints.
    pub brush: Option<Tile>,
    /// The stop at which a lesson opened, while that lesson has the page.
    pub set_aside_for: Option<Topic>,
    /// Only a lesson's own store has one.
    pub walk: Option<Walk>,
    pub recent: Vec<Recent>,

    mode: Mode,
    /// Until the stored work or the link has been read, the work is only a stand-in.
    has_arrived: bool,
    history: undo::UndoHistory,
    keeper: keeping::Keeper,
    sync: picture::WorkerSync,
    tasks: tasks::Queue,
    prover: proof::Prover,
    trials: table::HalfTrials,
    workers: workers::Workers,
    names: Names,
    /// Those of the message in hand.
    effects: Vec<Effect>,
}

/// What one history entry and one stored record hold.
#[derive(Clone, Debug)]
pub struct Work {
    pub id: WorkId,
    /// No other tab has its record open, so this one may write to it.
    is_own: bool,
    /// It is more than an example or a link, which can be had again.
    is_edited: bool,
    pub edition: Edition,
    /// What it is compared with.
    pub pinned: Option<Edition>,
}

/// Makes names that nothing else has.
struct Names {
    prefix: String,
    made: u64,
}

impl Names {
    fn number(&mut self) -> u64 {
        self.made += 1;
        self.made
    }

    fn text(&mut self) -> String {
        let number = self.number();
        format!("{}-{number}", self.prefix)
    }

    fn edition(&mut self, document: Document) -> Edition {
        Edition { revision: Revision(self.number()), document: Rc::new(document) }
    }
}

impl Store {
    /// `prefix` begins the names of its records and files, and must differ from every other store's.
    pub fn new(prefix: impl Into<String>) -> Self {
        let mut names = Names { prefix: prefix.into(), made: 0 };
        let work = Work {
            id: WorkId(names.text()),
            is_own: true,
            is_edited: false,
            edition: names.edition(Document::new(&examples::ALL[0].json())),
            pinned: None,
        };
        Self {
            work,
            screen: Screen::default(),
            picture: None,
            drafts: BTreeMap::new(),
            advisor: Advisor::default(),
            playback: playback::Playback::default(),
            alert: None,
            notice: None,
            dialog: None,
            last_read: None,
            figure: FigureDialog::default(),
            brush: None,
            set_aside_for: None,
            walk: None,
            recent: Vec::new(),
            mode: Mode::default(),
            has_arrived: false,
            history: undo::UndoHistory::default(),
            keeper: keeping::Keeper::default(),
            sync: picture::WorkerSync::default(),
            tasks: tasks::Queue::default(),
            prover: proof::Prover::default(),
            trials: table::HalfTrials::default(),
            workers: workers::Workers::default(),
            names,
            effects: Vec::new(),
        }
    }

    pub fn update(&mut self, message: Message) -> Vec<Effect> {
        if self.mode.admits(&message) {
            self.screen.shows_table &= !message.leaves_table();
            self.apply(message);
        }
        self.follow_walk();
        self.feed_picture_worker();
        self.feed_advice_worker();
        self.feed_proof_worker();
        self.feed_table_worker();
        self.keep_screen();
        self.take_effects()
    }

    pub fn document(&self) -> &Document {
        &self.work.edition.document
    }

    pub fn has_arrived(&self) -> bool {
        self.has_arrived
    }

    /// The files that the work, its history or a request may still need.
    pub fn files_in_use(&self) -> Vec<FileId> {
        let works = self.history.works().chain([&self.work]);
        let editions = works.flat_map(|work| work.pinned.iter().chain([&work.edition]));
        let pictured = self.picture.iter().map(|picture| &picture.edition);
        let data = editions.chain(pictured).flat_map(|edition| edition.document.files.values());
        let mut files: Vec<_> = data.cloned().chain(self.task_files()).collect();
        files.extend(self.last_read.as_ref().map(|file| file.incoming.file.clone()));
        files
    }

    fn apply(&mut self, message: Message) {
        match message {
            Message::Type { field, text } => self.type_in(field, text),
            Message::LeaveField => self.leave_field(),
            Message::Set(assignment) => self.set(assignment),
            Message::Edit(edit) => self.queue_edit(edit),
            Message::SwitchOperation(kind) => self.switch_operation(kind),
            Message::Choose(operation) => self.choose(operation),
            Message::EditCalls(edit) => self.edit_calls(edit),
            Message::CompareOneByOne => self.compare_one_by_one(),
            Message::Brush(brush) => self.take_brush(brush),
            Message::PaintSelection => self.paint_selection(),
            Message::Undo => self.undo(),
            Message::Redo => self.redo(),
            Message::ToggleComparison => self.toggle_comparison(),

            Message::Arrive { entry, fragment, latest } => self.arrive(entry, fragment, latest),
            Message::Read { id, outcome } => self.restore(id, outcome),
            Message::Reopen(id) => self.reopen(id),
            Message::Recent(recent) => self.recent = recent,
            Message::CouldNotKeep(cause) => self.alert = Some(Alert::CouldNotKeep(cause)),
            Message::Example(example) => self.open_example(example),
            Message::Open(files) => self.open_files(files),
            Message::ReadAgain(reading) => self.read_again(reading),
            Message::Export(export) => self.queue_export(export),
            Message::Screenshot => self.queue_screenshot(),
            Message::OpenFigure { is_animation } => self.open_figure(is_animation),
            Message::EditFigure(edit) => self.figure.edit(edit),
            Message::SaveFigure => self.save_figure(),
            Message::Share => self.queue_share(),

            Message::Pick(pick) => self.pick(pick),
            Message::Follow(jump) => self.follow(jump),
            Message::ClearSelection => self.clear_selection(),
            Message::SelectNext(direction) => self.select_next(direction),
            Message::Steer { across, down, zoom } => self.steer(across, down, zoom),
            Message::Go(go) => self.go(go),
            Message::TogglePlay => self.toggle_play(),
            Message::Speed(doublings) => self.playback.speed = doublings,

            Message::Tab(tab) => self.screen.tab = tab,
            Message::NthView(index) => self.show_nth_view(index),
            Message::Dialog(dialog) => self.show_dialog(dialog),
            Message::SetAsideFor(topic) => self.set_aside_for(topic),
            Message::Turn(turn) => self.turn(turn),
            Message::Present(is_presenting) => self.present(is_presenting),
            Message::Escape => self.escape(),
            Message::DismissAlert => self.alert = None,
            Message::DismissNotice => self.notice = None,

            Message::ShowTable => self.show_table(),
            Message::Arrange(change) => self.screen.arrangement.change(change),
            Message::SaveTable => self.save_table(),
            Message::UseHalf => self.use_half(),

            Message::Advise => self.advise(),
            Message::Search => self.search(),
            Message::SetFreedom(freedom) => self.set_freedom(freedom),
            Message::Sweep(axis) => self.start_sweep(axis, SweepRange::default()),
            Message::SweepOver(reach) => self.sweep_over(reach),
            Message::CancelAdvice => self.cancel_advice(),
            Message::ApplyOffer(index) => self.apply_offer(index),

            Message::Heard { ticket, reply } => self.hear(ticket, reply),
            Message::Died(role) => self.recover(role),
            Message::Cancel => self.cancel(),
            Message::Timer(timer) => self.wake(timer),
        }
    }

    fn wake(&mut self, timer: Timer) {
        match timer {
            Timer::Slow(ticket) => self.workers.mark_slow(ticket),
            Timer::Advance(run) => self.advance_if_playing(run),
            Timer::Keep(revision) if revision == self.work.edition.revision => {
                self.keep_if_changed();
            }
            Timer::Keep(_) => {}
            Timer::Prove(revision) => self.start_proof(revision),
            Timer::TryHalf(revision) => self.allow_trials(revision),
        }
    }
}
