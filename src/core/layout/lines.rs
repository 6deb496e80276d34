//! Reading a range of a permutation along whichever of its axes keeps the image close together.

use super::IndexMap;
use std::ops::Range;

/// A permutation, read as lines along one axis.
///
/// ```text
/// index    0 1 2 3 4 5      along the inner axis:  0 1 | 2 3 | 4 5
/// mapped   0 3 1 4 2 5      along the outer axis:  0 2 4 | 1 3 5
/// ```
#[derive(Clone, Debug)]
pub struct Lines {
    map: IndexMap,
    /// How many indices at a time stay consecutive.
    chunk: usize,
    axis: Axis,
}

#[derive(Clone, Copy, Debug)]
struct Axis {
    size: usize,
    /// What a step along it adds to an index, and to that index's image.
    step: usize,
    image_step: usize,
}

/// `count` runs of `len` indices, equally spaced both before and after they are mapped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    pub start: usize,
    pub step: usize,
    pub image_start: usize,
    pub image_step: usize,
    pub len: usize,
    pub count: usize,
}

impl Lines {
    /// Chooses the axis along which a range of about `range_len` indices has the most runs within
    /// `image_len` of each other. The map must be made of axes alone.
    pub fn new(map: IndexMap, range_len: usize, image_len: usize) -> Self {
        let (chunk, outer_axes) = match map.axes() {
            [(size, 1), outer @ ..] => (*size, outer),
            all => (1, all),
        };
        let together = |axis: Axis| {
            axis.size.min(range_len / axis.step).min(image_len.div_ceil(axis.image_step.max(1)))
        };
        let mut best = Axis { size: 1, step: chunk, image_step: chunk };
        let mut step = chunk;
        for &(size, image_step) in outer_axes {
            let axis = Axis { size, step, image_step };
            if together(axis) >= together(best) {
                best = axis;
            }
            step *= size;
        }
        Self { map, chunk, axis: best }
    }

    /// Visits lines that between them hold each index of `range` once.
    pub fn for_each(&self, range: Range<usize>, mut visit: impl FnMut(Line)) {
        let Axis { size, step, image_step } = self.axis;
        let mut visit_from = |start, len, count| {
            visit(Line { start, step, image_start: self.map.at(start), image_step, len, count });
        };
        let mut start = range.start.next_multiple_of(self.chunk).min(range.end);
        if start > range.start {
            visit_from(range.start, start - range.start, 1);
        }
        let end_of_chunks = range.end - (range.end - start) % self.chunk;
        while start < end_of_chunks {
            let end_of_turn = (start + 1).next_multiple_of(size * step).min(end_of_chunks);
            for first in (start..end_of_turn.min(start + step)).step_by(self.chunk) {
                visit_from(first, self.chunk, (end_of_turn - first).div_ceil(step));
            }
            start = end_of_turn;
        }
        if start < range.end {
            visit_from(start, range.end - start, 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::layout::StorageView;
    use itertools::{Itertools, iproduct};

    #[test]
    fn lines_along_any_axis_map_each_index_once() {
        for (shuffle, range_len, image_len) in iproduct!((0..3).permutations(3), [1, 24], [1, 24]) {
            let map = StorageView::new(&[2, 3, 4], &shuffle).to_seen;
            let lines = Lines::new(map.clone(), range_len, image_len);
            for (start, end) in (0..=24).tuple_combinations() {
                let mut pairs = Vec::new();
                lines.for_each(start..end, |line| {
                    for (run, at) in iproduct!(0..line.count, 0..line.len) {
                        let image = line.image_start + run * line.image_step + at;
                        pairs.push((line.start + run * line.step + at, image));
                    }
                });
                pairs.sort_unstable();
                assert_eq!(pairs, (start..end).map(|index| (index, map.at(index))).collect_vec());
            }
        }
    }
}
