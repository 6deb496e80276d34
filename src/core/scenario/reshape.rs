//! What follows when a tensor's shape changes, whether it is typed, swept or brought by a file.

use super::{
    CopyTo, MappingSpec, Reset, StorageOrder, Tensor, ViewSpec, Workload, is_within_limits,
};
use crate::core::index::TensorIndex;
use crate::core::ipu::ElementType;
use crate::core::layout::shape;
use itertools::Itertools;

/// A named storage order means the same for the new shape, or goes if it has no such meaning.
fn follow_shape(view: &mut Option<ViewSpec>, old: &[usize], new: &[usize]) {
    if let Some(order) = StorageOrder::of(old, view.as_ref()) {
        *view = order.for_rank(old.len(), new.len()).and_then(|order| order.view(new));
    }
}

impl Tensor {
    /// Takes a new shape. A named storage order and a grid follow it, and a sample that no longer
    /// fills it goes. What the user wrote out in full stays, for them to mend.
    pub fn reshape(&mut self, new: &[usize]) {
        let old = std::mem::replace(&mut self.shape, new.to_vec());
        self.seeded_for.take_if(|it| !it.suits(new));
        if old.last() != new.last() {
            self.labels = None;
        }
        if !is_within_limits(&old) || !is_within_limits(new) {
            return;
        }
        if shape::elements(&old) != shape::elements(new) {
            self.sample = None;
        }
        follow_shape(&mut self.view, &old, new);
        if let Some(copy) = &mut self.copy_to {
            follow_shape(&mut copy.view, &old, new);
        }
        self.fit_split();
    }

    /// Stores the tensor another way. Regions would contradict that, so they go.
    pub fn set_view(&mut self, view: Option<ViewSpec>) {
        self.view = view;
        if self.lists_regions() {
            self.mapping = None;
        }
        self.fit_split();
    }

    /// Gives a grid one count for each stored dimension.
    pub fn fit_split(&mut self) {
        let Self { shape, view, mapping, copy_to, .. } = self;
        let of_copy = copy_to.as_mut().map(|CopyTo { view, mapping }| (view, mapping));
        for (view, mapping) in [(view, mapping)].into_iter().chain(of_copy) {
            let rank = view.as_ref().map_or(shape.len(), |view| view.stored_shape.len());
            if let Some(MappingSpec { split: Some(split), .. }) = mapping {
                split.resize(rank, 1);
            }
        }
    }

    /// Resets the parts of its layout that do not suit its shape or the target.
    fn refit_layout(&mut self, tiles: usize) -> Vec<Reset> {
        let mut resets = Vec::new();
        if self.check_view().is_err() {
            self.view = None;
            resets.push(Reset::StorageOrder);
        }
        if self.tile_mapping(tiles).is_err() {
            self.mapping = None;
            resets.push(Reset::Mapping);
        }
        if self.check_copy_fits(tiles).is_err() {
            self.copy_to = None;
            resets.push(Reset::Copy);
        }
        resets
    }
}

impl Workload {
    /// Makes way in a tensor for a file's values, and takes on their shape. A list of the right
    /// length fills the present shape.
    pub fn make_way_for_data(&mut self, index: TensorIndex, shape: &[usize]) -> Vec<Reset> {
        let tensor = &mut self[index];
        tensor.drop_values();
        tensor.seeded_for = None;
        let had_view = tensor.view.is_some();
        let is_list = shape.iter().filter(|&&size| size != 1).count() <= 1;
        let fills = is_within_limits(&tensor.shape) && shape::elements(shape) == tensor.elements();
        if !(is_list && fills) {
            tensor.reshape(shape);
        }
        let lost_view = had_view && tensor.view.is_none();
        let mut resets = self.refit(index);
        if lost_view {
            resets.insert(0, Reset::StorageOrder);
        }
        resets
    }

    /// Resets whatever does not suit a tensor, in the tensor and in every operation that reads it
    /// or a result that follows from it.
    pub fn refit(&mut self, index: TensorIndex) -> Vec<Reset> {
        let mut resets = Vec::new();
        if self.validate_frame().is_err() {
            return resets;
        }
        let tiles = self.target().tiles;
        let readers = self.readers(index).collect_vec();
        if !readers.iter().all(|&reader| self.operation(reader).accepts(self[index].element)) {
            self[index].element = ElementType::Float;
            resets.push(Reset::Type);
        }
        resets.extend(self[index].refit_layout(tiles));
        let mut is_changed = vec![false; self.tensors.len()];
        is_changed[index.0] = true;
        for call in 0..self.calls.len() {
            for member in 0..self.calls[call].operation_count() {
                let operation = self.calls[call].operation(member);
                if !operation.inputs().iter().any(|input| is_changed[input.0]) {
                    continue;
                }
                for result in operation.named_results() {
                    is_changed[result.0] = true;
                }
                let input = &self.tensors[operation.input().0];
                resets.extend(self.calls[call].operation_mut(member).refit(input, tiles));
            }
            self.derive_results_of(call);
        }
        resets.into_iter().unique().collect()
    }
}
