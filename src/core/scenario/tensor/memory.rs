//! How a scenario's tensor lies in memory: its view, its mapping, and the regions that they make.

use super::Tensor;
use crate::core::ipu::Tile;
use crate::core::layout::{Layout, Mapping, Regions, Slice, StorageView, shape};
use crate::core::problem::{Result, refuse};
use crate::core::scenario::listed::check_range_count;
use crate::core::scenario::{MappingKind, MappingSpec};
use crate::core::words::{self, count, plural};
use std::rc::Rc;

impl Tensor {
    pub fn stored_shape(&self) -> &[usize] {
        self.view.as_ref().map_or(&self.shape, |view| &view.stored_shape)
    }

    /// Its shape with any padding.
    pub fn padded_shape(&self) -> &[usize] {
        self.view.as_ref().and_then(|view| view.padded_shape.as_ref()).unwrap_or(&self.shape)
    }

    pub fn is_padded(&self) -> bool {
        self.padded_shape() != self.shape
    }

    pub fn lists_regions(&self) -> bool {
        self.mapping.as_ref().is_some_and(|mapping| mapping.kind == MappingKind::Regions)
    }

    /// Between the tensor and what [`Self::tile_mapping`] maps. Regions count elements as seen.
    pub fn view(&self) -> StorageView {
        if self.is_padded() { StorageView::identity(self.elements()) } else { self.padded_view() }
    }

    /// Between the stored variable and the tensor with its padding.
    pub fn padded_view(&self) -> StorageView {
        match &self.view {
            Some(view) => StorageView::new(&view.stored_shape, &view.shuffle),
            None => StorageView::identity(self.elements()),
        }
    }

    /// The tensor as a part of its stored variable.
    pub fn slice(&self) -> Slice {
        Slice::new(&self.shape, self.padded_shape(), self.padded_view())
    }

    pub fn layout(&self, tiles: usize) -> Result<Layout> {
        let regions = self.regions(tiles)?;
        let mapping = Rc::new(match &regions {
            Some(regions) => regions.mapping(),
            None => self.stored_mapping(tiles)?,
        });
        Ok(Layout {
            shape: self.shape.clone(),
            view: self.view(),
            mapping,
            regions: regions.map(Rc::new),
        })
    }

    pub fn tile_mapping(&self, tiles: usize) -> Result<Mapping> {
        match self.regions(tiles)? {
            Some(regions) => Ok(regions.mapping()),
            None => self.stored_mapping(tiles),
        }
    }

    /// The stored variable's mapping, which is linear unless given.
    pub fn stored_mapping(&self, tiles: usize) -> Result<Mapping> {
        let linear = MappingSpec::of(MappingKind::Linear);
        let spec = self.mapping.as_ref().unwrap_or(&linear);
        let mapping = spec.build(self.stored_shape(), self.element, tiles);
        mapping.map_err(|problem| problem.under("mapping"))
    }

    /// Nothing if the tensor is the whole of one variable, which needs none.
    pub fn regions(&self, tiles: usize) -> Result<Option<Regions>> {
        self.check_view()?;
        match &self.mapping {
            Some(spec) if spec.kind == MappingKind::Regions => {
                let regions = spec.build_regions(self.elements(), tiles);
                regions.map(Some).map_err(|problem| problem.under("mapping"))
            }
            _ if self.is_padded() => self.regions_under(self.stored_mapping(tiles)?).map(Some),
            _ => Ok(None),
        }
    }

    /// The regions that it would have if the stored variable were all on one tile.
    pub(in crate::core::scenario) fn regions_on_one_tile(&self) -> Result<Regions> {
        let whole = 0..shape::elements(self.stored_shape());
        self.regions_under(Mapping::from_ranges(1, [(whole, Tile::new(0))]))
    }

    fn regions_under(&self, stored: Mapping) -> Result<Regions> {
        self.count_intervals(stored.rough_runs())?;
        Ok(self.slice().regions(stored))
    }

    /// About how many intervals a padded tensor must list, if its variable is in this many ranges.
    pub(in crate::core::scenario) fn count_intervals(&self, stored_ranges: usize) -> Result<usize> {
        let intervals = self.slice().rough_intervals().max(stored_ranges);
        check_range_count("view.padded_shape", intervals)?;
        Ok(intervals)
    }

    /// Needs every shape to be within the limits.
    pub(in crate::core::scenario) fn check_view(&self) -> Result<()> {
        let Some(view) = &self.view else { return Ok(()) };
        if self.lists_regions() {
            refuse!("view", "regions already say how the tensor lies in memory; remove the view");
        }
        let padded = self.padded_shape();
        let holds_tensor = padded.len() == self.shape.len()
            && padded.iter().zip(&self.shape).all(|(padded, seen)| padded >= seen);
        if !holds_tensor {
            let shape = words::shape(&self.shape);
            refuse!("view.padded_shape", "must be at least {shape} in every dimension");
        }
        let stored = shape::elements(&view.stored_shape);
        if stored != shape::elements(padded) {
            refuse!(
                "view.stored_shape",
                "holds {}, but the {} holds {}",
                plural(stored, "element"),
                if self.is_padded() { "padded shape" } else { "shape" },
                count(shape::elements(padded))
            );
        }
        let rank = view.stored_shape.len();
        if view.shuffle.len() != rank || !(0..rank).all(|dim| view.shuffle.contains(&dim)) {
            let dimensions = plural(rank, "stored dimension");
            refuse!("view.shuffle", "must name each of the {dimensions} once, counting from 0");
        }
        Ok(())
    }
}
