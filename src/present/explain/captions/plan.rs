//! The labels of the funnel and of the plan diagram.

use super::Caption;
use crate::core::cost::Cost;
use crate::core::funnel::{Counts, Funnel, FunnelStage, Piece};
use crate::core::index::StageIndex;
use crate::core::program::Phase;
use crate::core::study::{GroupStudy, Study};
use crate::core::words::{count, plural};
use crate::present::explain::phrases::spread;
use crate::present::explain::{headline, stage_reason, stage_title};

pub const NAME: &str = "The plan";

/// The caption of a picture of the whole plan.
pub fn whole(study: &Study) -> Caption {
    let idle_group = study.only_group().filter(|only| only.routine.steps.is_empty());
    let why = idle_group.map_or_else(|| start_up(&study.cost), idle);
    Caption { headline: headline(study), why: why.into() }
}

/// A plan with no steps still has a stage, which says why.
pub fn idle(study: &GroupStudy) -> String {
    let only = StageIndex(0);
    format!("{}. {}", stage_title(&study.routine, only), stage_reason(&study.routine, only))
}

/// What must be added to the stages' cycles to make the total.
pub fn start_up(cost: &Cost) -> String {
    format!("With ≈{} to start, that is ≈{} in all.", cost.start_up(), count(cost.cycles().0))
}

/// How to read the funnel.
pub fn scale(counts: Counts) -> String {
    let whose = match (counts.funnel.columns, counts.output()) {
        (1, _) => "the output".into(),
        (columns, None) => format!("each of the {} outputs", count(columns)),
        (columns, Some(output)) => format!("output {output}, one of {}", count(columns)),
    };
    format!("what is left to combine for {whose}; heights are on a log scale")
}

/// How to read the funnel, as a sentence under a diagram.
pub fn legend(funnel: &Funnel) -> String {
    match funnel.columns {
        1 => "Heights are on a log scale.".into(),
        columns => format!("Counts are for each of {} outputs, on a log scale.", count(columns)),
    }
}

/// A level's count for each output, and what it is a count of.
pub fn level(counts: Counts, place: usize) -> (String, String) {
    let funnel = counts.funnel;
    let depth = counts.depth(place);
    let noun = match place {
        0 if !funnel.starts_with_partials => "value",
        1.. if place == funnel.stages.len() => "result",
        _ => "partial",
    };
    (depth.to_string(), format!("{noun}{}", if depth.most == 1 { "" } else { "s" }))
}

/// The words within a stage's band, from the fullest form to the shortest.
pub fn band(study: &GroupStudy, counts: Counts, place: Option<usize>) -> Vec<String> {
    let Some(place) = place else { return vec!["copy".into()] };
    let stage = study.routine.stage(counts.funnel.stages[place].stage);
    match stage.phase {
        Phase::Local | Phase::LocalToOutput => vec!["on each tile".into(), "local".into()],
        _ if stage.depths.is_none() => Vec::new(),
        _ => {
            let rows = counts.usual_rows(place);
            let is_pair = rows.least + 1 == rows.most;
            let either = is_pair.then(|| format!("{} or {} → 1", rows.least, rows.most));
            either.into_iter().chain([format!("{rows} → 1"), format!("{rows}→1")]).collect()
        }
    }
}

/// A stage's tiles, bytes and cycles.
pub fn stage_figures(study: &GroupStudy, funnel: &Funnel, stage: StageIndex) -> String {
    let steps = study.routine.steps_of(stage.alone());
    // The one stage with steps that is not in the funnel is the copy of the input.
    let own = funnel.stages.iter().find(|own| own.stage == stage);
    let tiles =
        own.map_or_else(|| study.routine.operand().mapping.tiles_used(), FunnelStage::tiles);
    let mut figures = vec![plural(tiles, "tile")];
    let bytes = study.cost.exchanged_in(steps.clone());
    if bytes.0 > 0 {
        figures.push(format!("{} sent", bytes.short()));
    }
    figures.push(format!("≈{}", study.cost.cycles_of(steps)));
    figures.join(", ")
}

pub fn piece_tip(piece: &Piece) -> String {
    match piece.size() {
        Some(size) => {
            let outputs = plural(size.columns, "output");
            format!("{} of {outputs}, on {}", spread(size.rows, "row"), piece.tile)
        }
        None => piece.tile.to_string(),
    }
}

/// The note under a diagram that has room for only some of its groups.
pub fn groups_left_out(groups: usize) -> String {
    format!("The plans of {} are not drawn.", plural(groups, "more group"))
}

/// What follows the name of one group among several.
pub fn as_if_alone(label: &str) -> String {
    format!("{label}; cycles are as if it ran alone")
}
