//! Changes to the list of calls.

use super::validate::disagreement;
use super::{Call, Entry, Held, Position, Settings, Workload};
use crate::core::index::{CallIndex, OperationIndex, TensorIndex};
use crate::core::scenario::{Dim, Reduce, limits};

/// Each is about one operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallEdit {
    /// Adds a sum of its tensor, as the last call.
    Add,
    /// Its copy joins it in a `reduceMany`, and is otherwise the next call.
    Duplicate,
    Remove,
    /// Makes one `reduceMany` of its call and the one before.
    Fuse,
    /// Makes a call of each reduction of its `reduceMany`.
    Separate,
    /// Gives it a tensor of its own, like the one that it shares.
    CopyTensor,
    ReadTensor(TensorIndex),
}

impl Workload {
    pub fn allows(&self, edit: CallEdit, operation: OperationIndex) -> bool {
        let Position { call, .. } = self.position(operation);
        match edit {
            CallEdit::Add | CallEdit::Duplicate => self.operation_count() < limits::OPERATIONS,
            CallEdit::Remove => self.operation_count() > 1,
            CallEdit::Fuse => self.can_fuse(call),
            CallEdit::Separate => self.calls[call.0].is_many,
            CallEdit::CopyTensor => self.readers(self.entry(operation).tensor).nth(1).is_some(),
            CallEdit::ReadTensor(tensor) => {
                self.tensors.get(tensor.0).is_some_and(|held| held.name.is_some())
            }
        }
    }

    fn can_fuse(&self, CallIndex(call): CallIndex) -> bool {
        let first_reduction = |call: usize| self.calls[call].entries[0].settings.reduce();
        match (call.checked_sub(1).and_then(first_reduction), first_reduction(call)) {
            (Some(earlier), Some(later)) => disagreement(earlier, later).is_none(),
            _ => false,
        }
    }

    /// Returns the operation to look at afterwards. An edit that is not allowed changes nothing.
    pub fn edit_calls(&mut self, edit: CallEdit, operation: OperationIndex) -> OperationIndex {
        let operation = self.nearest(operation);
        if !self.allows(edit, operation) {
            return operation;
        }
        let Position { call: CallIndex(call), entry: place } = self.position(operation);
        let entry = self.entry(operation).clone();
        let mut chosen = operation;
        match edit {
            CallEdit::Add => {
                self.name_tensor(entry.tensor);
                let is_scalar = self.tensors[entry.tensor.0].tensor.shape.is_empty();
                let dims = if is_scalar { Vec::new() } else { vec![Dim::from_start(0)] };
                let settings = Settings::Reduce(Reduce::sum((), dims));
                self.calls.push(Call::of_one(Entry { settings, ..entry }));
                chosen = OperationIndex(self.operation_count() - 1);
            }
            CallEdit::Duplicate => {
                self.name_tensor(entry.tensor);
                if self.calls[call].is_many {
                    self.calls[call].entries.insert(place + 1, entry);
                } else {
                    self.calls.insert(call + 1, Call::of_one(entry));
                }
                chosen = operation + 1;
            }
            CallEdit::Remove => {
                self.calls[call].entries.remove(place);
                self.calls.retain(|call| !call.entries.is_empty());
                self.drop_if_unread(entry.tensor);
            }
            CallEdit::Fuse => {
                let later = self.calls.remove(call);
                self.calls[call - 1].is_many = true;
                self.calls[call - 1].entries.extend(later.entries);
            }
            CallEdit::Separate => {
                let separate = self.calls.remove(call).entries.into_iter().map(Call::of_one);
                self.calls.splice(call..call, separate);
            }
            CallEdit::CopyTensor => {
                let tensor = self.tensors[entry.tensor.0].tensor.clone();
                self.tensors.push(Held { name: Some(self.unused_name()), tensor });
                self.entry_mut(operation).tensor = TensorIndex(self.tensors.len() - 1);
            }
            CallEdit::ReadTensor(tensor) => {
                self.entry_mut(operation).tensor = tensor;
                self.drop_if_unread(entry.tensor);
            }
        }
        self.lists_calls = self.calls.len() > 1;
        self.nearest(chosen)
    }

    /// The same operations in the same order, with no `reduceMany`.
    pub fn one_by_one(&self) -> Self {
        let calls: Vec<_> = self.entries().map(|(_, entry)| Call::of_one(entry.clone())).collect();
        Self { lists_calls: calls.len() > 1, calls, ..self.clone() }
    }

    /// Returns its name, which it is given if it has none.
    pub fn name_tensor(&mut self, tensor: TensorIndex) -> String {
        let name = self.tensors[tensor.0].name.clone().unwrap_or_else(|| self.unused_name());
        self.tensors[tensor.0].name = Some(name.clone());
        name
    }

    fn unused_name(&self) -> String {
        let usual = ["x", "y", "z"].map(str::to_owned).into_iter();
        let mut names = usual.chain((4..).map(|number| format!("x{number}")));
        names.find(|name| self.tensor_named(name).is_none()).expect("the names never end")
    }

    fn drop_if_unread(&mut self, tensor: TensorIndex) {
        if self.readers(tensor).next().is_some() {
            return;
        }
        self.tensors.remove(tensor.0);
        for entry in self.calls.iter_mut().flat_map(|call| &mut call.entries) {
            if entry.tensor > tensor {
                entry.tensor = entry.tensor - 1;
            }
        }
    }
}
