//! Each tile's vertex in a map. Tiles whose shards of the output have the same layout read the same
//! pattern of each input, so that pattern is worked out once for them all.

use super::family::{Family, Form};
use super::reads::{InputReader, with_repeats_joined};
use crate::core::ipu::Tile;
use crate::core::layout::{Intervals, Shards, Span, ranges};
use crate::core::problem::Result;
use crate::core::program::{
    Budget, ComputeSet, Graph, Kernel, Placed, Port, TileBuilder, TileTask, Vertex,
};
use itertools::Itertools;
use std::rc::Rc;

/// A pattern with more spans than this takes too much memory to keep for other tiles.
const MOST_SHARED_SPANS: usize = 1024;

/// What any tile needs to place its vertex.
pub struct TileVertices {
    form: Form,
    kernel: Kernel,
    output: Port,
    shards: Shards,
    readers: Vec<InputReader>,
    /// By tile, the pattern that it shares with other tiles, if it does.
    shared: Vec<Option<Rc<ReadPattern>>>,
}

/// What one tile reads, and the vertex that suits that.
struct ReadPattern {
    /// The first stored element of the output on that tile.
    first_output: usize,
    /// For each input, the spans along its route.
    reads: Vec<Vec<Span>>,
    family: Family,
}

impl TileVertices {
    pub fn new(form: Form, kernel: Kernel, output: Port, readers: Vec<InputReader>) -> Self {
        let shards = Shards::of(&output.mapping);
        let shared = vec![None; output.mapping.tiles()];
        Self { form, kernel, output, shards, readers, shared }
    }

    /// Adds the compute set. `padded_ranges` is the most ranges into which padding breaks a tensor
    /// that the map reads or writes.
    pub fn compute(mut self, graph: &mut Graph, padded_ranges: usize) -> Result<()> {
        self.share_patterns(graph, padded_ranges)?;
        graph.address_by_shard(self.output.var);
        for reader in self.readers.iter().filter(|reader| reader.route.is_none()) {
            graph.address_by_shard(reader.var);
        }
        let tasks = TileTask::all(self.shards.tiles());
        graph.compute(&tasks, Box::new(move |builder| self.place(builder)))
    }

    fn share_patterns(&mut self, graph: &mut Graph, padded_ranges: usize) -> Result<()> {
        let classes = self.shards.alike(self.periods().as_deref());
        let padded_ranges_per_tile = padded_ranges / self.output.mapping.tiles_used().max(1);
        let mut tiles_to_study = classes.len();
        for tiles in classes {
            graph.usage.foresee_padded_ranges(tiles_to_study * padded_ranges_per_tile)?;
            if tiles.len() == 1 {
                continue;
            }
            let mut budget = graph.usage.tile_budget();
            let pattern = Rc::new(self.pattern(tiles[0], &mut budget)?);
            graph.usage.spend_time(budget.spent())?;
            if pattern.reads.iter().map(Vec::len).sum::<usize>() > MOST_SHARED_SPANS {
                tiles_to_study += tiles.len();
                continue;
            }
            for tile in tiles {
                self.shared[tile.index()] = Some(pattern.clone());
            }
        }
        graph.usage.foresee_padded_ranges(tiles_to_study * padded_ranges_per_tile)
    }

    /// The lengths of the output's memory after which any input's route turns. It is `None` if a
    /// route, or the order of the output's memory, follows no such rule.
    fn periods(&self) -> Option<Vec<usize>> {
        if self.output.has_listed_regions() {
            return None;
        }
        let routes = self.readers.iter().filter_map(|reader| reader.route.as_ref());
        Some(routes.map(|route| route.periods()).collect::<Option<Vec<_>>>()?.concat())
    }

    /// The stored elements in each of a tile's runs of contiguous output memory, in memory order.
    fn regions(&self, tile: Tile) -> Vec<Intervals> {
        match &self.output.regions {
            Some(regions) => regions.on(tile).iter().map(|it| it.intervals.clone()).collect(),
            None => self.shards.on(tile).map(|range| vec![range]).collect(),
        }
    }

    fn pattern(&self, tile: Tile, budget: &mut Budget) -> Result<ReadPattern> {
        let regions = self.regions(tile);
        budget.spend(regions.iter().map(Vec::len).sum())?;
        let mut reads = Vec::new();
        let mut by_region: Vec<Vec<Span>> = Vec::new();
        for reader in &self.readers {
            by_region = regions.iter().map(|region| reader.spans(region, budget)).try_collect()?;
            reads.push(with_repeats_joined(by_region.iter().flatten().copied()));
        }
        let lens = regions.iter().map(|region| ranges::total(region)).collect_vec();
        let family = Family::of(self.form, &lens, &by_region);
        Ok(ReadPattern { first_output: self.shards.first_on(tile), reads, family })
    }

    fn place(&self, builder: &mut TileBuilder) -> Result<()> {
        let tile = builder.tile;
        let pattern = match &self.shared[tile.index()] {
            Some(shared) => {
                builder.budget.spend(shared.reads.iter().map(Vec::len).sum())?;
                shared.clone()
            }
            None => Rc::new(self.pattern(tile, &mut builder.budget)?),
        };
        let whole_shard = |var| Span::new(var, 0..self.output.mapping.sizes()[tile.index()]);
        let mut inputs = Vec::new();
        for (reader, spans) in self.readers.iter().zip(&pattern.reads) {
            let Some(route) = &reader.route else {
                inputs.push(whole_shard(reader.var));
                continue;
            };
            let [from, to] =
                [pattern.first_output, self.shards.first_on(tile)].map(|first| route.at(first));
            let moved = spans
                .iter()
                .map(|&span| Span { offset: span.offset + to - from, ..span })
                .collect();
            inputs.extend(if reader.is_broadcast { builder.fetch_once(moved)? } else { moved });
        }
        let Family { kind, cycles } = pattern.family;
        let outputs = vec![whole_shard(self.output.var)];
        let vertex = Vertex::elementwise(tile, kind, self.kernel, inputs, outputs);
        let vertex = Vertex { estimate: cycles, ..vertex };
        builder.place(ComputeSet::First, Placed { vertex, gather: false })
    }
}
