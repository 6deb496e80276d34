//! A mapping read tile by tile.

use super::Mapping;
use crate::core::ipu::Tile;
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

pub struct Shards {
    mapping: Rc<Mapping>,
    /// Each tile's ranges. Empty if the mapping is a rule, which works them out.
    listed: Vec<Vec<Range<usize>>>,
}

impl Shards {
    pub fn of(mapping: &Rc<Mapping>) -> Self {
        let listed = if mapping.is_even() { Vec::new() } else { mapping.by_tile() };
        Self { mapping: mapping.clone(), listed }
    }

    /// The tiles that hold anything.
    pub fn tiles(&self) -> Vec<Tile> {
        let all = (0..self.mapping.tiles()).map(Tile::new);
        all.filter(|&tile| self.size(tile) > 0).collect()
    }

    fn size(&self, tile: Tile) -> usize {
        self.mapping.sizes()[tile.index()]
    }

    fn listed_on(&self, tile: Tile) -> &[Range<usize>] {
        self.listed.get(tile.index()).map_or(&[], Vec::as_slice)
    }

    /// A tile's ranges, sorted and merged.
    pub fn on(&self, tile: Tile) -> impl Iterator<Item = Range<usize>> {
        let ruled = if self.mapping.is_even() { self.size(tile) } else { 0 };
        self.listed_on(tile).iter().cloned().chain(self.mapping.elements_at(tile, 0..ruled))
    }

    /// The first element of a tile's shard, or 0 if it is empty.
    pub fn first_on(&self, tile: Tile) -> usize {
        self.on(tile).next().map_or(0, |range| range.start)
    }

    /// The tiles that hold anything, in classes that have one [`Self::signature`]. With no periods
    /// to judge by, each tile is a class of its own.
    pub fn alike(&self, periods: Option<&[usize]>) -> Vec<Vec<Tile>> {
        let mut classes = BTreeMap::<_, Vec<Tile>>::new();
        for tile in self.tiles() {
            let class = periods.and_then(|periods| self.signature(tile, periods)).ok_or(tile);
            classes.entry(class).or_default().push(tile);
        }
        classes.into_values().collect()
    }

    /// A key for the layout of a tile's shard, or `None` if the shard is irregular. If two tiles have
    /// equal keys, one shard is the other shifted, and both cross multiples of each of `periods` at
    /// the same places.
    pub fn signature(&self, tile: Tile, periods: &[usize]) -> Option<Vec<usize>> {
        /// Stands for the shard's place in a period where that makes no difference.
        const ANYWHERE: usize = usize::MAX;
        let rule = self.mapping.rule.as_ref();
        let (mut signature, extent) = match (&self.mapping.padding, rule, self.listed_on(tile)) {
            (Some(padding), ..) => (vec![padding.outline_of(tile)], padding.extent(tile)),
            (None, Some(rule), _) => (rule.sides(tile), rule.extent(tile)),
            (None, None, [only]) => (vec![only.len()], only.clone()),
            (None, None, _) => return None,
        };
        for &period in periods {
            let crosses = extent.start / period != (extent.end - 1) / period;
            let carries = crosses && !rule.is_some_and(|rule| rule.has_stride(period));
            signature.push(if carries { extent.start % period } else { ANYWHERE });
        }
        Some(signature)
    }
}
