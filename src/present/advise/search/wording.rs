//! Changes in words: a title for them all, and a line for each.

use super::change::{CallGrouping, CallOption, Change, Changes, FirstCall, keeps_order};
use super::original::Original;
use super::parts::AlikeParts;
use crate::core::index::TensorIndex;
use crate::core::scenario::{CopyTo, Operation, StorageOrder, Workload};
use crate::core::words::{count, plural, shape};
use itertools::Itertools;

/// Past this many lines of one sort, or names in one line, they are counted instead.
const MOST_LISTED: usize = 4;

/// One change, or the same change to several tensors or operations.
pub struct ChangeLine {
    pub text: String,
    pub changes: Vec<Change>,
}

/// What to do, as in "Copy the input into a better layout first, and map the output yourself".
pub fn title(original: &Original, changes: &Changes) -> String {
    let base = &original.base;
    let is_lone = original.written.operation_count() == 1;
    let opening = if is_lone { "write the layer out" } else { "write layers out" };
    let opening = original.opens_layers(changes).then_some(opening);
    let actions = changes.iter().map(|change| action(base, change)).unique();
    let actions = opening.into_iter().chain(actions).collect_vec();
    let mut title = match actions.split_last() {
        Some((last, earlier @ [_, ..])) => format!("{}, and {last}", earlier.join(", ")),
        _ => actions.concat(),
    };
    title[..1].make_ascii_uppercase();
    title
}

fn action(base: &Workload, change: &Change) -> &'static str {
    let (one_input, one_output) = (base.given_tensors().count() == 1, base.operation_count() == 1);
    match change {
        Change::Create(..) if one_input => "create the input in a better layout",
        Change::Create(..) => "create inputs in better layouts",
        Change::Copy(_, Some(_)) if one_input => "copy the input into a better layout first",
        Change::Copy(_, Some(_)) => "copy inputs into better layouts first",
        Change::Copy(_, None) => "leave out a copy",
        Change::TwoCalls(..) => "reduce in two calls",
        Change::Output(_, Some(_)) if one_output => "map the output yourself",
        Change::Output(_, Some(_)) => "map outputs yourself",
        Change::Output(_, None) => "let PopLibs place an output",
        Change::Set(_, CallOption::MultiStage(true)) => "sum in several stages",
        Change::Set(_, CallOption::MultiStage(false)) => "sum in one stage",
        Change::Set(_, CallOption::FastReduce(true)) => "use the fast vertex",
        Change::Set(_, CallOption::FastReduce(false)) => "use the usual vertex",
        Change::Set(_, CallOption::CarryIndices) => {
            "ask for the indices too, which has a faster vertex"
        }
        Change::Set(_, CallOption::SwapInputs) => "put the broadcast input second",
        Change::Set(_, CallOption::NotInPlace) => "avoid in-place maps",
        Change::Set(_, CallOption::HalfPartials) => "keep partials in half",
        Change::Set(_, CallOption::Unstable) => "let equal keys come in any order",
        Change::Set(_, CallOption::Order(_)) => "take the keys in another order",
        Change::Tiles(_) => "use fewer tiles",
        Change::Batch(_) => "do the batch in parts",
        Change::Regroup(CallGrouping::Fuse, _) => "fuse reductions into one call",
        Change::Regroup(CallGrouping::Separate, _) => "make each reduction a call of its own",
        Change::Regroup(CallGrouping::SplitBySize, _) => {
            "give the large tensors a call of their own"
        }
    }
}

/// Lines that name every change between them.
pub fn lines(base: &Workload, changes: &Changes) -> Vec<ChangeLine> {
    let mut by_action: Vec<Vec<&Change>> = Vec::new();
    for change in changes.iter() {
        match by_action.iter_mut().find(|alike| action(base, alike[0]) == action(base, change)) {
            Some(alike) => alike.push(change),
            None => by_action.push(vec![change]),
        }
    }
    by_action.iter().flat_map(|alike| lines_of_one_action(base, alike)).collect()
}

/// Whether the changes are described with a line for each kind of layer, and not for each change.
pub fn is_told_by_kind(original: &Original, changes: &Changes) -> bool {
    original.is_model && !changes.changes_whole_workload()
}

/// All the changes to one kind of a model's parts, as in `h.0.attn and 11 more (softmax of a half
/// [12, 128, 128] tensor): copy to linear, grain 128`. It is `None` if they do not change.
pub fn line_of_kind(original: &Original, kind: &AlikeParts, changes: &Changes) -> Option<String> {
    let (base, first) = (&original.base, &kind.parts[0]);
    let is_own = |change: &&Change| {
        change.tensor().is_some_and(|tensor| first.tensors.contains(&tensor))
            || change.operation().is_some_and(|operation| first.operations.contains(&operation))
    };
    let worded = changes.iter().filter(is_own).map(|change| (words(base, change), change));
    let mut clauses = Vec::new();
    for (words, alike) in &worded.chunk_by(|(words, _)| words.clone()) {
        let operations = alike.filter_map(|(_, change)| change.operation());
        let names = operations.map(|it| short_name(base.operation(it))).join(", ");
        let needs_name = !names.is_empty() && first.operations.len() > 1;
        clauses.push(if needs_name { format!("{names}: {words}") } else { words });
    }
    let written = &original.written;
    let operation = written.operation(original.origins[first.operations[0].0]);
    let mut name = written.tensor_label(operation.input());
    if kind.parts.len() > 1 {
        name += &format!(" and {} more", count(kind.parts.len() - 1));
    }
    let what = operation.describe(written);
    (!clauses.is_empty()).then(|| format!("{name} ({what}): {}", clauses.join("; ")))
}

/// What tells an operation from the others of its layer.
fn short_name(operation: Operation) -> String {
    match operation {
        Operation::Reduce(reduce) => reduce.op.to_string(),
        Operation::Map(map) => map.function.to_string(),
        other => other.key().into(),
    }
}

/// The changes of the first line, then of the first two, and so on.
pub fn running_totals(base: &Workload, lines: &[ChangeLine]) -> Vec<Changes> {
    let first = |count| lines[..count].iter().flat_map(|line: &ChangeLine| line.changes.clone());
    (1..=lines.len()).map(|count| Changes::new(base, first(count))).collect()
}

fn lines_of_one_action(base: &Workload, changes: &[&Change]) -> Vec<ChangeLine> {
    let worded = changes.iter().map(|&change| (words(base, change), change)).collect_vec();
    let distinct = worded.iter().map(|(words, _)| words).unique().collect_vec();
    if distinct.len() > MOST_LISTED {
        let text = format!("{}: {}, and so on for each", names(base, changes), distinct[0]);
        return vec![ChangeLine { text, changes: changes.iter().copied().cloned().collect() }];
    }
    let line = |words: &String| {
        let alike = worded.iter().filter(|(own, _)| own == words).map(|&(_, it)| it).collect_vec();
        let text = match names(base, &alike) {
            names if names.is_empty() || base.operation_count() == 1 => words.clone(),
            names => format!("{names}: {words}"),
        };
        ChangeLine { text, changes: alike.into_iter().cloned().collect() }
    };
    distinct.into_iter().map(line).collect()
}

/// The tensors or operations that some changes are about.
fn names(base: &Workload, changes: &[&Change]) -> String {
    let name = |change: &&Change| match **change {
        // A lone input needs no name, and may have one only because its layer was written out.
        Change::Create(..) | Change::Copy(..) if base.given_tensors().count() == 1 => None,
        Change::Create(tensor, _) | Change::Copy(tensor, _) => Some(base.tensor_label(tensor)),
        _ => change.operation().map(|operation| base.operation_label(operation)),
    };
    if changes.len() <= MOST_LISTED {
        return changes.iter().filter_map(name).join(", ");
    }
    format!("{} and {} more", name(&changes[0]).unwrap_or_default(), count(changes.len() - 1))
}

fn words(base: &Workload, change: &Change) -> String {
    match change {
        Change::Create(tensor, layout) if base[*tensor].copy_to.is_some() => {
            format!("{}, with no copy", layout_words(base, *tensor, layout))
        }
        Change::Create(tensor, layout) => layout_words(base, *tensor, layout),
        Change::Copy(tensor, Some(layout)) => {
            format!("copy to {}", layout_words(base, *tensor, layout))
        }
        Change::Copy(_, None) => "no copy".into(),
        Change::TwoCalls(_, FirstCall { dims, segments }) => {
            let segments = segments.map(|it| format!(" in {}", plural(it, "segment")));
            format!("two calls, the first over {}{}", shape(dims), segments.unwrap_or_default())
        }
        Change::Output(_, Some(mapping)) => format!("output given as {}", mapping.describe()),
        Change::Output(_, None) => "output left to the planner".into(),
        Change::Set(_, setting) => format!("{} {}", setting.key(), setting_value(*setting)),
        Change::Tiles(tiles) => fewer_tiles_words(base, *tiles),
        Change::Batch(parts) => format!(
            "dimension {} cut into {}, each a tensor and a call of its own",
            parts.dim,
            plural(parts.count, "part")
        ),
        Change::Regroup(regrouping, calls) => {
            let how = match regrouping {
                CallGrouping::Fuse => "neighbouring reductions fused into reduceMany",
                CallGrouping::Separate => "reduceMany split into separate calls",
                CallGrouping::SplitBySize => "reduceMany split by size, the large tensors first",
            };
            format!(
                "{how}, making {} in place of {}",
                plural(calls.len(), "call"),
                count(base.calls.len())
            )
        }
    }
}

fn setting_value(setting: CallOption) -> String {
    match setting {
        CallOption::MultiStage(true) | CallOption::FastReduce(true) => "on".into(),
        CallOption::MultiStage(false)
        | CallOption::FastReduce(false)
        | CallOption::NotInPlace
        | CallOption::Unstable => "off".into(),
        CallOption::CarryIndices => "indices".into(),
        CallOption::SwapInputs => "swapped".into(),
        CallOption::HalfPartials => "half".into(),
        CallOption::Order(order) => order.to_string(),
    }
}

fn fewer_tiles_words(base: &Workload, tiles: usize) -> String {
    let mut spec = base.target;
    spec.shrink(tiles);
    let (before, after) = (base.target(), spec.resolved());
    let mut words = format!("on {}, as a virtual graph", after.size_in_words());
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
