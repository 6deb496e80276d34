//! The values that go into all of a workload's operations.

use super::{Dataset, Inputs, Numbers, Values};
use crate::core::index::{OperationIndex, TensorIndex};
use crate::core::problem::{Problem, Result};
use crate::core::scenario::limits::TooLarge;
use crate::core::scenario::{Owner, Workload};
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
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
            *total = total.saturating_add(largest);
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
        match self.tensors[..] {
            [_] => self.at(Owner::Tensor(TensorIndex(0)), Problem::at("shape", why.to_string())),
            _ => Problem::new(why.to_string()),
        }
    }

    /// One for each operation. A tensor has the same values wherever it is read.
    pub fn inputs(&self, files: Files) -> Result<Vec<Inputs>> {
        let mut by_tensor = BTreeMap::<TensorIndex, Inputs>::new();
        let mut all = Vec::new();
        for (index, operation) in self.operations() {
            let mut inputs = Inputs::default();
            for input in operation.inputs() {
                let shared = match by_tensor.entry(input) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(unknown) => {
                        let file = files.get(&input).map(Rc::as_ref);
                        let values = Inputs::of_tensor(&self[input], file, operation);
                        unknown.insert(values.map_err(|it| self.at(Owner::Tensor(input), it))?)
                    }
                };
                inputs.tensors.extend_from_slice(&shared.tensors);
                inputs.given.extend_from_slice(&shared.given);
                // What rounding did to a tensor is said once, however many operations read it.
                inputs.notices.append(&mut shared.notices);
            }
            inputs.add_own(self, index)?;
            all.push(inputs);
        }
        Ok(all)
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
            let given = || members.iter().flat_map(|member| member.given[lane].iter());
            let is_exact = values.iter().eq(given());
            joined.given.push(if is_exact {
                Numbers::Typed(values.clone())
            } else {
                given().collect()
            });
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
