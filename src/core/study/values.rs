//! Running one chain of a program on real values, a group at a time.

use super::labels::LabelSources;
use super::{GroupStudy, Study};
use crate::core::index::{GroupIndex, OperationIndex, TensorIndex};
use crate::core::problem::Result;
use crate::core::program::{Group, Member};
use crate::core::scenario::limits::{self, TooLarge};
use crate::core::scenario::{Chain, Dataset, Files, Inputs};
use crate::core::sim::checkpoints_for;
use itertools::Itertools;
use std::cell::OnceCell;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// The values of each tensor that has been read or made so far.
type Table = BTreeMap<TensorIndex, Inputs>;

impl Study {
    /// The calls whose values it holds, or would simulate. At first, that is all of them.
    pub fn chain(&self) -> &Chain {
        &self.chain
    }

    /// Makes another chain the one to simulate, and frees the values of the present one.
    pub fn turn_to(&mut self, chain: Chain) {
        if chain != self.chain {
            self.chain = chain;
            self.has_values = false;
            self.kept.fill(OnceCell::new());
        }
    }

    /// Turns to the calls that are simulated with an operation.
    pub fn turn_to_operation(&mut self, operation: OperationIndex) {
        self.turn_to(self.workload.simulated_with(operation));
    }

    /// The groups of its chain.
    pub fn chain_groups(&self) -> impl Iterator<Item = (GroupIndex, &Group)> {
        let is_own = |group: &Group| self.chain.contains(group.members[0].operation);
        self.program.each_group().filter(move |(_, group)| is_own(group))
    }

    /// Why there is no room for the values of its chain, if there is none.
    pub fn too_large(&self) -> Option<TooLarge> {
        self.workload.too_large(&self.chain).or(self.too_scattered())
    }

    /// Why its plan has too many ranges to be followed value by value, if it has.
    pub fn too_scattered(&self) -> Option<TooLarge> {
        let ranges = self.program.ranges;
        (ranges > limits::SIMULATED_PLAN_RANGES).then_some(TooLarge::Ranges(ranges))
    }

    /// Every group that has its values.
    pub fn simulated_groups(&self) -> impl Iterator<Item = &GroupStudy> {
        self.program.each_group().filter_map(|(index, _)| self.simulated_group(index))
    }

    pub fn simulated_group(&self, index: GroupIndex) -> Option<&GroupStudy> {
        self.kept[index.0].get().map(Rc::as_ref).filter(|group| group.simulation.is_some())
    }

    pub fn has_values(&self) -> bool {
        self.has_values
    }

    pub fn set_awaits_values(&mut self, awaits_values: bool) {
        self.awaits_values = awaits_values;
        if !self.has_values {
            self.kept.fill(OnceCell::new());
        }
    }

    /// Computes the values of its chain. `files` need hold only the tensors that the chain reads.
    pub fn simulate(
        &mut self,
        files: impl IntoIterator<Item = (TensorIndex, Rc<Dataset>)>,
        progress: &mut dyn FnMut(f32),
    ) -> Result<()> {
        if let Some(why) = self.too_large() {
            return Err(self.workload.lack_of_room(&self.chain, why));
        }
        let files: Files = files.into_iter().collect();
        self.labels = LabelSources::of(&self.workload, &files);
        let members = self.program.groups.iter().flat_map(|group| &group.members);
        let read: BTreeSet<_> = members.flat_map(|member| &member.reads).collect();
        let checkpoints = checkpoints_for(&self.program);
        let count = self.chain_groups().count() as f32;
        let mut table = Table::new();
        let mut kept = vec![OnceCell::new(); self.kept.len()];
        for (done, (index, group)) in self.chain_groups().enumerate() {
            let is_copy = group.plan().is_only_a_copy();
            let inputs =
                group.members.iter().map(|it| self.inputs_of(it, is_copy, &mut table, &files));
            let inputs = Inputs::end_to_end(inputs.try_collect()?);
            let mut report = |fraction| progress((done as f32 + fraction) / count);
            let part = self.new_group(index).simulated(inputs, checkpoints, &mut report)?;
            for member in &group.members {
                for (lane, tensor) in member.writes.iter().enumerate() {
                    if let Some(tensor) = tensor.filter(|tensor| read.contains(tensor)) {
                        table.insert(tensor, part.result_as_input(member, lane));
                    }
                }
            }
            kept[index.0] = OnceCell::from(Rc::new(part));
        }
        self.kept = kept;
        self.has_values = true;
        Ok(())
    }

    /// A tensor that the caller gives gets its values when it is first read.
    fn inputs_of(
        &self,
        member: &Member,
        is_copy: bool,
        table: &mut Table,
        files: &Files,
    ) -> Result<Inputs> {
        let mut inputs = Inputs::default();
        for &tensor in &member.reads {
            inputs.add_tensor(match table.entry(tensor) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(unknown) => {
                    let file = files.get(&tensor).map(Rc::as_ref);
                    unknown.insert(self.workload.given_values(tensor, file)?)
                }
            });
        }
        if !is_copy {
            inputs.add_own(&self.workload, member.operation)?;
        }
        Ok(inputs)
    }
}
