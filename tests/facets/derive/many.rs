//! The facets of `popops::reduceMany`.

use super::{reduce, seen_mapping};
use json::{Value, json};
use tilescope::internals::index::{GroupIndex, StepNumber};
use tilescope::internals::program::{ComputeSet, Goal, Group, Phase, Program, StepReason};
use tilescope::internals::study::Study;

pub fn facets(study: &Study) -> Value {
    let program = &study.program;
    let output = |(operation, _)| {
        let port = &study.member(operation).output.alone;
        json!({"shape": port.shape, "mapping": seen_mapping(port)})
    };
    let compute_sets =
        StepNumber::each(program.all_steps()).filter_map(|it| compute_set(program, it));
    json!({
        "groups": program.groups.iter().map(group).collect::<Value>(),
        "reductions": study.groups().map(|it| reduce::facets(&it.routine)).collect::<Value>(),
        "compute_sets": compute_sets.collect::<Value>(),
        "outputs": study.workload.operations().map(output).collect::<Value>(),
    })
}

fn group(group: &Group) -> Value {
    let plan = group.plan();
    let (Goal::Fold(fold), Some(grouping)) = (&plan.goal, plan.grouping) else {
        return Value::Null;
    };
    json!({
        "members": group.members.iter().map(|member| member.operation.0).collect::<Value>(),
        "rows": grouping.key.rows,
        "columns": fold.matrix.columns,
        "workers": grouping.share.workers().unwrap_or(0),
    })
}

/// `None` for an exchange.
fn compute_set(program: &Program, number: StepNumber) -> Option<Value> {
    let entry = |group: GroupIndex| {
        let routine = program.routine(group);
        let step = routine.step(number).filter(|step| !step.action.is_exchange())?;
        let name = match (routine.stage(step.stage).phase, step.reason) {
            (Phase::Map, _) => json!("map"),
            (Phase::Fill, _) => json!("fill"),
            (_, StepReason::Cast) => json!("cast"),
            (_, reason) => json!(u8::from(reason == StepReason::Run(ComputeSet::Second))),
        };
        Some(json!({"group": group, "stage": step.stage, "step": name}))
    };
    program.groups_at(number).map(entry).collect()
}
