//! Making compute steps and the exchanges around them, a tile at a time.

use super::graph::Placement;
use super::lower::PHASES;
use super::tile_builder::COMPUTE_SETS;
use super::tile_step::{StagePlanner, TilePlanner};
use super::{
    Action, Detail, Exchange, Graph, Kernel, TileBuilder, TileStep, TileWork, TransferStats,
    Vertex, VertexKind, VertexStats,
};
use crate::ipu::{Op, Tile};
use crate::layout::{Span, VarId};
use crate::problem::Result;
use std::cell::RefCell;
use std::mem::take;
use std::rc::Rc;

/// A tile with work in a stage.
#[derive(Clone, Copy, Debug)]
pub struct TileTask {
    pub tile: Tile,
    /// An earlier tile that does just the same with its own memory, and touches no other's.
    pub like: Option<Tile>,
}

impl TileTask {
    pub fn all(tiles: impl IntoIterator<Item = Tile>) -> Vec<Self> {
        tiles.into_iter().map(|tile| Self { tile, like: None }).collect()
    }
}

/// The shares of one step, and the variables that they touch.
#[derive(Clone, Default)]
struct Draft {
    tile_steps: Vec<TileStep>,
    touched: Vec<VarId>,
    /// Those of the tile in hand.
    transfer_stats: Vec<TransferStats>,
}

impl Draft {
    fn add(
        &mut self,
        tile: Tile,
        work: TileWork,
        sizes: &dyn Fn(VarId) -> u64,
        places: &mut [usize],
    ) {
        let transfer_stats = &mut self.transfer_stats;
        let mut touch = |var| {
            if !self.touched.contains(&var) {
                self.touched.push(var);
            }
        };
        let jobs = work.vertices.iter().flat_map(|vertex| &vertex.jobs);
        jobs.flat_map(|job| job.inputs.iter().chain(&job.outputs)).for_each(|span| touch(span.var));
        // Every move has an end on this tile, so the other end picks its route. `places` may hold stale entries.
        transfer_stats.clear();
        for transfer in &work.transfers {
            let (from, to) = transfer.lanes[0];
            [from, to].into_iter().for_each(&mut touch);
            let size = sizes(from);
            transfer.moves.for_each(|moved| {
                let (route, other) = (
                    TransferStats::of(moved, size, 1),
                    if moved.to == tile { moved.from } else { moved.to },
                );
                let place = &mut places[other.index()];
                match transfer_stats
                    .get_mut(*place)
                    .filter(|known| (known.from, known.to) == (route.from, route.to))
                {
                    Some(known) => known.join(route),
                    None => {
                        *place = transfer_stats.len();
                        transfer_stats.push(route);
                    }
                }
            });
        }
        let vertex_stats = VertexStats::of(&work.vertices).into();
        self.tile_steps.push(TileStep {
            tile,
            vertex_stats,
            transfer_stats: transfer_stats.clone(),
            detail: Detail::Kept(Rc::new(work)),
        });
    }
}

impl Graph<'_> {
    /// Runs `place` for each tile, in order of tile, and lowers what it places.
    pub fn compute(&mut self, tasks: &[TileTask], place: Box<TilePlanner>) -> Result<()> {
        let builder = TileBuilder::new(
            self.target,
            self.budget.for_one_tile(),
            self.variables.clone(),
            take(&mut self.caveats),
        );
        let planner = Rc::new(StagePlanner { builder: RefCell::new(builder), place });
        let mut drafts = vec![Draft::default(); COMPUTE_SETS * PHASES.len()];
        let (mut allocated, mut places) = (Vec::<Vec<usize>>::new(), vec![0; self.target.tiles]);
        for (done, &TileTask { tile, like }) in tasks.iter().enumerate() {
            if let Some(like) = like {
                allocated.iter_mut().for_each(|sizes| sizes[tile.index()] = sizes[like.index()]);
                for Draft { tile_steps, .. } in &mut drafts {
                    let model = tile_steps.binary_search_by_key(&like, |tile_step| tile_step.tile);
                    tile_steps.extend(model.map(|model| tile_steps[model].lent_to(tile)));
                }
                continue;
            }
            let works = planner.make(tile)?;
            let builder = planner.builder.borrow();
            allocated.resize_with(builder.rooms.len(), || vec![0; self.target.tiles]);
            allocated
                .iter_mut()
                .zip(&builder.rooms)
                .for_each(|(sizes, room)| sizes[tile.index()] = room.size);
            let pieces = builder.budget.spent();
            let keeps = self.budget.keeps(pieces)?;
            for (at, work) in works {
                let draft = &mut drafts[at];
                draft.add(tile, work, &|var| builder.element(var).size() as u64, &mut places);
                if let Some(tile_step) = draft.tile_steps.last_mut().filter(|_| !keeps) {
                    tile_step.detail = Detail::Remade(planner.clone(), at);
                }
            }
            self.progress.note(pieces, done, tasks.len());
        }

        let builder = &mut *planner.builder.borrow_mut();
        self.caveats = take(&mut builder.caveats);
        self.variables.clone_from(&builder.variables);
        for (declared, sizes) in self.variables.iter_mut().zip(allocated) {
            if matches!(&declared.placement, Placement::Allocated(before) if before.is_empty()) {
                declared.placement = Placement::Allocated(sizes);
            }
        }
        for (Draft { tile_steps, touched, .. }, purpose) in
            drafts.into_iter().zip(PHASES.into_iter().cycle())
        {
            match purpose {
                _ if tile_steps.is_empty() => {}
                Some(purpose) => {
                    self.push(Action::Exchange(Exchange { purpose, tile_steps }), touched)
                }
                None => self.push(Action::Compute(tile_steps), touched),
            }
        }
        Ok(())
    }

    /// Casts each first variable into the second, which is placed alike.
    pub fn cast(&mut self, lanes: &[(VarId, VarId)]) {
        let sizes: Vec<_> = lanes.iter().map(|lane| self.sizes(lane.0)).collect();
        let mut draft = Draft::default();
        for tile in self.target.each_tile() {
            let mut work = TileWork::default();
            for (&(from, to), sizes) in
                lanes.iter().zip(&sizes).filter(|(_, sizes)| sizes[tile.index()] > 0)
            {
                let kernel = Kernel::plain(Op::Add, self.element(from), self.element(to));
                let [inputs, outputs] =
                    [from, to].map(|var| vec![Span::new(var, 0..sizes[tile.index()])]);
                work.vertices.push(Vertex::elementwise(
                    tile,
                    VertexKind::Cast,
                    kernel,
                    inputs,
                    outputs,
                ));
            }
            if !work.vertices.is_empty() {
                draft.add(tile, work, &|_| 0, &mut []);
            }
        }
        self.push(Action::Compute(draft.tile_steps), draft.touched);
    }
}
