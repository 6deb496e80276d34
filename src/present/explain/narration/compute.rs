//! The caption of a compute step that is not a round of a network.

use super::Sentence;
use crate::core::index::{StageIndex, StepNumber};
use crate::core::ipu::{Bytes, Op};
use crate::core::program::{
    Action, Kernel, Phase, Routine, Step, StepReason, VertexKind, VertexStats,
};
use crate::core::words::plural;
use crate::present::explain::phrases::{spread, tiles_do};
use itertools::Itertools;

/// The step that completes a copy into another layout.
pub fn rearranging(step: &Step) -> Sentence {
    let tile_steps = step.action.tile_steps();
    let moves = || tile_steps.iter().flat_map(|own| &own.transfer_stats);
    let bytes: Bytes = moves().map(|stats| stats.bytes).sum();
    let pieces: u64 = moves().map(|stats| u64::from(stats.messages)).sum();
    let tiles_put = tiles_do(tile_steps.len(), "put");
    let what = format!("{tiles_put} {bytes} in place in the copy, in {}.", plural(pieces, "piece"));
    Sentence { heading: "Rearrange", what }
}

pub fn caption(routine: &Routine, number: StepNumber, step: &Step) -> Sentence {
    let action = &step.action;
    let Some(first) = action.vertex_stats().next() else {
        return Sentence { heading: "Compute", what: "No tile has work.".into() };
    };
    let Kernel { input, output, .. } = first.kernel;
    let tiles = action.tile_steps().len();
    let values = plural(values_read(action), "value");
    let (heading, mut what) = match first.kind {
        VertexKind::Cast if input == output => {
            ("Copy", format!("{} a copy of {values}.", tiles_do(tiles, "make")))
        }
        VertexKind::Cast => {
            ("Cast", format!("{} {values} from {input} to {output}.", tiles_do(tiles, "cast")))
        }
        VertexKind::Fill => {
            let outputs = plural(values_written(action), "output");
            ("Fill", format!("{} {outputs}.", tiles_do(tiles, "fill")))
        }
        VertexKind::Map => {
            ("Map", format!("{} {values} one by one{}.", tiles_do(tiles, "map"), squaring(action)))
        }
        _ => ("Compute", reducing(routine, number, step)),
    };
    // Only the vertices that finish outputs scale or update, and those all do the same.
    let mut kernels = action.vertex_stats().map(|stats| stats.kernel);
    if let Some(kernel) = kernels.find(|kernel| kernel.scale.is_some() || kernel.update) {
        what += &format!(" Each finished output {}.", finishing(kernel));
    }
    Sentence { heading, what }
}

/// How far a stage takes each output, in words.
pub struct StageOutcome {
    /// `each output`, or `the output`.
    pub output: &'static str,
    /// `368 partials`.
    pub before: String,
    pub after: String,
}

impl StageOutcome {
    /// Nothing unless the stage reduces.
    pub fn of(routine: &Routine, stage: StageIndex) -> Option<Self> {
        let depths = routine.stage(stage).depths?;
        let leaves = if is_last(routine, stage) { "value" } else { "partial" };
        Some(Self {
            output: if routine.outputs[0].elements() == 1 { "the output" } else { "each output" },
            before: spread(depths.before, what_it_reads(routine, stage)),
            after: spread(depths.after, leaves),
        })
    }
}

fn is_last(routine: &Routine, stage: StageIndex) -> bool {
    stage + 1 == routine.all_stages().end
}

fn what_it_reads(routine: &Routine, stage: StageIndex) -> &'static str {
    match routine.stage(stage).phase {
        Phase::Local | Phase::LocalToOutput => "value",
        _ => "partial",
    }
}

fn reducing(routine: &Routine, number: StepNumber, step: &Step) -> String {
    let runs_vertices = |number: &StepNumber| {
        routine.step(*number).is_some_and(|step| matches!(step.reason, StepReason::Run(_)))
    };
    let steps = routine.steps_of(step.stage.alone());
    let compute_steps: Vec<_> = StepNumber::each(steps).filter(runs_vertices).collect();
    let is_whole_stage = compute_steps.len() == 1;

    // One step among several may read or write what workers leave, as well as partials.
    let reads = if is_whole_stage { what_it_reads(routine, step.stage) } else { "value" };
    let writes = match (is_whole_stage, is_last(routine, step.stage)) {
        (true, true) => "output",
        (true, false) => "partial",
        (false, _) => "result",
    };
    let action = &step.action;
    let writes = match action.vertex_stats().map(|stats| stats.kernel.output).all_equal_value() {
        Ok(element) => format!("{element} {writes}"),
        Err(_) => writes.into(),
    };
    let work = format!(
        "{} {} to {}{}.",
        tiles_do(action.tile_steps().len(), "reduce"),
        plural(values_read(action), reads),
        plural(values_written(action), &writes),
        squaring(action)
    );

    let Some(StageOutcome { output, before, after }) = StageOutcome::of(routine, step.stage) else {
        return work;
    };
    if is_whole_stage {
        format!("{work} That takes {output} from {before} to {after}.")
    } else if compute_steps.last() == Some(&number) {
        format!("{work} With that, the stage has taken {output} from {before} to {after}.")
    } else {
        format!("{work} That is part of taking {output} from {before} to {after}.")
    }
}

fn values_read(action: &Action) -> usize {
    action.vertex_stats().map(VertexStats::all_inputs).sum()
}

fn values_written(action: &Action) -> usize {
    action.vertex_stats().map(VertexStats::all_outputs).sum()
}

fn squaring(action: &Action) -> &'static str {
    let mut squares = action.vertex_stats().map(|stats| stats.kernel.op == Op::SquareAdd);
    match squares.all_equal_value() {
        Ok(true) => ", squaring each",
        Ok(false) => "",
        Err(_) => ", squaring those that are inputs",
    }
}

/// In the log domain a scale is a sum, and an update is another `log_add`.
fn finishing(Kernel { op, scale, update, .. }: Kernel) -> String {
    let mut clauses = Vec::new();
    match (op, scale) {
        (Op::LogAdd, Some(scale)) => clauses.push(format!("has the scale of {scale} added to it")),
        (_, Some(scale)) => clauses.push(format!("is multiplied by {scale}")),
        (_, None) => {}
    }
    match (op, update) {
        (Op::LogAdd, true) => clauses.push("is combined with its old value by log_add".into()),
        (_, true) => clauses.push("is added to its old value".into()),
        (_, false) => {}
    }
    clauses.join(", and ")
}
