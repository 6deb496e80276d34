//! How a scenario's tensor lies in memory: its view, its mapping, and the regions that they make.

use super::Tensor;
use crate::core::layout::{Mapping, Regions, Slice, StorageView, TensorLayout, shape};
use crate::core::problem::{Result, refuse};
use crate::core::scenario::listed::check_range_count;
use crate::core::scenario::{MappingKind, MappingSpec, limits};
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
        match &self.view {
            Some(_) if self.is_padded() && self.elements() == 0 => StorageView::identity(0),
            Some(view) => {
                let whole = StorageView::new(&view.stored_shape, &view.shuffle);
                if !self.is_padded() {
                    return whole;
                }
                StorageView::sliced(Slice::new(&self.shape, self.padded_shape(), whole.to_seen))
            }
            None => StorageView::identity(self.elements()),
        }
    }

    pub fn layout(&self, tiles: usize) -> Result<TensorLayout> {
        let regions = self.regions(tiles)?;
        let mapping = Rc::new(match &regions {
            Some(regions) => regions.mapping(),
            None => self.without_padding(self.stored_mapping(tiles)?)?,
        });
        Ok(TensorLayout {
            shape: self.shape.clone(),
            view: self.view(),
            mapping,
            regions: regions.map(Rc::new),
        })
    }

    pub fn tile_mapping(&self, tiles: usize) -> Result<Mapping> {
        Ok(Rc::unwrap_or_clone(self.layout(tiles)?.mapping))
    }

    /// The stored variable's mapping, which is linear unless given.
    pub fn stored_mapping(&self, tiles: usize) -> Result<Mapping> {
        let linear = MappingSpec::of(MappingKind::Linear);
        let spec = self.mapping.as_ref().unwrap_or(&linear);
        let mapping = spec.build(self.stored_shape(), self.element, tiles);
        mapping.map_err(|problem| problem.under("mapping"))
    }

    /// Leaves the padding out of a mapping of the stored variable.
    fn without_padding(&self, stored: Mapping) -> Result<Mapping> {
        if !self.is_padded() {
            return Ok(stored);
        }
        let Some(slice) = self.view().slice else { return Ok(Mapping::empty(stored.tiles())) };
        count_listed_for_padding(&slice, stored.rough_runs())?;
        Ok(stored.masked(slice.mask()))
    }

    /// The regions that its mapping lists, or `None` if it is stored as one variable.
    pub fn regions(&self, tiles: usize) -> Result<Option<Regions>> {
        self.check_view()?;
        match &self.mapping {
            Some(spec) if spec.kind == MappingKind::Regions => {
                let regions = spec.build_regions(self.elements(), tiles);
                regions.map(Some).map_err(|problem| problem.under("mapping"))
            }
            _ => Ok(None),
        }
    }

    /// The regions that it would have if the stored variable were all on one tile.
    pub(in crate::core::scenario) fn regions_on_one_tile(&self) -> Result<Regions> {
        let on_one_tile =
            Self { view: self.view.clone(), ..Self::new(self.shape.clone(), self.element) };
        let Some(regions) = on_one_tile.layout(1)?.to_regions(limits::MAPPING_RANGES) else {
            let limit = count(limits::MAPPING_RANGES);
            refuse!(
                "view.padded_shape",
                "as regions it takes over {limit} ranges, which is the limit"
            );
        };
        Ok(regions)
    }

    /// Needs every shape to be within the limits.
    pub(in crate::core::scenario) fn check_view(&self) -> Result<()> {
        let Some(view) = &self.view else { return Ok(()) };
        if self.lists_regions() {
            refuse!(
                "view",
                "regions already say how the tensor is stored in memory; remove the view"
            );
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

/// The memory that padding takes to describe, as a count of listed ranges. `stored_ranges` are
/// those of the whole variable's mapping.
pub(in crate::core::scenario) fn count_listed_for_padding(
    slice: &Slice,
    stored_ranges: usize,
) -> Result<usize> {
    /// Each range of the variable needs a mark, and this many take the memory of one listed range.
    const MARKS_PER_RANGE: usize = 4;
    let listed = slice.rough_mask_parts().max(stored_ranges / MARKS_PER_RANGE);
    check_range_count("view.padded_shape", listed)?;
    Ok(listed)
}
