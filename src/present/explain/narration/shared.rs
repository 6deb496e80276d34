//! The steps of a whole schedule, in which several groups may have work.

use super::{Narration, duration};
use crate::core::cost::StepCost;
use crate::core::index::{GroupIndex, OperationIndex, StepNumber};
use crate::core::ipu::Cycles;
use crate::core::program::{Schedule, SharedStep};
use crate::core::study::Study;
use crate::core::words::{capitalised, count, counted, plural};
use crate::present::explain::calls::{group_labels, group_link, group_name, schedule_headline};
use crate::present::explain::phrases::tiles_do;
use crate::present::explain::{Text, stage_title, text};
use itertools::Itertools;
use std::cmp::Reverse;

/// The most groups whose own parts are told.
const TOLD_GROUPS: usize = 6;

pub fn narrate(study: &Study, schedule: &Schedule, number: StepNumber) -> Narration {
    let routine = &study.routine;
    let (Some(step), Some(shared), Some(cost)) =
        (routine.step(number), schedule.step(number), study.cost.step(number))
    else {
        return start(study, schedule);
    };
    let stage = stage_title(routine, step.stage);
    if let [only] = shared.groups[..] {
        let own = super::narrate(&study.groups[only.0], number);
        let what = format!("{}: {}", capitalised(&name_and_label(study, schedule, only)), own.what);
        return Narration { stage: format!("{stage}: {}", own.stage), what, ..own };
    }
    let is_exchange = step.action.is_exchange();
    let own_part = |&group: &GroupIndex| {
        let own = super::narrate(&study.groups[group.0], number);
        text!["In ", group_link(study, schedule, group), ", ", own.what]
    };
    // The caption has room for only the first, which should be the one that sets the pace.
    let slowest_first =
        shared.groups.iter().sorted_by_key(|&&it| Reverse(longest(study, it, number)));
    let mut why: Vec<Text> = slowest_first.take(TOLD_GROUPS).map(own_part).collect();
    if let untold @ 1.. = shared.groups.len().saturating_sub(TOLD_GROUPS) {
        why.push(
            format!("{} work here too.", counted(untold, "more group has", "more groups have"))
                .into(),
        );
    }
    Narration {
        stage,
        heading: if is_exchange { "Exchange" } else { "Compute" }.into(),
        what: together(study, schedule, shared, number, cost),
        why,
        cost: text!["Together: ", duration(routine, cost)],
        slowest: (cost.tiles_busy() > 0).then_some(cost.slowest),
    }
}

/// A step as one operation's group sees it, for the views that show only that group.
pub fn narrate_for(study: &Study, operation: OperationIndex, number: StepNumber) -> Narration {
    let whole = super::narrate(study, number);
    let Some(schedule) = study.routine.schedule() else { return whole };
    let group = study.group_of(operation);
    let part = &study.groups[group.0];
    let name = capitalised(&group_name(schedule, group));
    let own = super::narrate(part, number);
    let Some(shared) = schedule.step(number) else {
        return Narration { what: format!("{name}: {}", own.what), ..whole };
    };
    if !shared.groups.contains(&group) {
        let state = match part.routine.latest_step(number) {
            _ if number > part.last_step() => "has finished",
            StepNumber::START => "has not begun",
            _ => "waits",
        };
        return Narration { what: format!("{name} {state}. {}", whole.what), ..whole };
    }
    let company = match shared.groups.len() - 1 {
        0 => String::new(),
        others => {
            format!(" {} this step.", counted(others, "other group shares", "other groups share"))
        }
    };
    Narration { what: format!("{name}: {}{company}", own.what), why: own.why, ..whole }
}

fn name_and_label(study: &Study, schedule: &Schedule, group: GroupIndex) -> String {
    format!("{} ({})", group_name(schedule, group), group_labels(&study.groups[group.0])[0])
}

/// How long a group's slowest tile would take over its own part of a step.
fn longest(study: &Study, group: GroupIndex, number: StepNumber) -> Cycles {
    study.groups[group.0].cost.step(number).map(|own| own.busy(own.slowest)).unwrap_or_default()
}

fn together(
    study: &Study,
    schedule: &Schedule,
    shared: &SharedStep,
    number: StepNumber,
    cost: &StepCost,
) -> String {
    let groups = plural(shared.groups.len(), "group");
    let longest = |group: &GroupIndex| longest(study, *group, number);
    let slowest = shared.groups.iter().rev().max_by_key(|group| longest(group));
    let leader = match slowest {
        Some(slowest) if shared.groups.iter().any(|other| longest(other) < longest(slowest)) => {
            format!(" None takes longer than {}.", name_and_label(study, schedule, *slowest))
        }
        _ => String::new(),
    };
    if cost.traffic.messages > 0 {
        let send = tiles_do(cost.traffic.senders(), "send");
        return format!("{groups} share one exchange: {send} {}.{leader}", cost.traffic.total);
    }
    let all_stats =
        study.routine.step(number).into_iter().flat_map(|step| step.action.vertex_stats());
    let vertices = counted(all_stats.map(|stats| stats.count).sum::<usize>(), "vertex", "vertices");
    let run = tiles_do(cost.tiles_busy(), "run");
    format!("{groups} share compute set {}: {run} {vertices}.{leader}", count(shared.compute_set))
}

fn start(study: &Study, schedule: &Schedule) -> Narration {
    let tensors = &study.workload.tensors;
    let values: u64 = tensors.iter().map(|tensor| tensor.elements() as u64).sum();
    let hold = counted(tensors.len(), "tensor holds", "tensors hold");
    let making_indices = if study.cost.indices.0 > 0 { " and make the indices" } else { "" };
    Narration {
        stage: "Before the first step".into(),
        heading: "Start".into(),
        what: format!(
            "{hold} {}. {}.",
            plural(values, "value"),
            schedule_headline(study, schedule)
        ),
        why: Vec::new(),
        cost: format!("≈{} to start the program{making_indices}, paid once", study.cost.start_up())
            .into(),
        slowest: None,
    }
}
