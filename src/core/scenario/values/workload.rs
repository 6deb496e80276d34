//! The values that go into all of a workload's operations.

use super::{Dataset, Inputs, Numbers, Values};
use crate::core::index::{OperationIndex, TensorIndex};
use crate::core::ipu::Op;
use crate::core::problem::{Problem, Result};
use crate::core::scenario::limits::TooLarge;
use crate::core::scenario::{Settings, Workload};
use itertools::Itertools;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::rc::Rc;

/// The values of those tensors that have them in a file or a sample.
pub type Files = BTreeMap<TensorIndex, Rc<Dataset>>;

impl Workload {
    /// The limit on simulating values that the shapes alone put it past, if any. Every operation's
    /// values are held at once, so each limit is on all the operations of its kind together.
    pub fn too_large(&self) -> Option<TooLarge> {
        let mut by_limit = BTreeMap::<usize, usize>::new();
        for (operation, _) in self.entries() {
            let scenario = self.scenario_to_plan(operation);
            let total = by_limit.entry(scenario.simulation_limit()).or_default();
            *total = total.saturating_add(scenario.simulated_elements());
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
            [_] => Problem::at("shape", why.to_string()).under(&self.tensor_path(TensorIndex(0))),
            _ => Problem::new(why.to_string()),
        }
    }

    /// One for each operation. A tensor has the same values wherever it is read: if they are
    /// seeded, those that suit the operation on it that grows the fastest.
    pub fn inputs(&self, files: Files) -> Result<Vec<Inputs>> {
        let mut all = vec![Inputs::default(); self.entries().count()];
        let fastest_first = self.entries().sorted_by_key(|(_, it)| Reverse(growth(&it.settings)));
        let mut by_tensor = BTreeMap::<TensorIndex, Inputs>::new();
        for (operation, entry) in fastest_first {
            let blame = |problem| self.blame(operation, problem);
            let first = match by_tensor.get(&entry.tensor) {
                Some(shared) => shared.clone(),
                None => {
                    let file = files.get(&entry.tensor).map(Rc::as_ref);
                    self.scenario(operation).first_input(file).map_err(blame)?
                }
            };
            // What rounding did to a tensor is said once, however many operations read it.
            by_tensor.insert(entry.tensor, Inputs { notices: Vec::new(), ..first.clone() });
            let inputs = self.scenario_to_plan(operation).with_other_inputs(first);
            all[operation.0] = inputs.map_err(blame)?;
        }
        Ok(all)
    }

    pub fn is_ranking(&self, operation: OperationIndex) -> bool {
        matches!(self.entry(operation).settings, Settings::TopK(_))
    }
}

/// How a result grows with the number of its inputs. Values that suit one kind suit those before it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Growth {
    Bounded,
    Sum,
    Product,
}

fn growth(settings: &Settings) -> Growth {
    match settings {
        Settings::Reduce(reduce) => match reduce.op.planned() {
            Op::Min | Op::Max | Op::LogicalAnd | Op::LogicalOr => Growth::Bounded,
            Op::Add | Op::SquareAdd | Op::LogAdd => Growth::Sum,
            Op::Mul => Growth::Product,
        },
        Settings::Conv(_) => Growth::Sum,
        Settings::TopK(_) => Growth::Bounded,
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
