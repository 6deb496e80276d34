//! Making compute steps and the exchanges around them, a tile at a time.

use super::declared::Placement;
use super::graph::Accesses;
use super::slot::{Slot, SlotKind};
use super::stats::TransferTotals;
use super::tile_step::{StagePlanner, TilePlanner};
use super::{
    Action, Detail, Exchange, Fetched, Graph, Kernel, Purpose, StepReason, TileBuilder, TileStep,
    TileWork, VariableName, Vertex, VertexKind, VertexStats,
};
use crate::core::ipu::{Op, Tile};
use crate::core::layout::{Span, VarId};
use crate::core::problem::Result;
use std::cell::RefCell;
use std::mem::take;
use std::rc::Rc;

/// A tile with work in a stage.
#[derive(Clone, Copy, Debug)]
pub struct TileTask {
    pub tile: Tile,
    /// An earlier tile whose work this tile repeats on its own memory. Neither may use another tile.
    pub like: Option<Tile>,
}

impl TileTask {
    pub fn all(tiles: impl IntoIterator<Item = Tile>) -> Vec<Self> {
        tiles.into_iter().map(|tile| Self { tile, like: None }).collect()
    }
}

/// The source and the destination of a cast. The two variables have the same tile mapping.
#[derive(Clone, Copy, Debug)]
pub struct CastLane {
    pub from: VarId,
    pub to: VarId,
}

impl Graph<'_> {
    /// Runs `place` for each tile, in order of tile, and lowers what it places into steps.
    pub fn compute(&mut self, tasks: &[TileTask], place: Box<TilePlanner>) -> Result<()> {
        let builder = TileBuilder::new(
            self.target,
            self.usage.tile_budget(),
            self.variables.clone(),
            take(&mut self.caveats),
        );
        let planner = Rc::new(StagePlanner { builder: RefCell::new(builder), place });
        let mut stage = StageDraft::new(self.target.tiles);
        for (done, task) in tasks.iter().enumerate() {
            if let Some(model) = task.like {
                stage.repeat(model, task.tile);
                continue;
            }
            let works = planner.make(task.tile)?;
            let entries = planner.builder.borrow().budget.spent();
            let is_kept = self.usage.keeps_detail(entries)?;
            stage.add(&planner, works, is_kept);
            self.progress.note(entries, done, tasks.len());
        }

        let mut builder = planner.builder.borrow_mut();
        self.caveats = take(&mut builder.caveats);
        self.variables.clone_from(&builder.variables);
        for (declared, sizes) in self.variables.iter_mut().zip(stage.allocated) {
            if let Placement::ToBeAllocated = declared.placement {
                declared.placement = Placement::Allocated(sizes);
            }
        }
        for (slot, step) in Slot::all().zip(stage.steps) {
            if !step.tile_steps.is_empty() {
                self.push_draft(slot, step);
            }
        }
        Ok(())
    }

    fn push_draft(&mut self, slot: Slot, StepDraft { tile_steps, accesses }: StepDraft) {
        let tile_steps = Rc::new(tile_steps);
        let (reason, action) = match slot.kind {
            SlotKind::Fetch => {
                let is_shared = |var: &VarId| self.variables[var.0].name == VariableName::Broadcast;
                let purpose = if accesses.written.iter().any(is_shared) {
                    Purpose::Broadcast
                } else {
                    Purpose::Fetch
                };
                let exchange = Exchange { purpose, tile_steps };
                (StepReason::Fetch(self.fetched(&accesses.written)), Action::Exchange(exchange))
            }
            SlotKind::Run => (StepReason::Run(slot.set), Action::Compute(tile_steps)),
            SlotKind::Deliver => {
                let exchange = Exchange { purpose: Purpose::Deliver, tile_steps };
                (StepReason::Deliver, Action::Exchange(exchange))
            }
        };
        self.push(slot, reason, action, accesses);
    }

    /// Operands land in received copies, and old outputs where their new values will be made.
    fn fetched(&self, written: &[VarId]) -> Fetched {
        let lands_in = |name| written.iter().any(|var| self.variables[var.0].name == name);
        if !lands_in(VariableName::ResultsToSend) {
            Fetched::Operands
        } else if lands_in(VariableName::Received) {
            Fetched::Both
        } else {
            Fetched::OldOutputs
        }
    }

    /// Adds a step in which each tile casts its own part of each lane. For equal types it is a copy.
    pub fn cast(&mut self, lanes: &[CastLane]) {
        let sizes: Vec<_> = lanes.iter().map(|lane| self.sizes(lane.from)).collect();
        let mut step = StepDraft::default();
        for tile in self.target.each_tile() {
            let mut work = TileWork::default();
            for (lane, sizes) in lanes.iter().zip(&sizes) {
                let shard = 0..sizes[tile.index()];
                if shard.is_empty() {
                    continue;
                }
                let kernel = Kernel::plain(Op::Add, self.element(lane.from), self.element(lane.to));
                let inputs = vec![Span::new(lane.from, shard.clone())];
                let outputs = vec![Span::new(lane.to, shard)];
                let vertex = Vertex::elementwise(tile, VertexKind::Cast, kernel, inputs, outputs);
                work.vertices.push(vertex);
            }
            if work.is_empty() {
                continue;
            }
            step.accesses.note(&work);
            step.tile_steps.push(TileStep {
                tile,
                vertex_stats: VertexStats::of(&work.vertices).into(),
                transfer_stats: Vec::new(),
                worker_splits: Rc::default(),
                detail: Detail::Kept(Rc::new(work)),
            });
        }
        let action = Action::Compute(Rc::new(step.tile_steps));
        self.push(Slot::RUN, StepReason::Cast, action, step.accesses);
    }
}

/// The steps of a stage, as its tiles are planned.
struct StageDraft {
    tiles: usize,
    /// One for each [`Slot`].
    steps: Vec<StepDraft>,
    /// For each variable, what each tile has allocated of it.
    allocated: Vec<Vec<usize>>,
    totals: TransferTotals,
}

#[derive(Default)]
struct StepDraft {
    tile_steps: Vec<TileStep>,
    accesses: Accesses,
}

impl StageDraft {
    fn new(tiles: usize) -> Self {
        let steps = Slot::all().map(|_| StepDraft::default()).collect();
        Self { tiles, steps, allocated: Vec::new(), totals: TransferTotals::new(tiles) }
    }

    /// Adds the tile that `planner` has just made.
    fn add(&mut self, planner: &Rc<StagePlanner>, works: Vec<(Slot, TileWork)>, is_kept: bool) {
        let builder = planner.builder.borrow();
        let tile = builder.tile;
        self.allocated.resize_with(builder.rooms.len(), || vec![0; self.tiles]);
        for (sizes, room) in self.allocated.iter_mut().zip(&builder.rooms) {
            sizes[tile.index()] = room.size;
        }
        let worker_splits: Rc<[_]> = builder.worker_splits.as_slice().into();
        for (slot, work) in works {
            let step = &mut self.steps[slot.index()];
            step.accesses.note(&work);
            step.tile_steps.push(TileStep {
                tile,
                vertex_stats: VertexStats::of(&work.vertices).into(),
                transfer_stats: self.totals.of(tile, &work.transfers, |var| builder.element(var)),
                worker_splits: worker_splits.clone(),
                detail: if is_kept {
                    Detail::Kept(Rc::new(work))
                } else {
                    Detail::Remade(planner.clone(), slot)
                },
            });
        }
    }

    /// Adds a tile that does what `model` does.
    fn repeat(&mut self, model: Tile, tile: Tile) {
        for sizes in &mut self.allocated {
            sizes[tile.index()] = sizes[model.index()];
        }
        for StepDraft { tile_steps, .. } in &mut self.steps {
            if let Ok(index) = tile_steps.binary_search_by_key(&model, |tile_step| tile_step.tile) {
                tile_steps.push(tile_steps[index].lent_to(tile));
            }
        }
    }
}

impl Accesses {
    fn note(&mut self, work: &TileWork) {
        for job in work.vertices.iter().flat_map(|vertex| &vertex.jobs) {
            job.inputs.iter().for_each(|span| add_once(&mut self.read, span.var));
            job.outputs.iter().for_each(|span| add_once(&mut self.written, span.var));
        }
        for &(from, to) in work.transfers.iter().flat_map(|transfer| &transfer.lanes) {
            add_once(&mut self.read, from);
            add_once(&mut self.written, to);
        }
    }
}

fn add_once(variables: &mut Vec<VarId>, var: VarId) {
    if !variables.contains(&var) {
        variables.push(var);
    }
}
