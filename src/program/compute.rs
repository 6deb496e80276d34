//! Making compute steps and the exchanges around them, a tile at a time.

use super::graph::Placement;
use super::lower::PHASES;
use super::share::{Placer, Recipe};
use super::site::COMPUTE_SETS;
use super::{Action, Detail, Exchange, Graph, Kernel, Route, Share, Site, Tally, Vertex, VertexKind, Work};
use crate::ipu::{Op, Tile};
use crate::layout::{Span, VarId};
use crate::problem::Result;
use std::cell::RefCell;
use std::mem::take;
use std::rc::Rc;

/// A tile with work in a stage.
#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub tile: Tile,
    /// An earlier tile that does just the same with its own memory, and touches no other's.
    pub like: Option<Tile>,
}

impl Member {
    pub fn all(tiles: impl IntoIterator<Item = Tile>) -> Vec<Self> {
        tiles.into_iter().map(|tile| Self { tile, like: None }).collect()
    }
}

/// The shares of one step, and the variables that they touch.
#[derive(Clone, Default)]
struct Draft {
    shares: Vec<Share>,
    touched: Vec<VarId>,
    /// Those of the tile in hand.
    routes: Vec<Route>,
}

impl Draft {
    fn add(&mut self, tile: Tile, work: Work, sizes: &dyn Fn(VarId) -> u64, places: &mut [usize]) {
        let routes = &mut self.routes;
        let mut touch = |var| {
            if !self.touched.contains(&var) {
                self.touched.push(var);
            }
        };
        let jobs = work.vertices.iter().flat_map(|vertex| &vertex.jobs);
        jobs.flat_map(|job| job.inputs.iter().chain(&job.outputs)).for_each(|span| touch(span.var));
        // Every move has an end on this tile, so the other end picks its route. `places` may hold stale entries.
        routes.clear();
        for transfer in &work.transfers {
            let (from, to) = transfer.lanes[0];
            [from, to].into_iter().for_each(&mut touch);
            let size = sizes(from);
            transfer.moves.for_each(|moved| {
                let (route, other) = (Route::of(moved, size, 1), if moved.to == tile { moved.from } else { moved.to });
                let place = &mut places[other.index()];
                match routes.get_mut(*place).filter(|known| (known.from, known.to) == (route.from, route.to)) {
                    Some(known) => known.join(route),
                    None => {
                        *place = routes.len();
                        routes.push(route);
                    }
                }
            });
        }
        let tallies = Tally::of(&work.vertices).into();
        self.shares.push(Share { tile, tallies, routes: routes.clone(), detail: Detail::Kept(Rc::new(work)) });
    }
}

impl Graph<'_> {
    /// Runs `place` for each tile, in order of tile, and lowers what it places.
    pub fn compute(&mut self, members: &[Member], place: Box<Placer>) -> Result<()> {
        let site = Site::new(self.target, self.budget.for_one_tile(), self.variables.clone(), take(&mut self.caveats));
        let recipe = Rc::new(Recipe { site: RefCell::new(site), place });
        let mut drafts = vec![Draft::default(); COMPUTE_SETS * PHASES.len()];
        let (mut allocated, mut places) = (Vec::<Vec<usize>>::new(), vec![0; self.target.tiles]);
        for (done, &Member { tile, like }) in members.iter().enumerate() {
            if let Some(like) = like {
                allocated.iter_mut().for_each(|sizes| sizes[tile.index()] = sizes[like.index()]);
                for Draft { shares, .. } in &mut drafts {
                    let model = shares.binary_search_by_key(&like, |share| share.tile);
                    shares.extend(model.map(|model| shares[model].lent_to(tile)));
                }
                continue;
            }
            let works = recipe.make(tile)?;
            let site = recipe.site.borrow();
            allocated.resize_with(site.rooms.len(), || vec![0; self.target.tiles]);
            allocated.iter_mut().zip(&site.rooms).for_each(|(sizes, room)| sizes[tile.index()] = room.size);
            let pieces = site.budget.spent();
            let keeps = self.budget.keeps(pieces)?;
            for (at, work) in works {
                let draft = &mut drafts[at];
                draft.add(tile, work, &|var| site.element(var).size() as u64, &mut places);
                if let Some(share) = draft.shares.last_mut().filter(|_| !keeps) {
                    share.detail = Detail::Remade(recipe.clone(), at);
                }
            }
            self.progress.note(pieces, done, members.len());
        }

        let site = &mut *recipe.site.borrow_mut();
        self.caveats = take(&mut site.caveats);
        self.variables.clone_from(&site.variables);
        for (declared, sizes) in self.variables.iter_mut().zip(allocated) {
            if matches!(&declared.placement, Placement::Allocated(before) if before.is_empty()) {
                declared.placement = Placement::Allocated(sizes);
            }
        }
        for (Draft { shares, touched, .. }, purpose) in drafts.into_iter().zip(PHASES.into_iter().cycle()) {
            match purpose {
                _ if shares.is_empty() => {}
                Some(purpose) => self.push(Action::Exchange(Exchange { purpose, shares }), touched),
                None => self.push(Action::Compute(shares), touched),
            }
        }
        Ok(())
    }

    /// Casts each first variable into the second, which is placed alike.
    pub fn cast(&mut self, lanes: &[(VarId, VarId)]) {
        let sizes: Vec<_> = lanes.iter().map(|lane| self.sizes(lane.0)).collect();
        let mut draft = Draft::default();
        for tile in self.target.each_tile() {
            let mut work = Work::default();
            for (&(from, to), sizes) in lanes.iter().zip(&sizes).filter(|(_, sizes)| sizes[tile.index()] > 0) {
                let kernel = Kernel::plain(Op::Add, self.element(from), self.element(to));
                let [inputs, outputs] = [from, to].map(|var| vec![Span::new(var, 0..sizes[tile.index()])]);
                work.vertices.push(Vertex::elementwise(tile, VertexKind::Cast, kernel, inputs, outputs));
            }
            if !work.vertices.is_empty() {
                draft.add(tile, work, &|_| 0, &mut []);
            }
        }
        self.push(Action::Compute(draft.shares), draft.touched);
    }
}
