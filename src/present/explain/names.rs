//! What a program's stages, variables and vertices are called.

use super::phrases::per_row;
use crate::core::index::StageIndex;
use crate::core::layout::VarId;
use crate::core::program::{
    Lane, NetworkJob, NetworkPhase, Phase, Routine, VariableName, VertexKind,
};
use crate::core::words::count;

/// The fullest title. All the stages of a phase have the same.
pub fn stage_title(routine: &Routine, stage: StageIndex) -> String {
    stage_titles(routine, stage).swap_remove(0)
}

/// Titles for a stage, each shorter than the one before, for where room is short.
pub fn stage_titles(routine: &Routine, stage: StageIndex) -> Vec<String> {
    let stage = routine.stage(stage);
    let fixed = |titles: &[&str]| titles.iter().map(|&title| title.to_owned()).collect();
    let mut titles: Vec<String> = match stage.phase {
        Phase::Empty => fixed(&["Nothing to do", "Nothing", "None"]),
        Phase::Relocate => fixed(&["Copy to another layout", "Copy first", "Copy"]),
        Phase::Fill => fixed(&["Fill the output", "Fill"]),
        Phase::Map => fixed(&["Map each element", "Map"]),
        Phase::Apply => fixed(&["Compute each element", "Each element", "Map"]),
        Phase::Copy => fixed(&["Copy"]),
        Phase::LocalToOutput | Phase::Local => {
            fixed(&["Reduce on each tile", "On each tile", "Local"])
        }
        Phase::Intermediate { number } => vec![
            format!("Exchange and reduce {number}"),
            format!("Reduce {number}"),
            format!("R{number}"),
        ],
        Phase::Output => fixed(&["Exchange and finish", "Finish", "End"]),
        Phase::ConvSum { depth_in: 1, .. } if stage.input == stage.output => fixed(&["Copy"]),
        Phase::ConvSum { depth_in: 1, .. } => {
            vec![format!("Cast to {}", stage.output), "Cast".into()]
        }
        Phase::ConvSum { depth_in, depth_out } => {
            let change = format!("{} → {}", count(depth_in), count(depth_out));
            vec![format!("Sum depth {change}"), format!("Sum {change}"), change, "Sum".into()]
        }
        Phase::Widen => fixed(&["Widen to float", "Widen", "Cast"]),
        Phase::Narrow => fixed(&["Narrow to half", "Narrow", "Cast"]),
        Phase::Network(phase) => network_titles(phase, routine.batch()),
    };
    titles.dedup_by(|title, longer| title.chars().count() >= longer.chars().count());
    titles
}

fn network_titles(phase: NetworkPhase, batch: usize) -> Vec<String> {
    let (job, shorter) = match phase.job {
        NetworkJob::Build { run } => {
            let run = count(run);
            (format!("Build runs of {run}"), vec![format!("Runs of {run}"), run])
        }
        NetworkJob::Merge => ("Merge".into(), vec!["Merge".into(), "M".into()]),
        NetworkJob::Resort => ("Re-sort".into(), vec!["Re-sort".into(), "Sort".into(), "S".into()]),
    };
    let mut titles = Vec::new();
    if phase.is_second_pass {
        titles.push(format!("Second pass: {}", job.to_lowercase()));
    }
    if phase.keys_after < phase.keys_before {
        let dropping = if phase.job == NetworkJob::Merge { "discard" } else { "trim" };
        let change = format!("{} → {}", count(phase.keys_before), count(phase.keys_after));
        titles.push(format!("{job} and {dropping}: {change}{}", per_row(batch)));
        titles.push(format!("{}: {change}", shorter[0]));
    }
    titles.push(job);
    titles.extend(shorter);
    titles
}

pub fn variable_name(routine: &Routine, var: VarId) -> String {
    let variable = routine.variable(var);
    match variable.name {
        VariableName::Input => "input".into(),
        VariableName::Operand(place) => format!("input {}", place + 1),
        VariableName::Rearranged => "rearranged input".into(),
        VariableName::Broadcast => "broadcast values".into(),
        VariableName::Copy => "copy".into(),
        VariableName::Output => "output".into(),
        VariableName::Partials => "partials".into(),
        VariableName::StagePartials(stage) => format!("partials {}", stage + 1),
        VariableName::CastPartials => "cast partials".into(),
        VariableName::WorkerPartials => "workers' partials".into(),
        VariableName::Received => "received".into(),
        VariableName::ResultsToSend => "results to send".into(),
        VariableName::Lane(lane) => lane_name(lane).into(),
        VariableName::CastLane(lane) => format!("{} as {}", lane_name(lane), variable.element),
    }
}

fn lane_name(lane: Lane) -> &'static str {
    match lane {
        Lane::Keys => "keys",
        Lane::Values => "values",
        Lane::Indices => "indices",
    }
}

pub fn vertex_kind_name(kind: VertexKind) -> &'static str {
    match kind {
        VertexKind::Continuous => "continuous",
        VertexKind::General | VertexKind::ConvGeneral => "general",
        VertexKind::ScalarOutputs => "scalar-outputs",
        VertexKind::Strided => "strided",
        VertexKind::StridedOuter => "strided-outer",
        VertexKind::ConvSingleInput => "single-input",
        VertexKind::ConvFast => "fast",
        VertexKind::Cast => "cast",
        VertexKind::Map => "map",
        VertexKind::MapPlain => "element-wise",
        VertexKind::MapScalar => "scalar-broadcast",
        VertexKind::MapInner => "inner-broadcast",
        VertexKind::MapOuter => "outer-broadcast",
        VertexKind::Fill => "fill",
    }
}
