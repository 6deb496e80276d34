//! Edits, undo, files, searches and late or failed replies, in any order.
//!
//! A plain model says what the user has asked for. Whenever the workers have caught up, the
//! document, the picture, Save, Share and a reload must all agree with it.

use super::browser::{Tab, set, typing};
use super::editing::paint_first_row;
use crate::generate::for_all;
use crate::support::planned;
use json::{Value, json};
use proptest::prelude::*;
use tilescope::internals::advise::Axis;
use tilescope::internals::engine::Request;
use tilescope::internals::export::Format;
use tilescope::internals::store::{Message, OperationKind, WorkerRole};

#[derive(Clone, Debug)]
enum Action {
    Tiles(usize),
    Chip(&'static str),
    Reserved(u32),
    /// A count that no chip has.
    TooManyTiles,
    Garbage,
    Switch(OperationKind),
    /// A table of this many rows.
    Open(usize),
    Paint(usize),
    Search,
    Apply,
    Sweep,
    Compare,
    Export,
    UndoAndRedo,
    EditAndUndo,
    Answer(WorkerRole),
    AnswerLate,
    Kill(WorkerRole),
    Timers,
    Check,
}

fn action() -> impl Strategy<Value = Action> {
    let role = || {
        proptest::sample::select(vec![WorkerRole::Picture, WorkerRole::Advice, WorkerRole::Proof])
    };
    prop_oneof![
        3 => (4..12_usize).prop_map(Action::Tiles),
        3 => proptest::sample::select(vec!["mk1", "mk2", "bow"]).prop_map(Action::Chip),
        3 => (1..900_u32).prop_map(Action::Reserved),
        1 => Just(Action::TooManyTiles),
        1 => Just(Action::Garbage),
        2 => proptest::sample::select(OperationKind::ALL.to_vec()).prop_map(Action::Switch),
        3 => (2..7_usize).prop_map(Action::Open),
        2 => (0..4_usize).prop_map(Action::Paint),
        2 => Just(Action::Search),
        2 => Just(Action::Apply),
        1 => Just(Action::Sweep),
        1 => Just(Action::Compare),
        1 => Just(Action::Export),
        2 => Just(Action::UndoAndRedo),
        2 => Just(Action::EditAndUndo),
        6 => Just(Action::Answer(WorkerRole::Picture)),
        3 => role().prop_map(Action::Answer),
        2 => Just(Action::AnswerLate),
        2 => role().prop_map(Action::Kill),
        2 => Just(Action::Timers),
        2 => Just(Action::Check),
    ]
}

/// The user's last word on each thing. A suggestion may change the tiles, and then sets them here.
struct Model {
    tiles: Value,
    chip: &'static str,
    reserved: Value,
    operation: OperationKind,
    /// The rows of the last table to be opened.
    rows: Option<usize>,
    has_garbage: bool,
    /// A second death in a row makes the store give things up, which other tests cover.
    may_kill: bool,
}

fn table(rows: usize) -> Vec<usize> {
    (0..rows * 4).map(|at| at * rows % 17).collect()
}

impl Model {
    fn type_tiles(&mut self, tab: &mut Tab, tiles: usize) {
        tab.send(typing("target.tiles", &tiles.to_string()));
        tab.send(Message::LeaveField);
        self.tiles = tiles.into();
        self.has_garbage = false;
    }

    fn act(&mut self, tab: &mut Tab, action: Action) {
        match action {
            Action::Tiles(tiles) => self.type_tiles(tab, tiles),
            Action::TooManyTiles => {
                tab.send(typing("target.tiles", "9999"));
                tab.send(Message::LeaveField);
                self.has_garbage = true;
            }
            Action::Garbage => {
                tab.send(typing("target.tiles", "7"));
                tab.send(typing("target.tiles", "7k"));
                tab.send(Message::LeaveField);
                self.has_garbage = true;
            }
            Action::Chip(chip) => {
                tab.send(set("target.chip", chip));
                self.chip = chip;
            }
            Action::Reserved(bytes) => {
                tab.send(typing("target.reserved_bytes", &bytes.to_string()));
                self.reserved = bytes.into();
            }
            Action::Switch(kind) => {
                tab.send(Message::SwitchOperation(kind));
                self.operation = kind;
            }
            Action::Open(rows) => {
                let lines: Vec<_> = table(rows).chunks(4).map(<[usize]>::to_vec).collect();
                tab.start_opening(Some("table.txt"), json!(lines).to_string());
                self.rows = Some(rows);
            }
            Action::Paint(tile) => tab.send(paint_first_row(tile)),
            Action::Search => tab.send(Message::Search),
            Action::Apply => {
                tab.send(Message::ApplyOffer(0));
                self.has_garbage &= tab.get("target.tiles") == self.tiles;
                self.tiles = tab.get("target.tiles");
            }
            Action::Sweep => tab.send(Message::Sweep(Axis::Dimension(0))),
            Action::Compare => tab.send(Message::ToggleComparison),
            Action::Export => tab.send(Message::Export(Format::Csv.into())),
            Action::UndoAndRedo if !self.has_garbage && !tab.store.can_redo() => {
                tab.settle();
                tab.send(Message::Undo);
                tab.answer(WorkerRole::Picture);
                tab.send(Message::Redo);
            }
            Action::EditAndUndo if !self.has_garbage => {
                tab.send(set("title", "a passing thought"));
                tab.send(Message::Undo);
            }
            Action::UndoAndRedo | Action::EditAndUndo => {}
            Action::Answer(role) => tab.answer(role),
            Action::AnswerLate => tab.answer_late(),
            Action::Kill(role) => self.kill(tab, role),
            Action::Timers => tab.fire_timers(),
            Action::Check => self.check(tab),
        }
    }

    fn kill(&mut self, tab: &mut Tab, role: WorkerRole) {
        let request = tab.asked.get(&role).map(|asked| &asked.request);
        let is_blamed = matches!(request, Some(Request::Load { .. } | Request::SetSweep(_)));
        if role != WorkerRole::Picture || std::mem::take(&mut self.may_kill) {
            tab.send(Message::Died(role));
            if is_blamed {
                // An edit gives the store a new revision, whose record is clean.
                self.act(tab, Action::Reserved(self.reserved.as_u64().unwrap_or(0) as u32 + 1));
            }
        }
    }

    fn check(&mut self, tab: &mut Tab) {
        tab.settle();
        self.may_kill = true;
        assert_eq!(tab.get("target.tiles"), self.tiles);
        assert_eq!(tab.get("target.chip"), self.chip);
        assert_eq!(tab.get("target.reserved_bytes"), self.reserved);
        assert_eq!(tab.store.document().operation(), self.operation);
        assert_eq!(tab.store.document().tensor().shape, [self.rows.unwrap_or(8), 4]);
        assert_ne!(tab.get("title"), "a passing thought");

        let (saved, link) = (tab.save(), tab.share());
        if self.has_garbage || tab.store.problem().is_some() {
            return assert!(saved.is_none() && link.is_none() && !tab.alert().is_empty());
        }
        let saved = saved.unwrap();
        let picture = tab.store.picture.clone().unwrap();
        assert_eq!(picture.frame.revision, tab.store.work.edition.revision);
        assert_eq!(
            picture.outline.headline,
            tilescope::internals::explain::headline(&planned(&saved))
        );
        if let Some(rows) = self.rows {
            assert_eq!(
                saved
                    .pointer(&format!("/{}", tab.store.document().keys("tensor.data").join("/")))
                    .cloned()
                    .unwrap(),
                json!(table(rows))
            );
        }
        let mut reader = Tab::of_link(&link.unwrap());
        assert_eq!(reader.store.work.pinned.is_some(), tab.store.work.pinned.is_some());
        assert_eq!(reader.save().unwrap(), saved, "{}", reader.alert());
        assert_eq!(reader.result(), tab.result());
    }
}

#[test]
fn no_edit_is_lost_and_all_that_is_shown_or_written_agrees() {
    for_all(150, proptest::collection::vec(action(), 1..40), |actions| {
        let mut tab = Tab::new();
        let mut model = Model {
            tiles: 4.into(),
            chip: "mk2",
            reserved: Value::Null,
            operation: OperationKind::Reduce,
            rows: None,
            has_garbage: false,
            may_kill: true,
        };
        for action in actions {
            model.act(&mut tab, action);
        }
        model.check(&mut tab);
        let document = tab.store.document().clone();
        assert_eq!(*tab.reload().store.document(), document);
    });
}
