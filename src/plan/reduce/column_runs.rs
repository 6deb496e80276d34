//! Runs of columns whose partials lie on the same tiles.

use crate::ipu::Tile;
use crate::layout::ranges;
use crate::problem::Result;
use crate::program::Budget;
use std::ops::Range;

/// There can be millions, so they are packed end to end.
pub struct ColumnRuns {
    /// Where each begins, in the columns and in `tiles`; and where the last ends.
    edges: Vec<(usize, usize)>,
    tiles: Vec<Tile>,
}

impl ColumnRuns {
    /// `held` has each tile's columns, which between them leave none out.
    pub fn of(held: &[Vec<Range<usize>>], budget: Budget) -> Result<Self> {
        const TILES_A_PIECE: usize = 14;
        let mut column_runs = Self { edges: vec![(0, 0)], tiles: Vec::new() };
        for (columns, tiles) in ranges::coverage(held) {
            column_runs.tiles.extend(tiles);
            column_runs.edges.push((columns.end, column_runs.tiles.len()));
            budget.foresee(column_runs.tiles.len() / TILES_A_PIECE)?;
        }
        column_runs.edges.shrink_to_fit();
        column_runs.tiles.shrink_to_fit();
        Ok(column_runs)
    }

    pub fn columns(&self) -> usize {
        self.edges[self.edges.len() - 1].0
    }

    /// Each band's columns and tiles.
    pub fn all(&self) -> impl Iterator<Item = (Range<usize>, &[Tile])> {
        self.within(0..self.columns())
    }

    /// The bands that meet these columns, cut to them.
    pub fn within(&self, columns: Range<usize>) -> impl Iterator<Item = (Range<usize>, &[Tile])> {
        let first = self.edges.partition_point(|edge| edge.0 <= columns.start) - 1;
        let meeting =
            self.edges[first..].windows(2).take_while(move |ends| ends[0].0 < columns.end);
        meeting.map(move |ends| {
            (ranges::overlap(&(ends[0].0..ends[1].0), &columns), &self.tiles[ends[0].1..ends[1].1])
        })
    }
}
