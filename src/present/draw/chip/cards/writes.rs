//! When each cell on the cards is written, and from what.

use super::layout::CardLayout;
use crate::core::index::StepNumber;
use crate::core::program::{Cell, Routine, TileStep, Writer};
use std::collections::HashMap;

/// Only this many of a result's operands are seen to move into it.
const MOST_SOURCES: usize = 32;

pub struct CellWrite {
    pub step: StepNumber,
    pub is_move: bool,
    /// The original of a move. For a vertex in the present step, its first operands.
    pub sources: Vec<Cell>,
}

/// Each shown cell's writes, in order. This needs no values.
pub struct Writes(HashMap<Cell, Vec<CellWrite>>);

impl Writes {
    pub fn of(routine: &Routine, layout: &CardLayout, now: StepNumber) -> Self {
        let mut writes = HashMap::<_, Vec<_>>::new();
        let is_shown = |tile| layout.card(tile).is_some();
        let writes_here = |own: &&TileStep| {
            is_shown(own.tile) || own.transfer_stats.iter().any(|it| is_shown(it.to))
        };
        for (step, whole) in routine.numbered_steps() {
            for work in whole.action.tile_steps().iter().filter(writes_here).map(TileStep::work) {
                work.for_each_write(|write| {
                    let is_move = matches!(write.writer, Writer::Move { .. });
                    let wanted = if is_move || step == now { MOST_SOURCES } else { 0 };
                    let cells = (0..write.cells.elements()).map(|nth| (nth, write.cell(nth)));
                    for (nth, cell) in cells.take_while(|&(_, cell)| layout.rect(cell).is_some()) {
                        let sources = work.sources(write, nth).take(wanted).collect();
                        writes.entry(cell).or_default().push(CellWrite { step, is_move, sources });
                    }
                });
            }
        }
        Self(writes)
    }

    /// The last write of a cell up to and including a step.
    pub fn latest(&self, cell: Cell, step: StepNumber) -> Option<&CellWrite> {
        self.0.get(&cell)?.iter().rfind(|write| write.step <= step)
    }

    /// The original that is first copied into a cell, if that is how it is filled.
    pub fn original(&self, cell: Cell) -> Option<Cell> {
        let first = self.0.get(&cell)?.first()?;
        first.sources.first().copied().filter(|_| first.is_move)
    }
}
