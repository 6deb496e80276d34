//! What the plans of layers and element-wise steps teach.

use super::finding::Finding;
use crate::core::index::{OperationIndex, StepNumber};
use crate::core::ipu::{Cycles, Function};
use crate::core::program::{Goal, StepReason};
use crate::core::scenario::{Argument, Call, Map, Operation};
use crate::core::study::{GroupStudy, Study};
use crate::core::words::plural;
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
    let text = format!(
        "The norm keeps its statistics {} along from the values that they describe. Sending them \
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
    let (operation, swapped) =
        workload.operations().find_map(|(index, _)| Some((index, swapped(study, index)?)))?;
    let mut other = workload.without_values();
    *other.call_of_mut(operation) = Call::Map(swapped);
    let label = other.operation_label(operation);
    let other = Study::plan(other).ok()?;
    let [now, then] = [study, &other].map(|it| it.cycles_of(operation));
    let text = format!(
        "{} takes ≈{now}, but {label} would take ≈{then}. PopLibs has fast vertices only for a \
         broadcast input that comes second.",
        workload.operation_label(operation)
    );
    Some(Finding {
        kind: "broadcast input first".into(),
        text: text.into(),
        cycles: Some(now.beyond(then)),
        culprit: Jump::choose(operation),
    })
}

/// A sum or a product whose first input is the smaller, with its inputs the other way round.
fn swapped(study: &Study, operation: OperationIndex) -> Option<Map> {
    let workload = &study.workload;
    let Operation::Map(map) = workload.operation(operation) else { return None };
    let second = map.second_tensor()?;
    let is_smaller = workload[map.first].elements() < workload[second].elements();
    (map.function.commutes() && is_smaller && !map.in_place).then(|| Map {
        first: second,
        second: Some(Argument::Tensor(map.first)),
        ..map.clone()
    })
}
