//! Each change as an instruction in plain words, such as "put each output on its own tile".

use super::change::{CallGrouping, CallOption, Change, FirstCall, keeps_order};
use crate::core::index::{OperationIndex, TensorIndex};
use crate::core::scenario::{CopyTo, MappingKind, MappingSpec, Order, StorageOrder, Workload};
use crate::core::words::{count, plural, shape};

/// It does not name the tensor or the operation that the change is about.
pub fn instruction(base: &Workload, change: &Change) -> String {
    match change {
        Change::Create(tensor, layout) => {
            let no_copy = if base[*tensor].copy_to.is_some() { ", with no copy" } else { "" };
            format!(
                "create the input with this layout: {}{no_copy}",
                layout_words(base, *tensor, layout)
            )
        }
        Change::Copy(tensor, Some(layout)) => {
            format!("copy the input into this layout: {}", layout_words(base, *tensor, layout))
        }
        Change::Copy(_, None) => "leave out the copy".into(),
        Change::TwoCalls(_, FirstCall { dims, segments }) => {
            let first = match segments {
                Some(segments) => format!("{} separately", plural(*segments, "segment")),
                None => format!("only dims {}", shape(dims)),
            };
            format!("reduce {first}, and finish in a second call")
        }
        Change::Output(operation, Some(mapping)) => output_words(base, *operation, mapping),
        Change::Output(_, None) => "let PopLibs place the outputs".into(),
        Change::Set(_, option) => option_words(*option),
        Change::Tiles(tiles) => fewer_tiles_words(base, *tiles),
        Change::Batch(parts) => format!(
            "cut dimension {} into {}, each with its own tensor and call",
            parts.dim,
            plural(parts.count, "part")
        ),
        Change::Regroup(regrouping, calls) => {
            let how = match regrouping {
                CallGrouping::Fuse => "fuse neighbouring reductions into a reduceMany",
                CallGrouping::Separate => "split the reduceMany into separate calls",
                CallGrouping::SplitBySize => {
                    "split the reduceMany by size, the large tensors first"
                }
            };
            let (after, before) = (plural(calls.len(), "call"), count(base.calls.len()));
            format!("{how}, making {after} in place of {before}")
        }
    }
}

fn output_words(base: &Workload, operation: OperationIndex, mapping: &MappingSpec) -> String {
    let grain = mapping.grain.unwrap_or(1);
    let outputs = base.operation(operation).result(base).elements();
    let has_tile_for_each_grain = outputs <= grain * base.target().tiles_per_ipu();
    let in_groups = if grain > 1 { format!(", in groups of {grain}") } else { String::new() };
    let words = match mapping.kind {
        MappingKind::Spread => format!("keep the outputs on the tiles of their inputs{in_groups}"),
        MappingKind::Cyclic => format!("deal the outputs to the tiles in turn{in_groups}"),
        _ if !has_tile_for_each_grain => {
            format!("share the outputs evenly among the tiles{in_groups}")
        }
        _ if grain == 1 => "put each output on its own tile".into(),
        _ => format!("put {grain} outputs on a tile"),
    };
    match mapping.offset {
        Some(tile) => format!("{words}, starting at tile {tile}"),
        None => words,
    }
}

fn option_words(option: CallOption) -> String {
    match option {
        CallOption::MultiStage(true) => "sum in several stages (multi_stage on)",
        CallOption::MultiStage(false) => "sum in one stage (multi_stage off)",
        CallOption::FastReduce(true) => "use the fast vertex (fast_reduce on)",
        CallOption::FastReduce(false) => "use the usual vertex (fast_reduce off)",
        CallOption::CarryIndices => "ask for the indices too",
        CallOption::SwapInputs => "swap the two inputs",
        CallOption::NotInPlace => "write a new tensor instead of overwriting the input",
        CallOption::HalfPartials => "keep partial results in half",
        CallOption::Unstable => "let equal keys come in any order (stable off)",
        CallOption::Order(Order::Ascending) => "return the keys in ascending order",
        CallOption::Order(Order::Descending) => "return the keys in descending order",
        CallOption::Order(_) => "ask for the keys in no particular order",
    }
    .into()
}

fn fewer_tiles_words(base: &Workload, tiles: usize) -> String {
    let mut spec = base.target;
    spec.shrink(tiles);
    let (before, after) = (base.target(), spec.resolved());
    let mut words = format!("run on {}, as a virtual graph", after.size_in_words());
    if after.ipus < before.ipus {
        words += &format!(" on {} of the {} IPUs", count(after.ipus), count(before.ipus));
    }
    words
}

fn layout_words(base: &Workload, index: TensorIndex, layout: &CopyTo) -> String {
    let Some(mapping) = &layout.mapping else { return "createTopKInput's layout".into() };
    let tensor = &base[index];
    if layout.view == tensor.view && keeps_order(tensor, layout) {
        return mapping.describe();
    }
    // A convolution's partials are no image, so their dimensions have no letters.
    let is_partials = base.readers(index).any(|reader| base.operation(reader).conv().is_some());
    let name = if is_partials { StorageOrder::name_by_number } else { StorageOrder::name };
    let order = match (StorageOrder::of(&tensor.shape, layout.view.as_ref()), &layout.view) {
        (None, Some(view)) => format!("as {}", view.describe()),
        (order, _) => name(order.unwrap_or(StorageOrder::RowMajor), &tensor.shape),
    };
    format!("{}, stored {order}", mapping.describe())
}
