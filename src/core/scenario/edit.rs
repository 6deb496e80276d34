//! Changes to the list of calls.

use super::{Call, Dim, Operation, Position, Reduce, Tensor, Workload, limits};
use crate::core::index::{CallIndex, OperationIndex, TensorIndex};
use itertools::Itertools;
use std::collections::BTreeSet;

/// Each is about one operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallEdit {
    /// Adds a sum of its tensor, as the last call.
    Add,
    /// Its copy joins it in a `reduceMany`, and is otherwise the next call. The copy's results have
    /// no names.
    Duplicate,
    /// Calls that read its result go on to read its input if that can stand in, and otherwise a new
    /// tensor of the result's name, shape and type.
    Remove,
    /// Makes one `reduceMany` of its call and the one before.
    Fuse,
    /// Makes a call of each reduction of its `reduceMany`.
    Separate,
    /// Replaces a layer by the calls that PopLibs makes for it.
    Open,
    /// Gives it a tensor of its own, like the result that it reads or the tensor that it shares.
    CopyTensor,
    ReadTensor(TensorIndex),
}

impl Workload {
    pub fn allows(&self, edit: CallEdit, operation: OperationIndex) -> bool {
        let call = self.position(operation).call;
        let has_room = |more| self.operation_count() + more <= limits::OPERATIONS;
        match edit {
            CallEdit::Add => has_room(1),
            CallEdit::Duplicate => has_room(1) && self.operation(operation).consumed().is_none(),
            CallEdit::Remove => self.operation_count() > 1,
            CallEdit::Fuse => self.fused(call).is_some(),
            CallEdit::Separate => self.calls[call.0].is_many(),
            CallEdit::Open => {
                self.operation(operation).layer().is_some()
                    && self.validate().is_ok()
                    && has_room(self.alone(operation).expanded().operations().count() - 1)
            }
            CallEdit::CopyTensor => {
                let input = self.operation(operation).input();
                self[input].is_result || self.readers(input).nth(1).is_some()
            }
            CallEdit::ReadTensor(tensor) => {
                self.tensors.get(tensor.0).is_some_and(|tensor| tensor.name.is_some())
                    && self.can_read(operation, tensor)
            }
        }
    }

    /// One `reduceMany` of a call and the one before, if PopLibs would take it.
    fn fused(&self, CallIndex(call): CallIndex) -> Option<Call> {
        let (earlier, later) = (&self.calls[call.checked_sub(1)?], &self.calls[call]);
        let both = earlier.operations().chain(later.operations());
        let reductions: Vec<_> = both.map(|it| it.reduce().cloned()).collect::<Option<_>>()?;
        let has_output = |call: &Call| call.operation(0).output_mapping().is_some();
        let agree = earlier.accum() == later.accum() && has_output(earlier) == has_output(later);
        // PopLibs merges like reductions, and a merged input is copied as a whole or not at all.
        let likeness = |reduce: &Reduce| {
            let input = &self[reduce.input];
            let like = (reduce.op.planned(), input.element, reduce.count(&input.shape));
            (like, input.copy_to.is_some())
        };
        let copied: BTreeSet<_> = reductions.iter().map(likeness).collect();
        let is_copied_in_part = copied.iter().map(|(like, _)| like).duplicates().next().is_some();
        let results: BTreeSet<_> =
            earlier.operations().flat_map(Operation::named_results).collect();
        let depends = later.operations().any(|operation| results.contains(&operation.input()));
        let has_segments = reductions.iter().any(|reduce| reduce.segments.is_some());
        (agree && !depends && !is_copied_in_part && !has_segments)
            .then(|| Call::ReduceMany { reductions, accum: earlier.accum() })
    }

    /// Returns the operation to look at afterwards. An edit that is not allowed changes nothing.
    pub fn edit_calls(&mut self, edit: CallEdit, operation: OperationIndex) -> OperationIndex {
        let operation = self.nearest(operation);
        if !self.allows(edit, operation) {
            return operation;
        }
        let position = self.position(operation);
        let CallIndex(call) = position.call;
        let mut maybe_unread = self.operation(operation).inputs();
        let input = maybe_unread[0];
        let mut chosen = operation;
        match edit {
            CallEdit::Add => {
                let input = self.last_in_memory_of(input);
                self.name_tensor(input);
                let is_scalar = self[input].shape.is_empty();
                let dims = if is_scalar { Vec::new() } else { vec![Dim::from_start(0)] };
                self.calls.push(Call::reduce(Reduce::usual(input, self[input].element, dims)));
                chosen = OperationIndex(self.operation_count() - 1);
            }
            CallEdit::Duplicate => {
                for &input in &maybe_unread {
                    self.name_tensor(input);
                }
                if let Call::ReduceMany { reductions, .. } = &mut self.calls[call] {
                    reductions.insert(position.member, reductions[position.member].clone());
                } else {
                    self.calls.insert(call, self.calls[call].clone());
                }
                chosen = operation + 1;
                self.operation_mut(chosen).unname_results();
            }
            CallEdit::Remove => {
                maybe_unread.extend(self.operation(operation).named_results());
                self.remove(operation);
            }
            CallEdit::Fuse => {
                let fused = self.fused(position.call);
                self.calls.splice(call - 1..=call, fused);
            }
            CallEdit::Separate => {
                let separate = self.calls[call].clone().separate();
                self.calls.splice(call..=call, separate);
            }
            CallEdit::Open => self.open(operation),
            CallEdit::CopyTensor => {
                let name = Some(self.unused_name());
                self.tensors.push(Tensor { name, is_result: false, ..self[input].clone() });
                self.set_input(operation, TensorIndex(self.tensors.len() - 1));
            }
            CallEdit::ReadTensor(tensor) => {
                self.set_input(operation, tensor);
                let (input, tiles) = (self[tensor].without_listed_values(), self.target().tiles);
                self.operation_mut(operation).refit(&input, tiles);
            }
        }
        self.drop_unread(maybe_unread);
        self.derive_results();
        self.spelling.lists_lone_call = false;
        self.nearest(chosen)
    }

    /// The same operations in the same order, with no `reduceMany`.
    pub fn one_by_one(&self) -> Self {
        let calls = self.calls.iter().cloned().flat_map(Call::separate).collect();
        Self { calls, ..self.clone() }
    }

    /// Returns a tensor's name, which it is given if it has none.
    pub fn name_tensor(&mut self, tensor: TensorIndex) -> String {
        let name = self[tensor].name.clone().unwrap_or_else(|| self.unused_name());
        self[tensor].name = Some(name.clone());
        name
    }

    fn set_input(&mut self, operation: OperationIndex, tensor: TensorIndex) {
        *self.operation_mut(operation).inputs_mut()[0] = tensor;
    }

    fn unused_name(&self) -> String {
        let usual = ["x", "y", "z"].map(str::to_owned).into_iter();
        let mut names = usual.chain((4..).map(|number| format!("x{number}")));
        names.find(|name| self.tensor_named(name).is_none()).expect("the names never end")
    }

    fn remove(&mut self, operation: OperationIndex) {
        for result in self.operation(operation).named_results() {
            self[result].is_result = false;
        }
        self.bypass(operation);
        let Position { call: CallIndex(call), member } = self.position(operation);
        match &mut self.calls[call] {
            Call::ReduceMany { reductions, .. } if reductions.len() > 1 => {
                reductions.remove(member);
            }
            _ => {
                self.calls.remove(call);
            }
        }
    }

    /// Has the readers of an operation's result read its first input instead, if that has the same
    /// shape and type, and no later call needs it as it is.
    fn bypass(&mut self, operation: OperationIndex) {
        let input = self.operation(operation).input();
        let Some(result) = self.operation(operation).results()[0] else { return };
        let is_alike =
            self[result].shape == self[input].shape && self[result].element == self[input].element;
        if is_alike
            && self.is_read_after(result, operation)
            && !self.is_read_after(input, operation)
        {
            self.name_tensor(input);
            for call in &mut self.calls {
                call.renumber_tensors(|tensor| if tensor == result { input } else { tensor });
            }
        }
    }

    /// Removes those of some tensors that no operation reads or makes.
    fn drop_unread(&mut self, mut tensors: Vec<TensorIndex>) {
        tensors.retain(|&tensor| !self[tensor].is_result && self.readers(tensor).next().is_none());
        tensors.sort();
        tensors.dedup();
        for dropped in tensors.into_iter().rev() {
            self.tensors.remove(dropped.0);
            for call in &mut self.calls {
                call.renumber_tensors(|tensor| if tensor > dropped { tensor - 1 } else { tensor });
            }
        }
    }
}
