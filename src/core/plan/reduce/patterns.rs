//! How each column is laid out in a tile's memory, and which columns share a pattern.

use crate::core::layout::{ColumnBlock, Columns, Matrix, Region, push_block};
use crate::core::problem::Result;
use crate::core::program::Budget;
use std::ops::Range;

/// Equal pulses of one column at equal intervals, within one contiguous region.
///
/// ```text
/// . . x x x . . x x x . . x x x .     offset 2, inner 3, stride 5, outer 3
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pattern {
    pub region: usize,
    pub offset: usize,
    /// The length of a pulse.
    pub inner: usize,
    /// 1 until a second pulse is seen.
    pub stride: usize,
    /// The number of pulses.
    pub outer: usize,
}

impl Pattern {
    /// The pattern of the column that is stored `columns` further on.
    fn shifted(self, columns: usize) -> Self {
        Self { offset: self.offset + columns * self.inner, ..self }
    }
}

/// Columns that follow one another in memory wherever they appear.
#[derive(Clone, Debug)]
pub struct ColumnGroup {
    pub columns: Columns,
    /// The patterns of the group's first column.
    pub patterns: Vec<Pattern>,
}

impl ColumnGroup {
    pub fn part(&self, places: Range<usize>) -> Self {
        Self {
            patterns: self.patterns.iter().map(|pattern| pattern.shifted(places.start)).collect(),
            columns: self.columns.slice(places),
        }
    }

    /// Whether a column with these patterns comes just after the group, wherever it appears.
    fn is_continued_by(&self, patterns: &[Pattern]) -> bool {
        let just_after = self.patterns.iter().map(|pattern| pattern.shifted(self.columns.len()));
        just_after.eq(patterns.iter().copied())
    }
}

#[derive(Clone, Debug)]
pub struct TileLayout {
    /// Its contiguous regions, as the input's spans count them.
    pub regions: Vec<Range<usize>>,
    pub groups: Vec<ColumnGroup>,
    /// The work that finding the layout took, in a budget's entries.
    pub entries: usize,
}

impl TileLayout {
    /// PopLibs orders groups by their offset in a region, whichever region that is.
    pub fn sort_groups(&mut self, column: impl Fn(usize) -> usize) {
        self.groups
            .sort_by_key(|group| (group.patterns[0].offset, column(group.columns.runs()[0].start)));
    }
}

/// Reads a tile's ranges of one variable.
/// The groups' columns are memory numbers, until a [`super::ColumnOrder`] is found.
pub fn find(
    matrix: &Matrix,
    own_regions: impl Iterator<Item = Range<usize>>,
    mut budget: Budget,
) -> Result<TileLayout> {
    let mut regions = Vec::new();
    let mut blocks = Vec::new();
    for region in own_regions {
        for block in matrix.blocks(region.clone()) {
            budget.spend(1)?;
            let offset = block.start - region.start;
            blocks.push(RegionBlock { region: regions.len(), offset, block });
        }
        regions.push(region);
    }
    group_columns(matrix, regions, &blocks, budget)
}

/// Finds a tile's layout from regions, which may hold any intervals of the tensor in any order.
pub fn find_in_regions(
    matrix: &Matrix,
    regions: &[Region],
    mut budget: Budget,
) -> Result<TileLayout> {
    let mut blocks = Vec::new();
    let mut own = Vec::new();
    for (index, region) in regions.iter().enumerate() {
        for block in region.intervals.iter().flat_map(|each| matrix.blocks(each.clone())) {
            budget.spend(1)?;
            let start = own.last().map_or(0, ColumnBlock::end);
            push_block(&mut own, ColumnBlock { start, ..block });
        }
        let in_region =
            |block: ColumnBlock| RegionBlock { region: index, offset: block.start, block };
        blocks.extend(own.drain(..).map(in_region));
    }
    let addresses = regions.iter().map(|region| region.addresses.clone()).collect();
    group_columns(matrix, addresses, &blocks, budget)
}

fn group_columns(
    matrix: &Matrix,
    regions: Vec<Range<usize>>,
    blocks: &[RegionBlock],
    mut budget: Budget,
) -> Result<TileLayout> {
    let trains = trains(blocks, &mut budget)?;
    let groups = join_neighbours(trains, &mut budget)?;
    let mut layout = TileLayout { regions, groups, entries: budget.spent() };
    let numbers_to_callers = matrix.numbering();
    layout.sort_groups(|number| numbers_to_callers.at(number));
    Ok(layout)
}

/// A block, and where it begins among the tile's regions.
struct RegionBlock {
    region: usize,
    offset: usize,
    block: ColumnBlock,
}

/// The pulses of a run of columns that no block's edge divides, so that the first stands for all.
#[derive(Default)]
struct Train {
    numbers: Range<usize>,
    patterns: Vec<Pattern>,
    /// The offset of the latest pulse.
    last_pulse: usize,
}

impl Train {
    fn add_block(&mut self, &RegionBlock { region, offset, ref block }: &RegionBlock) {
        /// After this many equal pulses the open pattern has their stride and length, and would
        /// take the rest as they came.
        const SETTLING: usize = 3;
        let first = offset + (self.numbers.start - block.numbers.start) * block.pulse;
        let one_by_one = block.repeats.min(SETTLING);
        for repeat in 0..one_by_one {
            self.add_pulse(region, first + repeat * block.period(), block.pulse);
        }
        let rest = block.repeats - one_by_one;
        if let Some(open) = self.patterns.last_mut() {
            open.outer += rest;
            self.last_pulse += rest * block.period();
        }
    }

    fn add_pulse(&mut self, region: usize, offset: usize, inner: usize) {
        let previous = std::mem::replace(&mut self.last_pulse, offset);
        if let Some(open) = self.patterns.last_mut()
            && open.region == region
        {
            let gap = offset - previous;
            // The second pulse fixes the stride, even if its length then keeps it out.
            if open.outer == 1 {
                open.stride = gap;
            }
            if open.stride == gap && open.inner == inner {
                open.outer += 1;
                return;
            }
        }
        self.patterns.push(Pattern { region, offset, inner, stride: 1, outer: 1 });
    }
}

/// A train starts at every memory number where some block starts or ends.
fn trains(blocks: &[RegionBlock], budget: &mut Budget) -> Result<Vec<Train>> {
    // Edge `2 * i` is where block `i` starts, and edge `2 * i + 1` is where it ends.
    let numbers = blocks.iter().flat_map(|own| [own.block.numbers.start, own.block.numbers.end]);
    let mut edges: Vec<(usize, usize)> = numbers.zip(0..).collect();
    edges.sort_unstable();

    let mut trains = Vec::<Train>::new();
    let mut train_at_edge = vec![0; edges.len()];
    for (number, edge) in edges {
        if trains.last().is_none_or(|last| last.numbers.start < number) {
            if let Some(last) = trains.last_mut() {
                last.numbers.end = number;
            }
            trains.push(Train { numbers: number..number, ..Train::default() });
        }
        train_at_edge[edge] = trains.len() - 1;
    }

    let (trains_of_blocks, _) = train_at_edge.as_chunks();
    for (block, &[first, end]) in blocks.iter().zip(trains_of_blocks) {
        // The block's first train was paid for with the block.
        budget.spend(end - first - 1)?;
        for train in &mut trains[first..end] {
            train.add_block(block);
        }
    }
    trains.retain(|train| !train.patterns.is_empty());
    Ok(trains)
}

fn join_neighbours(mut trains: Vec<Train>, budget: &mut Budget) -> Result<Vec<ColumnGroup>> {
    trains.sort_by_key(|train| (train.patterns[0].region, train.patterns[0].offset));
    let mut groups: Vec<ColumnGroup> = Vec::new();
    for Train { numbers, patterns, .. } in trains {
        match groups.last_mut() {
            Some(group) if group.is_continued_by(&patterns) => group.columns.push(numbers),
            _ => {
                budget.spend(Budget::ENTRIES_PER_JOB)?;
                groups.push(ColumnGroup { columns: std::iter::once(numbers).collect(), patterns });
            }
        }
    }
    Ok(groups)
}
