//! Edits that need more than setting one key: new mappings, pasted or painted.

use super::{MappingSpec, Scenario, limits};
use crate::ipu::Tile;
use crate::layout::Mapping;
use crate::problem::{Result, refuse};
use crate::words::count;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Which of an operation's tensors is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Side {
    Input,
    Output,
}

impl Scenario {
    /// The scenario less every value that it lists or names. No plan needs them.
    pub fn without_values(&self) -> Self {
        let mut bare = self.clone();
        let tensor = bare.tensor_mut();
        (tensor.data, tensor.npy, tensor.sample) = (None, None, None);
        bare.reduce.iter_mut().for_each(|reduce| reduce.initial = None);
        bare.top_k.iter_mut().for_each(|top_k| top_k.values = None);
        bare
    }

    /// Takes a mapping of a tensor as seen. A scenario maps the stored variable, so it goes through the view.
    pub fn map_as_seen(&mut self, side: Side, seen: &Mapping) -> Result<()> {
        let stored = self.stored_ranges(side, seen.runs().map(|run| (run.range(), run.tile)))?;
        self.set_mapping(side, &Mapping::from_ranges(seen.tiles(), stored))
    }

    /// Gives some elements, as seen, to one tile. `present` maps the stored variable.
    pub fn paint(
        &mut self,
        side: Side,
        present: &Mapping,
        seen: impl Iterator<Item = Range<usize>>,
        tile: Tile,
    ) -> Result<()> {
        if tile.index() >= present.tiles() {
            refuse!("", "there is no {tile}: the target's tiles are 0 to {}", present.tiles() - 1);
        }
        let mut painted = self.stored_ranges(side, seen.map(|range| (range, tile)))?;
        painted.sort_by_key(|(range, _)| range.start);
        let (mut mapping, end) = (Mapping::empty(present.tiles()), present.end());
        for (range, tile) in painted.into_iter().chain([(end..end, tile)]) {
            let kept = present.runs_within(mapping.end()..range.start);
            kept.for_each(|run| mapping.push(run.range(), run.tile));
            mapping.push(range, tile);
        }
        self.set_mapping(side, &mapping)
    }

    fn stored_ranges(
        &self,
        side: Side,
        seen: impl Iterator<Item = (Range<usize>, Tile)>,
    ) -> Result<Vec<(Range<usize>, Tile)>> {
        let view = if side == Side::Input {
            self.tensor().view()
        } else {
            crate::layout::StorageView::identity(limits::ELEMENTS)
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

    fn set_mapping(&mut self, side: Side, mapping: &Mapping) -> Result<()> {
        if mapping.rough_runs() > limits::MAPPING_RANGES {
            refuse!(
                "",
                "the mapping would have {} ranges; the limit is {}",
                count(mapping.rough_runs()),
                count(limits::MAPPING_RANGES)
            );
        }
        let spec = Some(MappingSpec::explicit(mapping));
        match (side, &mut self.reduce) {
            (Side::Input, _) => self.tensor_mut().mapping = spec,
            (Side::Output, Some(reduce)) => reduce.output_mapping = spec,
            (Side::Output, None) => {
                refuse!(
                    "",
                    "only a reduction can be given its output; this operation places its own"
                )
            }
        }
        Ok(())
    }
}
