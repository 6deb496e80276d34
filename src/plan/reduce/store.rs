//! Where each tile's partials lie.

use super::patterns::TileLayout;
use crate::ipu::Tile;
use crate::layout::{Mapping, Span, VarId, ranges};
use crate::problem::Result;
use crate::program::Graph;
use std::ops::Range;
use std::rc::Rc;

/// One tile's partials: runs of columns in order, each with its offset.
#[derive(Clone, Debug)]
pub struct Held {
    tile: Tile,
    runs: Vec<(Range<usize>, usize)>,
}

#[derive(Clone)]
pub struct Store {
    pub var: VarId,
    pub held: Rc<[Held]>,
    /// If there is one, offsets are into the tiles' shards under this mapping, where far more runs join up.
    /// Otherwise they are into the variable.
    pub shares: Option<Rc<Mapping>>,
}

impl Held {
    /// Makes room in `var` for these columns, end to end.
    pub fn allocate(
        graph: &mut Graph,
        var: VarId,
        tile: Tile,
        columns: &[Range<usize>],
    ) -> Result<Self> {
        let mut own = Self { tile, runs: Vec::with_capacity(columns.len()) };
        own.push(columns, graph.grow(var, tile, ranges::total(columns)).offset);
        graph.budget.spend(own.runs.len())?;
        Ok(own)
    }

    /// A tile's part of the input, in which no column appears twice.
    pub fn of_input(
        graph: &mut Graph,
        tile: Tile,
        layout: &TileLayout,
        shares: Option<&Mapping>,
    ) -> Result<Self> {
        let mut starts = Vec::new();
        for group in &layout.groups {
            let first = group.patterns[0];
            let stored = layout.regions[first.region].start + first.offset;
            starts.push((
                shares.map_or(stored, |mapping| mapping.locate(stored).offset),
                group.columns.runs(),
            ));
        }
        starts.sort_by_key(|start| start.0);
        let mut own = Self { tile, runs: Vec::new() };
        starts.into_iter().for_each(|(offset, columns)| own.push(columns, offset));
        own.runs.shrink_to_fit();
        own.runs.sort_by_key(|(run, _)| run.start);
        graph.budget.spend(own.runs.len())?;
        Ok(own)
    }

    fn push(&mut self, columns: &[Range<usize>], mut offset: usize) {
        for run in columns {
            match self.runs.last_mut() {
                Some((last, at)) if last.end == run.start && *at + last.len() == offset => {
                    last.end = run.end
                }
                _ => self.runs.push((run.clone(), offset)),
            }
            offset += run.len();
        }
    }

    pub fn count(&self) -> usize {
        self.runs.iter().map(|(run, _)| run.len()).sum()
    }
}

impl Store {
    pub fn new(var: VarId, held: Vec<Held>) -> Self {
        Self { var, held: held.into(), shares: None }
    }

    pub fn columns_by_tile(&self, tiles: usize) -> Vec<Vec<Range<usize>>> {
        let mut columns = vec![Vec::new(); tiles];
        for Held { tile, runs } in self.held.iter() {
            columns[tile.index()].reserve_exact(runs.len());
            runs.iter().for_each(|(run, _)| ranges::push(&mut columns[tile.index()], run.clone()));
        }
        columns
    }

    /// Visits a tile's partials of some columns, in order.
    pub fn for_each_span(&self, tile: Tile, columns: Range<usize>, visit: &mut dyn FnMut(Span)) {
        let runs = &self.held[self.held.partition_point(|own| own.tile < tile)].runs;
        let first = runs.partition_point(|(run, _)| run.end <= columns.start);
        for (run, offset) in runs[first..].iter().take_while(|(run, _)| run.start < columns.end) {
            let part = ranges::overlap(run, &columns);
            let offsets = offset + (part.start - run.start)..offset + (part.end - run.start);
            match &self.shares {
                Some(mapping) => mapping
                    .elements_at(tile, offsets)
                    .for_each(|stored| visit(Span::new(self.var, stored))),
                None => visit(Span::new(self.var, offsets)),
            }
        }
    }
}
