//! Which tile holds each element, and where in that tile's shard.

use super::mask::Mask;
use super::padding::{Padding, WholeShard};
use super::rule::{Rule, SplitDim, part_holding};
use super::{Span, Split, TileRun, VARIABLE_GAP, even_cut, ranges, shape};
use crate::core::index::{ShardOffset, StoredIndex};
use crate::core::ipu::{ElementType, Tile};
use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

/// Either a list of runs or a rule. A list may leave out indices, and may order a shard in any way.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mapping {
    /// In order of element. Empty if there is a rule.
    runs: Vec<TileRun>,
    pub(super) rule: Option<Rule>,
    /// If there is any, the runs or the rule are of the whole variable, and this cuts them down.
    pub(super) padding: Option<Rc<Padding>>,
    sizes: Vec<usize>,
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

impl Mapping {
    pub fn empty(tiles: usize) -> Self {
        Self { runs: Vec::new(), rule: None, padding: None, sizes: vec![0; tiles] }
    }

    fn by_rule(tiles: usize, rule: Rule) -> Self {
        let sizes = (0..tiles).map(|tile| shape::elements(&rule.sides(Tile::new(tile)))).collect();
        Self { runs: Vec::new(), rule: Some(rule), padding: None, sizes }
    }

    /// Adds elements past all those mapped so far, at the end of the tile's shard.
    pub fn push(&mut self, range: Range<usize>, tile: Tile) {
        let offset = self.sizes[tile.index()];
        self.push_run(TileRun { start: range.start, len: range.len(), tile, offset });
    }

    /// Adds elements past all those mapped so far, at a place of the caller's choosing.
    pub fn push_run(&mut self, run: TileRun) {
        self.sizes[run.tile.index()] += run.len;
        match self.runs.last_mut() {
            _ if run.len == 0 => {}
            Some(last) if last.is_continued_by(&run) => last.len += run.len,
            _ => self.runs.push(run),
        }
    }

    /// From disjoint ranges in any order.
    pub fn from_ranges(
        tiles: usize,
        ranges: impl IntoIterator<Item = (Range<usize>, Tile)>,
    ) -> Self {
        let mut ranges: Vec<_> = ranges.into_iter().collect();
        ranges.sort_by_key(|(range, _)| range.start);
        let mut mapping = Self::empty(tiles);
        for (range, tile) in ranges {
            mapping.push(range, tile);
        }
        mapping
    }

    /// From disjoint runs in any order, which are kept as they are.
    pub fn from_runs(tiles: usize, mut runs: Vec<TileRun>) -> Self {
        runs.sort_by_key(|run| run.start);
        let mut sizes = vec![0; tiles];
        for run in &runs {
            sizes[run.tile.index()] += run.len;
        }
        Self { runs, rule: None, padding: None, sizes }
    }

    pub fn linear(elements: usize, tiles: usize, linear: Linear) -> Self {
        let chunks = Split::new(linear.grain, tiles).at_least(linear.min_per_tile).chunks(elements);
        let tile = |part: usize| {
            let ascending = (linear.offset + part) % tiles;
            Tile::new(if linear.descending { tiles - 1 - ascending } else { ascending })
        };
        Self::from_ranges(tiles, chunks.enumerate().map(|(part, chunk)| (chunk, tile(part))))
    }

    pub fn cyclic(elements: usize, tiles: usize, grain: usize) -> Self {
        match tiles {
            1 => Self::from_ranges(1, [(0..elements, Tile::new(0))]),
            _ => Self::by_rule(tiles, Rule::Cyclic { elements, grain, tiles }),
        }
    }

    /// How many ranges [`Self::grid`] makes, at most.
    pub fn grid_ranges(stored_shape: &[usize], split: &[usize]) -> usize {
        let Some(dim) = split.iter().rposition(|&parts| parts > 1) else { return 1 };
        let ranges = shape::elements(&stored_shape[..dim]) * split[dim].min(stored_shape[dim]);
        ranges.min(shape::elements(stored_shape))
    }

    /// Whether [`Self::grid`] follows a rule. Where its blocks outnumber the tiles, it must list them.
    pub fn grid_is_rule(tiles: usize, split: &[usize]) -> bool {
        let blocks = split.iter().fold(1, |blocks: usize, &parts| blocks.saturating_mul(parts));
        (2..=tiles).contains(&blocks)
    }

    /// Cuts each dimension into parts; blocks are numbered row-major and dealt round the tiles.
    pub fn grid(stored_shape: &[usize], tiles: usize, split: &[usize]) -> Self {
        let mut mapping = Self::empty(tiles);
        if shape::elements(stored_shape) == 0 {
            return mapping;
        }
        if Self::grid_is_rule(tiles, split) {
            return Self::by_rule(tiles, Rule::Grid(SplitDim::all(stored_shape, split)));
        }
        let cut_dims = split.iter().rposition(|&parts| parts > 1).map_or(0, |dim| dim + 1);
        mapping.push_blocks(stored_shape, &split[..cut_dims], 0, 0);
        mapping
    }

    fn push_blocks(&mut self, stored_shape: &[usize], split: &[usize], start: usize, block: usize) {
        let tiles = self.tiles();
        let Some((&parts, inner_split)) = split.split_first() else {
            return self.push(start..start + shape::elements(stored_shape), Tile::new(block));
        };
        let size = stored_shape[0];
        let inner = shape::elements(&stored_shape[1..]);
        let mut index = 0;
        while index < size {
            let part = part_holding(index, size, parts);
            let block = (block * (parts % tiles) + part % tiles) % tiles;
            let end = even_cut(size, part + 1, parts);
            if inner_split.is_empty() {
                self.push(start + index * inner..start + end * inner, Tile::new(block));
            } else {
                for each in index..end {
                    self.push_blocks(&stored_shape[1..], inner_split, start + each * inner, block);
                }
            }
            index = end;
        }
    }

    /// Leaves out the elements that a mask does not keep. Shards must be in order of element.
    pub fn masked(self, mask: Arc<Mask>) -> Self {
        let listed = if self.rule.is_some() { Vec::new() } else { self.by_tile() };
        let shard = |tile: Tile| {
            let own = listed.get(tile.index()).map_or(&[][..], Vec::as_slice);
            let ruled = if self.rule.is_some() { self.sizes[tile.index()] } else { 0 };
            let (sides, extent) = match &self.rule {
                Some(rule) if ruled > 0 => (Some(rule.sides(tile)), rule.extent(tile)),
                _ => ((own.len() == 1).then(|| vec![own[0].len()]), ranges::extent(own)),
            };
            let ranges = own.iter().cloned().chain(self.elements_at(tile, 0..ruled));
            WholeShard { extent, sides, ranges }
        };
        let padding = Padding::new(mask, (0..self.tiles()).map(Tile::new).map(shard));
        Self { sizes: padding.sizes(), padding: Some(Rc::new(padding)), ..self }
    }

    /// The mapping of the whole variable, with any padding.
    pub fn unmasked(&self) -> Cow<'_, Self> {
        match (&self.padding, &self.rule) {
            (None, _) => Cow::Borrowed(self),
            (_, Some(rule)) => Cow::Owned(Self::by_rule(self.tiles(), rule.clone())),
            (_, None) => Cow::Owned(Self::from_runs(self.tiles(), self.runs.clone())),
        }
    }

    /// Several variables as one, with a gap after each. Each shard is put in order of element.
    pub fn end_to_end(tiles: usize, variables: &[&Self]) -> Self {
        let mut joined = Self::empty(tiles);
        let mut mask = Mask::default();
        for variable in variables {
            let first = mask.stored_len();
            for run in variable.unmasked().runs() {
                joined.push(first + run.start..first + run.range().end, run.tile);
            }
            match &variable.padding {
                Some(padding) => mask.push_repeated(padding.mask.clone(), 1),
                None => mask.push_kept(variable.end()),
            }
            mask.push_padding(VARIABLE_GAP);
        }
        let has_padding = variables.iter().any(|variable| variable.padding.is_some());
        if has_padding { joined.masked(Arc::new(mask)) } else { joined }
    }

    pub fn tiles(&self) -> usize {
        self.sizes.len()
    }

    pub fn runs(&self) -> impl Iterator<Item = TileRun> {
        self.runs_within(0..self.end())
    }

    /// Whether its runs are worked out by a rule, which gives most tiles much the same shard.
    pub fn is_even(&self) -> bool {
        self.rule.is_some() || self.padding.is_some()
    }

    /// The number of runs. It is exact for a list, and estimated for a rule or for padding.
    pub fn rough_runs(&self) -> usize {
        let whole = match &self.rule {
            Some(rule) if self.end() > 0 => self.end() / rule.locate(0).len,
            _ => self.runs.len(),
        };
        whole.max(self.padded_ranges())
    }

    /// About how many ranges its padding breaks it into. It is 0 if it has no padding.
    pub fn padded_ranges(&self) -> usize {
        self.padding.as_ref().map_or(0, |padding| padding.mask.rough_runs())
    }

    /// How many elements each tile holds.
    pub fn sizes(&self) -> &[usize] {
        &self.sizes
    }

    pub fn tiles_used(&self) -> usize {
        self.sizes.iter().filter(|&&size| size > 0).count()
    }

    /// The index just past the last mapped element and any padding.
    pub fn end(&self) -> usize {
        match (&self.padding, self.runs.last()) {
            (Some(padding), _) => padding.mask.stored_len(),
            (None, Some(last)) => last.range().end,
            (None, None) => self.sizes.iter().sum(),
        }
    }

    #[inline]
    fn first_run_reaching(&self, index: usize) -> usize {
        self.runs.partition_point(|run| run.range().end <= index)
    }

    /// The run that holds `index`, from that element to the run's end.
    #[inline]
    pub fn locate(&self, index: usize) -> TileRun {
        let run = match &self.rule {
            Some(rule) => rule.locate(index),
            None => self.runs[self.first_run_reaching(index)].within(&(index..usize::MAX)),
        };
        self.padding.as_ref().map_or(run, |padding| padding.narrow(run))
    }

    /// The runs of `range`, in order.
    pub fn runs_within(&self, mut range: Range<usize>) -> impl Iterator<Item = TileRun> {
        let mut listed = self.runs[self.first_run_reaching(range.start)..].iter();
        std::iter::from_fn(move || {
            if let Some(padding) = &self.padding {
                range.start = padding.mask.next_kept(range.start);
            }
            if range.is_empty() {
                return None;
            }
            let run = if self.is_even() {
                self.locate(range.start)
            } else {
                *listed.next().filter(|run| run.start < range.end)?
            };
            let part = run.within(&range);
            range.start = part.start + part.len;
            Some(part)
        })
    }

    /// A span's parts in order, each as its first row and a count of rows. Rows that lie in one run
    /// stay together, and a row that lies in several is cut.
    #[inline]
    pub fn parts_of(&self, span: Span) -> impl Iterator<Item = (TileRun, usize)> {
        let mut row = 0;
        // How much of that row is in earlier parts.
        let mut taken = 0;
        std::iter::from_fn(move || {
            if row == span.rows {
                return None;
            }
            let run = self.locate(span.offset + row * span.stride + taken);
            let len = run.len.min(span.len - taken);
            let mut rows = 1;
            if len == span.len && span.rows > 1 {
                // A stride of 0 repeats one row.
                let later_rows = (run.len - len).checked_div(span.stride).unwrap_or(span.rows);
                rows = (span.rows - row).min(1 + later_rows);
            }
            taken += len;
            if taken == span.len {
                taken = 0;
                row += rows;
            }
            Some((TileRun { len, ..run }, rows))
        })
    }

    /// The tile that holds an element, and where in its shard.
    pub fn home_of(&self, element: StoredIndex) -> (Tile, ShardOffset) {
        let run = self.locate(element.0);
        (run.tile, ShardOffset(run.offset))
    }

    /// The element at an offset in a tile's shard.
    pub fn element_at(&self, tile: Tile, ShardOffset(offset): ShardOffset) -> Option<StoredIndex> {
        let is_in_shard = offset < self.sizes[tile.index()];
        if let Some(padding) = &self.padding {
            return is_in_shard.then(|| StoredIndex(padding.element_at(tile, offset)));
        }
        if let Some(rule) = &self.rule {
            return is_in_shard.then(|| StoredIndex(rule.element_at(tile, offset)));
        }
        let run =
            self.runs.iter().find(|run| run.tile == tile && run.offsets().contains(&offset))?;
        Some(StoredIndex(run.start + offset - run.offset))
    }

    /// The ranges of elements at some offsets in a tile's shard.
    pub fn elements_at(
        &self,
        tile: Tile,
        mut offsets: Range<usize>,
    ) -> impl Iterator<Item = Range<usize>> {
        std::iter::from_fn(move || {
            let StoredIndex(start) = self.element_at(tile, ShardOffset(offsets.clone().next()?))?;
            let len = self.locate(start).len.min(offsets.len());
            offsets.start += len;
            Some(start..start + len)
        })
    }

    /// Each tile's ranges, sorted and merged: the form of `getTileMapping`, less trailing empty tiles.
    pub fn by_tile(&self) -> Vec<Vec<Range<usize>>> {
        let last_used = self.sizes.iter().rposition(|&size| size > 0);
        let mut tiles = vec![Vec::new(); last_used.map_or(0, |last| last + 1)];
        for run in self.runs() {
            ranges::push(&mut tiles[run.tile.index()], run.range());
        }
        tiles
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rows_of_a_span_stay_together_within_a_run() {
        let span =
            Span { var: crate::core::layout::VarId(0), offset: 1, len: 2, stride: 4, rows: 5 };
        let mapping = Mapping::cyclic(20, 2, 10);
        let parts = mapping.parts_of(span).map(|(first, rows)| (first.range(), rows));
        assert_eq!(Vec::from_iter(parts), [(1..3, 2), (9..10, 1), (10..11, 1), (13..15, 2)]);
    }

    #[test]
    fn every_element_is_found_where_it_is_put() {
        let run = |start, offset| TileRun { start, len: 6, tile: Tile::new(1), offset };
        for mapping in [
            Mapping::cyclic(12, 3, 5),
            Mapping::grid(&[3, 4], 6, &[2, 3]),
            // These blocks outnumber the tiles, and so are listed.
            Mapping::grid(&[3, 4], 4, &[2, 3]),
            Mapping::from_runs(2, vec![run(6, 0), run(0, 6)]),
        ] {
            assert_eq!(mapping.sizes().iter().sum::<usize>(), 12);
            for element in (0..12).map(StoredIndex) {
                let (tile, offset) = mapping.home_of(element);
                assert_eq!(mapping.element_at(tile, offset), Some(element), "{mapping:?}");
            }
        }
    }
}
