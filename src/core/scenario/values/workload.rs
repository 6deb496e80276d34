//! The values that go into all of a workload's operations.

use super::{Dataset, Inputs, Numbers, Values};
use crate::core::index::{OperationIndex, TensorIndex};
use crate::core::problem::{Problem, Result};
use crate::core::scenario::limits::TooLarge;
use crate::core::scenario::{Owner, Workload};
use itertools::Itertools;
use std::collections::BTreeMap;
use std::rc::Rc;

/// The values of those tensors that have them in a file or a sample.
pub type Files = BTreeMap<TensorIndex, Rc<Dataset>>;

impl Workload {
    /// The limit on simulating values that the shapes alone put it past, if any. Every operation's
    /// values are held at once, so each limit is on all the operations of its kind together.
    pub fn too_large(&self) -> Option<TooLarge> {
        let mut by_limit = BTreeMap::<usize, usize>::new();
        for (_, operation) in self.operations() {
            let inputs = operation.inputs().into_iter().map(|input| self[input].elements());
            let largest = inputs.fold(operation.result(self).elements(), usize::max);
            let total = by_limit.entry(operation.simulation_limit()).or_default();
            *total = total.saturating_add(largest.saturating_mul(operation.passes()));
        }
        let (limit, elements) = by_limit.into_iter().find(|(limit, elements)| elements > limit)?;
        Some(TooLarge::Elements { elements, limit })
    }

    /// Refuses what is [`Self::too_large`], which takes no planning to find out.
    pub fn require_room_for_values(&self) -> Result<()> {
        self.too_large().map_or(Ok(()), |why| Err(self.lack_of_room(why)))
    }

    /// A reason for having no values, as a refusal beside the shape if there is only one.
    pub fn lack_of_room(&self, why: TooLarge) -> Problem {
        match self.given_tensors().exactly_one() {
            Ok((only, _)) => self.at(Owner::Tensor(only), Problem::at("shape", why.to_string())),
            _ => Problem::new(why.to_string()),
        }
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
