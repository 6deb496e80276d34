//! Why a stage exists, in a sentence short enough to stand under a column of a diagram.

use super::choices::{choices, copy_purpose};
use super::phrases::{partials_per_output, spread};
use crate::core::index::StageIndex;
use crate::core::program::{
    ConvDecision, ConvStages, Decision, NetworkDecision, NetworkJob, Phase, ReduceDecision,
    RoundFigures, Routine, Spread,
};
use crate::core::thresholds::Threshold;
use crate::core::words::{count, plural};

/// It is true of every stage of the phase, so a diagram may ask for any of them.
pub fn stage_reason(routine: &Routine, index: StageIndex) -> String {
    let stage = routine.stage(index);
    let short = match (&stage.decisions[0], stage.phase) {
        (Decision::Copy(figures), _) => Some(copy_purpose(figures.reason).into()),
        (Decision::Reduce(decision), _) => reduce_reason(decision),
        (Decision::Conv(ConvDecision::Stages(stages)), Phase::ConvSum { depth_in, depth_out }) => {
            let two_from = routine.planner.get(Threshold::ConvTwoStageDepth);
            Some(conv_reason(stages, depth_in, depth_out, two_from))
        }
        (Decision::Conv(_) | Decision::Map(_), _) => None,
        (Decision::Network(decision), _) => network_reason(*decision),
    };
    // The other choices are short enough as they are.
    short.unwrap_or_else(|| choices(routine, index).swap_remove(0).outcome.to_string())
}

fn reduce_reason(decision: &ReduceDecision) -> Option<String> {
    Some(match *decision {
        ReduceDecision::SingleStage { .. } => "All of an output's values lie on one tile.".into(),
        ReduceDecision::LocalStage { .. } => {
            "Values that lie on one tile are reduced before any exchange.".into()
        }
        ReduceDecision::MiddleStage(census) => format!(
            "{} is over the last stage's limit of {}.",
            partials_per_output(census),
            census.limit
        ),
        ReduceDecision::FinishWithinLimit(census) => format!(
            "{} is within the last stage's limit of {}.",
            partials_per_output(census),
            census.limit
        ),
        ReduceDecision::FinishWellSpread(census) => format!(
            "The partials already cover {} of {}, so they meet at once.",
            count(census.tiles_with_partials),
            plural(census.tiles, "tile")
        ),
        _ => return None,
    })
}

fn conv_reason(stages: &ConvStages, depth_in: usize, depth_out: usize, two_from: usize) -> String {
    let depth = count(stages.depths[0]);
    let stage_count = stages.depths.len() - 1;
    if depth_in == 1 {
        "With a depth of 1 there is nothing to add.".into()
    } else if !stages.multi_stage {
        format!("Multi-stage reduction is off, so all {depth} rows are added at once.")
    } else if stage_count == 1 {
        format!("A depth of {depth} is under {two_from}, so all rows are added at once.")
    } else {
        let rows = Spread { least: depth_in / depth_out, most: depth_in.div_ceil(depth_out) };
        let rows = spread(rows, "row");
        format!("A depth of {depth} takes {stage_count} stages; this adds {rows} at a time.")
    }
}

fn network_reason(decision: NetworkDecision) -> Option<String> {
    Some(match decision {
        NetworkDecision::CompareAsFloats => "Compare-and-swap takes only 4-byte values.".into(),
        NetworkDecision::SecondPass => "The first pass leaves any equal keys in reverse.".into(),
        NetworkDecision::Round(RoundFigures { job, full_run, .. }) => match job {
            NetworkJob::Build { run: 2 } => "Comparing neighbours sorts each pair.".into(),
            NetworkJob::Build { .. } => "Two opposite runs merge into one sorted run.".into(),
            NetworkJob::Merge if full_run == 1 => "Only the better key of a pair can win.".into(),
            NetworkJob::Merge => {
                format!("Only the best {} keys of two runs can win.", count(full_run))
            }
            NetworkJob::Resort => "A merge leaves its winners bitonic, not sorted.".into(),
        },
        NetworkDecision::EmptyResult { .. } | NetworkDecision::OnlyCopy { .. } => return None,
    })
}
