//! The selection, followed through the program.

use super::GroupStudy;
use super::caches::FocusCache;
use super::selection::{Focus, Selection};
use crate::core::index::{BatchRow, Place, SeenIndex, ShardOffset, StoredIndex};
use crate::core::ipu::Tile;
use crate::core::program::{Cell, Goal, Port};
use crate::core::sim::Trace;
use itertools::Itertools;
use std::rc::Rc;

impl GroupStudy {
    /// What choosing a cell selects. In a network that is the key which its round leaves there.
    pub fn selection_at(&self, cell: Cell) -> Option<Selection> {
        let routine = &self.routine;
        if !routine.is_ranking() {
            return Some(Selection::Cell(cell));
        }
        for (round, (_, swap)) in routine.swaps().enumerate() {
            if swap.lanes().any(|var| var == cell.var) {
                let mapping = swap.round.arrangement.mapping();
                let StoredIndex(position) = mapping.element_at(cell.tile, cell.offset)?;
                return Some(Selection::Wire {
                    rounds: round + 1,
                    row: BatchRow(position % routine.batch()),
                    place: Place(position / routine.batch()),
                });
            }
        }
        if *routine.variable(cell.var).live.end() == self.last_step() {
            self.element_beside(&routine.outputs[0], cell).map(Selection::Output)
        } else {
            // What is made from copied keys lies as they do. The caller's own tensors do not.
            let is_callers = routine.inputs.iter().any(|port| port.var == cell.var);
            let model = if is_callers { &routine.inputs[0] } else { routine.operand() };
            self.element_beside(model, cell).map(Selection::Input)
        }
    }

    /// A tensor's element in the same place as a cell, if the cell's variable is placed like it.
    fn element_beside(&self, port: &Port, cell: Cell) -> Option<SeenIndex> {
        let shard = |var| self.routine.variable(var).shard(cell.tile);
        if shard(port.var) != shard(cell.var) {
            return None;
        }
        port.element_in(Cell { var: port.var, ..cell })
    }

    /// A selection that names nothing in this program, as after an edit, selects nothing.
    pub fn focus(&self, selection: Option<Selection>) -> Rc<Focus> {
        let Some(selection) = selection else { return Rc::new(Focus::Nothing) };
        let FocusCache(known) = &self.focus;
        if let Some((last, focus)) = &*known.borrow()
            && *last == selection
        {
            return focus.clone();
        }
        // The old trace may be large, so it goes before the new one is made.
        known.take();
        let focus = Rc::new(self.follow(selection).unwrap_or(Focus::Nothing));
        known.replace(Some((selection, focus.clone())));
        focus
    }

    fn follow(&self, selection: Selection) -> Option<Focus> {
        match (selection, &self.routine.goal) {
            (Selection::Tile(tile), _) => self.has_tile(tile).then_some(Focus::Tile(tile)),
            (_, Goal::Ranking(_)) => self.follow_key(selection),
            (_, Goal::Fold(_) | Goal::Map(_)) => {
                Some(self.follow_value(self.selected_cell(selection)?))
            }
        }
    }

    fn has_tile(&self, tile: Tile) -> bool {
        tile.index() < self.routine.target.tiles
    }

    fn selected_cell(&self, selection: Selection) -> Option<Cell> {
        let routine = &self.routine;
        let cell_of =
            |port: &Port, index| (index < SeenIndex(port.elements())).then(|| port.cell(index));
        match selection {
            Selection::Input(index) => cell_of(&routine.inputs[0], index),
            Selection::Output(index) => cell_of(&routine.outputs[0], index),
            Selection::Cell(cell) if self.has_tile(cell.tile) => {
                let (_, variable) = routine.each_variable().find(|&(var, _)| var == cell.var)?;
                (cell.offset < ShardOffset(variable.shard(cell.tile).len())).then_some(cell)
            }
            Selection::Cell(_) | Selection::Tile(_) | Selection::Wire { .. } => None,
        }
    }

    fn follow_value(&self, cell: Cell) -> Focus {
        if !self.is_traceable() {
            return Focus::Untraced(
                "This tensor is too large for its values to be traced one by one.",
            );
        }
        let routine = &self.routine;
        let trace = Trace::of(routine, cell);
        let marked = |port| trace.marks().read(routine, port).iter().positions(|&is| is).collect();
        let elements = [marked(&routine.inputs[0]), marked(&routine.outputs[0])];
        let tiles = routine.target.each_tile().map(|tile| trace.touches(routine, tile)).collect();
        Focus::Value { cell, trace, tiles, elements }
    }
}
