//! The operations that one routine carries out.

use super::{Port, Routine};
use crate::core::index::{OperationIndex, SeenIndex, TensorIndex};
use crate::core::scenario::Side;
use std::ops::Range;

/// One operation. A group of `reduceMany` has several, whose tensors its ports hold end to end.
#[derive(Clone, Debug)]
pub struct Member {
    pub operation: OperationIndex,
    /// The tensors that it reads, in the order of the routine's inputs.
    pub reads: Vec<TensorIndex>,
    pub input: Section,
    pub output: Section,
}

/// One member's tensor, within a port of its routine.
#[derive(Clone, Debug)]
pub struct Section {
    /// The tensor as it would lie alone. Its tiles are true, but its shards start from 0.
    pub alone: Port,
    /// Where its elements begin among the port's.
    pub first: SeenIndex,
}

impl Section {
    pub fn whole(port: &Port) -> Self {
        Self { alone: port.clone(), first: SeenIndex(0) }
    }

    /// Its elements, among the port's.
    pub fn range(&self) -> Range<usize> {
        self.first.0..self.first.0 + self.alone.elements()
    }
}

impl Member {
    pub fn section(&self, side: Side) -> &Section {
        match side {
            Side::Input => &self.input,
            Side::Output => &self.output,
        }
    }
}

impl Routine {
    pub fn member(&self, operation: OperationIndex) -> Option<&Member> {
        self.members.iter().find(|member| member.operation == operation)
    }

    /// The member that an element of the first input or output belongs to.
    pub fn member_holding(&self, side: Side, element: SeenIndex) -> &Member {
        let later = self.members.partition_point(|member| member.section(side).first <= element);
        &self.members[later - 1]
    }
}
