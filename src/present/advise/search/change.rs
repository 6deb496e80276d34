//! What a suggestion changes in a workload, as data.

use crate::core::index::{OperationIndex, TensorIndex};
use crate::core::ipu::ElementType;
use crate::core::scenario::{
    AccumTypes, Argument, Call, Carry, CopyTo, MappingKind, MappingSpec, OperationMut, Order,
    Tensor, Workload,
};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Its indices are those of the workload before any change, with any layers written out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Change {
    /// The tensor is created in this layout, and not copied.
    Create(TensorIndex, CopyTo),
    /// The tensor stays where it is, and is copied into this layout, or no longer copied.
    Copy(TensorIndex, Option<CopyTo>),
    /// The reduction is given an output with this mapping, or left to create its own.
    Output(OperationIndex, Option<MappingSpec>),
    Set(OperationIndex, CallOption),
    /// The calls are made on a virtual graph of this many tiles.
    Tiles(usize),
    /// The operations are put into these calls.
    Regroup(CallGrouping, Vec<Vec<OperationIndex>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CallOption {
    MultiStage(bool),
    FastReduce(bool),
    /// A top-k of keys alone carries their indices too, which the caller may ignore.
    CarryIndices,
    /// An `add` or a `mul` takes its inputs the other way round.
    SwapInputs,
    HalfPartials,
    Unstable,
    Order(Order),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CallGrouping {
    /// Neighbouring reductions become one `reduceMany`.
    Fuse,
    /// Each reduction of a `reduceMany` becomes a call.
    Separate,
    /// The large tensors of a `reduceMany` get one call, and the small ones another.
    SplitBySize,
}

/// Changes that are made together. They are in order of subject, and no two have the same one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Changes(Vec<Change>);

/// How much a suggestion asks of its user, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Demand {
    /// Only the calls change.
    Calls,
    /// A tensor is copied first.
    Copy,
    /// A tensor is created another way.
    Creation,
}

/// What a change is about. CallGrouping is last, because it may renumber the operations.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Subject {
    Layout(TensorIndex),
    Output(OperationIndex),
    CallOption(&'static str, OperationIndex),
    Tiles,
    Calls,
}

impl Change {
    fn subject(&self) -> Subject {
        match *self {
            Self::Create(tensor, _) | Self::Copy(tensor, _) => Subject::Layout(tensor),
            Self::Output(operation, _) => Subject::Output(operation),
            Self::Set(operation, setting) => Subject::CallOption(setting.key(), operation),
            Self::Tiles(_) => Subject::Tiles,
            Self::Regroup(..) => Subject::Calls,
        }
    }

    /// Whether the workload is that way already.
    fn holds_in(&self, workload: &Workload) -> bool {
        match self {
            Self::Copy(tensor, copy) => workload[*tensor].copy_to == *copy,
            Self::Output(operation, mapping) => {
                workload.operation(*operation).output_mapping() == mapping.as_ref()
            }
            Self::Regroup(_, calls) => *calls == calls_of(workload),
            Self::Create(..) | Self::Set(..) | Self::Tiles(_) => false,
        }
    }

    fn make(&self, workload: &mut Workload) {
        match self {
            Self::Create(tensor, CopyTo { view, mapping }) => {
                let tensor = &mut workload[*tensor];
                tensor.view.clone_from(view);
                tensor.mapping.clone_from(mapping);
                tensor.copy_to = None;
            }
            Self::Copy(tensor, copy) => workload[*tensor].copy_to.clone_from(copy),
            Self::Output(operation, mapping) => {
                if let Some(reduce) = workload.reduce_mut(*operation) {
                    reduce.output_mapping.clone_from(mapping);
                }
            }
            Self::Set(operation, setting) => setting.make(workload, *operation),
            Self::Tiles(tiles) => workload.target.shrink(*tiles),
            Self::Regroup(_, calls) => {
                let separate = workload.one_by_one().calls;
                workload.calls = calls.iter().map(|members| joined(&separate, members)).collect();
            }
        }
    }
}

/// One call of some operations. `separate` has a call for each operation of the workload.
fn joined(separate: &[Call], members: &[OperationIndex]) -> Call {
    let first = &separate[members[0].0];
    if members.len() == 1 {
        return first.clone();
    }
    let operations = members.iter().flat_map(|member| separate[member.0].operations());
    let reductions = operations.filter_map(|operation| operation.reduce().cloned()).collect();
    Call::ReduceMany { reductions, accum: first.accum() }
}

/// The operations of each of a workload's calls.
pub fn calls_of(workload: &Workload) -> Vec<Vec<OperationIndex>> {
    let mut operations = (0..).map(OperationIndex);
    let members = |call: &Call| operations.by_ref().take(call.operation_count()).collect();
    workload.calls.iter().map(members).collect()
}

impl CallOption {
    /// The scenario's name for what it sets.
    pub fn key(self) -> &'static str {
        match self {
            Self::MultiStage(_) => "multi_stage",
            Self::FastReduce(_) => "fast_reduce",
            Self::CarryIndices => "carry",
            Self::SwapInputs => "inputs",
            Self::HalfPartials => "in_vertex_type and inter_tile_type",
            Self::Unstable => "stable",
            Self::Order(_) => "order",
        }
    }

    /// Whether it gives up accuracy or order, whatever the plan turns out to be.
    pub fn changes_result(self) -> bool {
        matches!(self, Self::HalfPartials | Self::Unstable | Self::Order(_))
    }

    fn make(self, workload: &mut Workload, operation: OperationIndex) {
        match (self, workload.operation_mut(operation)) {
            (Self::MultiStage(is_on), OperationMut::Conv(conv)) => conv.multi_stage = is_on,
            (Self::FastReduce(is_on), OperationMut::Conv(conv)) => conv.fast_reduce = is_on,
            (Self::CarryIndices, OperationMut::TopK(top_k)) => top_k.carry = Carry::Indices,
            (Self::Unstable, OperationMut::TopK(top_k)) => top_k.stable = false,
            (Self::Order(order), OperationMut::TopK(top_k)) => top_k.order = order,
            (Self::SwapInputs, OperationMut::Map(map)) => {
                if let Some(Argument::Tensor(second)) = &mut map.second {
                    std::mem::swap(&mut map.first, second);
                }
            }
            (Self::HalfPartials, _) => {
                if let Some(accum) = workload.call_of_mut(operation).accum_mut() {
                    let half = Some(ElementType::Half);
                    *accum = AccumTypes { in_vertex: half, inter_tile: half };
                }
            }
            _ => {}
        }
    }
}

impl Changes {
    /// `base` is the workload that they would change. A change that it already has is left out, and
    /// a later change replaces an earlier one with the same subject.
    pub fn new(base: &Workload, changes: impl IntoIterator<Item = Change>) -> Self {
        let by_subject: BTreeMap<_, _> =
            changes.into_iter().map(|change| (change.subject(), change)).collect();
        Self(by_subject.into_values().filter(|change| !change.holds_in(base)).collect())
    }

    /// These changes and some more.
    pub fn with(&self, base: &Workload, more: impl IntoIterator<Item = Change>) -> Self {
        Self::new(base, self.iter().cloned().chain(more))
    }

    /// These changes, with each tensor copied into the layout that it would have been created in.
    pub fn by_copying(&self, base: &Workload) -> Self {
        let copy = |(tensor, layout): (_, &CopyTo)| Change::Copy(tensor, Some(layout.clone()));
        self.with(base, self.created().map(copy))
    }

    pub fn applied_to(&self, base: &Workload) -> Workload {
        let mut changed = if self.changes_calls() { written_out(base) } else { base.clone() };
        self.iter().for_each(|change| change.make(&mut changed));
        changed
    }

    /// The operation that makes the same result as one of `written`'s, once the changes are made.
    pub fn successor(&self, written: &Workload, operation: OperationIndex) -> OperationIndex {
        if !self.changes_calls() {
            return operation;
        }
        let expansion = written.expanded();
        let last_part = OperationIndex(expansion.parts(operation).end.0 - 1);
        let mut order = self.calls(&expansion.workload).into_iter().flatten();
        order.position(|own| own == last_part).map_or(operation, OperationIndex)
    }

    /// Whether they change more than the layouts of tensors, which a layer gives no way to do.
    pub fn changes_calls(&self) -> bool {
        self.iter().any(|change| !matches!(change, Change::Create(..) | Change::Copy(..)))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Change> {
        self.0.iter()
    }

    /// How much there is to write. An output that starts past tile 0 takes one more setting.
    pub fn length(&self) -> usize {
        let has_offset =
            |change: &&Change| matches!(change, Change::Output(_, Some(it)) if it.offset.is_some());
        self.0.len() + self.iter().filter(has_offset).count()
    }

    pub fn created(&self) -> impl Iterator<Item = (TensorIndex, &CopyTo)> {
        self.iter().filter_map(|change| match change {
            Change::Create(tensor, layout) => Some((*tensor, layout)),
            _ => None,
        })
    }

    /// The operations of each call, once the changes are made.
    pub fn calls(&self, base: &Workload) -> Vec<Vec<OperationIndex>> {
        match self.0.last() {
            Some(Change::Regroup(_, calls)) => calls.clone(),
            _ => calls_of(base),
        }
    }

    pub fn regrouping(&self) -> Option<CallGrouping> {
        let Change::Regroup(regrouping, _) = self.0.last()? else { return None };
        Some(*regrouping)
    }

    pub fn has_fewer_tiles(&self) -> bool {
        self.iter().any(|change| matches!(change, Change::Tiles(_)))
    }

    pub fn demand(&self) -> Demand {
        let demand = |change: &Change| match change {
            Change::Create(..) => Demand::Creation,
            Change::Copy(_, Some(_)) => Demand::Copy,
            _ => Demand::Calls,
        };
        self.iter().map(demand).max().unwrap_or(Demand::Calls)
    }

    /// Whether they map an output that the caller had given.
    pub fn moves_given_output(&self, base: &Workload) -> bool {
        self.iter()
            .any(|change| matches!(change, Change::Output(own, _) if has_fixed_output(base, *own)))
    }
}

/// Whether the caller has fixed the tiles of an operation's output. A spread output is not fixed,
/// because it follows the input.
pub fn has_fixed_output(workload: &Workload, operation: OperationIndex) -> bool {
    let operation = workload.operation(operation);
    operation.output_mapping().is_some_and(|mapping| mapping.kind != MappingKind::Spread)
}

pub fn has_layers(workload: &Workload) -> bool {
    workload.calls.iter().any(|call| matches!(call, Call::Layer(_)))
}

/// The workload with each layer replaced by the calls that PopLibs makes for it. Its plan is the
/// same, and its tensors keep their indices.
pub fn written_out(workload: &Workload) -> Workload {
    if has_layers(workload) { workload.expanded().workload } else { workload.clone() }
}

/// Whether a layout stores a tensor in the order that it has now. Regions and padding make an
/// order of their own, which no other layout keeps.
pub fn keeps_order(tensor: &Tensor, layout: &CopyTo) -> bool {
    !tensor.lists_regions()
        && !tensor.is_padded()
        && tensor.laid_out_as(layout.clone()).view() == tensor.view()
}
