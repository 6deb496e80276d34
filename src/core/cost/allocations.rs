//! The variables that take up memory in a program, and the steps during which each does.

use crate::core::index::{StepNumber, TensorIndex};
use crate::core::program::{
    GivenTensor, Goal, Group, Lane, PlannedCall, Program, Role, Variable, VariableName,
};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

#[derive(Clone, Debug)]
pub struct Allocation {
    pub variable: Variable,
    /// The caller keeps it, so it takes up memory outside its live steps too.
    pub is_kept: bool,
}

/// Each tensor counts once, however many groups read it.
pub fn allocations(program: &Program) -> Vec<Allocation> {
    let members = program.groups.iter().flat_map(|group| &group.members);
    let read = members.flat_map(|member| member.reads.iter().copied()).collect();
    let temporary = program.given.iter().filter(|(_, tensor)| tensor.is_temporary);
    let temporary = temporary.map(|(&index, _)| index).collect();
    let mut ledger = Ledger { program, read, temporary, all: Vec::new(), holders: BTreeMap::new() };
    let mut starts_by_layout = HashMap::new();
    for (&index, GivenTensor { element, layout, is_freed, is_temporary }) in &program.given {
        let starts = starts_by_layout
            .entry(Rc::as_ptr(layout))
            .or_insert_with(|| Variable::starts_of(layout.mapping.sizes()));
        let first = if *is_temporary { StepNumber::NEVER } else { StepNumber::START };
        let variable = Variable {
            name: VariableName::Input,
            role: Role::Input,
            element: *element,
            live: first..=StepNumber::START,
            starts: starts.clone(),
        };
        ledger.holders.insert(index, ledger.all.len());
        ledger.all.push(Allocation { variable, is_kept: !is_freed });
    }
    for group in &program.groups {
        ledger.note_reads(group);
        ledger.add_variables(group);
    }
    ledger.all
}

struct Ledger<'a> {
    program: &'a Program,
    /// The tensors that any operation reads.
    read: BTreeSet<TensorIndex>,
    /// The temporary tensors, and the results so far whose first inputs are among these.
    temporary: BTreeSet<TensorIndex>,
    all: Vec<Allocation>,
    /// For each tensor, the place in `all` of the variable that the next reader would find it in.
    holders: BTreeMap<TensorIndex, usize>,
}

impl Ledger<'_> {
    /// Keeps a variable in memory during these steps too.
    fn extend(&mut self, place: usize, first: StepNumber, last: StepNumber) {
        let live = &mut self.all[place].variable.live;
        *live = first.min(*live.start())..=last.max(*live.end());
    }

    fn note_reads(&mut self, group: &Group) {
        let call = self.program.call(group.call);
        for member in &group.members {
            for (tensor, port) in member.reads.iter().zip(&group.plan().inputs) {
                let last_read = call.in_program(*group.plan().variable(port).live.end());
                self.extend(self.holders[tensor], call.steps.start, last_read);
            }
        }
    }

    fn add_variables(&mut self, group: &Group) {
        let call = self.program.call(group.call);
        let plan = group.plan();
        let reads = &group.members[0].reads;
        let operands = &plan.inputs[..reads.len()];
        // An operand's variable is only the group's view of a tensor that is counted already.
        let own = plan.each_variable().filter(|(var, _)| operands.iter().all(|it| it.var != *var));
        for (var, variable) in own {
            let lane = plan.outputs.iter().position(|port| port.var == var);
            let overwrites = lane.is_some() && matches!(&plan.goal, Goal::Map(map) if map.in_place);
            let place = if overwrites {
                self.holders[&reads[0]]
            } else {
                self.add(call, variable, reads[0])
            };

            let copied = plan.relocations.iter().find(|it| it.copy.var == var);
            let operand =
                copied.and_then(|it| operands.iter().position(|own| own.var == it.original.var));
            if let Some(operand) = operand {
                self.all[place].variable.role = Role::Received;
                if variable.name == VariableName::Copy {
                    self.holders.insert(reads[operand], place);
                } else if lane.is_some() {
                    self.extend(place, StepNumber::NEVER, call.steps.end.previous());
                }
            } else if let Some(lane) = lane {
                self.keep_result(group, lane, place);
            }
        }
    }

    /// Returns the new variable's place. `input` is the first tensor that its group reads.
    fn add(&mut self, call: &PlannedCall, own: &Variable, input: TensorIndex) -> usize {
        let mut first = call.in_program(*own.live.start());
        let last = call.in_program(*own.live.end());
        let given = self.program.given.get(&input).filter(|tensor| !tensor.is_temporary);
        let is_indices = own.name == VariableName::Lane(Lane::Indices);
        let is_carried = own.name == VariableName::Lane(Lane::Values) && own.role == Role::Input;
        // PopLibs makes indices as the call begins, and carried values come with their keys.
        if (is_indices || (is_carried && given.is_none())) && call.steps.start > StepNumber::FIRST {
            first = first.max(call.steps.start.min(last));
        }
        let is_kept = is_carried && given.is_some_and(|keys| !keys.is_freed);
        self.all
            .push(Allocation { variable: Variable { live: first..=last, ..own.clone() }, is_kept });
        self.all.len() - 1
    }

    /// A result lasts until its last reader. If it has none it lasts to the end, unless it comes
    /// from a temporary tensor: the other work that made that tensor also takes the result.
    fn keep_result(&mut self, group: &Group, lane: usize, place: usize) {
        for member in &group.members {
            let is_temporary = self.temporary.contains(&member.reads[0]);
            self.temporary.extend(member.writes[lane].filter(|_| is_temporary));
            let last = if is_temporary {
                self.program.call(group.call).steps.end.previous()
            } else {
                self.program.last_step()
            };
            match member.writes[lane].filter(|tensor| self.read.contains(tensor)) {
                Some(tensor) => _ = self.holders.insert(tensor, place),
                None => self.extend(place, StepNumber::NEVER, last),
            }
        }
    }
}
