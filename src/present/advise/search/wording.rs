//! Changes in words: a title for them all, and a line for each.

use super::change::{CallGrouping, CallOption, Change, Changes};
use super::instructions::instruction;
use super::original::Original;
use super::parts::AlikeParts;
use crate::core::index::OperationIndex;
use crate::core::scenario::{Operation, Workload};
use crate::core::words::{count, shape};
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
/// [12, 128, 128] tensor): exp: write a new tensor …`. It is `None` if they do not change.
pub fn line_of_kind(original: &Original, kind: &AlikeParts, changes: &Changes) -> Option<String> {
    let (base, first) = (&original.base, &kind.parts[0]);
    let is_own = |change: &&Change| {
        change.tensor().is_some_and(|tensor| first.tensors.contains(&tensor))
            || change.operation().is_some_and(|operation| first.operations.contains(&operation))
    };
    let worded = changes.iter().filter(is_own).map(|change| (instruction(base, change), change));
    let mut clauses = Vec::new();
    for (words, alike) in &worded.chunk_by(|(words, _)| words.clone()) {
        let operations = alike.filter_map(|(_, change)| change.operation());
        let names = operations.map(|it| short_name(base.operation(it))).join(" and ");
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
        Operation::Reduce(reduce) => reduce.op.title().to_lowercase(),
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
    let worded = changes.iter().map(|&change| (instruction(base, change), change)).collect_vec();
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
        _ => change.operation().map(|operation| operation_name(base, operation)),
    };
    if changes.len() <= MOST_LISTED {
        return changes.iter().filter_map(name).join(" and ");
    }
    format!("{} and {} more", name(&changes[0]).unwrap_or_default(), count(changes.len() - 1))
}

/// An operation in a few words, such as `sum of exp`. Its dimensions are given only if they are
/// all that tells it from another.
fn operation_name(base: &Workload, index: OperationIndex) -> String {
    let Some(reduce) = base.operation(index).reduce() else { return base.operation_label(index) };
    let name =
        format!("{} of {}", short_name(base.operation(index)), base.tensor_label(reduce.input));
    let reductions = base.operations().filter_map(|(_, operation)| operation.reduce());
    if reductions.filter(|it| (it.input, it.op) == (reduce.input, reduce.op)).count() == 1 {
        return name;
    }
    format!("{name} over {}", shape(&reduce.reduced_dims(&base[reduce.input].shape)))
}
