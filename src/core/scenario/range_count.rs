//! Counting the ranges that a workload's tensors lie in, from its text alone. Planning takes time
//! for each range and memory for each that is listed, so too many are refused before it begins.

use super::{MappingSpec, Operation, Scenario, Tensor, Workload, limits, listed};
use crate::core::layout::{Matrix, StorageView};
use crate::core::problem::{Problem, Result, refuse};
use crate::core::words::count;
use std::ops::AddAssign;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct RangeCount {
    all: u64,
    /// Those that no rule gives, so that they must be held in a list.
    listed: u64,
}

impl RangeCount {
    pub fn by_rule(ranges: usize) -> Self {
        Self { all: ranges as u64, listed: 0 }
    }

    pub fn listed(ranges: usize) -> Self {
        Self { all: ranges as u64, listed: ranges as u64 }
    }

    /// Where its storage order parts a tensor into more pieces than its mapping does, those count.
    fn at_least(self, pieces: usize) -> Self {
        Self { all: self.all.max(pieces as u64), ..self }
    }

    /// `place` is the key of the last tensor that was counted.
    fn require_within_limits(self, place: impl FnOnce() -> String) -> Result<()> {
        let totals = [
            (self.all, "separate", limits::TENSOR_RANGES),
            (self.listed, "listed", limits::LISTED_RANGES),
        ];
        for (ranges, kind, limit) in totals {
            if ranges > limit as u64 {
                refuse!(
                    place(),
                    "this brings the scenario to {} {kind} ranges; the limit is {}, so try a \
                     coarser mapping, another storage order or less data",
                    count(ranges),
                    count(limit)
                );
            }
        }
        Ok(())
    }
}

impl AddAssign for RangeCount {
    fn add_assign(&mut self, more: Self) {
        self.all += more.all;
        self.listed += more.listed;
    }
}

impl Workload {
    /// Each operation is planned on its own, so a tensor counts again for each that reads it.
    pub fn check_range_limits(&self) -> Result<()> {
        let mut total = RangeCount::default();
        for (operation, entry) in self.entries() {
            let own = self.scenario_to_plan(operation).count_ranges();
            total += own.map_err(|problem| self.blame(operation, problem))?;
            total.require_within_limits(|| self.tensor_path(entry.tensor))?;
        }
        Ok(())
    }

    /// The part of that which must come before validation, since that copies a tensor's lists for
    /// each operation that reads it.
    pub(super) fn check_written_ranges(&self) -> Result<()> {
        let mut total = RangeCount::default();
        for (_, entry) in self.entries() {
            let tensor = &self.tensors[entry.tensor.0].tensor;
            let of_copy = tensor.copy_to.as_ref().and_then(|copy| copy.mapping.as_ref());
            for spec in tensor.mapping.iter().chain(of_copy) {
                let lists = spec.tiles.as_deref().unwrap_or_default();
                // A mapping that is too long by itself is refused later, in its own words.
                let ranges = listed::count_ranges(lists).unwrap_or(limits::MAPPING_RANGES);
                total += RangeCount::listed(ranges);
            }
            total.require_within_limits(|| self.tensor_path(entry.tensor))?;
        }
        Ok(())
    }
}

impl Scenario {
    fn count_ranges(&self) -> Result<RangeCount> {
        let tiles = self.target().tiles;
        let tensor = self.tensor();
        let at_tensor = |problem: Problem| problem.under(self.tensor_path());
        let original = tensor.count_ranges(tiles).map_err(at_tensor)?;
        let mut total = match tensor.copy() {
            None => original.at_least(self.pieces_read(&tensor.view())),
            Some(copy) => {
                let copied = copy.count_ranges(tiles);
                let copied = copied.map_err(|problem| at_tensor(problem.under("copy_to")))?;
                let together = copy.view().run_length_in(&tensor.view());
                let mut both = original.at_least(tensor.elements() / together);
                both += copied.at_least(self.pieces_read(&copy.view()));
                both
            }
        };
        if let Some(reduce) = &self.reduce {
            let output = count_mapping(&reduce.output_mapping, &reduce.output_shape(), tiles);
            total += output.map_err(|problem| problem.under("reduce.output_mapping"))?;
        }
        Ok(total)
    }

    /// About how many pieces the planner reads its tensor in, if that is stored in this order.
    fn pieces_read(&self, view: &StorageView) -> usize {
        let tensor = self.tensor();
        match self.operation() {
            _ if tensor.elements() == 0 => 0,
            Operation::Reduce(reduce) => {
                Matrix::new(&tensor.shape, &reduce.reduced_dims(), view).rough_blocks()
            }
            // A network takes its keys a line at a time, if one map leads to their positions.
            Operation::TopK(top_k)
                if view.to_seen.then(&top_k.rows().interleaved().to_stored).is_some() =>
            {
                1
            }
            Operation::TopK(_) | Operation::Conv(_) => tensor.elements() / view.run_length(),
        }
    }
}

impl Tensor {
    fn count_ranges(&self, tiles: usize) -> Result<RangeCount> {
        let stored = count_mapping(&self.mapping, self.stored_shape(), tiles);
        let stored = stored.map_err(|problem| problem.under("mapping"))?;
        if !self.is_padded() {
            return Ok(stored);
        }
        self.count_intervals(stored.all as usize).map(RangeCount::listed)
    }
}

fn count_mapping(spec: &Option<MappingSpec>, shape: &[usize], tiles: usize) -> Result<RangeCount> {
    spec.as_ref().map_or(Ok(RangeCount::default()), |spec| spec.count_ranges(shape, tiles))
}
