//! Findings about stages that another layout or type would spare.

use super::finding::{Finding, Worst, at};
use crate::core::index::StageIndex;
use crate::core::ipu::ElementType;
use crate::core::program::{Phase, Routine, Step, VertexKind, VertexStats};
use crate::core::study::GroupStudy;
use crate::core::thresholds::Threshold;
use crate::core::words::{join, plural};
use crate::present::explain::{self, text};

pub fn extra_stages(study: &GroupStudy) -> Option<Finding> {
    let routine = &study.routine;
    let is_middle =
        |stage: &StageIndex| matches!(routine.stage(*stage).phase, Phase::Intermediate { .. });
    let middles: Vec<_> = StageIndex::each(routine.all_stages()).filter(is_middle).collect();
    let phases: Vec<_> = routine.stages.iter().map(|stage| stage.phase).collect();
    let (stages, consequence) = match middles[..] {
        [] if phases.ends_with(&[Phase::Local, Phase::Output]) => (
            StageIndex(phases.len() - 1).alone(),
            "forces a second stage. Keeping each output's values on one tile avoids it".to_owned(),
        ),
        [] => return None,
        [first, ..] => (
            first..first + middles.len(),
            format!(
                "adds {}. With at most {} tiles per output, one exchange would do",
                plural(middles.len(), "middle stage"),
                routine.planner.get(Threshold::MaxPartialsPerColumn)
            ),
        ),
    };
    let tiles = plural(routine.stage(stages.start).depths?.before.most, "tile");
    let steps = routine.steps_of(stages);
    Some(Finding {
        kind: "avoidable stage".into(),
        text: format!("An output's values lie on up to {tiles}, which {consequence}.").into(),
        cycles: Some(study.cost.cycles_of(steps.clone())),
        culprit: at(steps.start, study.cost.step(steps.start)?.slowest),
    })
}

pub fn casts(study: &GroupStudy) -> Option<Finding> {
    let changes_type = |stats: &VertexStats| {
        stats.kind == VertexKind::Cast && stats.kernel.input != stats.kernel.output
    };
    let worst = Worst::by(&study.cost, |cost| {
        if cost.slowest_vertices.first().is_some_and(changes_type) { cost.cycles().0 } else { 0 }
    })?;
    let text = text![
        "All that ",
        worst.number,
        " does is cast, ",
        why_cast(&study.routine, study.routine.step(worst.number)?)
    ];
    Some(worst.finding("cast", text))
}

/// Why a step casts, and what would spare it.
fn why_cast(routine: &Routine, step: &Step) -> String {
    let stage = routine.stage(step.stage);
    match stage.phase {
        Phase::ConvSum { .. } => format!(
            "because a depth of 1 leaves nothing to add, and the partials are {} while the output \
             is {}.",
            stage.input, stage.output
        ),
        Phase::Widen | Phase::Narrow => {
            let vars = routine.inputs.iter().map(|port| port.var);
            let halves = vars.filter(|&var| routine.variable(var).element == ElementType::Half);
            let halves = join(halves.map(|var| explain::variable_name(routine, var)), " and ");
            format!(
                "because compare-and-swap takes only 4-byte values. Float {halves} would need no \
                 cast."
            )
        }
        _ => {
            let earlier = &routine.stages[..step.stage.0];
            let remedy = match earlier.last().map(|stage| stage.phase) {
                None | Some(Phase::Relocate) => "Float input",
                Some(Phase::Local) => "A float in_vertex_type",
                Some(_) => "A float inter_tile_type",
            };
            format!("because a half partial cannot travel alone. {remedy} would avoid this cast.")
        }
    }
}
