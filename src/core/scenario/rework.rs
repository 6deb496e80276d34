//! Edits that need more than setting one key: new mappings, pasted or painted.

use super::{Call, MappingKind, MappingSpec, Tensor, Workload, limits};
use crate::core::index::{OperationIndex, TensorIndex};
use crate::core::ipu::Tile;
use crate::core::layout::{Mapping, Regions, StorageView};
use crate::core::problem::{Result, refuse};
use crate::core::words::count;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Which of an operation's tensors is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Side {
    Input,
    Output,
}

impl Workload {
    /// Gives a reduction its output, or leaves that to the planner. A `reduceMany` is given all of
    /// its outputs or none, so its other reductions follow.
    pub fn set_output_mapping(&mut self, operation: OperationIndex, mapping: Option<MappingSpec>) {
        let is_given = mapping.is_some();
        let Some(reduce) = self.reduce_mut(operation) else { return };
        let was_given = std::mem::replace(&mut reduce.output_mapping, mapping).is_some();
        if is_given != was_given
            && let Call::ReduceMany { reductions, .. } = self.call_of_mut(operation)
        {
            for other in reductions.iter_mut().filter(|it| it.output_mapping.is_some() != is_given)
            {
                other.output_mapping = is_given.then(|| MappingSpec::of(MappingKind::Linear));
            }
        }
    }

    /// Takes a mapping of a tensor as seen. A scenario maps the stored variable, so it goes through the view.
    pub fn map_as_seen(
        &mut self,
        operation: OperationIndex,
        side: Side,
        seen: &Mapping,
    ) -> Result<()> {
        let stored =
            self.stored_ranges(operation, side, seen.runs().map(|run| (run.range(), run.tile)))?;
        self.set_mapping(operation, side, &Mapping::from_ranges(seen.tiles(), stored))
    }

    /// Gives some elements, as seen, to one tile. `present` maps the stored variable.
    pub fn paint(
        &mut self,
        operation: OperationIndex,
        side: Side,
        present: &Mapping,
        seen: impl Iterator<Item = Range<usize>>,
        tile: Tile,
    ) -> Result<()> {
        if tile.index() >= present.tiles() {
            refuse!("", "there is no {tile}: the target's tiles are 0 to {}", present.tiles() - 1);
        }
        let mut painted = self.stored_ranges(operation, side, seen.map(|range| (range, tile)))?;
        painted.sort_by_key(|(range, _)| range.start);
        let mut mapping = Mapping::empty(present.tiles());
        let end = present.end();
        for (range, tile) in painted.into_iter().chain([(end..end, tile)]) {
            for kept in present.runs_within(mapping.end()..range.start) {
                mapping.push(kept.range(), kept.tile);
            }
            mapping.push(range, tile);
        }
        self.set_mapping(operation, side, &mapping)
    }

    /// Writes a tensor's layout out as regions. One that is broken, or would take over
    /// `most_intervals`, becomes a single region.
    pub fn list_regions(&mut self, tensor: TensorIndex, most_intervals: usize) {
        if self.validate_frame().is_err() || self[tensor].lists_regions() || self[tensor].is_result
        {
            return;
        }
        let whole = 0..self[tensor].elements();
        let regions = self.as_regions(&self[tensor], most_intervals);
        self[tensor].set_regions(&regions.unwrap_or_else(|| Regions::new(vec![vec![vec![whole]]])));
    }

    fn as_regions(&self, tensor: &Tensor, most_intervals: usize) -> Option<Regions> {
        tensor.layout(self.target().tiles).ok()?.to_regions(most_intervals)
    }

    fn stored_ranges(
        &self,
        operation: OperationIndex,
        side: Side,
        seen: impl Iterator<Item = (Range<usize>, Tile)>,
    ) -> Result<Vec<(Range<usize>, Tile)>> {
        // A padded tensor is about to be written out as regions, which count elements as seen.
        let view = if side == Side::Input && !self.input(operation).is_padded() {
            self.input(operation).view()
        } else {
            StorageView::identity(limits::ELEMENTS)
        };
        let most = 3 * limits::MAPPING_RANGES;
        let stored =
            seen.flat_map(|(range, tile)| view.to_stored.runs(range).map(move |run| (run, tile)));
        let stored: Vec<_> = stored.take(most + 1).collect();
        if stored.len() > most {
            refuse!(
                "",
                "in this storage order the mapping falls into over {} ranges, which is the limit",
                count(most)
            );
        }
        Ok(stored)
    }

    fn set_mapping(
        &mut self,
        operation: OperationIndex,
        side: Side,
        mapping: &Mapping,
    ) -> Result<()> {
        if mapping.rough_runs() > limits::MAPPING_RANGES {
            refuse!(
                "",
                "the mapping would have {} ranges; the limit is {}",
                count(mapping.rough_runs()),
                count(limits::MAPPING_RANGES)
            );
        }
        let input = self.operation(operation).input();
        match (side, self.operation(operation).reduce()) {
            (Side::Input, _) => return self.set_input_mapping(input, mapping),
            (Side::Output, Some(_)) => {
                self.set_output_mapping(operation, Some(MappingSpec::explicit(mapping)));
            }
            (Side::Output, None) => {
                refuse!(
                    "",
                    "only a reduction takes an output mapping; this operation chooses its own"
                )
            }
        }
        Ok(())
    }

    /// A tensor that lies in regions keeps its order in memory, and changes only its tiles.
    fn set_input_mapping(&mut self, tensor: TensorIndex, mapping: &Mapping) -> Result<()> {
        if self[tensor].is_result {
            let name = self.tensor_label(tensor);
            refuse!("", "{name} is the result of an earlier call, which decides its mapping");
        }
        let most_tiles = self.target().most_tiles();
        let tensor = &mut self[tensor];
        let memory = if tensor.is_padded() {
            Some(tensor.regions_on_one_tile()?)
        } else {
            // Regions that no longer fit the tensor are what a new mapping is there to mend.
            tensor.regions(most_tiles).unwrap_or(None)
        };
        match memory {
            Some(regions) => tensor.set_regions(&regions.remapped(mapping)),
            None => tensor.mapping = Some(MappingSpec::explicit(mapping)),
        }
        Ok(())
    }
}

impl Tensor {
    fn set_regions(&mut self, regions: &Regions) {
        self.view = None;
        self.mapping = Some(MappingSpec::regions(regions));
    }
}
