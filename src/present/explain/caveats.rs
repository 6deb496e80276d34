//! Where PopLibs would go wrong, and what the plan does instead.

use super::{Text, not_poplibs, text};
use crate::core::ipu::Tile;
use crate::core::program::{Caveat, Program};
use crate::core::words::count;
use itertools::Itertools;

/// The first of each kind, in any of the program's groups. Changed thresholds come first.
pub fn caveats(program: &Program) -> Vec<Text> {
    let all = program.groups.iter().flat_map(|group| &group.plan().caveats);
    let first_of_each = all.unique_by(|&caveat| std::mem::discriminant(caveat));
    let what_if = not_poplibs(program.planner).map(Text::from);
    what_if.into_iter().chain(first_of_each.map(|&caveat| sentence(caveat))).collect()
}

fn sentence(caveat: Caveat) -> Text {
    match caveat {
        Caveat::ContinuousPartials { tile, partials } => on(
            tile,
            format!(
                "PopLibs 3.4 puts a count of {} partials in a continuous vertex's 16-bit \
             field without checking it; whether Poplar then rejects or truncates it is unknown. \
             This plan splits the work.",
                count(partials)
            ),
        ),
        Caveat::ContinuousOutputs { tile, outputs } => on(
            tile,
            format!(
                "PopLibs 3.4 puts a count of {} outputs in a continuous vertex's 16-bit \
             field without checking it. This plan computes them all.",
                count(outputs)
            ),
        ),
        Caveat::StridedRows { tile, rows } => on(
            tile,
            format!(
                "a strided vertex would have {} rows, more than its 16-bit field holds, and \
             PopLibs 3.4 stops with an error. This plan splits the work.",
                count(rows)
            ),
        ),
        Caveat::ListLength { tile, entries, limit } => on(
            tile,
            format!(
                "PopLibs 3.4 gives a vertex a list of partials with {} entries, past the \
             limit of {}, without splitting it; what Poplar then does is unknown. This plan splits \
             the work.",
                count(entries),
                count(limit)
            ),
        ),
        Caveat::MergedStrided { tile, groups } => on(
            tile,
            format!(
                "PopLibs 3.4 merges {} column groups into one strided vertex but connects \
             only what suits the first, so it appears to give wrong values without an error. This \
             plan connects them all.",
                count(groups)
            ),
        ),
        Caveat::DroppedRows { tile, columns, rows_at_once } => on(
            tile,
            format!(
                "PopLibs 3.4 reads {columns} bool columns {rows_at_once} rows at a time but \
             then combines only 2 values per column, so it appears to drop rows without an error. \
             This plan combines them all."
            ),
        ),
        Caveat::TooManyWorkers { tile, reductions, list_limit } => on(
            tile,
            format!(
                "a list of partials with at least {} entries makes PopLibs 3.4 give {} \
             reductions a worker each, which fails an assertion on a six-worker tile. This plan \
             queues them.",
                count(list_limit),
                count(reductions)
            ),
        ),
        Caveat::LogAddScale { tile } => on(
            tile,
            "PopLibs 3.4 uses a general or scalar-outputs vertex, which multiplies a \
             log_add by its scale, and so gives wrong values without an error. This plan adds the \
             scale, as PopLibs' other vertices do."
                .into(),
        ),
        Caveat::LogAddUpdate { tile } => on(
            tile,
            "PopLibs 3.4 uses a general or scalar-outputs vertex, which updates a \
             log_add with a plain sum, and so gives wrong values without an error. This plan \
             updates with log_add, as PopLibs' other vertices do."
                .into(),
        ),
        Caveat::MixedTypes { types } => format!(
            "This reduceMany writes {types} types. PopLibs 3.4 has room for two when it marks \
             them as undefined, and so joins tensors of different types, which Poplar is expected \
             to refuse. This plan needs no such join."
        )
        .into(),
        Caveat::MergedWithItself => "This reduceMany merges two reductions of the same tensor. \
             PopLibs 3.4 then fails an assertion, or may take many times this estimate, depending \
             on how Poplar orders the repeated elements. This plan treats them as two tensors. \
             Put them in separate calls."
            .into(),
        Caveat::UnsetScale => "PopLibs 3.4 never numbers the scale of an empty input, and a \
             later reduction with an equal scale copies that unset number. It may then merge \
             with another and take the wrong scale, without an error. This plan keeps each scale."
            .into(),
        Caveat::NoDepth => "PopLibs 3.4 needs a depth of at least 1, and fails an assertion on a \
             depth of 0. This plan writes zeros."
            .into(),
        Caveat::RepeatCount { tile, rows, limit } => on(
            tile,
            format!(
                "one vertex adds {} rows, past the hardware's repeat count of {}. PopLibs \
             3.4 notices but never raises its error. This plan adds them all.",
                count(rows),
                count(limit)
            ),
        ),
        Caveat::ElementCount { tile, columns } => on(
            tile,
            format!(
                "one vertex has {} elements, past the 65,535 that its 16-bit field holds. \
             PopLibs 3.4 neither checks nor splits it. This plan adds them all.",
                count(columns)
            ),
        ),
        Caveat::EmptyRow => "PopLibs 3.4 divides by the row length here, and so dies on an empty \
             row. This plan gives an empty result."
            .into(),
        Caveat::WorklistOverflow { tile, word } => on(
            tile,
            format!(
                "a worklist needs the number {}, which PopLibs' 16-bit field would not \
             hold; PopLibs 3.4 does not check, and may give a wrong answer. This plan uses wider \
             words.",
                count(word)
            ),
        ),
    }
}

fn on(tile: Tile, happening: String) -> Text {
    text!["On ", tile, ", ", happening]
}
