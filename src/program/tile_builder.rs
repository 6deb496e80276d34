//! One tile, while its part in a stage is planned.

use super::graph::{Caveats, Declared, Placement};
use super::{Budget, Role, Vertex};
use crate::ipu::{ElementType, Target, Tile};
use crate::layout::{Span, VarId};
use crate::problem::Result;

/// The most sets of vertices, run one after another, in a stage.
pub const COMPUTE_SETS: usize = 4;

/// A vertex whose spans are offsets into whole variables.
#[derive(Clone, Debug)]
pub struct Placed {
    pub vertex: Vertex,
    /// It needs its inputs in one piece, and they are not.
    pub gather: bool,
}

/// What the tile has allocated of a variable that is made in this stage.
#[derive(Clone, Debug, Default)]
pub(super) struct Room {
    pub size: usize,
    /// Separate allocations never count as contiguous, so their addresses have a gap of one before each.
    pub starts: Vec<usize>,
}

pub struct TileBuilder {
    pub target: Target,
    pub tile: Tile,
    /// Each tile starts with all of it, since only one tile's detail need be held at a time.
    pub budget: Budget,
    pub caveats: Caveats,
    pub(super) allowance: Budget,
    pub(super) variables: Vec<Declared>,
    /// One for each variable.
    pub(super) rooms: Vec<Room>,
    pub(super) sets: [Vec<Placed>; COMPUTE_SETS],
    /// Where the spans that are being lowered lie.
    pub(super) pieces: Vec<(Tile, Span)>,
    /// The variables declared here, each with its name and the compute set that it is for.
    temporaries: Vec<(&'static str, Option<usize>, VarId)>,
}

impl TileBuilder {
    pub(super) fn new(
        target: Target,
        budget: Budget,
        variables: Vec<Declared>,
        caveats: Caveats,
    ) -> Self {
        let (rooms, (sets, pieces, temporaries)) =
            (vec![Room::default(); variables.len()], Default::default());
        Self {
            target,
            tile: Tile::default(),
            budget,
            caveats,
            allowance: budget,
            variables,
            rooms,
            sets,
            pieces,
            temporaries,
        }
    }

    pub(super) fn open(&mut self, tile: Tile) {
        (self.tile, self.budget) = (tile, self.allowance);
        for room in &mut self.rooms {
            room.size = 0;
            room.starts.clear();
        }
    }

    pub(super) fn element(&self, var: VarId) -> ElementType {
        self.variables[var.0].element
    }

    /// A variable that is declared when first used, for one compute set or for all.
    pub fn temporary(
        &mut self,
        name: &'static str,
        set: Option<usize>,
        role: Role,
        element: ElementType,
    ) -> VarId {
        let is_wanted = |known: &&(_, _, VarId)| {
            (known.1, self.element(known.2), known.0) == (set, element, name)
        };
        if let Some(&(.., var)) = self.temporaries.iter().find(is_wanted) {
            return var;
        }
        let var = VarId(self.variables.len());
        self.variables.push(Declared::new(
            name.into(),
            role,
            element,
            Placement::Allocated(Vec::new()),
        ));
        self.rooms.push(Room::default());
        self.temporaries.push((name, set, var));
        var
    }

    pub fn allocate(&mut self, var: VarId, len: usize) -> Span {
        let room = &mut self.rooms[var.0];
        let start = room.size + room.starts.len() + 1;
        room.starts.push(start);
        room.size += len;
        Span::new(var, start..start + len)
    }

    pub fn place(&mut self, set: usize, placed: Placed) -> Result<()> {
        self.budget.spend(Budget::JOB * placed.vertex.jobs.len())?;
        self.sets[set].push(placed);
        Ok(())
    }
}
