//! A tensor that is the leading corner of a larger one, whose other elements are padding.

use super::mask::Mask;
use super::{IndexMap, ranges, shape};
use itertools::Itertools;
use std::cmp::Reverse;
use std::sync::Arc;

/// An element has three indices: in the stored variable, in the padded tensor, and as seen.
///
/// ```text
/// padded   0 1 2 3 4 5 6 7      shape [2, 3] in [2, 4]
/// seen     0 1 2 . 3 4 5 .
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slice {
    stored_to_padded: IndexMap,
    /// Innermost first.
    dims: Vec<Dim>,
}

/// A dimension, joined with any just inside it that have no padding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Dim {
    size: usize,
    stride: usize,
    padded_size: usize,
    padded_stride: usize,
}

/// A reduction's outputs, and those that it would have if the padding were reduced too.
pub(super) struct PaddedColumns {
    pub shape: Vec<usize>,
    pub padded_shape: Vec<usize>,
    /// From the stored variable to an index into the padded shape.
    pub from_stored: IndexMap,
}

/// An axis of a map of the tensor as seen, and its size with padding.
struct PaddedAxis {
    size: usize,
    padded_size: usize,
    stride: usize,
}

/// An axis of the stored variable that runs along one dimension.
struct Axis {
    /// What a step along it adds to an index into the padded tensor.
    padded_stride: usize,
    /// The steps from 0 to its size, cut wherever what lies inside may be padded differently.
    edges: Vec<usize>,
}

impl Slice {
    /// The shapes are of one rank, and the padded one is nowhere smaller. Neither may be empty.
    pub fn new(seen: &[usize], padded: &[usize], stored_to_padded: IndexMap) -> Self {
        let mut dims = Vec::new();
        let mut open = Dim { size: 1, stride: 1, padded_size: 1, padded_stride: 1 };
        for (size, padded_size) in seen.iter().zip(padded).rev() {
            open.size *= size;
            open.padded_size *= padded_size;
            if size < padded_size {
                dims.push(open);
                let stride = open.size * open.stride;
                let padded_stride = open.padded_size * open.padded_stride;
                open = Dim { size: 1, stride, padded_size: 1, padded_stride };
            }
        }
        dims.push(open);
        Self { stored_to_padded, dims }
    }

    /// The elements of the stored variable, padding included.
    pub fn stored_len(&self) -> usize {
        self.dims.iter().map(|dim| dim.padded_size).product()
    }

    pub(super) fn seen_to_stored(&self) -> IndexMap {
        let to_padded = IndexMap::new(self.dims.iter().map(|dim| (dim.size, dim.padded_stride)));
        to_padded.chain(&self.stored_to_padded.inverse())
    }

    /// The image of padding means nothing.
    pub(super) fn stored_to_seen(&self) -> IndexMap {
        self.stored_to_padded.chain(&self.padded_to_seen())
    }

    fn padded_to_seen(&self) -> IndexMap {
        IndexMap::new(self.dims.iter().map(|dim| (dim.padded_size, dim.stride)))
    }

    /// From the stored variable to the tensor as seen and then through `next`, if strides can do
    /// all that. The image of padding means nothing.
    pub(super) fn stored_through(&self, next: &IndexMap) -> Option<IndexMap> {
        let axes = self.pad_axes(next)?.into_iter().map(|axis| (axis.padded_size, axis.stride));
        self.stored_to_padded.then(&IndexMap::new(axes))
    }

    /// The outputs of a reduction as a slice of their own. `None` if strides cannot say which of
    /// them a stored element belongs to.
    pub(super) fn columns(&self, seen_to_column: &IndexMap) -> Option<PaddedColumns> {
        let axes = self.pad_axes(seen_to_column)?;
        let kept = axes.iter().filter(|axis| axis.stride > 0);
        let kept = kept.sorted_by_key(|axis| Reverse(axis.stride)).collect_vec();
        let shape = kept.iter().map(|axis| axis.size).collect_vec();
        let padded_shape = kept.iter().map(|axis| axis.padded_size).collect_vec();
        let padded_strides = shape::strides(&padded_shape);
        let to_column = axes.iter().map(|axis| {
            let dim = kept.iter().position(|kept| kept.stride == axis.stride);
            (axis.padded_size, dim.map_or(0, |dim| padded_strides[dim]))
        });
        let from_stored = self.stored_to_padded.then(&IndexMap::new(to_column))?;
        Some(PaddedColumns { shape, padded_shape, from_stored })
    }

    /// The axes of a map of the tensor as seen, cut at each padded dimension, innermost first.
    fn pad_axes(&self, map: &IndexMap) -> Option<Vec<PaddedAxis>> {
        let mut axes = Vec::new();
        for dim in &self.dims {
            let along_dim = IndexMap::new([(dim.size, dim.stride)]).then(map)?;
            // Padding lengthens the outermost of the dimension's axes.
            let (&(size, stride), inner) = along_dim.axes().split_last().unwrap_or((&(1, 0), &[]));
            let step = dim.size / size;
            if !dim.padded_size.is_multiple_of(step) {
                return None;
            }
            let unpadded = |&(size, stride)| PaddedAxis { size, padded_size: size, stride };
            axes.extend(inner.iter().map(unpadded));
            axes.push(PaddedAxis { size, padded_size: dim.padded_size / step, stride });
        }
        Some(axes)
    }

    /// Takes the `n`th of the tensor's elements in storage order to its index as seen.
    pub(super) fn numbering(&self, mask: Arc<Mask>) -> IndexMap {
        if self.stored_to_padded.is_identity() {
            return IndexMap::new([(mask.rank(self.stored_len()), 1)]);
        }
        IndexMap::of_kept(mask, self.stored_to_seen(), self.seen_to_stored())
    }

    /// Which of the stored variable's elements are the tensor's.
    pub fn mask(&self) -> Arc<Mask> {
        Arc::new(match self.axes(&self.stored_to_padded) {
            Some(axes) => self.mask_along(&axes, 0),
            None => self.listed_mask(),
        })
    }

    /// About how many parts [`Self::mask`] looks at. They are few unless it must list its runs.
    pub fn rough_mask_parts(&self) -> usize {
        match self.axes(&self.stored_to_padded) {
            Some(axes) => axes.iter().map(|axis| axis.edges.len() - 1).product(),
            None => self.stored_len() / self.stored_to_padded.run_length().min(self.dims[0].size),
        }
    }

    /// The axes of a storage order, innermost first. `None` if a reshape cuts across the dimensions.
    fn axes(&self, to_padded: &IndexMap) -> Option<Vec<Axis>> {
        to_padded.then(&self.padded_to_seen())?;
        let pairs = to_padded.axes().iter().cartesian_product(&self.dims);
        Some(pairs.filter_map(|(&(size, stride), dim)| dim.part_of_axis(size, stride)).collect())
    }

    /// The mask of one turn of some axes, which starts at `first` in the padded tensor.
    fn mask_along(&self, axes: &[Axis], first: usize) -> Mask {
        let mut mask = Mask::default();
        match axes.split_last() {
            None if self.dims.iter().all(|dim| dim.keeps(first)) => mask.push_kept(1),
            None => mask.push_padding(1),
            Some((outer, inner)) => {
                for (start, end) in outer.edges.iter().tuple_windows() {
                    let pattern = self.mask_along(inner, first + start * outer.padded_stride);
                    mask.push_repeated(Arc::new(pattern), end - start);
                }
            }
        }
        mask
    }

    /// Reads the stored variable's mask run by run from that of the padded tensor.
    fn listed_mask(&self) -> Mask {
        let row_major = self.axes(&IndexMap::new([(self.stored_len(), 1)]));
        let padded = self.mask_along(&row_major.expect("row-major order cuts no dimension"), 0);
        let mut mask = Mask::default();
        for mut run in self.stored_to_padded.runs(0..self.stored_len()) {
            while !run.is_empty() {
                let start = padded.next_kept(run.start).min(run.end);
                let end = padded.next_padding(start).min(run.end);
                mask.push_padding(start - run.start);
                mask.push_kept(end - start);
                run.start = end;
            }
        }
        mask
    }
}

impl Dim {
    fn keeps(&self, padded: usize) -> bool {
        padded / self.padded_stride % self.padded_size < self.size
    }

    /// The part of a stored axis that runs along this dimension, if any does.
    ///
    /// Write an element's place along the dimension in digits, one for each axis, and likewise
    /// the place where padding begins. Whether the element is padding depends only on whether
    /// each of its digits is below, equal to or above the other's.
    fn part_of_axis(&self, size: usize, padded_stride: usize) -> Option<Axis> {
        let own = self.padded_stride..self.padded_stride * self.padded_size;
        let shared = ranges::overlap(&own, &(padded_stride..padded_stride * size));
        if shared.is_empty() {
            return None;
        }
        let mut edges = vec![0, shared.end / shared.start];
        let padding_start = self.size * self.padded_stride % shared.end;
        edges.extend([padding_start / shared.start, padding_start.div_ceil(shared.start)]);
        edges.sort_unstable();
        edges.dedup();
        Some(Axis { padded_stride: shared.start, edges })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::layout::StorageView;
    use itertools::iproduct;

    #[test]
    fn masks_and_maps_agree_with_slicing_each_element() {
        const PADDED: [usize; 3] = [2, 6, 4];
        // The last two cut across the dimensions.
        let stored_shapes = [[2, 2, 3, 4], [2, 6, 2, 2], [4, 3, 1, 4], [3, 2, 8, 1], [1, 8, 2, 3]];
        let orders = iproduct!(stored_shapes, (0..4).permutations(4));
        for ((stored, shuffle), seen) in iproduct!(orders, [[2, 5, 4], [1, 4, 3], [2, 1, 1]]) {
            let to_padded = StorageView::new(&stored, &shuffle).to_seen;
            let slice = Slice::new(&seen, &PADDED, to_padded.clone());
            let mask = slice.mask();
            let transposed = StorageView::new(&seen, &[2, 1, 0]).to_seen;
            let through = slice.stored_through(&transposed);
            for at in 0..shape::elements(&PADDED) {
                let place = shape::unflatten_index(&PADDED, to_padded.at(at));
                let is_kept = place.iter().zip(seen).all(|(&index, size)| index < size);
                assert_eq!(mask.next_kept(at) == at, is_kept, "{slice:?} at {at}");
                assert_eq!(mask.next_padding(at) == at, !is_kept, "{slice:?} at {at}");
                if is_kept {
                    let index = (place[0] * seen[1] + place[1]) * seen[2] + place[2];
                    assert_eq!(slice.stored_to_seen().at(at), index);
                    assert_eq!(slice.seen_to_stored().at(index), at);
                    assert!(through.iter().all(|map| map.at(at) == transposed.at(index)));
                }
            }
        }
    }
}
