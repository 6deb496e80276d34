//! A tensor's dimensions as its memory cuts them, and the storage orders that can be made of those.

use crate::core::layout::{StorageView, shape};
use crate::core::scenario::{Tensor, ViewSpec};
use itertools::Itertools;
use std::cmp::Reverse;

/// A dimension, or the part of one that a view stores apart from the rest.
#[derive(Clone, Copy, Debug)]
pub struct StoredAxis {
    pub size: usize,
    pub is_reduced: bool,
    /// Its place in the tensor as seen. Greater ones are further in.
    seen: usize,
}

/// Axes in the order in which they are stored, outermost first.
#[derive(Clone, Debug)]
pub struct StoredAxes(pub Vec<StoredAxis>);

impl StoredAxes {
    /// The tensor's own order, or row-major if that cannot be told in axes.
    pub fn of(tensor: &Tensor, reduced: &[usize]) -> Self {
        let row_major = StorageView::identity(tensor.elements());
        let own = Self::through(&tensor.view(), &tensor.shape, reduced);
        own.or_else(|| Self::through(&row_major, &tensor.shape, reduced)).expect("row-major nests")
    }

    /// Nothing if the view's strides and the shape's dimensions do not divide each other.
    fn through(view: &StorageView, shape: &[usize], reduced: &[usize]) -> Option<Self> {
        let mut strides = view.to_stored.axes().iter().copied();
        let mut open = strides.next();
        // Each axis's size, dimension and stride in memory, from the innermost as seen.
        let mut found = Vec::new();
        for (dim, &size) in shape.iter().enumerate().rev() {
            if size == 1 {
                found.push((1, dim, open.map_or(usize::MAX, |(_, stride)| stride)));
            }
            let mut left = size;
            while left > 1 {
                let (run, stride) = open?;
                let part = run.min(left);
                if !run.max(left).is_multiple_of(part) {
                    return None;
                }
                found.push((part, dim, stride));
                left /= part;
                open = if part < run { Some((run / part, stride * part)) } else { strides.next() };
            }
        }
        let in_memory = found.into_iter().rev().enumerate();
        let axes = in_memory.sorted_by_key(|&(_, (size, _, stride))| Reverse((stride, size)));
        // Places are even, to leave room for the members of a group just after its axis.
        let axis = |(place, (size, dim, _))| StoredAxis {
            size,
            is_reduced: reduced.contains(&dim),
            seen: 2 * place,
        };
        Some(Self(axes.map(axis).collect()))
    }

    /// The place of the innermost axis that tells outputs apart.
    pub fn innermost_kept(&self) -> Option<usize> {
        self.0.iter().rposition(|axis| !axis.is_reduced && axis.size > 1)
    }

    /// Kept axes and then reduced ones, so that each output's values lie together. If `width` is
    /// over 1, that many neighbouring outputs lie side by side, as a last axis.
    pub fn blocked(&self, width: usize) -> Self {
        let mut axes = self.0.clone();
        let mut group = None;
        if let Some(place) = self.innermost_kept().filter(|_| width > 1) {
            group = Some(StoredAxis { size: width, seen: axes[place].seen + 1, ..axes[place] });
            axes[place].size /= width;
            if axes[place].size == 1 {
                axes.remove(place);
            }
        }
        axes.sort_by_key(|axis| axis.is_reduced);
        axes.extend(group);
        Self(axes)
    }

    pub fn sizes(&self) -> Vec<usize> {
        self.0.iter().map(|axis| axis.size).collect()
    }

    /// How many values each output has.
    pub fn rows(&self) -> usize {
        self.0.iter().filter(|axis| axis.is_reduced).map(|axis| axis.size).product()
    }

    pub fn columns(&self) -> usize {
        shape::elements(&self.sizes()) / self.rows()
    }

    /// Row-major needs none.
    pub fn view(&self, seen_shape: &[usize]) -> Option<ViewSpec> {
        let stored_shape = self.sizes();
        let shuffle = (0..self.0.len()).sorted_by_key(|&place| self.0[place].seen).collect_vec();
        let is_plain = shuffle.is_sorted() && stored_shape == seen_shape;
        (!is_plain).then_some(ViewSpec { stored_shape, shuffle, padded_shape: None })
    }
}
