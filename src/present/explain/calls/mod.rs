//! Several operations: what their groups are called, and why `reduceMany` made those.

mod merging;
mod starved;
mod tables;

pub use merging::{apart_briefly, grouping};
pub use starved::Starved;
pub use tables::{group_table, result_list};

use super::{Jump, JumpLink, Text, text};
use crate::core::index::{GroupIndex, SeenIndex};
use crate::core::layout::shape::position;
use crate::core::program::{Member, Program};
use crate::core::scenario::{Expansion, Side};
use crate::core::study::{GroupStudy, Study};
use crate::core::words::{count, counted, plural};
use itertools::Itertools;

/// What a group does, from the fullest form to the shortest: `square_add of w1, w2`.
pub fn group_labels(study: &Study, group: GroupIndex) -> Vec<String> {
    let group = study.program.group(group);
    if group.plan().is_only_a_copy() {
        let tensor = study.expansion.workload.tensor_label(group.members[0].reads[0]);
        return vec![format!("copy of {tensor}"), tensor];
    }
    member_labels(&study.expansion, &group.members)
}

fn member_labels(expansion: &Expansion, members: &[Member]) -> Vec<String> {
    const NAMED: usize = 3;
    let workload = &expansion.workload;
    let first = expansion.operation(members[0].primitive);
    let (Some(reduce), [_, _, ..]) = (first.reduce(), members) else {
        return vec![first.label(workload), workload.tensor_label(members[0].reads[0])];
    };
    let op_of = |member: &Member| Some(expansion.operation(member.primitive).reduce()?.op);
    let are_alike = members.iter().map(op_of).all_equal();
    let op = if are_alike { reduce.op.name() } else { reduce.op.planned().name() };
    let tensors = members.iter().map(|member| workload.tensor_label(member.reads[0]));
    let mut names = tensors.take(NAMED).join(", ");
    if members.len() > NAMED {
        names += &format!(" and {} more", count(members.len() - NAMED));
    }
    let tensors = plural(members.len(), "tensor");
    vec![format!("{op} of {names}"), format!("{op} of {tensors}"), tensors]
}

/// `group 2`, or `call 2` where a call is not `reduceMany`.
pub fn group_name(program: &Program, group: GroupIndex) -> String {
    let call = program.group(group).call;
    if !program.call(call).plan.is_many() {
        return format!("call {}", call + 1);
    }
    let number = number_in_call(program, group);
    match program.calls.len() {
        1 => format!("group {number}"),
        _ => format!("call {}, group {number}", call + 1),
    }
}

/// A group's number among those of its call, counted from 1.
fn number_in_call(program: &Program, group: GroupIndex) -> usize {
    program.group(group).place + 1
}

/// The jump that chooses a group's first operation.
pub fn choose_group(program: &Program, group: GroupIndex) -> Jump {
    let own = program.group(group);
    let operation = own.members[0].operation;
    // A layer has several calls, and only the step tells which of them is meant.
    let is_one_call = program.groups_for(operation).all(|it| program.group(it).call == own.call);
    let step = own.steps.first().copied().filter(|_| !is_one_call);
    Jump { step, ..Jump::choose(operation) }
}

/// A group's name and what it does, which chooses it.
pub fn group_link(study: &Study, group: GroupIndex) -> Text {
    let jump = choose_group(&study.program, group);
    text![
        JumpLink { label: group_name(&study.program, group), jump },
        format!(" ({})", group_labels(study, group)[0])
    ]
}

/// Something that is said of one group, with that group's name if there are others.
pub fn about_part(part: &GroupStudy, words: Text) -> Text {
    if part.expansion.workload.is_single() {
        return words;
    }
    let label = member_labels(&part.expansion, &part.routine.members).remove(0);
    text!["In ", JumpLink { label, jump: Jump::choose(part.first_operation()) }, ": ", words]
}

/// An element of a part's first input or output: `[3, 5]`, or among several tensors `w[3, 5]`.
pub fn element_name(part: &GroupStudy, side: Side, element: SeenIndex) -> String {
    let member = part.routine.member_holding(side, element);
    let section = member.section(side);
    let place = position(&section.alone.shape, element.0 - section.first.0);
    let workload = &part.expansion.workload;
    let label = || part.expansion.operation(member.primitive).label(workload);
    match (side, member.writes.first().copied().flatten()) {
        _ if workload.is_single() => place,
        (Side::Input, _) => workload.tensor_label(member.reads[0]) + &place,
        (Side::Output, Some(result)) => workload.tensor_label(result) + &place,
        (Side::Output, None) if section.alone.shape.is_empty() => label(),
        (Side::Output, None) => format!("{place} of {}", label()),
    }
}

/// What the calls come to, in a line.
pub fn calls_headline(study: &Study) -> String {
    let program = &study.program;
    let sets = plural(program.compute_sets(), "compute set");
    let is_one_many = program.calls.len() == 1 && program.calls[0].plan.is_many();
    if !is_one_many {
        let run = counted(program.calls.len(), "call runs", "calls run one after another");
        return format!("{run}, in {sets}");
    }
    let operations = study.expansion.workload.operation_count();
    let reductions = plural(operations, "reduction");
    match program.groups.iter().filter(|group| group.plan().grouping.is_some()).count() {
        _ if operations == 1 => format!("{reductions} takes {sets}"),
        1 => format!("{reductions} merge into 1 group, which takes {sets}"),
        groups if groups == operations => format!("{reductions} stay apart, and take {sets}"),
        groups => format!("{reductions} merge into {} groups, which take {sets}", count(groups)),
    }
}
