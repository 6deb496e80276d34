//! Running a whole program on real values, a group at a time.

use super::labels::LabelSources;
use super::{GroupStudy, Study};
use crate::core::index::{GroupIndex, TensorIndex};
use crate::core::problem::Result;
use crate::core::program::Member;
use crate::core::scenario::limits::{self, TooLarge};
use crate::core::scenario::{Dataset, Files, Inputs};
use crate::core::sim::checkpoints_for;
use itertools::Itertools;
use std::cell::OnceCell;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// The values of each tensor that has been read or made so far.
type Table = BTreeMap<TensorIndex, Inputs>;

impl Study {
    /// Why there is no room for its values, if there is none.
    pub fn too_large(&self) -> Option<TooLarge> {
        let ranges = self.program.ranges;
        let scattered =
            (ranges > limits::SIMULATED_PLAN_RANGES).then_some(TooLarge::Ranges(ranges));
        self.workload.too_large().or(scattered)
    }

    /// Every group with its values, or none if they have not been computed.
    pub fn simulated_groups(&self) -> impl Iterator<Item = &GroupStudy> {
        self.program.each_group().filter_map(|(index, _)| self.simulated_group(index))
    }

    pub fn simulated_group(&self, index: GroupIndex) -> Option<&GroupStudy> {
        self.has_values.then(|| self.kept_group(index))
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

    pub fn simulate(
        &mut self,
        files: impl IntoIterator<Item = (TensorIndex, Rc<Dataset>)>,
        progress: &mut dyn FnMut(f32),
    ) -> Result<()> {
        if let Some(why) = self.too_large() {
            return Err(self.workload.lack_of_room(why));
        }
        let files: Files = files.into_iter().collect();
        self.labels = LabelSources::of(&self.workload, &files);
        let members = self.program.groups.iter().flat_map(|group| &group.members);
        let read: BTreeSet<_> = members.flat_map(|member| &member.reads).collect();
        let checkpoints = checkpoints_for(&self.program);
        let count = self.program.groups.len() as f32;
        let mut table = Table::new();
        let mut simulated = Vec::new();
        for (index, group) in self.program.each_group() {
            let is_copy = group.plan().is_only_a_copy();
            let inputs =
                group.members.iter().map(|it| self.inputs_of(it, is_copy, &mut table, &files));
            let inputs = Inputs::end_to_end(inputs.try_collect()?);
            let mut report = |fraction| progress((index.0 as f32 + fraction) / count);
            let part = self.new_group(index).simulated(inputs, checkpoints, &mut report)?;
            for member in &group.members {
                for (lane, tensor) in member.writes.iter().enumerate() {
                    if let Some(tensor) = tensor.filter(|tensor| read.contains(tensor)) {
                        table.insert(tensor, part.result_as_input(member, lane));
                    }
                }
            }
            simulated.push(Rc::new(part));
        }
        self.kept = simulated.into_iter().map(OnceCell::from).collect();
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
        let operation = self.workload.operation(member.operation);
        let mut inputs = Inputs::default();
        for &tensor in &member.reads {
            inputs.add_tensor(match table.entry(tensor) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(unknown) => {
                    let file = files.get(&tensor).map(Rc::as_ref);
                    unknown.insert(self.workload.given_values(tensor, operation, file)?)
                }
            });
        }
        if !is_copy {
            inputs.add_own(&self.workload, member.operation)?;
        }
        Ok(inputs)
    }
}
