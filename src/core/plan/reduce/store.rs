//! Where each tile's partials lie.

use super::patterns::TileLayout;
use crate::core::ipu::Tile;
use crate::core::layout::{Mapping, Span, VarId, first_reaching, push_span, ranges};
use crate::core::problem::Result;
use crate::core::program::Graph;
use std::ops::Range;
use std::rc::Rc;

#[derive(Clone)]
pub struct PartialsStore {
    pub var: VarId,
    /// In order of tile.
    pub held: Rc<[Held]>,
    /// If there is one, offsets are into the tiles' shards under this mapping, where far more runs
    /// join up. Otherwise they are into the variable.
    pub shard_mapping: Option<Rc<Mapping>>,
}

/// One tile's partials.
#[derive(Clone, Debug)]
pub struct Held {
    pub tile: Tile,
    /// In order of column.
    runs: Vec<HeldRun>,
}

/// Consecutive columns whose partials lie end to end from `offset`.
#[derive(Clone, Debug)]
struct HeldRun {
    columns: Range<usize>,
    offset: usize,
}

impl PartialsStore {
    pub fn new(var: VarId, held: Vec<Held>) -> Self {
        Self { var, held: held.into(), shard_mapping: None }
    }

    pub fn columns_by_tile(&self, tiles: usize) -> Vec<Vec<Range<usize>>> {
        let mut by_tile = vec![Vec::new(); tiles];
        for Held { tile, runs } in self.held.iter() {
            let columns = &mut by_tile[tile.index()];
            columns.reserve_exact(runs.len());
            for run in runs {
                ranges::push(columns, run.columns.clone());
            }
        }
        by_tile
    }

    /// A tile's partials of some runs of columns, in order.
    pub fn spans(&self, tile: Tile, runs: &[Range<usize>]) -> Vec<Span> {
        let mut spans = Vec::new();
        for columns in runs {
            self.for_each_span(tile, columns, |span| push_span(&mut spans, span));
        }
        spans
    }

    /// Visits a tile's partials of some columns, in order.
    pub fn for_each_span(&self, tile: Tile, columns: &Range<usize>, mut visit: impl FnMut(Span)) {
        let held = tile.find_in(&self.held, |held| held.tile);
        let runs = &held.expect("only a tile with partials is asked for them").runs;
        let first = first_reaching(runs, columns.start, |run| run.columns.clone());
        for run in runs[first..].iter().take_while(|run| run.columns.start < columns.end) {
            let wanted = ranges::overlap(&run.columns, columns);
            let start = run.offset + (wanted.start - run.columns.start);
            let offsets = start..start + wanted.len();
            match &self.shard_mapping {
                Some(mapping) => {
                    for stored in mapping.elements_at(tile, offsets) {
                        visit(Span::new(self.var, stored));
                    }
                }
                None => visit(Span::new(self.var, offsets)),
            }
        }
    }
}

impl Held {
    /// Makes room in `var` for these columns, end to end.
    pub fn allocate(
        graph: &mut Graph,
        var: VarId,
        tile: Tile,
        columns: &[Range<usize>],
    ) -> Result<Self> {
        let room = graph.grow(var, tile, ranges::total(columns));
        let mut held = Self { tile, runs: Vec::with_capacity(columns.len()) };
        held.push(columns, room.offset);
        graph.usage.spend_ranges(held.runs.len())?;
        Ok(held)
    }

    /// A tile's shard of the input, in which no column appears twice.
    pub fn of_input(
        graph: &mut Graph,
        tile: Tile,
        layout: &TileLayout,
        shard_mapping: Option<&Mapping>,
    ) -> Result<Self> {
        let mut groups = Vec::new();
        for group in &layout.groups {
            let pattern = group.patterns[0];
            let stored = layout.regions[pattern.region].start + pattern.offset;
            let offset = shard_mapping.map_or(stored, |mapping| mapping.locate(stored).offset);
            groups.push((offset, group));
        }
        // Runs join up only if they are pushed in the order in which they lie.
        groups.sort_by_key(|&(offset, _)| offset);
        let mut held = Self { tile, runs: Vec::new() };
        for (offset, group) in groups {
            held.push(group.columns.runs(), offset);
        }
        held.runs.shrink_to_fit();
        held.runs.sort_by_key(|run| run.columns.start);
        graph.usage.spend_ranges(held.runs.len())?;
        Ok(held)
    }

    fn push(&mut self, runs: &[Range<usize>], mut offset: usize) {
        for columns in runs {
            match self.runs.last_mut() {
                Some(last) if last.runs_into(columns.start, offset) => {
                    last.columns.end = columns.end
                }
                _ => self.runs.push(HeldRun { columns: columns.clone(), offset }),
            }
            offset += columns.len();
        }
    }

    pub fn count(&self) -> usize {
        self.runs.iter().map(|run| run.columns.len()).sum()
    }
}

impl HeldRun {
    fn runs_into(&self, column: usize, offset: usize) -> bool {
        self.columns.end == column && self.offset + self.columns.len() == offset
    }
}
