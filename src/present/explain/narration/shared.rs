//! The steps of a whole program, in which several groups may have work.

use super::{Narration, duration, narrate_group};
use crate::core::cost::StepCost;
use crate::core::index::{GroupIndex, OperationIndex, StepNumber};
use crate::core::ipu::Cycles;
use crate::core::study::Study;
use crate::core::words::{capitalised, count, counted, plural};
use crate::present::explain::calls::{calls_headline, group_labels, group_link, group_name};
use crate::present::explain::periods::title_at;
use crate::present::explain::phrases::tiles_do;
use crate::present::explain::{Text, text};
use itertools::Itertools;
use std::cmp::Reverse;

/// The most groups whose own parts are told.
const TOLD_GROUPS: usize = 6;

pub fn narrate(study: &Study, number: StepNumber) -> Narration {
    if let Some(only) = study.only_group() {
        return narrate_group(only, number);
    }
    let program = &study.program;
    let (Some(stage), Some(cost)) = (title_at(study, number), study.cost.step(number)) else {
        return start(study);
    };
    let groups = program.groups_at(number).collect_vec();
    if let [only] = groups[..] {
        let own = narrate_group(&study.group(only), number);
        let what = format!("{}: {}", capitalised(&name_and_label(study, only)), own.what);
        return Narration { stage: format!("{stage}: {}", own.stage), what, ..own };
    }
    let own_part = |&group: &GroupIndex| {
        let own = narrate_group(&study.group(group), number);
        text!["In ", group_link(study, group), ", ", own.what]
    };
    // The caption has room for only the first, which should be the one that sets the pace.
    let slowest_first =
        groups.iter().sorted_by_cached_key(|&&it| Reverse(longest(study, it, number)));
    let mut why: Vec<Text> = slowest_first.take(TOLD_GROUPS).map(own_part).collect();
    if let untold @ 1.. = groups.len().saturating_sub(TOLD_GROUPS) {
        why.push(
            format!("{} work here too.", counted(untold, "more group has", "more groups have"))
                .into(),
        );
    }
    Narration {
        stage,
        heading: if cost.is_exchange { "Exchange" } else { "Compute" }.into(),
        what: together(study, &groups, number, cost),
        why,
        cost: text!["Together: ", duration(program.target, cost)],
        slowest: (cost.tiles_busy() > 0).then_some(cost.slowest),
    }
}

/// A step as one operation's group sees it, for the views that show only that group. In a chain
/// those views follow whichever call is running.
pub fn narrate_for(study: &Study, operation: OperationIndex, number: StepNumber) -> Narration {
    let whole = narrate(study, number);
    if study.only_group().is_some() || study.is_chain {
        return whole;
    }
    let group = study.group_of(operation);
    let part = study.group(group);
    let name = capitalised(&group_name(&study.program, group));
    let own = narrate_group(&part, number);
    let Some(shared) = study.program.step(number) else {
        return Narration { what: format!("{name}: {}", own.what), ..whole };
    };
    if part.routine.step(number).is_none() {
        let state = match part.routine.latest_step(number) {
            _ if number > part.last_step() => "has finished",
            StepNumber::START => "has not begun",
            _ => "waits",
        };
        return Narration { what: format!("{name} {state}. {}", whole.what), ..whole };
    }
    let sharing = match shared.groups.len() - 1 {
        0 => String::new(),
        others => {
            format!(" {} this step.", counted(others, "other group shares", "other groups share"))
        }
    };
    Narration { what: format!("{name}: {}{sharing}", own.what), why: own.why, ..whole }
}

fn name_and_label(study: &Study, group: GroupIndex) -> String {
    format!("{} ({})", group_name(&study.program, group), group_labels(study, group)[0])
}

/// How long a group's slowest tile would take over its own part of a step.
fn longest(study: &Study, group: GroupIndex, number: StepNumber) -> Cycles {
    study.group_cost(group).step(number).map(|own| own.busy(own.slowest)).unwrap_or_default()
}

fn together(study: &Study, sharing: &[GroupIndex], number: StepNumber, cost: &StepCost) -> String {
    let groups = plural(sharing.len(), "group");
    let longest = |group: &GroupIndex| longest(study, *group, number);
    let slowest = sharing.iter().rev().max_by_key(|group| longest(group));
    let leader = match slowest {
        Some(slowest) if sharing.iter().any(|other| longest(other) < longest(slowest)) => {
            format!(" None takes longer than {}.", name_and_label(study, *slowest))
        }
        _ => String::new(),
    };
    if cost.traffic.messages > 0 {
        let send = tiles_do(cost.traffic.senders(), "send");
        return format!("{groups} share one exchange: {send} {}.{leader}", cost.traffic.total);
    }
    let work = study.program.work_in(number);
    let all_stats = work.iter().flat_map(|step| step.action.vertex_stats());
    let compute_set = study.program.step(number).map_or(0, |step| step.compute_set);
    let vertices = counted(all_stats.map(|stats| stats.count).sum::<usize>(), "vertex", "vertices");
    let run = tiles_do(cost.tiles_busy(), "run");
    format!("{groups} share compute set {}: {run} {vertices}.{leader}", count(compute_set))
}

fn start(study: &Study) -> Narration {
    let tensors = study.workload.given_tensors().map(|(_, tensor)| tensor).collect_vec();
    let values: u64 = tensors.iter().map(|tensor| tensor.elements() as u64).sum();
    let hold = counted(tensors.len(), "tensor holds", "tensors hold");
    let making_indices = if study.cost.indices.0 > 0 { " and make the indices" } else { "" };
    Narration {
        stage: "Before the first step".into(),
        heading: "Start".into(),
        what: format!("{hold} {}. {}.", plural(values, "value"), calls_headline(study)),
        why: Vec::new(),
        cost: format!("≈{} to start the program{making_indices}, paid once", study.cost.start_up())
            .into(),
        slowest: None,
    }
}
