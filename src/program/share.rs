//! One tile's share of a step. Its figures are always at hand; its detail may be made on demand.

use super::{Moves, Route, Site, Tally, Transfer, Vertex};
use crate::ipu::Tile;
use crate::problem::Result;
use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

/// Copies, and then vertices.
#[derive(Clone, Debug, Default)]
pub struct Work {
    pub transfers: Vec<Transfer>,
    pub vertices: Vec<Vertex>,
}

#[derive(Clone, Debug)]
pub struct Share {
    pub tile: Tile,
    pub tallies: Rc<[Tally]>,
    pub routes: Vec<Route>,
    pub detail: Detail,
}

#[derive(Clone, Debug)]
pub enum Detail {
    Kept(Rc<Work>),
    /// The work of a tile that does the same with its own memory.
    Borrowed(Rc<Work>),
    /// There was no room to keep it. The number is its place among the works that the recipe makes.
    Remade(Rc<Recipe>, usize),
}

impl Share {
    pub fn work(&self) -> Rc<Work> {
        match &self.detail {
            Detail::Kept(work) => work.clone(),
            Detail::Borrowed(work) => Rc::new(Work::clone(work).moved_to(self.tile)),
            Detail::Remade(recipe, place) => {
                let work = recipe.make(self.tile).into_iter().flatten().find(|made| made.0 == *place);
                Rc::new(work.expect("it was made before").1)
            }
        }
    }

    /// The same on another tile. It must involve no other tiles.
    pub(super) fn lent_to(&self, tile: Tile) -> Self {
        let routes = self.routes.iter().map(|&route| Route { from: tile, to: tile, ..route }).collect();
        let detail = match &self.detail {
            Detail::Kept(work) => Detail::Borrowed(work.clone()),
            other => other.clone(),
        };
        Self { tile, tallies: self.tallies.clone(), routes, detail }
    }
}

impl Work {
    fn moved_to(mut self, tile: Tile) -> Self {
        self.vertices.iter_mut().for_each(|vertex| vertex.tile = tile);
        for transfer in &mut self.transfers {
            if let Moves::Listed(moves) = &mut transfer.moves {
                moves.iter_mut().for_each(|moved| (moved.from, moved.to) = (tile, tile));
            }
        }
        self
    }
}

/// Places one tile's vertices. It must do the same each time.
pub type Placer = dyn Fn(&mut Site) -> Result<()>;

/// Makes any tile's work in one stage.
pub struct Recipe {
    pub(super) site: RefCell<Site>,
    pub(super) place: Box<Placer>,
}

impl Recipe {
    pub(super) fn make(&self, tile: Tile) -> Result<Vec<(usize, Work)>> {
        let site = &mut self.site.borrow_mut();
        site.open(tile);
        (self.place)(site)?;
        site.lower()
    }
}

impl fmt::Debug for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Recipe")
    }
}
