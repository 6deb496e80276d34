//! Where a link leads: to a step, a selection or an operation.

use crate::core::index::{GroupIndex, OperationIndex, StepNumber};
use crate::core::study::Selection;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Jump {
    pub step: Option<StepNumber>,
    pub selection: Option<Selection>,
    /// It is chosen first, so the selection is one of its own.
    pub operation: Option<OperationIndex>,
    /// In a chain of calls, the group that a selected value belongs to.
    pub group: Option<GroupIndex>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JumpLink {
    pub label: String,
    pub jump: Jump,
}

impl Jump {
    pub fn to(step: StepNumber, selection: Selection) -> Self {
        Self { step: Some(step), selection: Some(selection), ..Self::default() }
    }

    pub fn step(step: StepNumber) -> Self {
        Self { step: Some(step), ..Self::default() }
    }

    pub fn select(selection: Selection) -> Self {
        Self { selection: Some(selection), ..Self::default() }
    }

    pub fn choose(operation: OperationIndex) -> Self {
        Self::default().choosing(operation)
    }

    pub fn choosing(self, operation: OperationIndex) -> Self {
        Self { operation: Some(operation), ..self }
    }

    /// Says which group its selection belongs to, unless it names a group or an operation already.
    pub fn within(self, group: GroupIndex) -> Self {
        Self { group: self.group.or(self.operation.is_none().then_some(group)), ..self }
    }
}
