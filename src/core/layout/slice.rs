//! A tensor that is the leading corner of a larger one, whose other elements are padding.

use super::{Intervals, Mapping, Regions, Shards, StorageView, ranges, shape};
use crate::core::ipu::Tile;
use std::ops::Range;
use std::rc::Rc;

/// Both tensors are read in *lines*: all the dimensions from the last that is padded.
///
/// ```text
/// 0 1 2 .      shape [2, 3] in [2, 4]: lines of 3 in lines of 4
/// 3 4 5 .
/// ```
pub struct Slice {
    /// From the stored variable to the padded tensor.
    view: StorageView,
    line: usize,
    padded_line: usize,
    /// The dimensions before those of a line.
    outer: Vec<usize>,
    padded_outer: Vec<usize>,
}

impl Slice {
    /// The shapes are of one rank, and the padded one is nowhere smaller.
    pub fn new(seen: &[usize], padded: &[usize], view: StorageView) -> Self {
        let cut = (0..seen.len()).rfind(|&dim| seen[dim] != padded[dim]).unwrap_or(0);
        Self {
            view,
            line: shape::elements(&seen[cut..]),
            padded_line: shape::elements(&padded[cut..]),
            outer: seen[..cut].to_vec(),
            padded_outer: padded[..cut].to_vec(),
        }
    }

    /// About how many intervals its regions have, if the mapping is coarse.
    pub fn rough_intervals(&self) -> usize {
        let lines = shape::elements(&self.padded_outer);
        (lines * self.padded_line / self.view.run_length()).max(lines)
    }

    /// The tensor's regions, given the mapping of the stored variable. Padding ends a region.
    pub fn regions(&self, stored: Mapping) -> Regions {
        let tiles = (0..stored.tiles()).map(Tile::new);
        let shards = Shards::of(&Rc::new(stored));
        let on_tile = |tile| shards.on(tile).flat_map(|range| self.regions_in(range)).collect();
        Regions::new(tiles.map(on_tile).collect())
    }

    fn regions_in(&self, stored: Range<usize>) -> Vec<Intervals> {
        let mut regions = Vec::new();
        let mut open = Intervals::new();
        for mut run in self.view.to_seen.runs(stored) {
            while !run.is_empty() {
                let within = run.start % self.padded_line;
                let edge = if within < self.line { self.line } else { self.padded_line };
                let len = (edge - within).min(run.len());
                match self.seen(run.start) {
                    Some(start) => ranges::push(&mut open, start..start + len),
                    None if open.is_empty() => {}
                    None => regions.push(std::mem::take(&mut open)),
                }
                run.start += len;
            }
        }
        regions.push(open);
        regions
    }

    /// The tensor's index for an element of the padded one. Padding has none.
    fn seen(&self, padded: usize) -> Option<usize> {
        let mut seen = padded % self.padded_line;
        if seen >= self.line {
            return None;
        }
        let mut rest = padded / self.padded_line;
        let mut stride = self.line;
        for (&size, &padded_size) in self.outer.iter().zip(&self.padded_outer).rev() {
            let digit = rest % padded_size;
            if digit >= size {
                return None;
            }
            seen += digit * stride;
            stride *= size;
            rest /= padded_size;
        }
        Some(seen)
    }
}

#[cfg(test)]
#[allow(clippy::single_range_in_vec_init)]
mod tests {
    use super::*;

    #[test]
    fn a_half_empty_group_breaks_its_memory_in_two() {
        let slice = Slice::new(&[2, 3], &[2, 4], StorageView::new(&[2, 2, 2], &[1, 0, 2]));
        let a_group_per_tile = Mapping::grid(&[2, 2, 2], 2, &[2, 1, 1]);
        let expected = vec![vec![vec![0..2, 3..5]], vec![vec![2..3], vec![5..6]]];
        assert_eq!(slice.regions(a_group_per_tile), Regions::new(expected));
    }

    #[test]
    fn every_padded_dimension_is_cut() {
        let slice = Slice::new(&[2, 1, 2], &[2, 2, 3], StorageView::identity(12));
        let on_one_tile = Mapping::from_ranges(1, [(0..12, Tile::new(0))]);
        assert_eq!(slice.regions(on_one_tile), Regions::new(vec![vec![vec![0..2], vec![2..4]]]));
    }
}
