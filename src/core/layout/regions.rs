//! A tensor in any layout at all: each tile's runs of contiguous memory, and what they hold.

use super::{Mapping, TileRun, ranges};
use crate::core::ipu::Tile;
use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

/// A tile's shard is its regions end to end, though no region is contiguous with the next.
///
/// So an element has an *address* beside its index: addresses follow memory, with a gap before
/// each region. Here are the regions `[[0,2],[3,5]]`, `[[2,3]]` and `[[5,6]]`.
///
/// ```text
/// address   0 1 2 3 4 5 6 7 8
/// element   . 0 1 3 4 . 2 . 5
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Regions {
    by_tile: Vec<Vec<Region>>,
    /// If there is one, each region is a whole shard of this mapping, and its intervals are worked
    /// out when they are asked for.
    rule: Option<Rc<Mapping>>,
}

/// A run of contiguous memory. It is never empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    pub addresses: Range<usize>,
    /// Its elements in memory order, as indices into the tensor as seen.
    pub intervals: Intervals,
}

pub type Intervals = Vec<Range<usize>>;

impl Regions {
    /// Takes the regions of every tile of the target, in which no element may appear twice.
    pub fn new(listed: Vec<Vec<Intervals>>) -> Self {
        let mut by_tile = Vec::with_capacity(listed.len());
        let mut end = 0;
        for own in listed {
            let mut regions = Vec::with_capacity(own.len());
            for intervals in own {
                let len = ranges::total(&intervals);
                if len > 0 {
                    let start = end + 1;
                    end = start + len;
                    regions.push(Region { addresses: start..end, intervals });
                }
            }
            by_tile.push(regions);
        }
        Self { by_tile, rule: None }
    }

    /// One region for each shard of a mapping that follows a rule.
    pub fn whole_shards(rule: Rc<Mapping>) -> Self {
        let mut by_tile = vec![Vec::new(); rule.tiles()];
        let mut end = 0;
        for (own, &size) in by_tile.iter_mut().zip(rule.sizes()).filter(|(_, size)| **size > 0) {
            let start = end + 1;
            end = start + size;
            own.push(Region { addresses: start..end, intervals: Intervals::new() });
        }
        Self { by_tile, rule: Some(rule) }
    }

    pub fn on(&self, tile: Tile) -> Cow<'_, [Region]> {
        let own = &self.by_tile[tile.index()];
        let Some(rule) = &self.rule else { return Cow::Borrowed(own) };
        let filled = |Region { addresses, .. }: &Region| Region {
            addresses: addresses.clone(),
            intervals: rule.elements_at(tile, 0..addresses.len()).collect(),
        };
        own.iter().map(filled).collect()
    }

    /// The interval with which a tile's shard begins, if it has a shard.
    pub fn first_interval(&self, tile: Tile) -> Option<Range<usize>> {
        match &self.rule {
            Some(rule) => rule.elements_at(tile, 0..usize::MAX).next(),
            None => Some(self.by_tile[tile.index()].first()?.intervals[0].clone()),
        }
    }

    /// How many regions each tile has.
    pub fn counts(&self) -> impl Iterator<Item = usize> {
        self.by_tile.iter().map(Vec::len)
    }

    /// How many cells are contiguous from an offset in a tile's shard to the end of its region.
    pub fn room_from(&self, tile: Tile, offset: usize) -> usize {
        let mut ends = self.by_tile[tile.index()].iter().scan(0, |end, region| {
            *end += region.addresses.len();
            Some(*end)
        });
        ends.find(|&end| end > offset).map_or(0, |end| end - offset)
    }

    /// Each tile's regions, less trailing empty tiles.
    pub fn by_tile(&self) -> impl Iterator<Item = Cow<'_, [Region]>> {
        let last_used = self.by_tile.iter().rposition(|own| !own.is_empty());
        self.each_tile().take(last_used.map_or(0, |last| last + 1)).map(|tile| self.on(tile))
    }

    fn each_tile(&self) -> impl Iterator<Item = Tile> + use<> {
        (0..self.by_tile.len()).map(Tile::new)
    }

    /// Where each element of the tensor as seen lies.
    pub fn mapping(&self) -> Mapping {
        let mut runs = Vec::new();
        for tile in self.each_tile() {
            let mut offset = 0;
            for interval in self.on(tile).iter().flat_map(|region| &region.intervals) {
                runs.push(TileRun { start: interval.start, len: interval.len(), tile, offset });
                offset += interval.len();
            }
        }
        Mapping::from_runs(self.by_tile.len(), runs)
    }

    /// Where each address lies.
    pub fn address_mapping(&self) -> Mapping {
        let mut mapping = Mapping::empty(self.by_tile.len());
        for tile in self.each_tile() {
            for region in &self.by_tile[tile.index()] {
                mapping.push(region.addresses.clone(), tile);
            }
        }
        mapping
    }

    /// Moves this memory to other tiles, as `setTileMapping` would: a region is cut wherever
    /// its tile changes. `seen` maps the tensor as seen.
    pub fn remapped(&self, seen: &Mapping) -> Self {
        let mut listed = vec![Vec::<Intervals>::new(); seen.tiles()];
        for region in self.by_tile().flat_map(Cow::into_owned) {
            let mut previous_tile = None;
            for run in region.intervals.iter().flat_map(|each| seen.runs_within(each.clone())) {
                let own = &mut listed[run.tile.index()];
                match own.last_mut() {
                    Some(open) if previous_tile == Some(run.tile) => {
                        ranges::push(open, run.range())
                    }
                    _ => own.push(vec![run.range()]),
                }
                previous_tile = Some(run.tile);
            }
        }
        Self::new(listed)
    }
}

#[cfg(test)]
#[allow(clippy::single_range_in_vec_init)]
mod tests {
    use super::*;

    fn padded_pairs() -> Regions {
        Regions::new(vec![vec![vec![0..2, 3..5]], vec![vec![5..6], vec![], vec![2..3]]])
    }

    #[test]
    fn a_shard_is_its_regions_in_the_order_given() {
        let mapping = padded_pairs().mapping();
        let home = |element| {
            let run = mapping.locate(element);
            (run.tile.index(), run.offset)
        };
        assert_eq!([0, 1, 2, 3, 4, 5].map(home), [(0, 0), (0, 1), (1, 1), (0, 2), (0, 3), (1, 0)]);
    }

    #[test]
    fn regions_touch_in_a_shard_but_not_by_address() {
        let mapping = padded_pairs().address_mapping();
        let runs: Vec<_> = mapping.runs().map(|run| (run.range(), run.offset)).collect();
        assert_eq!(runs, [(1..5, 0), (6..7, 0), (8..9, 1)]);
    }

    #[test]
    fn moving_the_middle_of_a_region_leaves_two() {
        let on = |range, tile| (range, Tile::new(tile));
        let seen = Mapping::from_ranges(2, [on(0..1, 0), on(1..4, 1), on(4..5, 0), on(5..6, 1)]);
        let expected =
            vec![vec![vec![0..1], vec![4..5]], vec![vec![1..2, 3..4], vec![5..6], vec![2..3]]];
        assert_eq!(padded_pairs().remapped(&seen), Regions::new(expected));
    }
}
