//! One value's way through the funnel: the piece, the column and the row that it is in at each stage.
//!
//! A route is found backwards. Each of a result's operands was made by exactly one piece of the stage
//! before, so choosing a row at each stage leads all the way to one element of the input.

use super::{CloseUp, Funnel, Piece, PieceColumn, ReadCell};
use crate::core::ipu::Tile;
use crate::core::layout::ranges;
use crate::core::program::{Cell, Memory};
use itertools::Itertools;

/// What a route must pass through.
#[derive(Clone, Copy)]
pub enum Through<'a> {
    /// Pieces of the commonest size.
    TypicalPieces,
    /// What a tile works on, or else sends to, in the stage at this place. The route ends there.
    Tile { tile: Tile, place: usize },
    /// Any value of one column; or if there is a trace, one of those that it has marked.
    Column { column: usize, marks: Option<&'a Memory<bool>> },
}

pub struct Route<'a> {
    /// One for each stage from the first.
    pub hops: Vec<Hop<'a>>,
}

/// Where the value is in one stage.
pub struct Hop<'a> {
    pub close_up: CloseUp<'a>,
    pub column: PieceColumn,
    /// `None` in a stage that only fills its outputs.
    pub row: Option<usize>,
}

impl Hop<'_> {
    pub fn tile(&self) -> Tile {
        self.close_up.piece.tile
    }

    pub fn operand(&self) -> Option<ReadCell> {
        Some(self.close_up.operand(&self.column, self.row?))
    }

    /// The cells that hold the value, or the totals that it goes into.
    pub fn cells(&self) -> Vec<Cell> {
        let mut cells = vec![self.column.result.cell];
        if let Some((row, operand)) = self.row.zip(self.operand()) {
            cells.extend([operand.origin, operand.cell, self.column.accumulator_of(row).made.cell]);
        }
        cells
    }
}

impl<'a> Route<'a> {
    /// `None` if the plan has no stages with steps.
    pub fn of(funnel: &'a Funnel, through: Through) -> Option<Self> {
        let mut hop = match through {
            Through::TypicalPieces => None,
            Through::Tile { tile, place } => hop_with_tile(funnel, place, tile),
            Through::Column { column, .. } => last_hop_of(funnel, column),
        }
        .or_else(|| typical_last_hop(funnel))?;

        let mut hops = Vec::new();
        loop {
            hop.row = choose_row(funnel, &hop, through);
            let before = hop.close_up.place.checked_sub(1).zip(hop.operand());
            let column = hop.column.column;
            hops.push(hop);
            let Some((place, operand)) = before else { break };
            let makers = funnel.stages[place].pieces_on(operand.origin.tile).iter();
            let mut candidates = makers.filter_map(|piece| hop_in(funnel, place, piece, column));
            hop = candidates.find(|hop| hop.column.result.cell == operand.origin)?;
        }
        hops.reverse();
        Some(Self { hops })
    }
}

/// A hop whose row has yet to be chosen, if the piece has any part of the column.
fn hop_in<'a>(
    funnel: &'a Funnel,
    place: usize,
    piece: &'a Piece,
    column: usize,
) -> Option<Hop<'a>> {
    if funnel.stages[place].is_cut && !piece.has_column(column) {
        return None;
    }
    let close_up = CloseUp::of(funnel, place, piece);
    Some(Hop { column: close_up.column(column)?, close_up, row: None })
}

fn typical_last_hop(funnel: &Funnel) -> Option<Hop<'_>> {
    let stage = funnel.stages.last()?;
    let commonest = &stage.kinds.first()?.pieces;
    let piece = &stage.pieces[commonest[commonest.len() / 2]];
    let close_up = CloseUp::of(funnel, funnel.stages.len() - 1, piece);
    let column = close_up.column(close_up.columns().first()?.start)?;
    Some(Hop { close_up, column, row: None })
}

/// The piece that finishes a column is on the output's own tile, or delivers to that tile.
fn last_hop_of(funnel: &Funnel, column: usize) -> Option<Hop<'_>> {
    let home = funnel.lineage.routine().outputs[0].cell(funnel.order.output(column)).tile;
    let pieces = funnel.stages.last()?.pieces.iter();
    let mut near = pieces.filter(|piece| piece.tile == home || piece.homes.contains(&home));
    near.find_map(|piece| hop_in(funnel, funnel.stages.len() - 1, piece, column))
}

fn hop_with_tile(funnel: &Funnel, place: usize, tile: Tile) -> Option<Hop<'_>> {
    let stage = &funnel.stages[place];
    let fed = || stage.pieces.iter().find(|piece| piece.senders.contains(&tile));
    let close_up = CloseUp::of(funnel, place, stage.pieces_on(tile).first().or_else(fed)?);
    let own = close_up.columns();
    // A sender is seen only in the columns of which it has made a partial.
    let earlier =
        place.checked_sub(1).map_or(&[][..], |before| funnel.stages[before].pieces_on(tile));
    let made = earlier.iter().flat_map(Piece::columns);
    let mut shared = made.cartesian_product(&own).map(|(made, own)| ranges::overlap(&made, own));
    let first = shared.find(|run| !run.is_empty()).or(own.first().cloned())?.start;
    Some(Hop { column: close_up.column(first)?, close_up, row: None })
}

fn choose_row(funnel: &Funnel, hop: &Hop, through: Through) -> Option<usize> {
    let Hop { close_up, column, .. } = hop;
    let asked = match through {
        Through::Column { marks: Some(marks), .. } => close_up.marked_row(column, marks),
        Through::Tile { tile, .. } if tile != hop.tile() => close_up.row_from(column, tile),
        _ => None,
    };
    asked.or_else(|| typical_row(funnel, hop))
}

/// A row near the middle. One that is sent, from a piece of the commonest size, shows the most.
fn typical_row(funnel: &Funnel, hop: &Hop) -> Option<usize> {
    const MOST_TRIED: usize = 32;
    let rows = hop.column.rows();
    let before = hop.close_up.place.checked_sub(1).map(|place| &funnel.stages[place]);
    let oddness = |&row: &usize| {
        let sender = hop.close_up.operand(&hop.column, row).origin.tile;
        let is_unusual = before.is_some_and(|stage| {
            let usual = stage.kinds[0].size;
            !stage.pieces_on(sender).iter().any(|piece| piece.size() == usual)
        });
        (sender == hop.tile(), is_unusual)
    };
    (rows / 2..rows).chain((0..rows / 2).rev()).take(MOST_TRIED).min_by_key(oddness)
}
