//! Each operation's result, and how far it is from the reference.

use super::Study;
use crate::core::index::OperationIndex;
use crate::core::ipu::{Cycles, ElementType};
use crate::core::scenario::Values;
use crate::core::sim::{Error, Errors};
use itertools::Itertools;

/// One operation's result, or what a top-k carries with it.
pub struct Outcome {
    /// The shape as the caller sees it, with any dimensions that are kept.
    pub shape: Vec<usize>,
    pub element: ElementType,
    /// `None` if it has not been simulated.
    pub values: Option<Values>,
}

impl Study {
    /// The whole program's cycles with every copy at its high price.
    pub fn cycles_high(&self) -> Cycles {
        self.cost.cycles() + self.call_costs.iter().map(|call| call.copy_margin).sum()
    }

    /// An operation's result, and then anything that it carries.
    pub fn outcomes(&self, operation: OperationIndex) -> Vec<Outcome> {
        let group = self.group_of(operation);
        let plan = self.program.group(group).plan();
        let section = &self.member(operation).output;
        let simulation = self.simulated_group(group).and_then(|it| it.simulation.as_ref());
        let outcome = |(lane, port): (usize, _)| Outcome {
            shape: self.workload.operation(operation).result(self.workload.as_ref()).shape,
            element: plan.variable(port).element,
            values: simulation.map(|simulation| simulation.outputs[lane].part(section.range())),
        };
        plan.outputs.iter().enumerate().map(outcome).collect()
    }

    /// The estimated cycles of an operation's steps. One of a `reduceMany` has those of its whole
    /// group, as if that ran alone.
    pub fn cycles_of(&self, operation: OperationIndex) -> Cycles {
        let call = |group| self.program.group(group).call;
        if !self.workload.call_of(operation).is_many() {
            let calls = self.program.groups_for(operation).map(call).dedup();
            return calls.map(|it| self.cost.cycles_of(self.program.call(it).steps.clone())).sum();
        }
        let groups = self.program.groups_for(operation).map(|group| self.group_cost(group));
        groups.map(|cost| cost.cycles().beyond(cost.start_up())).sum()
    }

    /// `None` until the study has been simulated.
    pub fn errors_of(&self, operation: OperationIndex) -> Option<Errors> {
        let group = self.simulated_group(self.group_of(operation))?;
        Some(group.member_errors()?[self.place_in_group(operation)])
    }

    /// The worst error of any operation. It is `None` unless all of them have their values.
    pub fn error(&self) -> Option<Error> {
        let errors =
            self.workload.operations().map(|(index, _)| Some(self.errors_of(index)?.total));
        errors
            .collect::<Option<Vec<_>>>()?
            .into_iter()
            .max_by(|a, b| a.absolute.total_cmp(&b.absolute))
    }

    /// How many of an operation's outputs an overflow spoiled.
    pub fn overflows_of(&self, operation: OperationIndex) -> Option<usize> {
        let group = self.simulated_group(self.group_of(operation))?;
        Some(group.overflows()?.counts[self.place_in_group(operation)])
    }
}
