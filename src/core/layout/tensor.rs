//! The layout of a whole tensor: which tiles hold it, and its order in their memory.

use super::{Intervals, Mapping, Regions, Shards, StorageView, TileRun, ranges, shape};
use crate::core::ipu::Tile;
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TensorLayout {
    pub shape: Vec<usize>,
    pub view: StorageView,
    pub mapping: Rc<Mapping>,
    /// `None` if the tensor is one variable, less any padding.
    pub regions: Option<Rc<Regions>>,
}

impl TensorLayout {
    /// The layout of a variable that is seen through a view.
    pub fn new(shape: Vec<usize>, view: StorageView, mapping: Rc<Mapping>) -> Self {
        Self { shape, view, mapping, regions: None }
    }

    /// The layout of a tensor that is stored as it is seen.
    pub fn plain(shape: Vec<usize>, mapping: Rc<Mapping>) -> Self {
        let view = StorageView::identity(shape::elements(&shape));
        Self::new(shape, view, mapping)
    }

    pub fn elements(&self) -> usize {
        shape::elements(&self.shape)
    }

    /// Whether the order of its memory is given by a list that follows no rule. No two tiles are then
    /// known to have the same layout.
    pub fn has_listed_regions(&self) -> bool {
        self.regions.is_some() && !self.mapping.is_even()
    }

    /// Views this memory in another shape, which must have as many elements.
    pub fn reshaped(self: &Rc<Self>, shape: &[usize]) -> Rc<Self> {
        if self.shape == shape {
            return self.clone();
        }
        Rc::new(Self { shape: shape.to_vec(), ..Self::clone(self) })
    }

    /// The layout of a clone: one new variable, with the same tiles and the same order in memory.
    pub fn cloned(self: &Rc<Self>) -> Rc<Self> {
        match &self.regions {
            Some(regions) if regions.counts().any(|count| count > 1) => self.with_whole_shards(),
            None if self.view.slice.is_some() => self.with_whole_shards(),
            _ => self.clone(),
        }
    }

    /// Whether each tile's shard holds its elements in the order in which they are stored, as that
    /// of a mapped variable does.
    pub fn has_ordered_shards(&self) -> bool {
        let mut filled = vec![0; self.mapping.tiles()];
        let mut runs = self.mapping.runs();
        self.mapping.is_even()
            || runs.all(|run| {
                std::mem::replace(&mut filled[run.tile.index()], run.offset + run.len) == run.offset
            })
    }

    /// Returns this layout with each tile's shard as one run of contiguous memory.
    pub fn with_whole_shards(self: &Rc<Self>) -> Rc<Self> {
        if self.mapping.is_even() {
            let regions = Regions::whole_shards(self.mapping.clone());
            return Rc::new(Self { regions: Some(Rc::new(regions)), ..Self::clone(self) });
        }
        let mut runs: Vec<_> = self.mapping.runs().collect();
        if self.regions.is_none() && runs.len() == self.mapping.tiles_used() {
            return self.clone();
        }
        runs.sort_by_key(|run| (run.tile, run.offset));
        let mut listed = vec![Vec::new(); self.mapping.tiles()];
        for shard in runs.chunk_by(|a, b| a.tile == b.tile) {
            listed[shard[0].tile.index()].push(shard.iter().map(TileRun::range).collect());
        }
        Rc::new(Self { regions: Some(Rc::new(Regions::new(listed))), ..Self::clone(self) })
    }

    /// Writes out the layout of one variable as regions, unless they take over `most` intervals.
    pub fn to_regions(&self, most: usize) -> Option<Regions> {
        let rough_intervals = self.elements() / self.view.run_length();
        if rough_intervals.max(self.mapping.rough_runs()) > most {
            return None;
        }
        let region = |stored| {
            let mut intervals = Intervals::new();
            for seen in self.view.to_seen.runs(stored) {
                ranges::push(&mut intervals, seen);
            }
            intervals
        };
        let shards = Shards::of(&self.mapping);
        let on_tile = |tile| shards.on(Tile::new(tile)).map(region).collect();
        Some(Regions::new((0..self.mapping.tiles()).map(on_tile).collect()))
    }

    /// The mapping of the tensor as seen, unless it falls into more than `most` ranges.
    pub fn seen_mapping(&self, most: usize) -> Option<Mapping> {
        let mut ranges = Vec::new();
        for run in self.mapping.runs() {
            for seen in self.view.to_seen.runs(run.range()) {
                if ranges.len() == most {
                    return None;
                }
                ranges.push((seen, run.tile));
            }
        }
        Some(Mapping::from_ranges(self.mapping.tiles(), ranges))
    }
}
