//! Along which dimension a tensor's elements lie side by side in memory, and how many at a time.

use super::{TensorLayout, shape};
use std::ops::Range;

/// Groups of `size` consecutive elements along `dim` lie together on one tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grouped {
    pub dim: usize,
    pub size: usize,
}

impl TensorLayout {
    /// At most one dimension can be grouped, since only one can be innermost in memory.
    pub fn grouped(&self) -> Option<Grouped> {
        let each = (0..self.shape.len()).map(|dim| Grouped { dim, size: self.group_size(dim) });
        each.into_iter().find(|grouped| grouped.size > 1)
    }

    /// Whether it is grouped along another dimension than `wanted`, and both groupings are of whole
    /// vectors. PopLibs then transposes it.
    pub fn is_grouped_across(&self, wanted: Grouped, width: usize) -> bool {
        let crosses = |own: Grouped| own.dim != wanted.dim && own.size.is_multiple_of(width);
        wanted.size.is_multiple_of(width) && self.grouped().is_some_and(crosses)
    }

    /// PopLibs judges a dimension only by its line through element 0.
    pub fn group_size(&self, dim: usize) -> usize {
        if self.elements() == 0 {
            return 1;
        }
        let opening = self.opening_stretch(dim);
        if opening == 1 {
            return 1;
        }
        let size = gcd(opening, self.longest_stretch_on_a_tile(dim));
        if self.shape[dim].is_multiple_of(size) { size } else { 1 }
    }

    /// The line's elements in order, as runs of the stored variable.
    fn line(&self, dim: usize) -> impl Iterator<Item = Range<usize>> {
        let stride = shape::strides(&self.shape)[dim];
        let size = self.shape[dim];
        let (pieces, len) = if stride == 1 { (1, size) } else { (size, 1) };
        (0..pieces).flat_map(move |at| self.view.to_stored.runs(at * stride..at * stride + len))
    }

    /// How many of the line's first elements are contiguous in memory.
    fn opening_stretch(&self, dim: usize) -> usize {
        let mut line = self.line(dim);
        let Some(regions) = &self.regions else {
            let first = line.next().unwrap_or_default();
            let mut end = first.end;
            return line
                .take_while(|run| std::mem::replace(&mut end, run.end) == run.start)
                .fold(first.len(), |len, run| len + run.len());
        };
        let first = self.mapping.locate(self.view.to_stored.at(0));
        let room = regions.room_from(first.tile, first.offset);
        let cells = line.flatten().map(|stored| self.mapping.locate(stored)).take(room);
        let in_a_row = cells.zip(first.offset..);
        in_a_row
            .take_while(|(cell, offset)| (cell.tile, cell.offset) == (first.tile, *offset))
            .count()
    }

    fn longest_stretch_on_a_tile(&self, dim: usize) -> usize {
        let mut longest = 0;
        let mut stretch = 0;
        let mut tile = None;
        for run in self.line(dim).flat_map(|stored| self.mapping.runs_within(stored)) {
            stretch = if tile == Some(run.tile) { stretch + run.len } else { run.len };
            tile = Some(run.tile);
            longest = longest.max(stretch);
        }
        longest
    }
}

pub fn gcd(a: usize, b: usize) -> usize {
    if b == 0 { a } else { gcd(b, a % b) }
}
