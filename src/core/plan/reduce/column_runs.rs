//! Runs of columns whose partials lie on the same tiles.

use crate::core::ipu::Tile;
use crate::core::layout::ranges;
use crate::core::problem::Result;
use crate::core::program::{Budget, Spread};
use std::ops::Range;

/// This many tiles in the list take about as much memory as one range.
const TILES_PER_RANGE: usize = 14;

/// There can be millions, so they are packed end to end.
pub struct ColumnRuns {
    /// Where each begins, and where the last ends.
    edges: Vec<Edge>,
    tiles: Vec<Tile>,
    /// How many partials a column has.
    pub depths: Spread,
}

#[derive(Clone, Copy)]
struct Edge {
    column: usize,
    /// An index into the list of tiles.
    listed: usize,
}

pub struct ColumnRun<'a> {
    pub columns: Range<usize>,
    /// In order. Row `i` of a column is its partial on the `i`th of these.
    pub tiles: &'a [Tile],
}

impl ColumnRun<'_> {
    pub fn depth(&self) -> usize {
        self.tiles.len()
    }
}

impl ColumnRuns {
    /// `held` has each tile's columns, which between them leave none out.
    pub fn of(held: &[Vec<Range<usize>>], budget: Budget) -> Result<Self> {
        let mut edges = vec![Edge { column: 0, listed: 0 }];
        let mut tiles = Vec::new();
        for (columns, holders) in ranges::coverage(held) {
            tiles.extend(holders);
            edges.push(Edge { column: columns.end, listed: tiles.len() });
            budget.foresee(tiles.len() / TILES_PER_RANGE)?;
        }
        edges.shrink_to_fit();
        tiles.shrink_to_fit();
        let depths = edges.windows(2).map(|ends| ends[1].listed - ends[0].listed);
        let depths = Spread::of(depths).unwrap_or(Spread::exactly(0));
        Ok(Self { edges, tiles, depths })
    }

    pub fn len(&self) -> usize {
        self.edges.len() - 1
    }

    pub fn columns(&self) -> usize {
        self.edges[self.len()].column
    }

    pub fn all(&self) -> impl Iterator<Item = ColumnRun<'_>> {
        self.within(0..self.columns())
    }

    /// The runs that meet these columns, cut to them.
    pub fn within(&self, columns: Range<usize>) -> impl Iterator<Item = ColumnRun<'_>> {
        let first = self.edges.partition_point(|edge| edge.column <= columns.start) - 1;
        let later = self.edges[first..].windows(2);
        let meeting = later.take_while(move |ends| ends[0].column < columns.end);
        meeting.map(move |ends| ColumnRun {
            columns: ranges::overlap(&(ends[0].column..ends[1].column), &columns),
            tiles: &self.tiles[ends[0].listed..ends[1].listed],
        })
    }
}
