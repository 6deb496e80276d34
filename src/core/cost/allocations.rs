//! The variables that take up memory in a program, and the steps during which each does.

use crate::core::index::StepNumber;
use crate::core::program::{Call, Group, HeldTensor, Lane, Program, Role, Variable, VariableName};
use std::collections::HashMap;
use std::rc::Rc;

#[derive(Clone, Debug)]
pub struct Allocation {
    pub variable: Variable,
    /// The caller keeps it, so it takes up memory outside its live steps too.
    pub is_kept: bool,
}

/// Each tensor counts once, however many groups read it.
pub fn allocations(program: &Program) -> Vec<Allocation> {
    let mut ledger = Ledger { program, all: Vec::new(), holders: Vec::new() };
    let mut starts_by_layout = HashMap::new();
    for HeldTensor { element, layout, is_freed } in &program.tensors {
        let starts = starts_by_layout
            .entry(Rc::as_ptr(layout))
            .or_insert_with(|| Variable::starts_of(layout.mapping.sizes()));
        let variable = Variable {
            name: VariableName::Input,
            role: Role::Input,
            element: *element,
            live: StepNumber::START..=StepNumber::START,
            starts: starts.clone(),
        };
        ledger.holders.push(ledger.all.len());
        ledger.all.push(Allocation { variable, is_kept: !is_freed });
    }
    for group in &program.groups {
        ledger.add_group(group);
    }
    ledger.all
}

struct Ledger<'a> {
    program: &'a Program,
    all: Vec<Allocation>,
    /// For each tensor, the place in `all` of the variable that the next reader would find it in.
    holders: Vec<usize>,
}

impl Ledger<'_> {
    fn add_group(&mut self, group: &Group) {
        let call = self.program.call(group.call);
        let plan = group.plan();
        let reads = &group.members[0].reads;
        let operands = &plan.inputs[..reads.len()];
        for member in &group.members {
            for (tensor, port) in member.reads.iter().zip(operands) {
                let last_read = call.in_program(*plan.variable(port).live.end());
                let live = &mut self.all[self.holders[tensor.0]].variable.live;
                *live = *live.start()..=last_read.max(*live.end());
            }
        }
        for (var, variable) in plan.each_variable() {
            // An operand's variable is only the group's view of a tensor that is counted already.
            if operands.iter().any(|port| port.var == var) {
                continue;
            }
            let copied = plan.relocations.iter().find(|it| it.copy.var == var);
            let operand =
                copied.and_then(|it| operands.iter().position(|own| own.var == it.original.var));
            if let Some(place) = operand {
                self.holders[reads[place].0] = self.all.len();
            }
            let is_carried =
                variable.name == VariableName::Lane(Lane::Values) && variable.role == Role::Input;
            let is_kept = is_carried && !self.program.tensors[reads[0].0].is_freed;
            let variable = self.in_program(call, variable, operand.is_some());
            self.all.push(Allocation { variable, is_kept });
        }
    }

    /// A copy lasts until its last reader, and a result until the end.
    fn in_program(&self, call: &Call, own: &Variable, is_copy: bool) -> Variable {
        let mut first = call.in_program(*own.live.start());
        let mut last = call.in_program(*own.live.end());
        let is_first_call = call.steps.start == StepNumber::FIRST;
        if own.name == VariableName::Lane(Lane::Indices) && !is_first_call {
            // PopLibs makes them as the call begins.
            first = first.max(call.steps.start.min(last));
        }
        let role = if is_copy { Role::Received } else { own.role };
        if role == Role::Output {
            last = self.program.last_step();
        }
        Variable { live: first..=last, role, ..own.clone() }
    }
}
