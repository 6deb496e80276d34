//! Changes to the work in hand. Each goes through [`Store::commit`].

use super::form::{self, Draft, Form};
use super::{Document, Edition, Notice, OperationKind, SCENARIO, Store};
use crate::app::engine::{Edit, SideTab};
use crate::core::ipu::Tile;
use crate::core::scenario::Side;
use crate::core::study::Selection;
use crate::present::draw::ViewKind;
use json::Value;

impl Store {
    /// Makes one undoable change to the document.
    pub(super) fn change<T>(&mut self, edit: impl FnOnce(&mut Document) -> T) -> T {
        let mut next = self.document().clone();
        let outcome = edit(&mut next);
        if next != *self.document() {
            self.history.remember(&self.work);
            self.commit(next);
            self.keep();
        }
        outcome
    }

    /// Makes an edited copy the document, and says so if that cost the user their values.
    fn commit(&mut self, mut next: Document) {
        next.drop_example_title();
        let is_now_seeded = self.document().has_real_values() && !next.has_real_values();
        self.notice = is_now_seeded.then_some(Notice::ValuesNowSeeded);
        let edition = self.names.edition(next);
        self.show_edition(edition);
        self.mark_edited();
    }

    /// Puts another edition in the editor, and lets go of whatever was true only of the last.
    pub(super) fn show_edition(&mut self, edition: Edition) {
        let before = std::mem::replace(&mut self.work.edition, edition).document;
        self.drop_outdated_drafts(&before);
        self.forget_advice();
        self.follow_chosen();
        self.suit_view_to_operation();
    }

    /// What was typed in a field stays, unless the field has gone or been given another value.
    pub(super) fn drop_outdated_drafts(&mut self, before: &Document) {
        let now = &self.work.edition.document;
        let fields = form::fields(now);
        let is_shown =
            |path: &str| path == SCENARIO || fields.iter().any(|field| field.path == path);
        self.drafts.retain(|path, _| is_shown(path) && before.get(path) == now.get(path));
    }

    pub(super) fn set(&mut self, path: &str, value: Value) {
        self.change(|document| document.set(path, value));
    }

    /// Each keystroke edits the document as it was before the first. So a half-typed value leaves
    /// no trace, and while the text is not a value at all, the document is as it was.
    pub(super) fn type_in(&mut self, path: String, form: Form, text: String) {
        let value = form.read(&text);
        // A whole scenario is typed at length, and is often not JSON on the way. Its last good
        // text stands meanwhile.
        let keeps_last = form == Form::Scenario && value.is_err();
        if !keeps_last && let Some(before) = self.history.take_back_typing(&path) {
            self.show_edition(before);
            self.notice = None;
        }
        if let Ok(value) = &value {
            let mut next = self.document().clone();
            next.set(&path, value.clone());
            if next != *self.document() {
                self.history.remember_before_typing(&self.work, &path);
                self.commit(next);
            }
        }
        self.drafts
            .insert(path, Draft { remarks: form.remarks(&text), text, mistake: value.err() });
        self.keep_when_typing_pauses();
    }

    pub(super) fn leave_field(&mut self) {
        self.history.end_typing();
        self.drafts.retain(|_, draft| draft.mistake.is_some());
        self.keep_if_changed();
    }

    pub(super) fn switch_operation(&mut self, kind: OperationKind) {
        if kind == self.document().operation() || self.document().is_in_reduce_many() {
            return;
        }
        let resets = self.change(|document| document.switch_to(kind));
        if !resets.is_empty() {
            self.notice = Some(Notice::Switched { to: kind, resets });
        }
        self.screen.view.selection = None;
        self.screen.view.view = self.first_view_of_operation();
    }

    /// After painting or taking a suggestion, the comparison is with the layout from before.
    pub(super) fn toggle_comparison(&mut self) {
        if self.work.pinned.take().is_none() {
            let present = self.edition_to_show().clone();
            self.work.pinned = Some(self.history.before_new_layout().cloned().unwrap_or(present));
            self.reveal(SideTab::Comparison);
        } else {
            self.close(SideTab::Comparison);
        }
        self.mark_edited();
        self.keep();
    }

    pub(super) fn take_brush(&mut self, brush: Option<Tile>) {
        if self.brush.is_none() && brush.is_some() {
            self.screen.view.view = ViewKind::Chip;
            self.clear_selection();
        }
        self.brush = brush;
    }

    pub(super) fn paint_selection(&mut self) {
        let Some(frame) = self.picture.as_ref().map(|picture| &picture.frame) else { return };
        let (side, selected, own) = match self.screen.view.selection {
            Some(Selection::Input(element)) => (Side::Input, element.0, &frame.inputs),
            Some(Selection::Output(element)) => (Side::Output, element.0, &frame.outputs),
            _ => return,
        };
        if let (Some(tile), Some(element)) = (self.brush, selected.checked_sub(own.start)) {
            // In a table one column wide, an element's row is its index.
            let rows = element..element.saturating_add(1);
            self.queue_edit(Edit::Paint { side, rows, columns: 0..1, width: 1, tile });
        }
    }
}
