//! The facets of `popops::reduceMany`.

use super::{reduce, seen_mapping};
use json::{Value, json};
use tilescope::internals::index::{GroupIndex, StepNumber};
use tilescope::internals::program::{
    ComputeSet, Goal, Group, Phase, Schedule, SharedStep, StepReason,
};
use tilescope::internals::scenario::Workload;

pub fn facets(workload: &Workload, schedule: &Schedule) -> Value {
    let output = |(operation, _)| {
        let group = schedule.group(schedule.group_of(operation).expect("it is in a group"));
        let port = &group.routine.member(operation).expect("it is a member").output.alone;
        json!({"shape": port.shape, "mapping": seen_mapping(port)})
    };
    let numbered = schedule.steps.iter().zip(1..);
    let compute_sets =
        numbered.filter_map(|(step, number)| compute_set(schedule, step, StepNumber(number)));
    json!({
        "groups": schedule.groups.iter().map(group).collect::<Value>(),
        "reductions": schedule.groups.iter().map(|it| reduce::facets(&it.routine)).collect::<Value>(),
        "compute_sets": compute_sets.collect::<Value>(),
        "outputs": workload.operations().map(output).collect::<Value>(),
    })
}

fn group(Group { routine, grouping, .. }: &Group) -> Value {
    let (Goal::Fold(fold), Some(grouping)) = (&routine.goal, grouping) else { return Value::Null };
    json!({
        "members": routine.members.iter().map(|member| member.operation.0).collect::<Value>(),
        "rows": grouping.key.rows,
        "columns": fold.matrix.columns,
        "workers": grouping.share.workers().unwrap_or(0),
    })
}

/// Nothing for an exchange.
fn compute_set(schedule: &Schedule, shared: &SharedStep, number: StepNumber) -> Option<Value> {
    let entry = |&group: &GroupIndex| {
        let routine = &schedule.group(group).routine;
        let step = routine.step(number).filter(|step| !step.action.is_exchange())?;
        let name = match (routine.stage(step.stage).phase, step.reason) {
            (Phase::Map, _) => json!("map"),
            (Phase::Fill, _) => json!("fill"),
            (_, StepReason::Cast) => json!("cast"),
            (_, reason) => json!(u8::from(reason == StepReason::Run(ComputeSet::Second))),
        };
        Some(json!({"group": group, "stage": step.stage, "step": name}))
    };
    shared.groups.iter().map(entry).collect()
}
