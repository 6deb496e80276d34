//! The operations that one routine carries out.

use super::Port;
use crate::core::index::{OperationIndex, PrimitiveIndex, SeenIndex, TensorIndex};
use crate::core::scenario::Side;
use std::ops::Range;

/// One operation. A group of `reduceMany` has several, whose tensors its ports hold end to end.
#[derive(Clone, Debug)]
pub struct Member {
    pub operation: OperationIndex,
    /// The part of that operation that it is. Only a layer has several.
    pub primitive: PrimitiveIndex,
    /// The tensors that it reads, in the order of the routine's inputs.
    pub reads: Vec<TensorIndex>,
    /// The tensor that each of the routine's outputs becomes, if it is named.
    pub writes: Vec<Option<TensorIndex>>,
    pub input: MemberPort,
    pub output: MemberPort,
}

/// One member's tensor, within a port of its routine.
#[derive(Clone, Debug)]
pub struct MemberPort {
    /// The tensor as it would lie alone. Its tiles are true, but its shards start from 0.
    pub alone: Port,
    /// Where its elements begin among the port's.
    pub first: SeenIndex,
}

impl MemberPort {
    pub fn whole(port: &Port) -> Self {
        Self { alone: port.clone(), first: SeenIndex(0) }
    }

    /// Its elements, among the port's.
    pub fn range(&self) -> Range<usize> {
        self.first.0..self.first.0 + self.alone.elements()
    }
}

impl Member {
    /// A member as its planner knows it. `place` is its operation's among those of the call.
    pub fn in_call(
        place: usize,
        reads: Vec<TensorIndex>,
        input: MemberPort,
        output: MemberPort,
    ) -> Self {
        let operation = OperationIndex(place);
        Self {
            operation,
            primitive: PrimitiveIndex(place),
            reads,
            writes: Vec::new(),
            input,
            output,
        }
    }

    pub fn section(&self, side: Side) -> &MemberPort {
        match side {
            Side::Input => &self.input,
            Side::Output => &self.output,
        }
    }
}
