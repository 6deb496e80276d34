//! What a planner builds: variables, and work whose operands may live on any tile.

use super::{Arrangement, Decision, Role, Stage, StageKind, Swap, Transfer, Vertex};
use crate::ipu::{ElementType, Target, Tile};
use crate::layout::{Mapping, Span, VarId};
use crate::problem::{Result, refuse};
use crate::words;
use std::rc::Rc;

/// Stops a plan that is breaking into more pieces than a page can hold.
#[derive(Clone, Debug)]
pub struct Budget {
    limit: usize,
    spent: usize,
}

impl Budget {
    /// A vertex's job takes about as much memory as this many pieces of data.
    pub const JOB: usize = 8;

    pub fn new(limit: usize) -> Self {
        Self { limit, spent: 0 }
    }

    pub fn spend(&mut self, pieces: usize) -> Result<()> {
        self.spent = self.spent.saturating_add(pieces);
        if self.spent > self.limit {
            refuse!(
                "",
                "this layout breaks the plan into more than {} separate pieces, which is the limit; try a coarser mapping, another storage order or a smaller tensor",
                words::count(self.limit)
            );
        }
        Ok(())
    }
}

#[derive(Clone, Debug)]
pub(super) enum Placement {
    Mapped(Rc<Mapping>),
    Arranged(Arrangement),
}

#[derive(Clone, Debug)]
pub(super) struct Declared {
    pub name: String,
    pub role: Role,
    pub element: ElementType,
    pub placement: Placement,
}

/// A vertex whose spans are offsets into whole variables.
#[derive(Clone, Debug)]
pub struct Placed {
    pub vertex: Vertex,
    /// It needs its inputs in one piece, and they are not.
    pub gather: bool,
}

#[derive(Clone, Debug)]
pub(super) enum Work {
    Vertices(Vec<Placed>),
    /// An element-wise cast between two variables that are placed alike.
    Cast(Vec<(VarId, VarId)>),
    Copy(Vec<Transfer>),
    Swap(Swap),
}

#[derive(Clone, Debug)]
pub struct Graph {
    pub target: Target,
    pub budget: Budget,
    pub(super) variables: Vec<Declared>,
    pub(super) stages: Vec<Stage>,
    pub(super) work: Vec<(usize, Work)>,
    pub(super) caveats: Vec<(&'static str, String)>,
}

impl Graph {
    pub fn new(target: Target, budget: Budget) -> Self {
        Self { target, budget, variables: Vec::new(), stages: Vec::new(), work: Vec::new(), caveats: Vec::new() }
    }

    fn declare(&mut self, name: impl Into<String>, role: Role, element: ElementType, placement: Placement) -> VarId {
        self.variables.push(Declared { name: name.into(), role, element, placement });
        VarId(self.variables.len() - 1)
    }

    pub fn add_mapped(
        &mut self,
        name: impl Into<String>,
        role: Role,
        element: ElementType,
        mapping: Rc<Mapping>,
    ) -> VarId {
        self.declare(name, role, element, Placement::Mapped(mapping))
    }

    pub fn add_arranged(&mut self, name: impl Into<String>, element: ElementType, arrangement: Arrangement) -> VarId {
        self.declare(name, Role::Partials, element, Placement::Arranged(arrangement))
    }

    /// A variable that grows as [`Self::allocate`] is called.
    pub fn add_growing(&mut self, name: impl Into<String>, role: Role, element: ElementType) -> VarId {
        self.add_mapped(name, role, element, Rc::new(Mapping::empty(self.target.tiles)))
    }

    /// Another variable that is placed like this one.
    pub fn add_like(&mut self, like: VarId, name: impl Into<String>, role: Role, element: ElementType) -> VarId {
        self.declare(name, role, element, self.variables[like.0].placement.clone())
    }

    /// Room on a tile. Separate allocations never count as contiguous, so a gap is left before each.
    pub fn allocate(&mut self, var: VarId, tile: Tile, len: usize) -> Span {
        self.grow(var, tile, 1, len)
    }

    pub(super) fn grow(&mut self, var: VarId, tile: Tile, gap: usize, len: usize) -> Span {
        let Placement::Mapped(mapping) = &mut self.variables[var.0].placement else {
            unreachable!("only mapped variables grow")
        };
        let start = mapping.end() + gap;
        Rc::make_mut(mapping).push(start..start + len, tile);
        Span::new(var, start..start + len)
    }

    pub fn mapping(&self, var: VarId) -> &Rc<Mapping> {
        let Placement::Mapped(mapping) = &self.variables[var.0].placement else {
            unreachable!("vertices name only mapped variables")
        };
        mapping
    }

    pub fn element(&self, var: VarId) -> ElementType {
        self.variables[var.0].element
    }

    /// Opens the stage that later work and decisions belong to.
    pub fn begin_stage(&mut self, kind: StageKind, title: impl Into<String>, input: ElementType, output: ElementType) {
        self.stages.push(Stage { kind, title: title.into(), input, output, decisions: Vec::new() });
    }

    pub fn stage_count(&self) -> usize {
        self.stages.len()
    }

    pub fn decide(&mut self, decision: Decision) {
        self.stages.last_mut().expect("decisions belong to a stage").decisions.push(decision);
    }

    /// Notes a fault of PopLibs', once for each kind.
    pub fn caveat(&mut self, kind: &'static str, text: impl FnOnce() -> String) {
        if self.caveats.iter().all(|(known, _)| *known != kind) {
            self.caveats.push((kind, text()));
        }
    }

    fn push(&mut self, work: Work) {
        self.work.push((self.stages.len() - 1, work));
    }

    pub fn compute(&mut self, vertices: Vec<Placed>) {
        if !vertices.is_empty() {
            self.push(Work::Vertices(vertices));
        }
    }

    /// Casts each first variable into the second, where it lies.
    pub fn cast(&mut self, lanes: Vec<(VarId, VarId)>) {
        self.push(Work::Cast(lanes));
    }

    pub fn rearrange(&mut self, transfers: Vec<Transfer>) {
        self.push(Work::Copy(transfers));
    }

    pub fn swap(&mut self, swap: Swap) {
        self.push(Work::Swap(swap));
    }
}
