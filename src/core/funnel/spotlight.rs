//! The pieces that a selection passes through.

use super::{Funnel, Piece};
use crate::core::ipu::Tile;
use crate::core::program::Memory;

/// What is selected, in the funnel's terms.
#[derive(Clone, Copy)]
pub enum Spotlight<'a> {
    Nothing,
    Tile(Tile),
    /// All the partials of one output.
    Column(usize),
    /// The cells behind one value and those that it goes into, which are all of one column.
    Trace {
        column: usize,
        marks: &'a Memory<bool>,
        tiles: &'a [bool],
    },
}

impl Spotlight<'_> {
    pub fn column(self) -> Option<usize> {
        match self {
            Self::Column(column) | Self::Trace { column, .. } => Some(column),
            Self::Nothing | Self::Tile(_) => None,
        }
    }

    /// The places of the pieces that it falls on, in the stage at a place in the funnel.
    pub fn pieces(self, funnel: &Funnel, place: usize) -> Vec<usize> {
        let stage = &funnel.stages[place];
        let is_lit = |piece: &Piece| match self {
            Self::Nothing => false,
            Self::Tile(tile) => piece.tile == tile,
            Self::Column(column) => piece.has_column(column),
            Self::Trace { column, marks, tiles } => {
                let may_have_column = !stage.is_cut || piece.has_column(column);
                tiles[piece.tile.index()]
                    && may_have_column
                    && writes_a_mark(funnel, place, piece, marks)
            }
        };
        (0..stage.pieces.len()).filter(|&index| is_lit(&stage.pieces[index])).collect()
    }
}

fn writes_a_mark(funnel: &Funnel, place: usize, piece: &Piece, marks: &Memory<bool>) -> bool {
    let routine = &funnel.lineage.routine;
    let own = funnel.lineage.tile_stage(funnel.stages[place].stage, piece.tile);
    let jobs = own.jobs().filter(|(id, _)| piece.vertex.is_none_or(|vertex| vertex == id.vertex));
    let mut written = jobs.flat_map(|(_, job)| &job.outputs);
    written.any(|span| {
        let shard = marks.shard(routine, span.var, piece.tile);
        shard.get(span.extent()).is_some_and(|cells| cells.contains(&true))
    })
}
