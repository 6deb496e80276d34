//! A study of several operations: its groups, and the members of each.

use super::Study;
use crate::core::index::{GroupIndex, OperationIndex};
use crate::core::ipu::ElementType;
use crate::core::program::{Member, Port, Section};
use crate::core::scenario::Values;
use std::rc::Rc;

/// One operation's result, or what a top-k carries with it.
pub struct Outcome<'a> {
    /// The result as it would lie alone.
    pub port: &'a Port,
    pub element: ElementType,
    /// Nothing if it has not been simulated.
    pub values: Option<Values>,
}

impl Study {
    /// The studies that have a goal of their own: its groups, or else itself.
    pub fn parts(&self) -> &[Self] {
        if self.groups.is_empty() { std::slice::from_ref(self) } else { &self.groups }
    }

    /// The group that holds an operation. It is the first if there are none.
    pub fn group_of(&self, operation: OperationIndex) -> GroupIndex {
        let operation = self.workload.nearest(operation);
        self.routine.schedule().and_then(|it| it.group_of(operation)).unwrap_or_default()
    }

    /// The part that holds an operation, or the last operation if there are not that many.
    pub fn part(&self, operation: OperationIndex) -> &Self {
        &self.parts()[self.group_of(operation).0]
    }

    pub fn member(&self, operation: OperationIndex) -> &Member {
        let routine = &self.part(operation).routine;
        routine.member(self.workload.nearest(operation)).unwrap_or(&routine.members[0])
    }

    pub fn has_values(&self) -> bool {
        self.parts().iter().all(|part| part.simulation.is_some())
    }

    /// An operation's result, and then anything that it carries.
    pub fn outcomes(&self, operation: OperationIndex) -> Vec<Outcome<'_>> {
        let part = self.part(operation);
        let section = &self.member(operation).output;
        let outcome = |(lane, port): (usize, _)| {
            let port: &Port = if lane == 0 { &section.alone } else { port };
            let all = part.simulation.as_ref().map(|simulation| &simulation.outputs[lane]);
            let element = part.routine.variable(port.var).element;
            Outcome { port, element, values: all.map(|all| values_of(section, all)) }
        };
        part.routine.outputs.iter().enumerate().map(outcome).collect()
    }
}

fn values_of(section: &Section, all: &Values) -> Values {
    if section.range().len() == all.words.len() {
        return all.clone();
    }
    Values { element: all.element, words: Rc::new(all.words[section.range()].to_vec()) }
}
