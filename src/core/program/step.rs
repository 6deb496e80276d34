//! A step of a program: what it does, and why it is there.

use super::slot::SlotKind;
use super::{ComputeSet, Swap, TileStep, TileWork, Transfer, VertexKind, VertexStats, WorkerSplit};
use crate::core::index::{StageIndex, StepNumber};
use crate::core::ipu::Tile;
use crate::core::layout::VarId;
use std::rc::Rc;

#[derive(Clone, Debug)]
pub struct Step {
    pub number: StepNumber,
    pub stage: StageIndex,
    pub turn: Turn,
    pub reason: StepReason,
    pub action: Action,
    /// The variables that its moves and jobs write to.
    pub written: Vec<VarId>,
}

/// When a step runs within its routine. The groups of a call share the steps that have the same
/// turn. The order of the fields, and of each one's variants, is the order in time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Turn {
    /// The compute set of PopLibs' that the step runs, prepares or delivers for, counted from 0.
    pub compute_set: usize,
    pub(super) pass: SetPart,
    pub(super) kind: SlotKind,
}

impl Turn {
    pub(super) fn is_exchange(self) -> bool {
        self.kind != SlotKind::Run
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum SetPart {
    /// A copy of an input, which is made before the operation begins.
    Copy(StageIndex),
    /// Work that PopLibs would have put in the compute set, but overflows a field there.
    Chunks,
    Main,
}

/// Why a step exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepReason {
    /// The next step's vertices read what other tiles hold.
    Fetch(Fetched),
    /// It runs one of the stage's compute sets.
    Run(ComputeSet),
    /// The last step's vertices made results that live on other tiles.
    Deliver,
    /// Whole variables are cast or copied where they lie.
    Cast,
    /// The caller's tensor is copied into another layout, and these parts change tile.
    CopyBetweenTiles,
    /// Each tile completes its part of that copy, with moves and no vertices.
    CopyWithinTiles,
    /// A network's next round needs each pair on the tile that compares it.
    Rearrange,
    /// It is a round of a network.
    Compare,
}

/// What an exchange brings to vertices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fetched {
    Operands,
    /// The old values of outputs that are updated away from the tiles where they live.
    OldOutputs,
    Both,
}

#[derive(Clone, Debug)]
pub enum Action {
    Exchange(Exchange),
    /// In order of tile. A tile first gathers any inputs that a vertex needs to be contiguous.
    Compute(Rc<Vec<TileStep>>),
    /// A compute step whose vertices follow from a rule.
    Swap(Swap),
}

#[derive(Clone, Debug)]
pub struct Exchange {
    pub purpose: Purpose,
    /// By the tile that fetches or delivers.
    pub tile_steps: Rc<Vec<TileStep>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Brings vertices their inputs.
    Fetch,
    /// Brings a map its inputs, of which several tiles may read the same values.
    Broadcast,
    /// Takes results to the tiles where they live.
    Deliver,
    /// Puts each pair that a network will compare on one tile.
    Rearrange,
}

impl Action {
    pub fn tile_steps(&self) -> &[TileStep] {
        match self {
            Self::Exchange(Exchange { tile_steps, .. }) | Self::Compute(tile_steps) => tile_steps,
            Self::Swap(_) => &[],
        }
    }

    fn tile_step(&self, tile: Tile) -> Option<&TileStep> {
        tile.find_in(self.tile_steps(), |tile_step| tile_step.tile)
    }

    pub fn vertex_stats(&self) -> impl Iterator<Item = &VertexStats> {
        self.tile_steps().iter().flat_map(|tile_step| tile_step.vertex_stats.iter())
    }

    pub fn vertex_stats_on(&self, tile: Tile) -> &[VertexStats] {
        self.tile_step(tile).map_or(&[], |tile_step| &tile_step.vertex_stats)
    }

    pub fn worker_splits_on(&self, tile: Tile) -> &[WorkerSplit] {
        self.tile_step(tile).map_or(&[], |tile_step| &tile_step.worker_splits)
    }

    /// Its copies and vertices in full, a tile at a time.
    pub fn works(&self) -> impl Iterator<Item = Rc<TileWork>> {
        self.tile_steps().iter().map(TileStep::work)
    }

    pub fn work_on(&self, tile: Tile) -> Option<Rc<TileWork>> {
        self.tile_step(tile).map(TileStep::work)
    }

    /// Visits its transfers, less some that bring nothing to the tiles wanted.
    pub fn for_each_transfer(
        &self,
        is_wanted: &dyn Fn(Tile) -> bool,
        visit: &mut dyn FnMut(&Transfer),
    ) {
        for tile_step in self.tile_steps() {
            // A rearrangement keeps no statistics that would tell.
            let may_be_wanted = self.is_rearrangement()
                || tile_step.transfer_stats.iter().any(|stats| is_wanted(stats.to));
            if may_be_wanted {
                tile_step.work().transfers.iter().for_each(&mut *visit);
            }
        }
    }

    pub fn is_exchange(&self) -> bool {
        matches!(self, Self::Exchange(_))
    }

    pub(super) fn is_rearrangement(&self) -> bool {
        matches!(self, Self::Exchange(Exchange { purpose: Purpose::Rearrange, .. }))
    }

    pub fn is_cast(&self) -> bool {
        self.vertex_stats().next().is_some_and(|stats| stats.kind == VertexKind::Cast)
    }
}
