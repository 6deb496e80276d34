//! The finding of a program that has several groups, and the labels of their lanes.

use super::Caption;
use crate::core::index::{GroupIndex, StepNumber};
use crate::core::ipu::{Cycles, WORKERS};
use crate::core::program::{Member, PlannedCall, Program};
use crate::core::study::Study;
use crate::core::words::{self, capitalised, count, counted, excerpt, percent, plural};
use crate::present::explain::{
    JumpLink, Starved, Text, apart_briefly, calls_headline, choose_group, group_labels, group_name,
    text,
};
use itertools::Itertools;
use std::cmp::Reverse;

pub const WORKERS_HEAD: &str = "workers, at most";
pub const WORKERS_SHORT: &str = "workers";
pub const TOTAL_HEAD: &str = "cycles in all";
pub const WAITS: &str = "done, and waiting";

/// What costs most, and why.
pub fn caption(study: &Study, starved: Option<Starved>) -> Caption {
    let program = &study.program;
    if let Some(starved) = starved {
        return starving(study, starved);
    }
    if let [_] = program.calls[..] {
        let why = "Reductions merge if they have the same operation, types, scale and number of \
                   values per output. The groups then run side by side, in the same steps.";
        return Caption { headline: calls_headline(study), why: why.into() };
    }
    let cycles = |call: &PlannedCall| study.cost.cycles_of(call.steps.clone());
    let calls = plural(program.calls.len(), "call");
    let why = format!("The {calls} run one after another, each with its own steps and syncs.");
    let costliest = program.calls.iter().min_by_key(|call| Reverse(cycles(call)));
    let headline = match costliest.filter(|_| !program.calls.iter().map(cycles).all_equal()) {
        None => format!("All {calls} take the same time"),
        Some(call) => {
            let share = percent(cycles(call).0, study.cost.cycles().0);
            let primitive = program.group(call.groups.start).members[0].primitive;
            let index = study.expansion.position(primitive).call;
            let label = excerpt(&study.expansion.workload.call_label(index));
            format!("The slowest call, {label}, takes {share} of the time")
        }
    };
    Caption { headline, why: why.into() }
}

fn starving(study: &Study, starved: Starved) -> Caption {
    const IN_WORDS: [&str; WORKERS] = ["no", "one", "two", "three", "four", "five"];
    let program = &study.program;
    let group = program.group(starved.group.index);
    let largest = |members: &[Member]| members.iter().map(|it| it.input.range().len()).max();
    let is_largest = program
        .groups_of(group.call)
        .all(|(_, other)| largest(&other.members) <= largest(&group.members));
    let subject = match group.members.len() {
        _ if !is_largest => capitalised(&group_name(program, starved.group.index)) + " gets",
        1 => format!("The largest {} gets", nouns(&group.members).0),
        _ => format!("The largest {} get", nouns(&group.members).1),
    };
    let workers = starved.group.workers;
    let noun = if workers == 1 { "worker" } else { "workers" };
    let link =
        |index| JumpLink { label: group_name(program, index), jump: choose_group(program, index) };
    let why: Text = text![
        "PopLibs gives out a tile's six workers (threads) by how many tensors a group has, not by \
         their size, so all wait for ",
        link(starved.group.index),
        "."
    ];
    Caption { headline: format!("{subject} {} {noun} of six", IN_WORDS[workers]), why }
}

/// What one of some members' inputs is called, and what several are.
fn nouns(members: &[Member]) -> (&'static str, &'static str) {
    match members.iter().map(|member| member.input.alone.shape.len()).all_equal_value() {
        Ok(1) => ("vector", "vectors"),
        Ok(2) => ("matrix", "matrices"),
        _ => ("tensor", "tensors"),
    }
}

pub fn name(study: &Study) -> String {
    match study.program.calls.len() {
        1 => {
            let operations = plural(study.expansion.workload.operation_count(), "reduction");
            format!("{operations} in {}", plural(study.program.groups.len(), "group"))
        }
        calls => plural(calls, "call"),
    }
}

pub fn how_to_read(study: &Study) -> &'static str {
    if study.program.groups.len() > study.program.calls.len() {
        "time runs to the right; groups take turns on a tile, so a step outlasts its longest bar"
    } else {
        "time runs to the right; a bar is how long a call's slowest tile works"
    }
}

/// A lane's first line, from the fullest form to the shortest.
pub fn lane_title(study: &Study, index: GroupIndex) -> Vec<String> {
    let name = capitalised(&group_name(&study.program, index));
    let group = study.program.group(index);
    let values = plural(group.plan().inputs[0].elements(), "value");
    let (one, many) = nouns(&group.members);
    let mut forms = Vec::new();
    if group.members.len() > 1 || group.plan().grouping.is_some() {
        let tensors = counted(group.members.len(), one, many);
        forms.extend([format!("{name}: {tensors}, {values}"), format!("{name}: {tensors}")]);
    } else {
        forms.extend(group_labels(study, index).iter().map(|label| format!("{name}: {label}")));
    }
    forms.push(name);
    forms
}

pub fn lane_tip(study: &Study, index: GroupIndex) -> String {
    let label = group_labels(study, index).swap_remove(0);
    match apart_briefly(&study.program, index) {
        Some(apart) => format!("{label}; {apart}"),
        None => label,
    }
}

/// What a lane's second line calls one of its members, and that member's tip.
pub fn member(study: &Study, group: GroupIndex, member: &Member) -> (String, String) {
    let shape = words::shape(&member.input.alone.shape);
    let workload = &study.expansion.workload;
    let label = study.expansion.operation(member.primitive).label(workload);
    let tensor = member.reads[0];
    let tip = format!("{label}, {shape}");
    let group = study.program.group(group);
    let name = match group.members.len() {
        1 if group.plan().grouping.is_none() => shape,
        _ if workload.readers(tensor).count() > 1 => excerpt(&label),
        _ => excerpt(&workload.tensor_label(tensor)),
    };
    (name, tip)
}

pub fn more_members(members: usize) -> String {
    format!("+{}", count(members))
}

pub fn workers(workers: usize) -> String {
    format!("{workers} of {WORKERS}")
}

/// The words in a bar, from the fullest form to the shortest.
pub fn bar(is_exchange: bool, cycles: Cycles) -> Vec<String> {
    let verb = if is_exchange { "sends" } else { "computes" };
    vec![format!("{verb} for ≈{cycles}"), format!("≈{cycles}")]
}

pub fn bar_tip(step: StepNumber, own: Cycles, whole: Cycles) -> String {
    format!("Step {step}: ≈{own} of the step's ≈{}", count(whole.0))
}

pub fn lanes_above(lanes: usize) -> String {
    format!("↑ {} more", count(lanes))
}

pub fn lanes_below(lanes: usize) -> String {
    format!("↓ {} more", count(lanes))
}

/// What follows a group's name above a view of that group alone.
pub fn drawn_alone(study: &Study, index: GroupIndex) -> String {
    let labels = group_labels(study, index);
    if study.runs_alone(index) {
        return excerpt(&labels[0]);
    }
    let share = study.program.group(index).plan().grouping.and_then(|it| it.share.workers());
    let workers = share.map(|share| format!(", on {} workers", workers(share))).unwrap_or_default();
    format!("{}{workers}; drawn as if it ran alone", excerpt(&labels[0]))
}

/// The links to the groups before and after one, of those that there are.
pub fn neighbours(program: &Program, index: GroupIndex) -> Vec<JumpLink> {
    let previous = index.0.checked_sub(1).map(|before| ("previous", GroupIndex(before)));
    let next = (index.0 + 1 < program.groups.len()).then(|| ("next", index + 1));
    let link = |(label, other): (&str, _)| JumpLink {
        label: label.into(),
        jump: choose_group(program, other),
    };
    previous.into_iter().chain(next).map(link).collect()
}
