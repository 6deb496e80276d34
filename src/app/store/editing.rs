//! Changes to the work in hand. Each goes through [`Store::commit`].

use super::{Alert, Assignment, Document, Edition, Notice, Store};
use crate::app::engine::{Edit, SideTab};
use crate::core::ipu::Tile;
use crate::core::problem::Result;
use crate::core::scenario::{Side, Tensor};
use crate::core::study::Selection;
use crate::present::draw::ViewKind;

impl Store {
    /// Makes one undoable change to the document. It is `None` if that was refused.
    pub(super) fn change<T>(&mut self, edit: impl FnOnce(&mut Document) -> T) -> Option<T> {
        let mut outcome = None;
        let made = self.try_change(|document| {
            outcome = Some(edit(document));
            Ok(())
        });
        outcome.filter(|_| made)
    }

    /// Returns whether the change was made. If not, an alert says why.
    fn try_change(&mut self, edit: impl FnOnce(&mut Document) -> Result<()>) -> bool {
        match self.document().edited(edit) {
            Ok(next) if next == *self.document() => {}
            Ok(next) => {
                self.history.remember(&self.work);
                self.commit(next);
                self.keep();
            }
            Err(problem) => {
                self.alert = Some(Alert::CouldNotDo(self.document().place(&problem).into()));
                return false;
            }
        }
        true
    }

    pub(super) fn set(&mut self, assignment: Assignment) {
        self.drafts.remove(&assignment.key);
        self.try_change(|document| document.assign(&[assignment]));
    }

    /// Makes the edits of a command line. They are refused together, with a key path as the place.
    pub fn assign(&mut self, assignments: &[Assignment]) -> Result<()> {
        let next = self.document().edited(|document| document.assign(assignments))?;
        self.change(|document| *document = next);
        Ok(())
    }

    /// Makes an edited copy the document, and says so if that cost the user a tensor or its values.
    pub(super) fn commit(&mut self, next: Document) {
        let [old, new] = [self.document(), &next].map(|document| {
            document.workload.given_tensors().map(|(_, tensor)| tensor).collect::<Vec<_>>()
        });
        let given = |tensors: &[&Tensor]| tensors.iter().filter(|it| !it.is_seeded()).count();
        self.notice = if new.len() < old.len() {
            Some(Notice::TensorRemoved)
        } else {
            (given(&new) < given(&old)).then_some(Notice::ValuesNowSeeded)
        };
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
