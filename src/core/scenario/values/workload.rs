//! The values that go into all of a workload's operations.

use super::{Dataset, Inputs, Numbers, Values};
use crate::core::index::{OperationIndex, TensorIndex};
use crate::core::scenario::{Workload, limits};
use std::collections::BTreeMap;
use std::rc::Rc;

/// The values of those tensors that have them in a file or a sample.
pub type Files = BTreeMap<TensorIndex, Rc<Dataset>>;

impl Workload {
    /// Whether its tensors read more values from archives than can be copied into one file.
    pub fn has_large_archive(&self) -> bool {
        let in_archives = self.tensors.iter().filter(|tensor| tensor.array.is_some());
        let values: u64 = in_archives.map(|tensor| tensor.elements() as u64).sum();
        values > limits::COPIED_ARRAY_ELEMENTS
    }

    pub fn is_ranking(&self, operation: OperationIndex) -> bool {
        self.operation(operation).top_k().is_some()
    }
}

impl Inputs {
    /// The values of reductions that have merged: each tensor's, member after member.
    pub fn end_to_end(mut members: Vec<Self>) -> Self {
        if members.len() == 1 {
            return members.remove(0);
        }
        let mut joined = Self::default();
        for lane in 0..members[0].tensors.len() {
            let values = join(members.iter().map(|member| &member.tensors[lane]).collect());
            let numbers = |of: fn(&Self) -> &[Numbers]| {
                let all = || members.iter().flat_map(|member| of(member)[lane].iter());
                if values.iter().eq(all()) {
                    Numbers::Typed(values.clone())
                } else {
                    all().collect()
                }
            };
            joined.given.push(numbers(|member| &member.given));
            joined.rounded.push(numbers(|member| &member.rounded));
            joined.tensors.push(values);
        }
        joined.notices = members.into_iter().flat_map(|member| member.notices).collect();
        joined
    }
}

fn join(parts: Vec<&Values>) -> Values {
    let words = parts.iter().flat_map(|part| part.words.iter().copied());
    Values::new(parts[0].element, words.collect())
}
