//! Where a whole tensor lies: on which tiles, and in what order in their memory.

use super::{Mapping, Regions, StorageView, shape};
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    pub shape: Vec<usize>,
    pub view: StorageView,
    pub mapping: Rc<Mapping>,
    /// `None` if the tensor is the whole of one variable.
    pub regions: Option<Rc<Regions>>,
}

impl Layout {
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
