//! Running a whole program on real values, a group at a time.

use super::{GroupStudy, Study};
use crate::core::index::{GroupIndex, TensorIndex};
use crate::core::problem::Result;
use crate::core::scenario::limits::{self, TooLarge};
use crate::core::scenario::{Dataset, Inputs};
use crate::core::sim::checkpoints_for;
use std::cell::OnceCell;
use std::rc::Rc;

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
        let mut by_operation = self.workload.inputs(files.into_iter().collect())?;
        let checkpoints = checkpoints_for(&self.program);
        let count = self.program.groups.len() as f32;
        let mut simulated = Vec::new();
        for (index, group) in self.program.each_group() {
            let members = group.members.iter().map(|member| {
                let own = &mut by_operation[member.operation.0];
                Inputs { notices: std::mem::take(&mut own.notices), ..own.clone() }
            });
            let inputs = Inputs::end_to_end(members.collect());
            let mut report = |fraction| progress((index.0 as f32 + fraction) / count);
            simulated.push(Rc::new(self.new_group(index).simulated(
                inputs,
                checkpoints,
                &mut report,
            )?));
        }
        self.kept = simulated.into_iter().map(OnceCell::from).collect();
        self.has_values = true;
        Ok(())
    }
}
