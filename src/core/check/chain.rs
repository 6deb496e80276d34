//! What a program's routines need of each other: each must find its inputs finished, still there,
//! and lying where it expects them.

use super::{Flaw, Violation};
use crate::core::index::{StepNumber, TensorIndex};
use crate::core::layout::TensorLayout;
use crate::core::program::{Goal, Group, Program, VariableName};
use std::collections::BTreeMap;
use std::rc::Rc;

/// A tensor that is in memory.
struct Present<'a> {
    /// Where it may be read: as it was made, or in any copy of it.
    layouts: Vec<&'a Rc<TensorLayout>>,
    /// The step that finishes it.
    made_by: StepNumber,
}

pub fn check(program: &Program) -> Result<(), Flaw> {
    let given = program.given.iter().map(|(&index, tensor)| {
        (index, Present { layouts: vec![&tensor.layout], made_by: StepNumber::START })
    });
    let mut present: BTreeMap<TensorIndex, Present> = given.collect();
    for group in &program.groups {
        check_reads(program, group, &present)?;
        let plan = group.plan();
        let reads = &group.members[0].reads;
        for (tensor, port) in reads.iter().zip(&plan.inputs) {
            let copies = plan.relocations.iter().filter(|it| it.original.var == port.var);
            let lasts = |name| name == VariableName::Copy || plan.is_only_a_copy();
            for copy in copies.map(|it| &it.copy).filter(|it| lasts(plan.variable(it).name)) {
                present.entry(*tensor).and_modify(|it| it.layouts.push(&copy.layout));
            }
        }
        if matches!(&plan.goal, Goal::Map(map) if map.in_place) {
            present.remove(&reads[0]);
        }
        let made_by = group.steps.last().copied().unwrap_or_default();
        for member in &group.members {
            let lanes = std::iter::once(&member.output.alone).chain(&plan.outputs[1..]);
            for (tensor, port) in member.writes.iter().zip(lanes) {
                present.extend(
                    tensor.map(|it| (it, Present { layouts: vec![&port.layout], made_by })),
                );
            }
        }
    }
    Ok(())
}

fn check_reads(
    program: &Program,
    group: &Group,
    present: &BTreeMap<TensorIndex, Present>,
) -> Result<(), Flaw> {
    let step = group.steps.first().copied().unwrap_or(program.call(group.call).steps.start);
    for member in &group.members {
        let ports = std::iter::once(&member.input.alone).chain(&group.plan().inputs[1..]);
        for (&tensor, port) in member.reads.iter().zip(ports) {
            let lies_alike =
                |it: &&Rc<TensorLayout>| it.mapping == port.mapping && it.view == port.view;
            let is_ready = |it: &Present| it.made_by < step && it.layouts.iter().any(lies_alike);
            if !present.get(&tensor).is_some_and(is_ready) {
                return Err(Flaw { step, mistake: Violation::MissingInput(tensor) });
            }
        }
    }
    Ok(())
}
