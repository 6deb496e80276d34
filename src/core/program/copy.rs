//! What Poplar does with a copy between two layouts: an exchange, and then copies within tiles.
//!
//! The exchange moves whole words. So a piece lands in its place only if it is a vector or more of
//! whole words; any other lands in a buffer, from which its tile then picks it.

use super::decision::{CopyFigures, CopyReason};
use super::routine::Relocation;
use super::slot::Slot;
use super::{
    Decision, Graph, Move, Moves, Phase, Port, Role, StepReason, TileBuilder, TileTask, TileWork,
    Transfer, VariableName,
};
use crate::core::ipu::{ElementType, Tile, WORD_BYTES};
use crate::core::layout::{IndexMap, Shards, VarId};
use crate::core::problem::Result;

impl Graph<'_> {
    /// Adds the stage that fills the copy. The finished program takes the original as its input.
    pub fn relocate(&mut self, relocation: Relocation, reason: CopyReason) -> Result<()> {
        let Relocation { original, copy } = &relocation;
        let element = self.element(original.var);
        let router = Router::new(&relocation, element);
        self.usage.foresee_ranges(router.rough_pieces())?;
        self.begin_stage(Phase::Relocate, element, element);

        let first_new = self.variables.len();
        let tasks = TileTask::all(router.shards.tiles());
        self.compute(&tasks, Box::new(move |builder| router.fill_shard(builder)))?;
        self.give_open_stage_reasons(StepReason::CopyBetweenTiles, StepReason::CopyWithinTiles);

        let buffers = (first_new..self.variables.len()).map(VarId);
        self.decide(Decision::Copy(CopyFigures {
            reason,
            element,
            elements: copy.elements(),
            tiles_before: original.mapping.tiles_used(),
            tiles_after: copy.mapping.tiles_used(),
            buffered: buffers.flat_map(|var| self.sizes(var)).sum(),
        }));
        self.relocations.push(relocation);
        Ok(())
    }
}

/// The moves that fill one tile's shard of a copy.
#[derive(Default)]
struct Arrivals {
    /// Messages that land in place.
    pub direct: Vec<Move>,
    /// Messages that land in the buffer.
    pub to_buffer: Vec<Move>,
    /// Copies within the tile, from the buffer to their places.
    pub from_buffer: Vec<Move>,
    /// Copies within the tile, of what it held already.
    pub local: Vec<Move>,
}

/// Finds the tile and offset in the original from which each part of a copy comes.
struct Router {
    original: Port,
    copy: Port,
    element: ElementType,
    shards: Shards,
    /// From the copy's order of storage to the original's.
    to_original: IndexMap,
}

impl Router {
    pub fn new(Relocation { original, copy }: &Relocation, element: ElementType) -> Self {
        Self {
            original: original.clone(),
            copy: copy.clone(),
            element,
            shards: Shards::of(&copy.mapping),
            to_original: copy.view.to_order_of(&original.view),
        }
    }

    /// About how many pieces lie together both in the original and in the copy.
    pub fn rough_pieces(&self) -> usize {
        let elements = self.copy.elements();
        let together = self.copy.view.run_length_in(&self.original.view);
        let runs = self.original.mapping.rough_runs().max(self.copy.mapping.rough_runs());
        runs.max(elements / together)
    }

    /// The moves that fill a tile's shard. `spend` is called for each piece, and may return an error.
    pub fn arrivals(&self, tile: Tile, spend: &mut dyn FnMut() -> Result<()>) -> Result<Arrivals> {
        let mut arrivals = Arrivals::default();
        let mut awkward = Vec::new();
        for piece in self.pieces(tile, spend)? {
            if !piece.is_message() {
                push_move(&mut arrivals.local, piece);
            } else if self.can_land_in_place(&piece) {
                push_move(&mut arrivals.direct, piece);
            } else {
                awkward.push(piece);
            }
        }
        // The buffer takes them in their senders' order, so that neighbours there travel together.
        awkward.sort_unstable_by_key(|piece| (piece.from, piece.from_offset));
        let mut filled = 0;
        for piece in awkward {
            push_move(&mut arrivals.to_buffer, Move { to_offset: filled, ..piece });
            arrivals.from_buffer.push(Move { from: tile, from_offset: filled, ..piece });
            filled += piece.len;
        }
        Ok(arrivals)
    }

    /// A tile's shard of the copy in order, cut wherever it does not lie together in the original.
    fn pieces(&self, tile: Tile, spend: &mut dyn FnMut() -> Result<()>) -> Result<Vec<Move>> {
        let mut pieces: Vec<Move> = Vec::new();
        for own in self.shards.on(tile).flat_map(|range| self.copy.mapping.runs_within(range)) {
            let mut to_offset = own.offset;
            for stored in self.to_original.runs(own.range()) {
                for source in self.original.mapping.runs_within(stored) {
                    spend()?;
                    let piece = Move {
                        from: source.tile,
                        from_offset: source.offset,
                        to: tile,
                        to_offset,
                        len: source.len,
                        stride: source.len,
                        rows: 1,
                    };
                    match pieces.last_mut() {
                        Some(last) if runs_into(last, &piece) => lengthen(last, piece.len),
                        _ => pieces.push(piece),
                    }
                    to_offset += source.len;
                }
            }
        }
        Ok(pieces)
    }

    fn can_land_in_place(&self, piece: &Move) -> bool {
        let is_whole_words = |elements: usize| {
            (elements % WORD_BYTES * self.element.size()).is_multiple_of(WORD_BYTES)
        };
        piece.len >= self.element.vector_width()
            && [piece.from_offset, piece.to_offset, piece.len].into_iter().all(is_whole_words)
    }

    fn fill_shard(&self, builder: &mut TileBuilder) -> Result<()> {
        let Arrivals { direct, to_buffer, from_buffer, local } =
            self.arrivals(builder.tile, &mut || builder.budget.spend(1))?;
        let original = self.original.var;
        let copy = self.copy.var;
        let mut exchange = TileWork::default();
        let mut on_tile = TileWork::default();
        exchange.add_moves((original, copy), direct);
        on_tile.add_moves((original, copy), local);
        if !to_buffer.is_empty() {
            let buffer =
                builder.temporary(VariableName::Received, None, Role::Received, self.element);
            builder.rooms[buffer.0].size = to_buffer.iter().map(Move::elements).sum();
            exchange.add_moves((original, buffer), to_buffer);
            on_tile.add_moves((buffer, copy), from_buffer);
        }
        for (slot, work) in [(Slot::FETCH, exchange), (Slot::RUN, on_tile)] {
            if !work.is_empty() {
                builder.lowered.push((slot, work));
            }
        }
        Ok(())
    }
}

impl TileWork {
    fn add_moves(&mut self, lane: (VarId, VarId), moves: Vec<Move>) {
        if !moves.is_empty() {
            self.transfers.push(Transfer { lanes: vec![lane], moves: Moves::Listed(moves) });
        }
    }
}

/// Whether a piece comes from the same tile as some moves, and lands just after them.
fn lands_after(last: &Move, piece: &Move) -> bool {
    last.from == piece.from && last.to_offset + last.elements() == piece.to_offset
}

/// Whether a piece continues the last move in both the source and the destination.
fn runs_into(last: &Move, piece: &Move) -> bool {
    lands_after(last, piece) && last.rows == 1 && last.from_offset + last.len == piece.from_offset
}

fn lengthen(piece: &mut Move, by: usize) {
    piece.len += by;
    piece.stride = piece.len;
}

/// Appends a piece, as more of the last move or as its next row if it can be either.
fn push_move(moves: &mut Vec<Move>, piece: Move) {
    let Some(last) = moves.last_mut().filter(|last| lands_after(last, &piece)) else {
        return moves.push(piece);
    };
    if runs_into(last, &piece) {
        return lengthen(last, piece.len);
    }
    let stride = match last.rows {
        1 => piece.from_offset.saturating_sub(last.from_offset),
        _ => last.stride,
    };
    let is_next_row = piece.len == last.len
        && stride > last.len
        && piece.from_offset == last.from_offset + last.rows * stride;
    if is_next_row {
        *last = Move { stride, rows: last.rows + 1, ..*last };
    } else {
        moves.push(piece);
    }
}
