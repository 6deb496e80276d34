use super::{Split, even_cut, ranges, shape};
use crate::ipu::{ElementType, Tile};
use crate::order::sort_by_number;
use std::ops::Range;

/// Consecutive elements that lie together on one tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    pub start: usize,
    pub len: usize,
    pub tile: Tile,
    /// Where they begin in the tile's share.
    pub offset: usize,
}

impl Run {
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.len
    }

    /// The part of it that lies in `range`.
    pub fn within(&self, range: &Range<usize>) -> Self {
        let part = ranges::overlap(&self.range(), range);
        Self { start: part.start, len: part.len(), tile: self.tile, offset: self.offset + (part.start - self.start) }
    }
}

/// The parameters of `mapTensorLinearly`.
#[derive(Clone, Copy, Debug)]
pub struct Linear {
    pub grain: usize,
    pub min_per_tile: usize,
    pub offset: usize,
    pub descending: bool,
}

impl Linear {
    pub fn new(grain: usize, min_per_tile: usize) -> Self {
        Self { grain, min_per_tile, offset: 0, descending: false }
    }

    pub fn for_type(element: ElementType) -> Self {
        const MIN_BYTES_PER_TILE: usize = 128;
        Self::new(element.vector_width(), MIN_BYTES_PER_TILE / element.size())
    }
}

/// Which tile holds each element, and where in that tile's share.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mapping {
    runs: Vec<Run>,
    sizes: Vec<usize>,
}

impl Mapping {
    pub fn empty(tiles: usize) -> Self {
        Self { runs: Vec::new(), sizes: vec![0; tiles] }
    }

    /// Adds elements past all those mapped so far, at the end of the tile's share.
    pub fn push(&mut self, range: Range<usize>, tile: Tile) {
        let offset = self.sizes[tile.index()];
        self.push_run(Run { start: range.start, len: range.len(), tile, offset });
    }

    /// Adds elements past all those mapped so far, at a place of the caller's choosing.
    pub fn push_run(&mut self, run: Run) {
        self.sizes[run.tile.index()] += run.len;
        match self.runs.last_mut() {
            _ if run.len == 0 => {}
            Some(last)
                if last.tile == run.tile && last.range().end == run.start && last.offset + last.len == run.offset =>
            {
                last.len += run.len
            }
            _ => self.runs.push(run),
        }
    }

    /// From disjoint ranges in any order.
    pub fn from_ranges(tiles: usize, ranges: impl IntoIterator<Item = (Range<usize>, Tile)>) -> Self {
        let mut ranges: Vec<_> = ranges.into_iter().collect();
        sort_by_number(&mut ranges, |(range, _)| range.start as u64);
        let mut mapping = Self::empty(tiles);
        ranges.into_iter().for_each(|(range, tile)| mapping.push(range, tile));
        mapping
    }

    pub fn linear(elements: usize, tiles: usize, linear: Linear) -> Self {
        let shares = Split::new(linear.grain, tiles).at_least(linear.min_per_tile).shares(elements);
        let tile = |part: usize| {
            let ascending = (linear.offset + part) % tiles;
            Tile::new(if linear.descending { tiles - 1 - ascending } else { ascending })
        };
        Self::from_ranges(tiles, shares.enumerate().map(|(part, share)| (share, tile(part))))
    }

    pub fn cyclic(elements: usize, tiles: usize, grain: usize) -> Self {
        let mut mapping = Self::empty(tiles);
        let grain = if tiles == 1 { elements.max(1) } else { grain };
        for (chunk, start) in (0..elements).step_by(grain).enumerate() {
            mapping.push(start..start.saturating_add(grain).min(elements), Tile::new(chunk % tiles));
        }
        mapping
    }

    /// How many ranges [`Self::grid`] makes, at most.
    pub fn grid_ranges(stored_shape: &[usize], split: &[usize]) -> usize {
        split
            .iter()
            .rposition(|&parts| parts > 1)
            .map_or(1, |dim| shape::elements(&stored_shape[..dim]) * split[dim].min(stored_shape[dim]))
    }

    /// Cuts each dimension into parts; blocks are numbered row-major and dealt round the tiles.
    pub fn grid(stored_shape: &[usize], tiles: usize, split: &[usize]) -> Self {
        let mut mapping = Self::empty(tiles);
        if shape::elements(stored_shape) > 0 {
            let cut_dims = split.iter().rposition(|&parts| parts > 1).map_or(0, |dim| dim + 1);
            mapping.push_blocks(stored_shape, &split[..cut_dims], 0, 0);
        }
        mapping
    }

    fn push_blocks(&mut self, stored_shape: &[usize], split: &[usize], start: usize, block: usize) {
        let tiles = self.tiles();
        let Some((&parts, inner_split)) = split.split_first() else {
            return self.push(start..start + shape::elements(stored_shape), Tile::new(block));
        };
        let (size, inner) = (stored_shape[0], shape::elements(&stored_shape[1..]));
        let mut index = 0;
        while index < size {
            let part = (((index as u64 + 1) * parts as u64 - 1) / size as u64) as usize;
            let block = (block * (parts % tiles) + part % tiles) % tiles;
            let end = even_cut(size, part + 1, parts);
            if inner_split.is_empty() {
                self.push(start + index * inner..start + end * inner, Tile::new(block));
            } else {
                (index..end).for_each(|i| self.push_blocks(&stored_shape[1..], inner_split, start + i * inner, block));
            }
            index = end;
        }
    }

    pub fn tiles(&self) -> usize {
        self.sizes.len()
    }

    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    /// How many elements each tile holds.
    pub fn sizes(&self) -> &[usize] {
        &self.sizes
    }

    pub fn tiles_used(&self) -> usize {
        self.sizes.iter().filter(|&&size| size > 0).count()
    }

    /// Just past the last element mapped.
    pub fn end(&self) -> usize {
        self.runs.last().map_or(0, |run| run.range().end)
    }

    fn first_run_reaching(&self, index: usize) -> usize {
        self.runs.partition_point(|run| run.start + run.len <= index)
    }

    /// The rest of the run that holds `index`, starting there.
    pub fn locate(&self, index: usize) -> Run {
        self.runs[self.first_run_reaching(index)].within(&(index..usize::MAX))
    }

    /// The pieces of `range`, in order.
    pub fn pieces(&self, range: Range<usize>) -> impl Iterator<Item = Run> {
        let end = range.end;
        self.runs[self.first_run_reaching(range.start)..]
            .iter()
            .take_while(move |run| run.start < end)
            .map(move |run| run.within(&range))
    }

    /// The element at an offset in a tile's share.
    pub fn element_at(&self, tile: Tile, offset: usize) -> Option<usize> {
        let run =
            self.runs.iter().find(|run| run.tile == tile && (run.offset..run.offset + run.len).contains(&offset))?;
        Some(run.start + offset - run.offset)
    }

    /// Each tile's ranges, sorted and merged: the form of `getTileMapping`, less trailing empty tiles.
    pub fn by_tile(&self) -> Vec<Vec<Range<usize>>> {
        let mut tiles = vec![Vec::new(); self.sizes.iter().rposition(|&size| size > 0).map_or(0, |last| last + 1)];
        for run in &self.runs {
            ranges::push(&mut tiles[run.tile.index()], run.range());
        }
        tiles
    }
}
