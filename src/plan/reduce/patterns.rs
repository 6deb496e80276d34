//! How each column lies in a tile's memory, and which columns lie alike.

use crate::layout::{Block, Columns, Matrix};
use crate::problem::Result;
use crate::program::Budget;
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
    pub inner: usize,
    /// 1 until a second pulse is seen.
    pub stride: usize,
    pub outer: usize,
}

impl Pattern {
    /// The same pattern for the column that lies `columns` further on.
    fn shifted(self, columns: usize) -> Self {
        Self { offset: self.offset + columns * self.inner, ..self }
    }
}

/// Columns that follow one another in memory wherever they appear. The patterns are the first column's.
#[derive(Clone, Debug)]
pub struct Group {
    pub columns: Columns,
    pub patterns: Vec<Pattern>,
}

impl Group {
    pub fn part(&self, places: Range<usize>) -> Self {
        Self {
            patterns: self.patterns.iter().map(|pattern| pattern.shifted(places.start)).collect(),
            columns: self.columns.slice(places),
        }
    }
}

#[derive(Clone, Debug)]
pub struct TileLayout {
    /// Its contiguous regions of the stored variable.
    pub regions: Vec<Range<usize>>,
    pub groups: Vec<Group>,
    /// What it took to find.
    pub pieces: usize,
}

impl TileLayout {
    /// PopLibs orders groups by their offset in a region, whichever region that is.
    pub fn sort_groups(&mut self, column: impl Fn(usize) -> usize) {
        self.groups
            .sort_by_key(|group| (group.patterns[0].offset, column(group.columns.runs()[0].start)));
    }
}

/// The groups' columns are memory numbers, until a [`super::ColumnOrder`] is found.
pub fn find(
    matrix: &Matrix,
    own: &mut dyn Iterator<Item = Range<usize>>,
    mut budget: Budget,
) -> Result<TileLayout> {
    let (mut regions, mut blocks) = (Vec::new(), Vec::new());
    for range in own {
        for block in matrix.blocks(range.clone()) {
            budget.spend(1)?;
            blocks.push((regions.len(), block));
        }
        regions.push(range);
    }
    let groups = join_neighbours(trains(&regions, &blocks, &mut budget)?, &mut budget)?;
    let (mut layout, numbering) =
        (TileLayout { regions, groups, pieces: budget.spent() }, matrix.numbering());
    layout.sort_groups(|number| numbering.at(number));
    Ok(layout)
}

/// The pulses of a run of columns that no block's edge divides, so that one column stands for all.
#[derive(Default)]
struct Train {
    numbers: Range<usize>,
    patterns: Vec<Pattern>,
    last_pulse: usize,
}

impl Train {
    fn pulse(&mut self, region: usize, offset: usize, inner: usize) {
        let gap = offset.wrapping_sub(std::mem::replace(&mut self.last_pulse, offset));
        if let Some(open) = self.patterns.last_mut().filter(|open| open.region == region) {
            // The second pulse fixes the stride, even if its length then keeps it out of the pattern.
            if open.outer == 1 {
                open.stride = gap;
            }
            if (open.stride, open.inner) == (gap, inner) {
                open.outer += 1;
                return;
            }
        }
        self.patterns.push(Pattern { region, offset, inner, stride: 1, outer: 1 });
    }

    fn add(&mut self, region: usize, region_start: usize, block: &Block) {
        // After three equal pulses the open pattern has their stride and length, and takes the rest as they come.
        const SETTLING: usize = 3;
        let first =
            block.start - region_start + (self.numbers.start - block.numbers.start) * block.pulse;
        (0..block.repeats.min(SETTLING))
            .for_each(|repeat| self.pulse(region, first + repeat * block.period(), block.pulse));
        if let (Some(open), Some(rest)) =
            (self.patterns.last_mut(), block.repeats.checked_sub(SETTLING))
        {
            open.outer += rest;
            self.last_pulse += rest * block.period();
        }
    }
}

fn trains(
    regions: &[Range<usize>],
    blocks: &[(usize, Block)],
    budget: &mut Budget,
) -> Result<Vec<Train>> {
    // Each block has two ends. A train starts at every number where some block starts or ends.
    let number =
        |end: usize| [blocks[end / 2].1.numbers.start, blocks[end / 2].1.numbers.end][end % 2];
    let mut ends: Vec<_> = (0..2 * blocks.len()).collect();
    ends.sort_by_key(|&end| number(end));
    let (mut trains, mut train_at) = (Vec::<Train>::new(), vec![0; ends.len()]);
    for end in ends {
        let number = number(end);
        if trains.last().is_none_or(|last| last.numbers.start < number) {
            trains.last_mut().into_iter().for_each(|last| last.numbers.end = number);
            trains.push(Train { numbers: number..number, ..Train::default() });
        }
        train_at[end] = trains.len() - 1;
    }
    for ((region, block), &[first, end]) in blocks.iter().zip(train_at.as_chunks().0) {
        budget.spend(end - first - 1)?;
        trains[first..end]
            .iter_mut()
            .for_each(|train| train.add(*region, regions[*region].start, block));
    }
    trains.retain(|train| !train.patterns.is_empty());
    Ok(trains)
}

fn join_neighbours(mut trains: Vec<Train>, budget: &mut Budget) -> Result<Vec<Group>> {
    trains.sort_by_key(|train| (train.patterns[0].region, train.patterns[0].offset));
    let mut groups: Vec<Group> = Vec::new();
    for Train { numbers, patterns, .. } in trains {
        let continues = |group: &Group| {
            group
                .patterns
                .iter()
                .map(|pattern| pattern.shifted(group.columns.len()))
                .eq(patterns.iter().copied())
        };
        if !groups.last().is_some_and(continues) {
            budget.spend(Budget::JOB)?;
            groups.push(Group { columns: Columns::default(), patterns });
        }
        let last = groups.len() - 1;
        groups[last].columns.push(numbers);
    }
    Ok(groups)
}
