//! What the plans of layers and element-wise steps teach.

use super::finding::Finding;
use crate::core::index::StepNumber;
use crate::core::ipu::Cycles;
use crate::core::program::{Goal, StepReason};
use crate::core::scenario::{Call, Operation, Rules};
use crate::core::study::{GroupStudy, Study};
use crate::core::words::plural;
use crate::present::advise::search::judge;
use crate::present::explain::Jump;

/// A norm rotates the tiles of its statistics, even where a whole row lies on one tile.
pub fn statistics_moved_away(study: &Study) -> Option<Finding> {
    let is_norm =
        |operation: &Operation| matches!(operation, Operation::Layer(it) if it.kind.is_norm());
    let (norm, _) = study.workload.operations().find(|(_, operation)| is_norm(operation))?;
    let groups: Vec<_> = study.program.groups_for(norm).map(|index| study.group(index)).collect();
    let rotation = groups.iter().find_map(|group| group.operation().output_mapping()?.offset);
    let rotation = rotation.filter(|&tiles| tiles > 0)?;
    let mut steps: Vec<_> =
        groups.iter().flat_map(|group| steps_that_move_results(group)).collect();
    steps.sort();
    steps.dedup();
    let cycles: Cycles = steps.iter().map(|&step| study.cost.cycles_of(step..step + 1)).sum();
    let which = match study.workload.operation_count() {
        1 => String::new(),
        _ => format!(" of {}", study.workload.tensor_label(study.workload.operation(norm).input())),
    };
    let text = format!(
        "The norm{which} keeps its statistics {} along from the values that they describe. Sending them \
         there and back takes ≈{cycles}.",
        plural(rotation, "tile")
    );
    Some(Finding {
        kind: "statistics moved away".into(),
        text: text.into(),
        cycles: Some(cycles),
        culprit: Jump::step(*steps.first()?).choosing(norm),
    })
}

/// The exchanges in which a reduction delivers its result, or a map fetches one.
fn steps_that_move_results(group: &GroupStudy) -> Vec<StepNumber> {
    let routine = &group.routine;
    let moves_results = |reason| match routine.goal {
        Goal::Map(_) => matches!(reason, StepReason::Fetch(_) | StepReason::CopyBetweenTiles),
        _ => reason == StepReason::Deliver,
    };
    let steps = routine.steps.iter().filter(|step| moves_results(step.reason));
    steps.map(|step| step.number).collect()
}

/// PopLibs' broadcasting vertices take the small input second, so `m * x` gets a slower one.
pub fn small_input_first(study: &Study) -> Option<Finding> {
    let workload = &study.workload;
    let candidates = workload.operations().filter_map(|(index, operation)| {
        let Operation::Map(map) = operation else { return None };
        Some((index, map.with_broadcast_second(workload.as_ref())?))
    });
    let (operation, swapped) = candidates.max_by_key(|(index, _)| study.cycles_of(*index))?;
    // Only the map itself is planned again, because findings are made for every picture.
    let mut alone = workload.alone(operation);
    let before = judge(alone.clone())?.cycles;
    let Call::Map(map) = &alone.calls[0] else { return None };
    alone.calls[0] = Call::Map(map.with_broadcast_second(&alone)?);
    let saved = before.beyond(judge(alone)?.cycles);
    let text = format!(
        "{} takes ≈{}. PopLibs has fast vertices only for a broadcast input that comes second: \
         planned on its own, {} saves ≈{saved}.",
        workload.operation_label(operation),
        study.cycles_of(operation),
        swapped.label(workload.as_ref())
    );
    Some(Finding {
        kind: "broadcast input first".into(),
        text: text.into(),
        cycles: Some(saved),
        culprit: Jump::choose(operation),
    })
}
