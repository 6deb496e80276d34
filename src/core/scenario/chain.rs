//! Chains: the parts of a workload that can be simulated apart from each other.

use super::limits::TooLarge;
use super::{Operation, Owner, Workload};
use crate::core::index::{OperationIndex, TensorIndex};
use crate::core::problem::{Problem, Result};
use itertools::Itertools;
use std::collections::{BTreeMap, BTreeSet};

/// Up to this many chains are simulated together, so that a short list shows all its results.
const FEW_CHAINS: usize = 9;

/// Whole calls that read no result of any call outside them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chain {
    /// They are in the order in which they run.
    pub operations: Vec<OperationIndex>,
}

impl Chain {
    pub fn contains(&self, operation: OperationIndex) -> bool {
        self.operations.binary_search(&operation).is_ok()
    }

    pub fn operations_in<'a>(&self, workload: &'a Workload) -> impl Iterator<Item = Operation<'a>> {
        workload.operations().filter(|&(index, _)| self.contains(index)).map(|(_, it)| it)
    }

    /// The tensors that it reads, each once.
    pub fn inputs(&self, workload: &Workload) -> Vec<TensorIndex> {
        self.operations_in(workload).flat_map(|operation| operation.inputs()).unique().collect()
    }
}

impl Workload {
    /// All the calls as one chain.
    pub fn whole_chain(&self) -> Chain {
        Chain { operations: (0..self.operation_count()).map(OperationIndex).collect() }
    }

    /// The shortest chains that the calls fall into, in the order of their first calls. Unlike its
    /// [parts](Self::parts), two chains may read the same tensor, as long as nothing overwrites it.
    pub fn chains(&self) -> Vec<Chain> {
        let writes = |(_, it): (_, Operation)| it.named_results().chain(it.overwrites());
        let written: BTreeSet<_> = self.operations().flat_map(writes).collect();
        let parts = self.parts_linked_by(|tensor| written.contains(tensor));
        parts.into_iter().map(|part| Chain { operations: part.operations }).collect()
    }

    /// What is simulated when an operation's values are wanted: its own chain, or all of a short
    /// list if there is room for that.
    pub fn simulated_with(&self, operation: OperationIndex) -> Chain {
        let (whole, chains) = (self.whole_chain(), self.chains());
        if chains.len() <= FEW_CHAINS && self.too_large(&whole).is_none() {
            return whole;
        }
        let operation = self.nearest(operation);
        chains.into_iter().find(|chain| chain.contains(operation)).unwrap_or(whole)
    }

    /// Chains that hold every operation once. There is only one if there is room for that.
    pub fn simulated_in_turn(&self) -> Vec<Chain> {
        let whole = self.whole_chain();
        if self.too_large(&whole).is_none() { vec![whole] } else { self.chains() }
    }

    /// The limit on simulating values that a chain's shapes alone put it past, if any. All its
    /// values are held at once, so each limit is on all its operations of one kind together.
    pub fn too_large(&self, chain: &Chain) -> Option<TooLarge> {
        let mut by_limit = BTreeMap::<usize, usize>::new();
        for operation in chain.operations_in(self) {
            let inputs = operation.inputs().into_iter().map(|input| self[input].elements());
            let largest = inputs.fold(operation.result(self).elements(), usize::max);
            let total = by_limit.entry(operation.simulation_limit()).or_default();
            *total = total.saturating_add(largest.saturating_mul(operation.passes()));
        }
        let (limit, elements) = by_limit.into_iter().find(|(limit, elements)| elements > limit)?;
        Some(TooLarge::Elements { elements, limit })
    }

    /// Refuses a chain that is [`Self::too_large`], which takes no planning to find out.
    pub fn require_room_for(&self, chain: &Chain) -> Result<()> {
        self.too_large(chain).map_or(Ok(()), |why| Err(self.lack_of_room(chain, why)))
    }

    /// Refuses a workload in which any chain is [`Self::too_large`].
    pub fn require_room_for_values(&self) -> Result<()> {
        self.simulated_in_turn().iter().try_for_each(|chain| self.require_room_for(chain))
    }

    /// A reason for having no values, as a refusal. Its place is the shape if the chain reads only
    /// one tensor, or else the chain's first operation if there are other chains.
    pub fn lack_of_room(&self, chain: &Chain, why: TooLarge) -> Problem {
        let given = chain.inputs(self).into_iter().filter(|&input| !self[input].is_result);
        let cause = why.to_string();
        match given.exactly_one() {
            Ok(only) => self.at(Owner::Tensor(only), Problem::at("shape", cause)),
            Err(_) if *chain == self.whole_chain() => Problem::new(cause),
            Err(_) => self.at(Owner::Operation(chain.operations[0]), Problem::new(cause)),
        }
    }
}
