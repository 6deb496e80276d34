//! One tile's shard of a step. Its figures are always at hand; its detail may be made on demand.

use super::{Moves, TileBuilder, Transfer, TransferStats, Vertex, VertexStats};
use crate::ipu::Tile;
use crate::problem::Result;
use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

/// Copies, and then vertices.
#[derive(Clone, Debug, Default)]
pub struct TileWork {
    pub transfers: Vec<Transfer>,
    pub vertices: Vec<Vertex>,
}

#[derive(Clone, Debug)]
pub struct TileStep {
    pub tile: Tile,
    pub vertex_stats: Rc<[VertexStats]>,
    pub transfer_stats: Vec<TransferStats>,
    pub detail: Detail,
}

#[derive(Clone, Debug)]
pub enum Detail {
    Kept(Rc<TileWork>),
    /// The work of a tile that does the same with its own memory.
    Borrowed(Rc<TileWork>),
    /// There was no room to keep it. The number is its place among the works that the recipe makes.
    Remade(Rc<StagePlanner>, usize),
}

impl TileStep {
    pub fn work(&self) -> Rc<TileWork> {
        match &self.detail {
            Detail::Kept(work) => work.clone(),
            Detail::Borrowed(work) => Rc::new(TileWork::clone(work).moved_to(self.tile)),
            Detail::Remade(planner, place) => {
                let work =
                    planner.make(self.tile).into_iter().flatten().find(|made| made.0 == *place);
                Rc::new(work.expect("it was made before").1)
            }
        }
    }

    /// The same on another tile. It must involve no other tiles.
    pub(super) fn lent_to(&self, tile: Tile) -> Self {
        let transfer_stats = self
            .transfer_stats
            .iter()
            .map(|&route| TransferStats { from: tile, to: tile, ..route })
            .collect();
        let detail = match &self.detail {
            Detail::Kept(work) => Detail::Borrowed(work.clone()),
            other => other.clone(),
        };
        Self { tile, vertex_stats: self.vertex_stats.clone(), transfer_stats, detail }
    }
}

impl TileWork {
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
pub type TilePlanner = dyn Fn(&mut TileBuilder) -> Result<()>;

/// Makes any tile's work in one stage.
pub struct StagePlanner {
    pub(super) builder: RefCell<TileBuilder>,
    pub(super) place: Box<TilePlanner>,
}

impl StagePlanner {
    pub(super) fn make(&self, tile: Tile) -> Result<Vec<(usize, TileWork)>> {
        let builder = &mut self.builder.borrow_mut();
        builder.open(tile);
        (self.place)(builder)?;
        builder.lower()
    }
}

impl fmt::Debug for StagePlanner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Recipe")
    }
}
