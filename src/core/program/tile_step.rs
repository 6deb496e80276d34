//! One tile's part in a step. Its statistics are always kept, but its vertices and moves may be
//! planned again on demand.

use super::slot::Slot;
use super::tile_work::TileWork;
use super::{TileBuilder, TransferStats, VertexStats, WorkerSplit};
use crate::core::ipu::Tile;
use crate::core::problem::Result;
use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

#[derive(Clone, Debug)]
pub struct TileStep {
    pub tile: Tile,
    pub vertex_stats: Rc<[VertexStats]>,
    /// One for each pair of tiles between which it moves anything.
    pub transfer_stats: Vec<TransferStats>,
    /// How the tile's work in the whole stage was divided. Only `popops::reduce` makes this choice.
    pub worker_splits: Rc<[WorkerSplit]>,
    pub detail: Detail,
}

#[derive(Clone, Debug)]
pub enum Detail {
    Kept(Rc<TileWork>),
    /// The work of another tile, which this tile repeats on its own memory.
    Borrowed(Rc<TileWork>),
    /// There was no room to keep it, so it is planned again when it is needed.
    Remade(Rc<StagePlanner>, Slot),
}

impl TileStep {
    pub fn work(&self) -> Rc<TileWork> {
        match &self.detail {
            Detail::Kept(work) => work.clone(),
            Detail::Borrowed(work) => Rc::new(TileWork::clone(work).moved_to(self.tile)),
            Detail::Remade(planner, slot) => Rc::new(planner.remake(self.tile, *slot)),
        }
    }

    /// Returns this work as another tile would do it. The work must not involve a second tile.
    pub(super) fn lent_to(&self, tile: Tile) -> Self {
        let moved = |stats: &TransferStats| TransferStats { from: tile, to: tile, ..*stats };
        Self {
            tile,
            vertex_stats: self.vertex_stats.clone(),
            transfer_stats: self.transfer_stats.iter().map(moved).collect(),
            worker_splits: self.worker_splits.clone(),
            detail: match &self.detail {
                Detail::Kept(work) => Detail::Borrowed(work.clone()),
                other => other.clone(),
            },
        }
    }
}

/// Places one tile's vertices. It must be deterministic, because dropped work is planned again.
pub type TilePlanner = dyn Fn(&mut TileBuilder) -> Result<()>;

/// Makes any tile's work in one stage.
pub struct StagePlanner {
    pub(super) builder: RefCell<TileBuilder>,
    pub(super) place: Box<TilePlanner>,
}

impl StagePlanner {
    pub(super) fn make(&self, tile: Tile) -> Result<Vec<(Slot, TileWork)>> {
        let mut builder = self.builder.borrow_mut();
        builder.open(tile);
        (self.place)(&mut builder)?;
        builder.lower()
    }

    fn remake(&self, tile: Tile, wanted: Slot) -> TileWork {
        let works = self.make(tile).expect("it was within the limits before");
        let found = works.into_iter().find(|(slot, _)| *slot == wanted);
        let (_, work) = found.expect("it was made before");
        work
    }
}

impl fmt::Debug for StagePlanner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StagePlanner").finish_non_exhaustive()
    }
}
