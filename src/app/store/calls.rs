//! The list of calls: choosing an operation to edit and look at, and changing the list.

use super::{Document, Notice, Store};
use crate::app::engine::SideTab;
use crate::core::index::OperationIndex;
use crate::core::scenario::{CallEdit, Workload};
use std::rc::Rc;

impl Document {
    /// The workload, which may break any rule, unless its keys, their types or its names are wrong.
    pub fn workload(&self) -> Option<Workload> {
        Workload::of_value(&self.scenario)
    }

    /// Whether it has more than one operation and its tensor.
    pub fn has_several(&self) -> bool {
        let count = |key: &str| self.scenario[key].as_array().map_or(0, Vec::len);
        let tensors = self.scenario["tensors"].as_object().map_or(0, json::Map::len);
        let has_unread = tensors > usize::from(self.tensor_name().is_some());
        count("calls") > 1 || self.has_reduce_many() || has_unread
    }

    pub fn has_reduce_many(&self) -> bool {
        let calls = self.scenario["calls"].as_array().into_iter().flatten();
        calls.chain([&self.scenario]).any(|call| call["reduce_many"].is_array())
    }

    /// Changes the workload by one of its own rules. A file goes by its tensor's name from then on,
    /// since the operations may move.
    fn rework_calls<T>(&mut self, change: impl FnOnce(&mut Workload) -> T) -> Option<T> {
        let mut workload = self.workload()?;
        if let Some(file) = self.file.take() {
            let name = workload.name_tensor(workload.operation(OperationIndex(0)).input());
            self.named_files.insert(name, file);
        }
        let outcome = change(&mut workload);
        self.named_files.retain(|name, _| workload.tensor_named(name).is_some());
        self.scenario = workload.to_value();
        Some(outcome)
    }

    /// Returns the name of the chosen operation's tensor, which is given one if it has none.
    pub(super) fn name_tensor(&mut self) -> Option<String> {
        let chosen = self.chosen;
        self.rework_calls(|workload| workload.name_tensor(workload.operation(chosen).input()))
    }

    fn edit_calls(&mut self, edit: CallEdit) {
        let file = self.data_file().cloned();
        let chosen = self.chosen;
        let edited = self.rework_calls(|workload| workload.edit_calls(edit, chosen));
        self.chosen = edited.unwrap_or(chosen);
        if let (CallEdit::CopyTensor, Some(file)) = (edit, file) {
            self.attach(file);
        }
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

    pub(super) fn edit_calls(&mut self, edit: CallEdit) {
        let tensors = |document: &Document| document.workload().map(|it| it.tensors.len());
        let before = tensors(self.document());
        self.drafts.clear();
        self.change(|document| document.edit_calls(edit));
        self.notice = (tensors(self.document()) < before).then_some(Notice::TensorRemoved);
        self.screen.view.selection = None;
    }

    /// Pins the same operations, with a call of its own for each.
    pub(super) fn compare_one_by_one(&mut self) {
        let mut separate = Document::clone(&self.edition_to_show().document);
        if separate.rework_calls(|workload| *workload = workload.one_by_one()).is_some() {
            self.work.pinned = Some(self.names.edition(separate));
            self.reveal(SideTab::Comparison);
            self.mark_edited();
            self.keep();
        }
    }
}
