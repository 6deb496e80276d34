//! Layers as the reductions and maps that PopLibs makes for them.
//!
//! The same calls serve to plan a layer and to open it for editing, so the two cannot disagree.

mod names;
mod steps;

use super::{Call, Operation, Position, Reduce, Rules, Tensor, Workload};
use crate::core::index::{CallIndex, OperationIndex, PrimitiveIndex, TensorIndex};
use names::Names;

/// A workload as primitive operations: reductions, maps and top-ks, with no layers.
#[derive(Clone, Debug, PartialEq)]
pub struct Expansion {
    /// Every tensor of the written workload has the same index here, and the same values. No tensor
    /// is read once it has been overwritten: a later reader reads the result of the overwriting.
    pub workload: Workload,
    primitives: Vec<Primitive>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Primitive {
    /// Where it stands among the expanded calls.
    position: Position,
    /// The written operation that it is, or is a part of.
    origin: OperationIndex,
}

impl Expansion {
    /// Every primitive operation, in the order in which they run.
    pub fn operations(&self) -> impl Iterator<Item = (PrimitiveIndex, Operation<'_>)> {
        self.workload.operations().map(|(OperationIndex(index), it)| (PrimitiveIndex(index), it))
    }

    pub fn operation(&self, primitive: PrimitiveIndex) -> Operation<'_> {
        let Position { call, member } = self.position(primitive);
        self.workload.calls[call.0].operation(member)
    }

    /// Where a primitive operation stands among the expanded calls.
    pub fn position(&self, primitive: PrimitiveIndex) -> Position {
        self.primitives[primitive.0].position
    }

    /// The written operation that a primitive one is, or is a part of.
    pub fn origin(&self, primitive: PrimitiveIndex) -> OperationIndex {
        self.primitives[primitive.0].origin
    }
}

impl Workload {
    /// The workload with each layer replaced by its calls. It must be valid.
    pub fn expanded(&self) -> Expansion {
        self.expanded_where(|_| true)
    }

    /// The workload with only the chosen layers replaced by their calls. It must be valid.
    pub fn expanded_where(&self, is_chosen: impl Fn(OperationIndex) -> bool) -> Expansion {
        self.expand(Names::of(self), is_chosen)
    }

    /// An expansion that is only looked at, and never written to a file. A long list's layers are
    /// seen one at a time, so each calls its maxima `max` rather than `max_12`.
    pub fn expanded_for_display(&self) -> Expansion {
        let names = if self.is_long_list() { Names::repeating() } else { Names::of(self) };
        self.expand(names, |_| true)
    }

    fn expand(&self, mut names: Names, is_chosen: impl Fn(OperationIndex) -> bool) -> Expansion {
        let mut workload = self.clone();
        workload.derive_results();
        workload.name_overwritten(&mut names, |_| true);
        let mut is_read = vec![false; workload.tensors.len()];
        let mut primitives = Vec::new();
        let mut origin = OperationIndex(0);
        for call in std::mem::take(&mut workload.calls) {
            let is_first_reader = !is_read[call.operation(0).input().0];
            for input in call.operations().flat_map(|operation| operation.inputs()) {
                is_read[input.0] = true;
            }
            let is_layer = matches!(call, Call::Layer(_));
            let parts = if is_chosen(origin) {
                workload.primitive_calls(call, &mut names, is_first_reader)
            } else {
                vec![call]
            };
            for part in parts {
                for member in 0..part.operation_count() {
                    let position = Position { call: CallIndex(workload.calls.len()), member };
                    primitives.push(Primitive { position, origin });
                    origin = origin + usize::from(!is_layer);
                }
                workload.calls.push(part);
            }
            origin = origin + usize::from(is_layer);
        }
        Expansion { workload, primitives }
    }

    /// Replaces a layer by its calls. The workload must be valid.
    pub(super) fn open(&mut self, operation: OperationIndex) {
        let position = self.position(operation);
        let mut names = Names::of(self);
        self.name_overwritten(&mut names, |call| call == position.call);
        let is_first_reader =
            self.readers(self.operation(operation).input()).next() == Some(operation);
        let CallIndex(call) = position.call;
        let parts = self.primitive_calls(self.calls[call].clone(), &mut names, is_first_reader);
        self.calls.splice(call..=call, parts);
    }

    /// The calls that a call makes, which is itself unless it is a layer. The tensors between them
    /// are added to the workload.
    fn primitive_calls(
        &mut self,
        call: Call,
        names: &mut Names,
        is_first_reader: bool,
    ) -> Vec<Call> {
        let Call::Layer(layer) = &call else { return vec![call] };
        let input = layer.input;
        // Several calls now read the input, and a file can only say that by name.
        self[input].name.get_or_insert_with(|| names.unused("x"));
        let calls = steps::of(layer, self, names);
        let suited = call.operation(0).seeded_for(self, input);
        let would_change = suited != calls[0].operation(0).seeded_for(self, input);
        if is_first_reader && would_change && self[input].is_seeded() {
            self[input].seeded_for.get_or_insert(suited);
        }
        calls
    }

    /// Where one of the chosen calls overwrites a tensor that is read again under its old name,
    /// gives the new values a name of their own, and has the later calls read that.
    fn name_overwritten(&mut self, names: &mut Names, is_chosen: impl Fn(CallIndex) -> bool) {
        let mut last_reader = vec![0; self.tensors.len()];
        for (index, call) in self.calls.iter().enumerate() {
            for input in call.operations().flat_map(|operation| operation.inputs()) {
                last_reader[input.0] = index;
            }
        }
        let mut newest: Vec<_> = (0..self.tensors.len()).map(TensorIndex).collect();
        for index in 0..self.calls.len() {
            let operation = self.calls[index].operation(0);
            let overwritten = operation.overwrites().filter(|_| operation.consumed().is_none());
            self.calls[index].renumber_tensors(|tensor| newest[tensor.0]);
            let Some(old) = overwritten.filter(|old| last_reader[old.0] > index) else { continue };
            if is_chosen(CallIndex(index)) {
                let name = names.unused(self[old].name.as_deref().unwrap_or_default());
                let result = self.add_result(name, self.calls[index].operation(0).result(self));
                *self.calls[index].operation_mut(0).results_mut()[0] = Some(result);
                newest[old.0] = result;
            }
        }
    }

    /// Gives each of some operations' results a name that no other tensor has, made from a stem.
    pub fn name_results<'a>(&mut self, all: impl IntoIterator<Item = (&'a mut Reduce, String)>) {
        let mut names = Names::of(self);
        for (reduce, stem) in all {
            let like = reduce.result(self);
            reduce.result = Some(self.add_result(names.unused(&stem), like));
        }
    }

    /// Adds the tensor that stands for a named result, which has the shape and type of `like`.
    pub(super) fn add_result(&mut self, name: String, like: Tensor) -> TensorIndex {
        self.tensors.push(Tensor { name: Some(name), is_result: true, ..like });
        TensorIndex(self.tensors.len() - 1)
    }
}
