//! Several operations: what their groups are called, and why `reduceMany` made those.

mod merging;
mod starved;
mod tables;

pub use merging::{apart_briefly, grouping};
pub use starved::Starved;
pub use tables::{group_table, result_table};

use super::{Jump, JumpLink, Text, text};
use crate::core::index::{CallIndex, GroupIndex, SeenIndex};
use crate::core::layout::shape::position;
use crate::core::program::Schedule;
use crate::core::scenario::Side;
use crate::core::study::Study;
use crate::core::words::{self, count, counted, plural};
use itertools::Itertools;

/// What a group does, from the fullest form to the shortest: `square_add of w1, w2`.
pub fn group_labels(part: &Study) -> Vec<String> {
    const NAMED: usize = 3;
    let workload = &part.workload;
    let members = &part.routine.members;
    let (Some(reduce), [_, _, ..]) = (part.operation().reduce(), &members[..]) else {
        let operation = members[0].operation;
        let tensor = workload.tensor_label(workload.operation(operation).input());
        return vec![workload.operation_label(operation), tensor];
    };
    let are_alike = |op| {
        members
            .iter()
            .all(|it| workload.operation(it.operation).reduce().map(|it| it.op) == Some(op))
    };
    let op = if are_alike(reduce.op) { reduce.op.name() } else { reduce.op.planned().name() };
    let tensors =
        members.iter().map(|it| workload.tensor_label(workload.operation(it.operation).input()));
    let mut names = tensors.take(NAMED).join(", ");
    if members.len() > NAMED {
        names += &format!(" and {} more", count(members.len() - NAMED));
    }
    let tensors = plural(members.len(), "tensor");
    vec![format!("{op} of {names}"), format!("{op} of {tensors}"), tensors]
}

/// `group 2`, or `call 2` where a call is not `reduceMany`.
pub fn group_name(schedule: &Schedule, group: GroupIndex) -> String {
    let call = schedule.group(group).call;
    if schedule.group(group).grouping.is_none() {
        return format!("call {}", call + 1);
    }
    let number = number_in_call(schedule, group);
    match schedule.calls.len() {
        1 => format!("group {number}"),
        _ => format!("call {}, group {number}", call + 1),
    }
}

/// Counted from 1.
fn number_in_call(schedule: &Schedule, group: GroupIndex) -> usize {
    group.0 - schedule.calls[schedule.group(group).call.0].groups.start.0 + 1
}

/// A group's name and what it does, which chooses it.
pub fn group_link(study: &Study, schedule: &Schedule, group: GroupIndex) -> Text {
    let part = &study.groups[group.0];
    let jump = Jump::choose(part.routine.members[0].operation);
    text![
        JumpLink { label: group_name(schedule, group), jump },
        format!(" ({})", group_labels(part)[0])
    ]
}

/// Something that is said of one part of a study, with that part's name if there are others.
pub fn about_part(part: &Study, words: Text) -> Text {
    if part.workload.is_single() {
        return words;
    }
    let jump = Jump::choose(part.routine.members[0].operation);
    text!["In ", JumpLink { label: group_labels(part).remove(0), jump }, ": ", words]
}

/// An element of a part's first input or output: `[3, 5]`, or among several tensors `w[3, 5]`.
pub fn element_name(part: &Study, side: Side, element: SeenIndex) -> String {
    let member = part.routine.member_holding(side, element);
    let section = member.section(side);
    let place = position(&section.alone.shape, element.0 - section.first.0);
    let workload = &part.workload;
    match side {
        _ if workload.is_single() => place,
        Side::Input => workload.tensor_label(workload.operation(member.operation).input()) + &place,
        Side::Output if section.alone.shape.is_empty() => {
            workload.operation_label(member.operation)
        }
        Side::Output => format!("{place} of {}", workload.operation_label(member.operation)),
    }
}

/// What the calls come to, in a line.
pub fn schedule_headline(study: &Study, schedule: &Schedule) -> String {
    let sets = plural(schedule.compute_sets(), "compute set");
    let is_one_many = schedule.calls.len() == 1 && schedule.groups[0].grouping.is_some();
    if !is_one_many {
        let run = counted(schedule.calls.len(), "call runs", "calls run one after another");
        return format!("{run}, in {sets}");
    }
    let operations = study.workload.operation_count();
    let reductions = plural(operations, "reduction");
    match schedule.groups.len() {
        _ if operations == 1 => format!("{reductions} takes {sets}"),
        1 => format!("{reductions} merge into 1 group, which takes {sets}"),
        groups if groups == operations => format!("{reductions} stay apart, and take {sets}"),
        groups => format!("{reductions} merge into {} groups, which take {sets}", count(groups)),
    }
}

/// Titles for a stage of the whole, from the fullest to the shortest.
pub(super) fn stage_titles(
    schedule: &Schedule,
    call: CallIndex,
    compute_set: Option<usize>,
) -> Vec<String> {
    let call = words::count(call + 1);
    match (compute_set, schedule.calls.len()) {
        (None, _) => vec![format!("Call {call}"), call],
        (Some(set), 1) => vec![format!("Compute set {set}"), format!("Set {set}"), count(set)],
        (Some(set), _) => vec![
            format!("Call {call}, compute set {set}"),
            format!("Call {call}, set {set}"),
            format!("{call}.{set}"),
        ],
    }
}
