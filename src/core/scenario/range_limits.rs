//! Counting the ranges that a workload's tensors lie in, from its text alone. Planning takes time
//! for each range and memory for each that is listed, so too many are refused before it begins.

use super::range_count::RangeCount;
use super::tensor::memory::count_listed_for_padding;
use super::{Operation, Owner, Tensor, Workload};
use crate::core::index::TensorIndex;
use crate::core::layout::StorageView;
use crate::core::problem::Result;

impl Workload {
    /// Each operation is planned on its own, so a tensor counts again for each that reads it.
    pub fn check_range_limits(&self) -> Result<()> {
        let tiles = self.target().tiles;
        let mut total = RangeCount::default();
        // For each tensor, the one whose layout it has. That is itself unless a map passed it on.
        let mut models = self.tensors.iter().collect::<Vec<_>>();
        for (index, operation) in self.operations() {
            for input in operation.inputs() {
                let read = models[input.0].count_ranges_read(operation, tiles);
                let read = read.map_err(|problem| self.at(Owner::Tensor(input), problem))?;
                total += read.times(operation.passes());
            }
            if let Operation::Reduce(reduce) = operation
                && let Some(spec) = &reduce.output_mapping
            {
                let output =
                    spec.count_ranges(&reduce.output_shape(&self[reduce.input].shape), tiles);
                total += output.map_err(|problem| self.at_output_mapping(index, problem))?;
            }
            for result in operation.named_results().filter(|_| operation.keeps_layout()) {
                let is_alike = |input: &TensorIndex| self[*input].shape == self[result].shape;
                if let Some(input) = operation.inputs().into_iter().find(is_alike) {
                    models[result.0] = models[input.0];
                }
            }
            total.require_within_limits(|| self.path(Owner::Tensor(operation.input())))?;
        }
        Ok(())
    }
}

impl Tensor {
    /// The ranges that an operation finds it in, with those of any copy.
    fn count_ranges_read(&self, reader: Operation, tiles: usize) -> Result<RangeCount> {
        let pieces = |view: &StorageView| match self.elements() {
            0 => 0,
            _ => reader.pieces_read(&self.shape, view),
        };
        let original = self.count_ranges(tiles)?;
        let Some(copy) = self.copy() else { return Ok(original.at_least(pieces(&self.view()))) };
        let copied = copy.count_ranges(tiles).map_err(|problem| problem.under("copy_to"))?;
        let together = copy.view().run_length_in(&self.view());
        let mut both = original.at_least(self.elements() / together);
        both += copied.at_least(pieces(&copy.view()));
        Ok(both)
    }

    fn count_ranges(&self, tiles: usize) -> Result<RangeCount> {
        let stored = match &self.mapping {
            Some(spec) => spec.count_ranges(self.stored_shape(), tiles),
            None => Ok(RangeCount::default()),
        };
        let stored = stored.map_err(|problem| problem.under("mapping"))?;
        let Some(slice) = self.view().slice else { return Ok(stored) };
        let listed = count_listed_for_padding(&slice, stored.all as usize)? as u64;
        let ranges = RangeCount { listed: stored.listed.max(listed), ..stored };
        Ok(ranges.at_least(slice.mask().rough_runs()))
    }
}
