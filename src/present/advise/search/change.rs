//! What a suggestion changes in a workload, as data, and in words.

use crate::core::index::{OperationIndex, TensorIndex};
use crate::core::ipu::ElementType;
use crate::core::scenario::{
    AccumTypes, CallEdit, CopyTo, MappingSpec, OperationMut, Order, StorageOrder, Tensor, Workload,
};
use crate::core::words::{count, plural};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::mem::discriminant;

/// No change adds, removes or reorders an operation or a tensor, so indices hold across them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Change {
    /// The tensor is created in this layout, and not copied.
    Create(TensorIndex, CopyTo),
    /// It stays where it is, and is copied into this layout, or no longer copied.
    Copy(TensorIndex, Option<CopyTo>),
    /// The reduction is given an output with this mapping, or left to create its own.
    Output(OperationIndex, Option<MappingSpec>),
    Set(OperationIndex, Setting),
    /// The calls are made on a virtual graph of this many tiles.
    Tiles(usize),
    /// Neighbouring reductions become one `reduceMany`.
    Fuse,
    /// Each reduction of a `reduceMany` becomes a call.
    Separate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Setting {
    MultiStage(bool),
    FastReduce(bool),
    HalfPartials,
    Unstable,
    Order(Order),
}

/// Changes that are made together. No two are of the same thing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Changes(Vec<Change>);

/// How much a suggestion asks of its user, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// Only the calls change.
    Calls,
    /// A tensor is copied first.
    Copy,
    /// A tensor is created another way.
    Creation,
}

impl Change {
    fn is_of_the_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Create(a, _) | Self::Copy(a, _), Self::Create(b, _) | Self::Copy(b, _)) => {
                a == b
            }
            (Self::Output(a, _), Self::Output(b, _)) => a == b,
            (Self::Set(a, ours), Self::Set(b, theirs)) => {
                a == b && discriminant(ours) == discriminant(theirs)
            }
            (Self::Tiles(_), Self::Tiles(_)) => true,
            (Self::Fuse | Self::Separate, Self::Fuse | Self::Separate) => true,
            _ => false,
        }
    }

    /// Whether the workload is that way already.
    fn holds_in(&self, workload: &Workload) -> bool {
        match self {
            Self::Copy(tensor, copy) => workload[*tensor].copy_to == *copy,
            Self::Output(operation, mapping) => {
                given_output(workload, *operation) == mapping.as_ref()
            }
            _ => false,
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
            Self::Set(operation, setting) => {
                setting.make(workload, *operation);
            }
            Self::Tiles(tiles) => {
                workload.target.shrink(*tiles);
            }
            Self::Fuse => {
                for operation in (0..workload.operation_count()).map(OperationIndex) {
                    if workload.position(operation).member == 0 {
                        workload.edit_calls(CallEdit::Fuse, operation);
                    }
                }
            }
            Self::Separate => *workload = workload.one_by_one(),
        }
    }
}

/// The mapping of a reduction's output, if the caller gives one.
pub fn given_output(workload: &Workload, operation: OperationIndex) -> Option<&MappingSpec> {
    workload.operation(operation).reduce()?.output_mapping.as_ref()
}

impl Setting {
    /// Whether it gives up accuracy or order. Any other change only adds values in another order.
    fn changes_result(self) -> bool {
        matches!(self, Self::HalfPartials | Self::Unstable | Self::Order(_))
    }

    fn make(self, workload: &mut Workload, operation: OperationIndex) {
        match (self, workload.operation_mut(operation)) {
            (Self::MultiStage(is_on), OperationMut::Conv(conv)) => conv.multi_stage = is_on,
            (Self::FastReduce(is_on), OperationMut::Conv(conv)) => conv.fast_reduce = is_on,
            (Self::HalfPartials, _) => {
                if let Some(accum) = workload.call_of_mut(operation).accum_mut() {
                    let half = Some(ElementType::Half);
                    *accum = AccumTypes { in_vertex: half, inter_tile: half };
                }
            }
            (Self::Unstable, OperationMut::TopK(top_k)) => top_k.stable = false,
            (Self::Order(order), OperationMut::TopK(top_k)) => top_k.order = order,
            _ => {}
        }
    }

    fn describe(self) -> String {
        let on_or_off = |is_on| if is_on { "on" } else { "off" };
        match self {
            Self::MultiStage(is_on) => format!("multi_stage {}", on_or_off(is_on)),
            Self::FastReduce(is_on) => format!("fast_reduce {}", on_or_off(is_on)),
            Self::HalfPartials => "half in_vertex_type and inter_tile_type".into(),
            Self::Unstable => "stable off".into(),
            Self::Order(order) => format!("order {order}"),
        }
    }
}

impl Changes {
    pub fn iter(&self) -> impl Iterator<Item = &Change> {
        self.0.iter()
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// These and some more, which replace any of the same thing. `base` is what they would change.
    pub fn with(&self, base: &Workload, more: impl IntoIterator<Item = Change>) -> Self {
        let mut all = self.0.clone();
        for change in more {
            all.retain(|known| !known.is_of_the_same(&change));
            if !change.holds_in(base) {
                all.push(change);
            }
        }
        Self(all)
    }

    /// The same, with each tensor copied into the layout that it would have been created in.
    pub fn by_copying(&self, base: &Workload) -> Self {
        let copy = |(tensor, layout): (_, &CopyTo)| Change::Copy(tensor, Some(layout.clone()));
        self.with(base, self.created().map(copy))
    }

    pub fn created(&self) -> impl Iterator<Item = (TensorIndex, &CopyTo)> {
        self.iter().filter_map(|change| match change {
            Change::Create(tensor, layout) => Some((*tensor, layout)),
            _ => None,
        })
    }

    pub fn has_fewer_tiles(&self) -> bool {
        self.iter().any(|change| matches!(change, Change::Tiles(_)))
    }

    pub fn reach(&self) -> Reach {
        let reach = |change: &Change| match change {
            Change::Create(..) => Reach::Creation,
            Change::Copy(_, Some(_)) => Reach::Copy,
            _ => Reach::Calls,
        };
        self.iter().map(reach).max().unwrap_or(Reach::Calls)
    }

    pub fn changes_result(&self) -> bool {
        self.iter().any(|change| matches!(change, Change::Set(_, it) if it.changes_result()))
    }

    /// Whether it maps an output that the caller had given.
    pub fn moves_given_output(&self, base: &Workload) -> bool {
        self.iter()
            .any(|it| matches!(it, Change::Output(own, _) if given_output(base, *own).is_some()))
    }

    /// Whether every tensor that it creates lies in memory in the order that it did.
    pub fn keeps_order(&self, base: &Workload) -> bool {
        self.created().all(|(tensor, layout)| keeps_order(&base[tensor], layout))
    }

    pub fn applied_to(&self, base: &Workload) -> Workload {
        let mut changed = base.clone();
        self.iter().for_each(|change| change.make(&mut changed));
        changed
    }

    /// Names every change: layouts first, then outputs, and then the rest.
    pub fn describe(&self, base: &Workload) -> String {
        let about = |label: String, words: String| match base.operation_count() {
            1 => words,
            _ => format!("{label}: {words}"),
        };
        let mut layouts = Vec::new();
        let mut outputs = Vec::new();
        let mut settings = Vec::new();
        let mut rest = Vec::new();
        for change in self.iter() {
            match change {
                Change::Create(tensor, layout) => {
                    let mut words = describe_layout(base, *tensor, layout);
                    if base[*tensor].copy_to.is_some() {
                        words += ", with no copy";
                    }
                    layouts.push(about(base.tensor_label(*tensor), words));
                }
                Change::Copy(tensor, copy) => {
                    let words = match copy {
                        Some(layout) => {
                            format!("copy to {}", describe_layout(base, *tensor, layout))
                        }
                        None => "no copy".into(),
                    };
                    layouts.push(about(base.tensor_label(*tensor), words));
                }
                Change::Output(operation, mapping) => {
                    let words = match mapping {
                        Some(mapping) => format!("output given as {}", mapping.describe()),
                        None => "output left to the planner".into(),
                    };
                    outputs.push(about(base.operation_label(*operation), words));
                }
                Change::Set(operation, setting) => {
                    settings.push(about(base.operation_label(*operation), setting.describe()));
                }
                Change::Tiles(_) => {
                    let target = self.applied_to(base).target();
                    rest.push(format!("on {}, as a virtual graph", target.size_in_words()));
                }
                Change::Fuse => {
                    rest.insert(0, "neighbouring reductions fused into reduceMany".into())
                }
                Change::Separate => rest.insert(0, "reduceMany split into separate calls".into()),
            }
        }
        let groups = [(layouts, "layout"), (outputs, "output"), (settings, "setting")];
        groups.into_iter().flat_map(|(all, noun)| abridged(all, noun)).chain(rest).join("; ")
    }
}

/// The first few of many changes, and how many more there are.
fn abridged(mut all: Vec<String>, noun: &str) -> Vec<String> {
    const MOST_LISTED: usize = 4;
    if all.len() > MOST_LISTED {
        let more = all.drain(MOST_LISTED - 1..).count();
        all.push(format!("{} of {} changed too", count(more), plural(more + all.len(), noun)));
    }
    all
}

/// Regions and padding make an order of their own, which no other layout keeps.
pub fn keeps_order(tensor: &Tensor, layout: &CopyTo) -> bool {
    !tensor.lists_regions()
        && !tensor.is_padded()
        && tensor.laid_out_as(layout.clone()).view() == tensor.view()
}

fn describe_layout(base: &Workload, index: TensorIndex, layout: &CopyTo) -> String {
    let Some(mapping) = &layout.mapping else { return "createTopKInput's layout".into() };
    let tensor = &base[index];
    let has_same_view = layout.view == tensor.view && keeps_order(tensor, layout);
    // A convolution's partials are no image, so their dimensions have no letters.
    let is_summed = |reader| base.operation(reader).conv().is_some();
    let is_partials = base.readers(index).any(is_summed);
    let name = if is_partials { StorageOrder::name_by_number } else { StorageOrder::name };
    let order = match (StorageOrder::of(&tensor.shape, layout.view.as_ref()), &layout.view) {
        _ if has_same_view => return mapping.describe(),
        (None, Some(view)) => format!("as {}", view.describe()),
        (order, _) => name(order.unwrap_or(StorageOrder::RowMajor), &tensor.shape),
    };
    format!("{}, stored {order}", mapping.describe())
}
