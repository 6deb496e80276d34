//! What a suggestion changes in a workload, as data.

use super::batch::BatchParts;
use crate::core::index::{OperationIndex, TensorIndex};
use crate::core::ipu::Target;
use crate::core::scenario::{Call, CopyTo, MappingKind, MappingSpec, Order, Tensor, Workload};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::iter::repeat_n;

/// Its indices are those of the workload before any change, with any layers written out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Change {
    /// The tensor is created in this layout, and not copied.
    Create(TensorIndex, CopyTo),
    /// The tensor stays where it is, and is copied into this layout, or no longer copied.
    Copy(TensorIndex, Option<CopyTo>),
    /// The reduction is made in two calls, of which the second finishes it.
    TwoCalls(OperationIndex, FirstCall),
    /// The reduction is given an output with this mapping, or left to create its own.
    Output(OperationIndex, Option<MappingSpec>),
    Set(OperationIndex, CallOption),
    /// The calls are made on a virtual graph of this many tiles.
    Tiles(usize),
    /// The workload's one operation is done a part of its batch at a time.
    Batch(BatchParts),
    /// The operations are put into these calls.
    Regroup(CallGrouping, Vec<Vec<OperationIndex>>),
}

/// What the first of two calls reduces.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FirstCall {
    pub dims: Vec<usize>,
    pub segments: Option<usize>,
}

impl FirstCall {
    /// Each partial result has a tile of its own, so that they are all finished at once.
    pub fn output_mapping() -> MappingSpec {
        let linear = MappingSpec::of(MappingKind::Linear);
        MappingSpec { grain: Some(1), min_per_tile: Some(0), ..linear }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CallOption {
    MultiStage(bool),
    FastReduce(bool),
    /// A top-k of keys alone carries their indices too, which the caller may ignore.
    CarryIndices,
    /// An `add` or a `mul` takes its inputs the other way round.
    SwapInputs,
    /// A map writes a new tensor, rather than overwriting its input.
    NotInPlace,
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

/// What a change is about. `Calls` is last, because such a change may renumber the operations.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Subject {
    Layout(TensorIndex),
    TwoCalls(OperationIndex),
    Output(OperationIndex),
    CallOption(&'static str, OperationIndex),
    Tiles,
    Calls,
}

impl Change {
    fn subject(&self) -> Subject {
        match *self {
            Self::Create(tensor, _) | Self::Copy(tensor, _) => Subject::Layout(tensor),
            Self::TwoCalls(operation, _) => Subject::TwoCalls(operation),
            Self::Output(operation, _) => Subject::Output(operation),
            Self::Set(operation, setting) => Subject::CallOption(setting.key(), operation),
            Self::Tiles(_) => Subject::Tiles,
            Self::Batch(_) | Self::Regroup(..) => Subject::Calls,
        }
    }

    /// The one operation that it is about, if any.
    pub fn operation(&self) -> Option<OperationIndex> {
        match *self {
            Self::TwoCalls(it, _) | Self::Output(it, _) | Self::Set(it, _) => Some(it),
            _ => None,
        }
    }

    /// The one tensor that it is about, if any.
    pub fn tensor(&self) -> Option<TensorIndex> {
        match *self {
            Self::Create(tensor, _) | Self::Copy(tensor, _) => Some(tensor),
            _ => None,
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
            _ => false,
        }
    }
}

/// The operations of each of a workload's calls.
pub fn calls_of(workload: &Workload) -> Vec<Vec<OperationIndex>> {
    let mut operations = (0..).map(OperationIndex);
    let members = |call: &Call| operations.by_ref().take(call.operation_count()).collect();
    workload.calls.iter().map(members).collect()
}

impl CallOption {
    /// The scenario's name for what it sets.
    fn key(self) -> &'static str {
        match self {
            Self::MultiStage(_) => "multi_stage",
            Self::FastReduce(_) => "fast_reduce",
            Self::CarryIndices => "carry",
            Self::SwapInputs => "inputs",
            Self::NotInPlace => "in_place",
            Self::HalfPartials => "in_vertex_type and inter_tile_type",
            Self::Unstable => "stable",
            Self::Order(_) => "order",
        }
    }

    /// Whether it gives up accuracy or order, whatever the plan turns out to be.
    pub fn changes_result(self) -> bool {
        matches!(self, Self::HalfPartials | Self::Unstable | Self::Order(_))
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

    /// Whether they change the calls within a layer, which must then be written out.
    pub fn changes_calls(&self) -> bool {
        self.changes_whole_workload() || self.iter().any(|change| change.operation().is_some())
    }

    /// Whether some change is not about one tensor or one operation, but about all the calls.
    pub fn changes_whole_workload(&self) -> bool {
        self.has_fewer_tiles() || self.regrouping().is_some()
    }

    /// The reductions that are made in two calls.
    pub fn in_two_calls(&self) -> impl Iterator<Item = OperationIndex> {
        let is_split = |change: &&Change| matches!(change, Change::TwoCalls(..));
        self.iter().filter(is_split).filter_map(Change::operation)
    }

    /// For each operation once the changes are made, the operation of `base` that it comes from.
    pub fn sources(&self, base: &Workload) -> Vec<OperationIndex> {
        let split: BTreeSet<_> = self.in_two_calls().collect();
        let operations = self.calls(base).into_iter().flatten();
        operations.flat_map(|own| repeat_n(own, 1 + usize::from(split.contains(&own)))).collect()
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

    /// The target once the changes are made.
    pub fn target(&self, base: &Workload) -> Target {
        let mut spec = base.target;
        for change in self.iter() {
            if let Change::Tiles(tiles) = change {
                spec.shrink(*tiles);
            }
        }
        spec.resolved()
    }

    pub fn has_fewer_tiles(&self) -> bool {
        self.iter().any(|change| matches!(change, Change::Tiles(_)))
    }

    pub fn demand(&self) -> Demand {
        let demand = |change: &Change| match change {
            Change::Create(..) | Change::Batch(_) => Demand::Creation,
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

/// Whether a layout stores a tensor in the order that it has now. Regions and padding make an
/// order of their own, which no other layout keeps.
pub fn keeps_order(tensor: &Tensor, layout: &CopyTo) -> bool {
    !tensor.lists_regions()
        && !tensor.is_padded()
        && tensor.laid_out_as(layout.clone()).view() == tensor.view()
}
