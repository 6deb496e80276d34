//! What every tile holds of the input. Tiles that lie alike are studied once.

use super::patterns::{self, TileLayout};
use crate::ipu::Tile;
use crate::layout::{Mapping, Matrix, Regions, ranges};
use crate::problem::Result;
use crate::program::{Budget, Graph};
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

type Visitor<'a> = dyn FnMut(&mut Graph, Tile, Rc<TileLayout>) -> Result<()> + 'a;

pub struct Survey {
    matrix: Matrix,
    regions: Regions,
    allowance: Budget,
    pub holders: Vec<Holder>,
    /// By tile, as far as there was room.
    layouts: Vec<Option<Rc<TileLayout>>>,
    /// The columns that each tile holds anything of, added up.
    pub held: usize,
    /// Whether memory could suggest another order of columns than the caller's.
    pub may_reorder: bool,
}

/// A tile that holds part of the input.
#[derive(Clone)]
pub struct Holder {
    pub tile: Tile,
    /// The place of an earlier holder whose layout is the same but for the columns' numbers.
    pub like: Option<usize>,
    /// The memory number of its first element's column.
    pub origin: usize,
    /// Its columns' memory numbers, merged, and how many they are. Shared with those that it is like.
    numbers: Rc<(Vec<Range<usize>>, usize)>,
}

impl Survey {
    pub fn of(graph: &mut Graph, matrix: &Matrix, mapping: &Rc<Mapping>) -> Result<Self> {
        let mut survey = Self {
            matrix: matrix.clone(),
            regions: Regions::of(mapping),
            allowance: graph.budget.for_one_tile(),
            holders: Vec::new(),
            layouts: vec![None; mapping.tiles()],
            held: 0,
            may_reorder: !matrix.numbering().is_identity(),
        };
        let (tiles, mut models, mut runs) = (survey.regions.tiles(), BTreeMap::new(), 0_usize);
        for (place, &tile) in tiles.iter().enumerate() {
            let signature =
                matrix.periods().and_then(|periods| survey.regions.signature(tile, periods));
            let like = signature
                .map(|key| *models.entry(key).or_insert(place))
                .filter(|&model| model != place);
            let first = survey.regions.on(tile).flat_map(|region| matrix.blocks(region)).next();
            let numbers = match like {
                Some(model) => survey.holders[model].numbers.clone(),
                None => {
                    let layout = survey.study(graph, tile, place, tiles.len())?;
                    survey.may_reorder |=
                        layout.groups.iter().any(|group| group.columns.runs().len() > 1);
                    let own = layout.groups.iter().flat_map(|group| group.columns.runs());
                    let mut merged = ranges::merged(own.cloned().collect());
                    merged.shrink_to_fit();
                    let count = ranges::total(&merged);
                    Rc::new((merged, count))
                }
            };
            (survey.held, runs) = (survey.held + numbers.1, runs + numbers.0.len());
            // Under an even mapping the tiles to come will be like those so far.
            graph.budget.foresee(if mapping.is_even() {
                (runs / (place + 1)).saturating_mul(tiles.len())
            } else {
                runs
            })?;
            survey.holders.push(Holder {
                tile,
                like,
                origin: first.map_or(0, |block| block.numbers.start),
                numbers,
            });
        }
        // Finding the order reads every layout twice more.
        for (place, &tile) in tiles.iter().enumerate() {
            if survey.may_reorder && survey.holders[place].like.is_some() {
                survey.study(graph, tile, place, tiles.len())?;
                if survey.layouts[tile.index()].is_none() {
                    break;
                }
            }
        }
        Ok(survey)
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
        self.layouts[tile.index()] = graph.budget.keeps(layout.pieces)?.then(|| layout.clone());
        graph.progress.note(layout.pieces, done, all);
        Ok(layout)
    }

    /// Its groups' columns are memory numbers.
    pub fn layout(&self, tile: Tile) -> Result<Rc<TileLayout>> {
        match &self.layouts[tile.index()] {
            Some(kept) => Ok(kept.clone()),
            None => patterns::find(&self.matrix, &mut self.regions.on(tile), self.allowance)
                .map(Rc::new),
        }
    }

    pub fn for_each_layout(&self, graph: &mut Graph, visit: &mut Visitor) -> Result<()> {
        for (done, holder) in self.holders.iter().enumerate() {
            let layout = self.layout(holder.tile)?;
            graph.progress.note(layout.pieces, done, self.holders.len());
            visit(graph, holder.tile, layout)?;
        }
        Ok(())
    }

    /// Turns memory numbers of the holder that this one is like into its own.
    pub fn shifted(&self, holder: &Holder, numbers: &Range<usize>) -> Range<usize> {
        let from = holder.like.map_or(holder.origin, |model| self.holders[model].origin);
        numbers.start + holder.origin - from..numbers.end + holder.origin - from
    }

    pub fn numbers(&self, holder: &Holder) -> impl Iterator<Item = Range<usize>> {
        holder.numbers.0.iter().map(move |numbers| self.shifted(holder, numbers))
    }
}
