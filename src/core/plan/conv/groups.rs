//! Which tiles made each column's partials. Every stage deals a column out among those same tiles.

use crate::core::ipu::Tile;
use crate::core::layout::{IndexMap, Shards, Split, even_cut, ranges};
use crate::core::problem::Result;
use crate::core::program::{Graph, Port};
use crate::core::scenario::ConvReduce;
use std::collections::BTreeMap;
use std::ops::Range;

/// This many tiles in a group's list take about as much memory as one range.
const TILES_PER_RANGE: usize = 4;

pub struct TileSets {
    columns: usize,
    groups: Vec<TileSet>,
    /// The last original row of which each tile holds anything.
    pub last_rows: Vec<usize>,
}

/// Columns whose original partials lie on the same tiles.
struct TileSet {
    /// In the convolution's order.
    tiles: Vec<Tile>,
    columns: Vec<Range<usize>>,
}

/// What one tile holds of the original partials.
struct Holding {
    /// Sorted and merged.
    columns: Vec<Range<usize>>,
    last_row: usize,
    /// The entries that it took to find.
    entries: usize,
}

impl TileSets {
    pub fn of(graph: &mut Graph, conv: &ConvReduce, input: &Port, columns: usize) -> Result<Self> {
        let tiles = graph.target.tiles;
        let holders = input.mapping.tiles_used();
        let shards = Shards::of(&input.mapping);
        let mut columns_by_tile = Vec::new();
        let mut last_rows = Vec::new();
        for tile in graph.target.each_tile() {
            let holding = Holding::of(graph, input, shards.on(tile), columns)?;
            // Under an even mapping the first tile shows what all will need.
            if input.mapping.is_even() && columns_by_tile.is_empty() {
                graph.usage.foresee_ranges(holding.columns.len().saturating_mul(holders))?;
            }
            graph.usage.spend_ranges(holding.columns.len())?;
            // Every tile is likely to have as many entries, and the first stage a span for each.
            graph.usage.foresee_time(holding.entries.saturating_mul(2 * holders))?;
            graph.progress.note(holding.entries, tile.index(), tiles);
            columns_by_tile.push(holding.columns);
            last_rows.push(holding.last_row);
        }

        let mut by_tiles = BTreeMap::<_, Vec<_>>::new();
        for (run, holders) in ranges::coverage(&columns_by_tile) {
            if !by_tiles.contains_key(&holders) {
                graph.usage.spend_ranges(holders.len() / TILES_PER_RANGE)?;
            }
            graph.usage.spend_ranges(1)?;
            by_tiles.entry(holders).or_default().push(run);
        }

        let rank = |tile: &Tile| rank(conv, *tile, tiles);
        let mut groups = Vec::new();
        for (mut tiles, columns) in by_tiles {
            tiles.sort_by_key(rank);
            groups.push(TileSet { tiles, columns });
        }
        groups.sort_by_cached_key(|group| group.tiles.iter().map(rank).collect::<Vec<_>>());
        Ok(Self { columns, groups, last_rows })
    }

    pub fn len(&self) -> usize {
        self.groups.len()
    }

    /// For each tile, the ranges that it makes of a result with `depth` rows, row by row.
    /// A group's tiles are divided among the rows, and a row's columns among its tiles.
    pub fn deal(
        &self,
        graph: &mut Graph,
        depth: usize,
        grain: usize,
    ) -> Result<Vec<Vec<Range<usize>>>> {
        let mut by_tile = vec![Vec::new(); graph.target.tiles];
        for row in 0..depth {
            let row_start = row * self.columns;
            for TileSet { tiles, columns } in &self.groups {
                let first = even_cut(tiles.len(), row, depth);
                let end = even_cut(tiles.len(), row + 1, depth).max(first + 1);
                let chunks = Split::new(grain, end - first).regions(columns);
                for (tile, chunk) in tiles[first..end].iter().zip(chunks) {
                    graph.usage.spend_ranges(chunk.len())?;
                    let in_row = chunk.iter().map(|run| row_start + run.start..row_start + run.end);
                    by_tile[tile.index()].extend(in_row);
                }
            }
        }
        Ok(by_tile)
    }
}

impl Holding {
    fn of(
        graph: &Graph,
        input: &Port,
        regions: impl Iterator<Item = Range<usize>>,
        width: usize,
    ) -> Result<Self> {
        let mut budget = graph.usage.tile_budget();
        let mut columns = Vec::new();
        let mut last_row = 0;
        for seen in regions.flat_map(|region| telling_runs(&input.view.to_seen, region, width)) {
            budget.spend(1)?;
            last_row = last_row.max((seen.end - 1) / width);
            // A run may go past the end of its row, and so on from the start of the next.
            let start = seen.start % width;
            let end = start + seen.len().min(width);
            ranges::push(&mut columns, start..end.min(width));
            ranges::push(&mut columns, 0..end.saturating_sub(width));
        }
        let mut columns = ranges::merged(columns);
        columns.shrink_to_fit();
        Ok(Self { columns, last_row, entries: budget.spent() })
    }
}

/// Some memory's runs as seen. Where it goes straight down a column, the last row tells all.
fn telling_runs(
    to_seen: &IndexMap,
    stored: Range<usize>,
    width: usize,
) -> impl Iterator<Item = Range<usize>> {
    let mut end = stored.start;
    to_seen.progressions(stored).flat_map(move |(_, step, count)| {
        end += count;
        let telling = if step.is_multiple_of(width) { 1 } else { count };
        to_seen.runs(end - telling..end)
    })
}

/// A tile's place in the convolution's order, which wraps round the chip from its start tile.
fn rank(conv: &ConvReduce, tile: Tile, tiles: usize) -> usize {
    if conv.descending {
        (2 * tiles - conv.start_tile - tile.index()) % tiles
    } else {
        (tiles + tile.index() - conv.start_tile) % tiles
    }
}
