//! The whole plan as Graphviz DOT: a fold's matrices and the kinds of piece between them, or a
//! network's phases.

use crate::core::funnel::{self, FunnelStage, PieceKind};
use crate::core::ipu::Bytes;
use crate::core::layout::ranges;
use crate::core::program::{Elementwise, Fold, Goal, Ranking, Spread};
use crate::core::study::{GroupStudy, Study};
use crate::core::words::{self, plural, printable};
use crate::present::explain;
use itertools::Itertools;

/// The commonest kinds of piece in a stage have a node each, and the rest share one.
const MOST_KINDS: usize = 6;
const MOST_TILE_RANGES: usize = 3;

pub fn dot(study: &Study) -> String {
    let heading = study.workload.title.iter().cloned().chain([
        study.workload.describe(),
        "Solid edges are bytes exchanged; dashed edges stay on their tile.".into(),
    ]);
    let mut lines = vec![
        format!("graph [labelloc=t, fontname=Helvetica, label={}];", quoted(heading)),
        "node [shape=box, fontname=Helvetica];".into(),
        "edge [fontname=Helvetica, fontsize=10];".into(),
    ];
    lines.extend(
        study.only_group().map_or_else(|| program_lines(study), |only| plan_lines(only, "")),
    );
    format!("digraph plan {{\n  {}\n}}\n", lines.join("\n  "))
}

/// Every node's name begins with `prefix`, which keeps those of several groups apart.
fn plan_lines(study: &GroupStudy, prefix: &str) -> Vec<String> {
    match &study.routine.goal {
        Goal::Fold(fold) => fold_lines(study, fold, prefix),
        Goal::Map(goal) => map_lines(study, goal, prefix),
        Goal::Ranking(ranking) => network_lines(study, ranking, prefix),
    }
}

/// A cluster for each group, with an edge into it from each tensor that it reads.
fn program_lines(study: &Study) -> Vec<String> {
    let program = &study.program;
    let workload = &study.expansion.workload;
    let mut lines = Vec::new();
    for (index, tensor) in workload.each_tensor() {
        let size = tensor.describe();
        lines.push(format!(
            "tensor{index} [shape=note, label={}];",
            quoted([workload.tensor_label(index), size])
        ));
    }
    for (index, group) in program.each_group() {
        let part = &study.group(index);
        let mut title = vec![format!(
            "{}: {}",
            explain::group_name(program, index),
            explain::group_labels(study, index)[0]
        )];
        title.extend(
            group.plan().grouping.and_then(|it| it.share.workers()).map(|it| plural(it, "worker")),
        );
        title.extend(explain::apart_briefly(program, index));
        let steps = part.routine.steps.iter().map(|step| step.number.0..step.number.0 + 1);
        title.push(format!(
            "steps {}; cycles are as if it ran alone",
            words::ranges(&ranges::merged(steps.collect()), usize::MAX)
        ));
        lines.push(format!("subgraph cluster_group{index} {{"));
        lines.push(format!("  label={};", quoted(title)));
        lines.extend(
            plan_lines(part, &format!("group{index}_")).into_iter().map(|line| format!("  {line}")),
        );
        lines.push("}".into());
        let (first, last) = end_nodes(part);
        let members = &part.routine.members;
        for tensor in members.iter().flat_map(|member| &member.reads).unique() {
            lines.push(edge(
                &format!("tensor{tensor}"),
                &format!("group{index}_{first}"),
                Bytes(0),
            ));
        }
        for tensor in members.iter().flat_map(|member| &member.writes).flatten() {
            lines.push(edge(&format!("group{index}_{last}"), &format!("tensor{tensor}"), Bytes(0)));
        }
    }
    lines
}

/// The nodes at which a group's inputs arrive, and from which its results leave.
fn end_nodes(study: &GroupStudy) -> (&'static str, String) {
    match &study.routine.goal {
        Goal::Fold(fold) => ("matrix0", format!("matrix{}", study.funnel(fold).stages.len())),
        Goal::Map(_) => ("inputs", "map".into()),
        Goal::Ranking(ranking) => {
            let phases = funnel::phases(&study.routine, ranking, &study.cost).len();
            ("phase0", format!("phase{phases}"))
        }
    }
}

fn map_lines(study: &GroupStudy, goal: &Elementwise, prefix: &str) -> Vec<String> {
    let routine = &study.routine;
    let output = &routine.outputs[0];
    let work = quoted([
        explain::formula(goal.formula, &explain::read_names(study)),
        format!(
            "{} on {}",
            plural(output.elements(), "output"),
            plural(output.mapping.tiles_used(), "tile")
        ),
        format!("≈{}", study.cost.cycles_of(routine.all_steps())),
    ]);
    let exchanged = study.cost.exchanged_in(routine.all_steps());
    vec![
        format!("{prefix}inputs [label={}];", quoted(["Input".into()])),
        format!("{prefix}map [style=rounded, label={work}];"),
        edge(&format!("{prefix}inputs"), &format!("{prefix}map"), exchanged),
    ]
}

fn fold_lines(study: &GroupStudy, fold: &Fold, prefix: &str) -> Vec<String> {
    let funnel = study.funnel(fold);
    let mut lines = Vec::new();
    for (place, level) in funnel.levels.iter().enumerate() {
        let size = format!("{} × {}", level.depth, plural(funnel.columns, "output"));
        let name = match place {
            0 => "Input",
            _ if place == funnel.stages.len() => "Output",
            _ => "Partials",
        };
        let label = quoted([name.into(), size]);
        lines.push(format!("{prefix}matrix{place} [label={label}];"));
    }
    if study.routine.relocation().is_some() {
        let steps = study.routine.copy_steps();
        let cycles = format!("copied in ≈{}", study.cost.cycles_of(steps.clone()));
        lines.push(format!(
            "{prefix}original [label={}];",
            quoted(["Input as given".into(), cycles])
        ));
        lines.push(edge(
            &format!("{prefix}original"),
            &format!("{prefix}matrix0"),
            study.cost.exchanged_in(steps),
        ));
    }
    for (place, stage) in funnel.stages.iter().enumerate() {
        let title = quoted([
            explain::stage_title(&study.routine, stage.stage),
            explain::stage_reason(&study.routine, stage.stage),
            format!("≈{}", study.cost.cycles_of(stage.steps.clone())),
        ]);
        lines.push(format!("subgraph cluster_{prefix}{place} {{"));
        lines.push(format!("  label={title};"));
        let mut edges = Vec::new();
        for (index, group) in groups(stage).iter().enumerate() {
            let node = format!("{prefix}pieces{place}_{index}");
            lines.push(format!("  {node} [style=rounded, label={}];", quoted(group.label(stage))));
            edges.push(edge(&format!("{prefix}matrix{place}"), &node, group.received(stage)));
            let delivered = group.pieces.iter().map(|&index| stage.pieces[index].delivered).sum();
            edges.push(edge(&node, &format!("{prefix}matrix{}", place + 1), delivered));
        }
        lines.push("}".into());
        lines.extend(edges);
    }
    lines
}

/// The pieces that one node stands for.
struct PieceNode {
    pieces: Vec<usize>,
    size: Option<String>,
}

fn groups(stage: &FunnelStage) -> Vec<PieceNode> {
    let (common, rest) = stage.kinds.split_at(stage.kinds.len().min(MOST_KINDS));
    let alone = |kind: &PieceKind| PieceNode {
        pieces: kind.pieces.clone(),
        size: kind
            .size
            .map(|size| format!("of {} × {}", size.rows, plural(size.columns, "output"))),
    };
    let mut groups = common.iter().map(alone).collect_vec();
    if !rest.is_empty() {
        let pieces = rest.iter().flat_map(|kind| &kind.pieces).copied().collect();
        groups.push(PieceNode { pieces, size: Some("of other sizes".into()) });
    }
    groups
}

impl PieceNode {
    fn label(&self, stage: &FunnelStage) -> Vec<String> {
        let pieces = || self.pieces.iter().map(|&index| &stage.pieces[index]);
        let tiles = ranges::of_tiles(pieces().map(|piece| piece.tile));
        let noun = if ranges::total(&tiles) == 1 { "tile" } else { "tiles" };
        let mut lines = vec![
            [plural(self.pieces.len(), "piece")].iter().chain(&self.size).join(" "),
            format!("on {noun} {}", words::ranges(&tiles, MOST_TILE_RANGES)),
        ];
        if let Some(senders) = Spread::of(pieces().map(|piece| piece.senders.len()))
            && senders.most > 0
        {
            lines.push(format!("senders per tile: {senders}"));
        }
        lines
    }

    fn received(&self, stage: &FunnelStage) -> Bytes {
        self.pieces.iter().map(|&index| stage.pieces[index].fetched).sum()
    }
}

fn network_lines(study: &GroupStudy, ranking: &Ranking, prefix: &str) -> Vec<String> {
    let keys = |count| match ranking.batch {
        1 => plural(count, "key"),
        rows => format!("{} in each of {}", plural(count, "key"), plural(rows, "row")),
    };
    let mut lines =
        vec![format!("{prefix}phase0 [label={}];", quoted(["Input".into(), keys(ranking.n)]))];
    for (before, phase) in funnel::phases(&study.routine, ranking, &study.cost).iter().enumerate() {
        let work = format!("{}, ≈{}", plural(phase.tiles, "tile"), phase.cycles);
        let label = quoted([
            explain::stage_title(&study.routine, phase.stage),
            explain::stage_reason(&study.routine, phase.stage),
            match phase.rounds {
                0 => work,
                rounds => format!("{} on up to {work}", plural(rounds, "round")),
            },
            format!("leaves {}", keys(phase.keys_after)),
        ]);
        let node = format!("{prefix}phase{}", before + 1);
        lines.push(format!("{node} [style=rounded, label={label}];"));
        lines.push(edge(&format!("{prefix}phase{before}"), &node, phase.exchanged));
    }
    lines
}

fn edge(from: &str, to: &str, exchanged: Bytes) -> String {
    match exchanged {
        Bytes(0) => format!("{from} -> {to} [style=dashed];"),
        _ => format!("{from} -> {to} [label={}];", quoted([exchanged.to_string()])),
    }
}

/// Graphviz reads backslashes as escapes and ampersands as entities, even within quotes.
fn quoted(lines: impl IntoIterator<Item = String>) -> String {
    let escape = |line: String| {
        printable(&line).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
    };
    format!("\"{}\"", lines.into_iter().map(escape).join("\\n"))
}
