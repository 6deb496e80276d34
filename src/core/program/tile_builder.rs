//! One tile, while its part in a stage is planned.

use super::caveat::Caveats;
use super::declared::{Declared, Placement};
use super::slot::{ComputeSet, Slot};
use super::{Budget, Role, Scheme, TileWork, VariableName, Vertex, WorkerSplit};
use crate::core::ipu::{ElementType, Target, Tile};
use crate::core::layout::{Span, VarId};
use crate::core::problem::Result;

/// One builder serves all the tiles of a stage in turn, so they agree on their temporaries.
pub struct TileBuilder {
    pub target: Target,
    pub tile: Tile,
    pub budget: Budget,
    pub caveats: Caveats,
    /// What `budget` is when a tile is opened.
    fresh_budget: Budget,
    pub(super) variables: Vec<Declared>,
    /// One for each variable.
    pub(super) rooms: Vec<Room>,
    pub(super) sets: [Vec<Placed>; ComputeSet::ALL.len()],
    pub(super) worker_splits: Vec<WorkerSplit>,
    /// Where the spans that are being lowered lie. It is kept to save allocating it each time.
    pub(super) located: Vec<Located>,
    /// Work that has no vertices, and so needs no lowering.
    pub(super) lowered: Vec<(Slot, TileWork)>,
    /// The values that must be copied into the tile's buffers before the first compute set.
    pub(super) fetches: Vec<Fetch>,
    temporaries: Vec<Temporary>,
}

/// A vertex whose spans are offsets into whole variables.
#[derive(Clone, Debug)]
pub struct Placed {
    pub vertex: Vertex,
    /// Whether the inputs must first be copied together, because the vertex needs them contiguous.
    pub gather: bool,
}

/// Parts of a whole variable, and the room on the tile that they fill, end to end.
pub(super) struct Fetch {
    pub sources: Vec<Span>,
    pub room: Span,
}

/// Part of one tile's shard.
#[derive(Clone, Copy, Debug)]
pub(super) struct Located {
    pub tile: Tile,
    pub span: Span,
}

/// A variable that was declared by the first tile to need it.
struct Temporary {
    var: VarId,
    name: VariableName,
    element: ElementType,
    /// The compute set that uses the variable, or `None` if the whole stage does.
    set: Option<ComputeSet>,
}

/// What the tile has allocated of a variable that is made in this stage.
///
/// Separate allocations never count as contiguous, so the planner is given addresses with a gap
/// before each. Lowering closes the gaps.
///
/// ```text
/// addresses   . a a a . b b
/// shard       a a a b b
/// ```
#[derive(Clone, Debug, Default)]
pub(super) struct Room {
    pub size: usize,
    /// The address of each allocation.
    starts: Vec<usize>,
}

impl Room {
    /// Returns the address of the new allocation.
    fn allocate(&mut self, len: usize) -> usize {
        let gaps = self.starts.len() + 1;
        let start = self.size + gaps;
        self.starts.push(start);
        self.size += len;
        start
    }

    pub fn shard_offset(&self, address: usize) -> usize {
        let gaps = self.starts.partition_point(|&start| start <= address);
        address - gaps
    }
}

impl TileBuilder {
    pub(super) fn new(
        target: Target,
        budget: Budget,
        variables: Vec<Declared>,
        caveats: Caveats,
    ) -> Self {
        Self {
            target,
            tile: Tile::default(),
            budget,
            caveats,
            fresh_budget: budget,
            rooms: vec![Room::default(); variables.len()],
            variables,
            sets: Default::default(),
            worker_splits: Vec::new(),
            located: Vec::new(),
            lowered: Vec::new(),
            fetches: Vec::new(),
            temporaries: Vec::new(),
        }
    }

    pub(super) fn open(&mut self, tile: Tile) {
        self.tile = tile;
        self.budget = self.fresh_budget;
        self.worker_splits.clear();
        for room in &mut self.rooms {
            room.size = 0;
            room.starts.clear();
        }
    }

    pub(super) fn element(&self, var: VarId) -> ElementType {
        self.variables[var.0].element
    }

    /// A variable that is declared when first used, for one compute set or for all.
    pub(super) fn temporary(
        &mut self,
        name: VariableName,
        set: Option<ComputeSet>,
        role: Role,
        element: ElementType,
    ) -> VarId {
        for known in &self.temporaries {
            if known.name == name && known.set == set && known.element == element {
                return known.var;
            }
        }
        let var = VarId(self.variables.len());
        self.variables.push(Declared::new(name, role, element, Placement::ToBeAllocated));
        self.rooms.push(Room::default());
        self.temporaries.push(Temporary { var, name, element, set });
        var
    }

    pub fn allocate(&mut self, var: VarId, len: usize) -> Span {
        let start = self.rooms[var.0].allocate(len);
        Span::new(var, start..start + len)
    }

    /// Allocates cells for the workers' results, which a later compute set combines.
    pub fn allocate_worker_partials(&mut self, element: ElementType, len: usize) -> Span {
        let var = self.temporary(VariableName::WorkerPartials, None, Role::Partials, element);
        self.allocate(var, len)
    }

    pub fn place(&mut self, set: ComputeSet, placed: Placed) -> Result<()> {
        self.budget.spend(Budget::ENTRIES_PER_JOB * placed.vertex.jobs.len())?;
        self.sets[set.index()].push(placed);
        Ok(())
    }

    /// Records that some more columns were divided among the workers in this way.
    pub fn record_split(&mut self, scheme: Scheme, columns: usize) {
        match self.worker_splits.iter_mut().find(|split| split.scheme == scheme) {
            Some(split) => split.columns += columns,
            None => self.worker_splits.push(WorkerSplit { scheme, columns }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn allocations_are_apart_when_planned_and_end_to_end_when_lowered() {
        let mut room = Room::default();
        assert_eq!([room.allocate(3), room.allocate(2)], [1, 5]);
        assert_eq!([1, 2, 3, 5, 6].map(|address| room.shard_offset(address)), [0, 1, 2, 3, 4]);
        assert_eq!(room.size, 5);
    }
}
