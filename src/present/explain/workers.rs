//! How tiles divide their work among their six workers, and the vertices that those run.

use super::{Section, SectionBlock, WorkerSlot, vertex_kind_name};
use crate::core::cost::{WorkerTurn, schedule};
use crate::core::ipu::WORKERS;
use crate::core::program::{ComputeSet, Scheme, Slow, TileStep, VertexStats, WorkerSplit};
use crate::core::words::{count, counted, plural};
use std::collections::BTreeMap;

/// Completes "The vertex is slow because…".
pub fn slow_reason(slow: Slow) -> &'static str {
    match slow {
        Slow::NoFastKernel => "PopLibs has no fast vertex for this operation and type",
        Slow::RaggedWidth => "it has columns that do not fill whole vectors",
        Slow::MisalignedPartials => "it has partials in runs that do not end on 4-byte words",
        Slow::MixedWork => "no one fast vertex could take all of its jobs",
        Slow::TooManyFetchedRows => "its rows are too large for the single-input vertex",
        Slow::NoSingleInputOnChip => "PopLibs never uses the single-input vertex on this chip",
    }
}

/// A sentence for each scheme that some of a step's tiles use.
pub fn step_splits(tile_steps: &[TileStep], set: ComputeSet) -> Vec<String> {
    #[derive(Default)]
    struct Users {
        tiles: usize,
        /// Some of them use another scheme too.
        some_are_mixed: bool,
    }
    let mut by_scheme = BTreeMap::<Scheme, Users>::new();
    for TileStep { worker_splits, .. } in tile_steps {
        for split in worker_splits.iter() {
            let users = by_scheme.entry(split.scheme).or_default();
            users.tiles += 1;
            users.some_are_mixed |= worker_splits.len() > 1;
        }
    }
    let sentence = |(scheme, users): (Scheme, Users)| {
        let on = if users.some_are_mixed { "For some outputs on" } else { "On" };
        Some(format!("{on} {}, {}.", plural(users.tiles, "tile"), clause(scheme, set)?))
    };
    by_scheme.into_iter().filter_map(sentence).collect()
}

/// What a scheme does in a compute set, and why. Nothing if it has no part in that set.
fn clause(scheme: Scheme, set: ComputeSet) -> Option<&'static str> {
    match set {
        ComputeSet::First => Some(first_clause(scheme)),
        ComputeSet::Second => second_clause(scheme),
        ComputeSet::ChunksForFirst | ComputeSet::ChunksForSecond => None,
    }
}

fn first_clause(scheme: Scheme) -> &'static str {
    match scheme {
        Scheme::ByColumn => "each output's values lie together, so a worker takes whole outputs",
        Scheme::RepeatedRuns => {
            "each output's values lie in runs that repeat, so the workers first reduce down the \
             repeats"
        }
        Scheme::WidenedRows => {
            "a row of two or three outputs does not fill whole vectors, so the workers read \
             several rows as one"
        }
        Scheme::Dealt => {
            "there are at least as many groups of outputs as free workers, so a worker takes whole \
             groups"
        }
        Scheme::NotWorthSplitting => {
            "each group of outputs goes to one worker: there are workers to spare, but PopLibs \
             judges that splitting the rows would not repay a second compute set"
        }
        Scheme::LeftWhole => "a group of outputs stays with one worker, while others are split",
        Scheme::ByRow => {
            "there are fewer groups of outputs than free workers, so the workers split the rows"
        }
        Scheme::ByRowToFitList => "one vertex could not list all the rows, so workers split them",
    }
}

fn second_clause(scheme: Scheme) -> Option<&'static str> {
    match scheme {
        Scheme::RepeatedRuns => Some(
            "reducing down the repeats left one run of values for each output; now each run is \
             reduced",
        ),
        Scheme::WidenedRows => Some(
            "reading several rows as one left several results for each output; now those are \
             combined",
        ),
        Scheme::ByRow => {
            Some("spare workers took some of the rows; now their results are combined")
        }
        Scheme::ByRowToFitList => {
            Some("the rows were split to fit the vertices' lists; now the results are combined")
        }
        Scheme::ByColumn | Scheme::Dealt | Scheme::NotWorthSplitting | Scheme::LeftWhole => None,
    }
}

/// Adds one tile's workers in a compute step, and the vertices that they run.
pub fn describe(section: &mut Section, vertex_stats: &[VertexStats]) {
    if vertex_stats.is_empty() {
        return;
    }
    section.heading("Workers");
    section.blocks.push(SectionBlock::Workers(slots(vertex_stats)));

    let mut by_kind = BTreeMap::<_, Vec<_>>::new();
    for stats in vertex_stats {
        by_kind.entry((stats.kind, stats.slow)).or_default().push(stats);
    }
    for ((kind, slow), groups) in by_kind {
        let total = |figure: fn(&VertexStats) -> usize| groups.iter().copied().map(figure).sum();
        let kind = vertex_kind_name(kind);
        let vertices: usize = total(|stats| stats.count);
        let mut text = format!(
            "{}: {} in, {} out.",
            counted(vertices, &format!("{kind} vertex"), &format!("{kind} vertices")),
            plural(total(VertexStats::all_inputs), "value"),
            count(total(VertexStats::all_outputs))
        );
        if let Some(slow) = slow {
            let it = if vertices == 1 { "It" } else { "Each" };
            text += &format!(" {it} is of the slow kind, because {}.", slow_reason(slow));
        }
        section.text(text);
    }
}

/// Adds why one tile's work was divided as it was.
pub fn describe_splits(section: &mut Section, splits: &[WorkerSplit], set: ComputeSet) {
    for split in splits {
        if let Some(clause) = clause(split.scheme, set) {
            section.text(format!("For {}, {clause}.", plural(split.columns, "output")));
        }
    }
}

fn slots(vertex_stats: &[VertexStats]) -> Vec<Vec<WorkerSlot>> {
    let whole = schedule(vertex_stats, &mut |_, _| {}) as f32;
    let mut by_worker = vec![Vec::new(); WORKERS];
    schedule(vertex_stats, &mut |stats, WorkerTurn { worker, vertices, start, end }| {
        let mut label = vertex_kind_name(stats.kind).to_owned();
        if vertices > 1 {
            label += &format!(" × {}", count(vertices));
        }
        by_worker[worker].push(WorkerSlot {
            start: start as f32 / whole,
            len: (end - start) as f32 / whole,
            label,
            slow: stats.slow.is_some(),
        });
    });
    by_worker
}
