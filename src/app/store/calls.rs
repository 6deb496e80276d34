//! The list of calls: choosing an operation to edit and look at, and changing the list.

use super::{Document, Notice, OperationKind, Store};
use crate::app::engine::SideTab;
use crate::core::index::OperationIndex;
use crate::core::scenario::{CallEdit, Reset, Tensor, Workload};
use std::rc::Rc;

impl Document {
    /// Carries the tensor to another kind of operation, which takes up its settings where they were
    /// left.
    fn switch_to(&mut self, kind: OperationKind) -> Vec<Reset> {
        let input = self.workload.operation(self.chosen).input();
        let result = self.workload.operation(self.chosen).results()[0];
        let mut left = self.workload.alone(self.chosen);
        // Only the settings are wanted again, and a tensor's mapping can be long.
        left.tensors.fill(Tensor::new(Vec::new(), Default::default()));
        let shelf = self.shelves.entry(self.chosen).or_default();
        let is_wanted =
            |it: &mut Workload| OperationKind::of(it.operation(OperationIndex(0))) == kind;
        let shelved = shelf.extract_if(.., is_wanted).last();
        shelf.extend(left.reread());

        let mut call = match shelved {
            Some(mut alone) => alone.calls.remove(0),
            None => kind.usual_call(input, &self.workload[input]),
        };
        call.renumber_inputs(|_| input);
        *self.workload.call_of_mut(self.chosen) = call;
        *self.workload.operation_mut(self.chosen).results_mut()[0] = result;
        if self.workload.operation(self.chosen).inputs().len() > 1 {
            self.workload.name_tensor(input);
        }
        self.workload.refit(input)
    }

    fn edit_calls(&mut self, edit: CallEdit) {
        let edited = self.chosen;
        let before = self.workload.operation_count();
        self.chosen = self.workload.edit_calls(edit, edited);
        let after = self.workload.operation_count();
        // Each shelf stays with its operation, as those after the edited one move.
        let shelves = std::mem::take(&mut self.shelves).into_iter();
        let moved = shelves.filter_map(|(operation, shelf)| match edit {
            CallEdit::Remove | CallEdit::Open if operation == edited => None,
            CallEdit::Add => Some((operation, shelf)),
            _ if operation > edited => Some((operation + after - before, shelf)),
            _ => Some((operation, shelf)),
        });
        self.shelves = moved.collect();
    }
}

impl Store {
    /// Choosing is no edit: the plan, its revision and the history stay as they are.
    pub(super) fn choose(&mut self, operation: OperationIndex) {
        if operation == self.document().chosen {
            return;
        }
        self.history.end_typing();
        self.drafts.clear();
        self.forget_sweep();
        Rc::make_mut(&mut self.work.edition.document).chosen = operation;
        self.follow_chosen();
        self.suit_view_to_operation();
    }

    /// A selected value belongs to the operation that was chosen, though a tile does not.
    pub(super) fn follow_chosen(&mut self) {
        let chosen = self.document().chosen;
        if self.screen.view.operation != chosen {
            self.screen.view.show_operation(chosen);
        }
    }

    pub(super) fn switch_operation(&mut self, kind: OperationKind) {
        let document = self.document();
        if kind == document.operation() || document.workload.call_of(document.chosen).is_many() {
            return;
        }
        let resets = self.change(|document| document.switch_to(kind)).unwrap_or_default();
        if !resets.is_empty() {
            self.notice = Some(Notice::Switched { to: kind, resets });
        }
        self.screen.view.selection = None;
        self.screen.view.view = self.first_view_of_operation();
    }

    pub(super) fn edit_calls(&mut self, edit: CallEdit) {
        if self.document().workload.allows(edit, self.document().chosen) {
            self.drafts.clear();
            self.change(|document| document.edit_calls(edit));
            self.screen.view.selection = None;
        }
    }

    /// Pins the same operations, with a call of its own for each.
    pub(super) fn compare_one_by_one(&mut self) {
        let mut separate = Document::clone(&self.edition_to_show().document);
        separate.workload = separate.workload.one_by_one();
        self.work.pinned = Some(self.names.edition(separate));
        self.reveal(SideTab::Comparison);
        self.mark_edited();
        self.keep();
    }
}
