//! What every tile holds of the input. Tiles with the same layout are studied once.

use super::patterns::{self, TileLayout};
use crate::core::ipu::Tile;
use crate::core::layout::{Mapping, Matrix, Regions, Shards, ranges};
use crate::core::problem::Result;
use crate::core::program::{Budget, Graph};
use itertools::Itertools;
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

type Visitor<'a> = dyn FnMut(&mut Graph, Tile, Rc<TileLayout>) -> Result<()> + 'a;

pub struct Survey {
    matrix: Matrix,
    shards: Shards,
    /// What the shards hold, if they are of addresses and not of one variable.
    regions: Option<Rc<Regions>>,
    tile_budget: Budget,
    /// How many ranges padding breaks the average shard into.
    padded_ranges_per_tile: usize,
    /// In order of tile.
    pub holders: Vec<Holder>,
    /// Each tile's layout, if there was room to keep it.
    layouts: Vec<Option<Rc<TileLayout>>>,
    /// The columns that each tile holds anything of, added up.
    pub columns_held: usize,
    /// Whether memory could suggest another order of columns than the caller's.
    pub may_reorder: bool,
}

/// A tile that holds part of the input.
#[derive(Clone)]
pub struct Holder {
    pub tile: Tile,
    /// The index of its model: an earlier holder whose layout differs only in the columns' numbers.
    pub like: Option<usize>,
    /// The memory number of its first element's column.
    origin: usize,
    /// Its own columns, or its model's.
    columns: Rc<HeldColumns>,
}

struct HeldColumns {
    /// Memory numbers, sorted and merged.
    numbers: Vec<Range<usize>>,
    count: usize,
}

impl Survey {
    /// Tiles that have the same number in `classes` have the same layout.
    pub fn of(
        graph: &mut Graph,
        matrix: &Matrix,
        mapping: &Rc<Mapping>,
        regions: Option<Rc<Regions>>,
        classes: &[usize],
        padded_ranges: usize,
    ) -> Result<Self> {
        let mut survey = Self {
            matrix: matrix.clone(),
            shards: Shards::of(mapping),
            regions,
            tile_budget: graph.usage.tile_budget(),
            padded_ranges_per_tile: padded_ranges / mapping.tiles_used().max(1),
            holders: Vec::new(),
            layouts: vec![None; mapping.tiles()],
            columns_held: 0,
            may_reorder: !matrix.numbering().is_identity(),
        };
        let tiles = survey.shards.tiles();
        if mapping.is_even() {
            // Each of a tile's ranges will take an entry.
            survey.tile_budget.foresee(mapping.rough_runs() / tiles.len())?;
        }
        let distinct = tiles.iter().map(|tile| classes[tile.index()]).unique().count();
        survey.foresee_visits(graph, if survey.may_reorder { tiles.len() } else { distinct })?;
        let mut models = BTreeMap::new();
        let mut ranges = 0_usize;
        for (index, &tile) in tiles.iter().enumerate() {
            let model = *models.entry(classes[tile.index()]).or_insert(index);
            let like = (model != index).then_some(model);
            let columns = match like {
                Some(model) => survey.holders[model].columns.clone(),
                None => {
                    let layout = survey.study(graph, tile, index, tiles.len())?;
                    let is_broken = |group: &patterns::ColumnGroup| group.columns.runs().len() > 1;
                    survey.may_reorder |= layout.groups.iter().any(is_broken);
                    Rc::new(HeldColumns::of(&layout))
                }
            };
            survey.columns_held += columns.count;
            ranges += columns.numbers.len();
            survey.holders.push(Holder { tile, like, origin: survey.origin(tile), columns });

            // Under an even mapping the tiles to come will be like those so far.
            let projected = (ranges / survey.holders.len()).saturating_mul(tiles.len());
            graph.usage.foresee_ranges(if mapping.is_even() { projected } else { ranges })?;
        }
        if survey.may_reorder {
            survey.keep_more_layouts(graph)?;
        }
        Ok(survey)
    }

    /// Refuses now if there is too much padding to read the layouts of this many tiles.
    pub fn foresee_visits(&self, graph: &Graph, tiles: usize) -> Result<()> {
        graph.usage.foresee_padded_ranges(tiles * self.padded_ranges_per_tile)
    }

    fn origin(&self, tile: Tile) -> usize {
        let first = match &self.regions {
            Some(regions) => regions.first_interval(tile),
            None => self.shards.on(tile).next(),
        };
        self.matrix.first_number(first.unwrap_or_default())
    }

    /// Finding the order reads every layout twice more, so as many as fit are worth keeping.
    fn keep_more_layouts(&mut self, graph: &mut Graph) -> Result<()> {
        for index in 0..self.holders.len() {
            let Holder { tile, like: Some(_), .. } = self.holders[index] else { continue };
            self.study(graph, tile, index, self.holders.len())?;
            let is_out_of_room = self.layouts[tile.index()].is_none();
            if is_out_of_room {
                break;
            }
        }
        Ok(())
    }

    /// Finds a tile's layout, and keeps it if there is room.
    fn study(
        &mut self,
        graph: &mut Graph,
        tile: Tile,
        done: usize,
        all: usize,
    ) -> Result<Rc<TileLayout>> {
        let layout = self.layout(tile)?;
        if graph.usage.keeps_detail(layout.entries)? {
            self.layouts[tile.index()] = Some(layout.clone());
        }
        graph.progress.note(layout.entries, done, all);
        Ok(layout)
    }

    /// Its groups' columns are memory numbers.
    pub fn layout(&self, tile: Tile) -> Result<Rc<TileLayout>> {
        if let Some(kept) = &self.layouts[tile.index()] {
            return Ok(kept.clone());
        }
        let budget = self.tile_budget;
        Ok(Rc::new(match &self.regions {
            Some(regions) => patterns::find_in_regions(&self.matrix, &regions.on(tile), budget)?,
            None => patterns::find(&self.matrix, self.shards.on(tile), budget)?,
        }))
    }

    pub fn for_each_layout(&self, graph: &mut Graph, visit: &mut Visitor) -> Result<()> {
        self.foresee_visits(graph, self.holders.len())?;
        for (done, holder) in self.holders.iter().enumerate() {
            let layout = self.layout(holder.tile)?;
            graph.progress.note(layout.entries, done, self.holders.len());
            visit(graph, holder.tile, layout)?;
        }
        Ok(())
    }

    /// Turns memory numbers of a holder's model into its own.
    pub fn shifted(&self, holder: &Holder, numbers: &Range<usize>) -> Range<usize> {
        let model = holder.like.map_or(holder, |model| &self.holders[model]);
        numbers.start + holder.origin - model.origin..numbers.end + holder.origin - model.origin
    }

    /// The memory numbers of the columns that a tile holds anything of.
    pub fn numbers(&self, holder: &Holder) -> impl Iterator<Item = Range<usize>> {
        holder.columns.numbers.iter().map(move |numbers| self.shifted(holder, numbers))
    }
}

impl HeldColumns {
    fn of(layout: &TileLayout) -> Self {
        let runs = layout.groups.iter().flat_map(|group| group.columns.runs());
        let mut numbers = ranges::merged(runs.cloned().collect());
        numbers.shrink_to_fit();
        Self { count: ranges::total(&numbers), numbers }
    }
}
