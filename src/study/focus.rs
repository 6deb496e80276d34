//! The selection, followed through the program.

use super::Study;
use crate::index::{BatchRow, Place, SeenIndex, StepNumber, StoredIndex};
use crate::ipu::Tile;
use crate::program::{Cell, Goal};
use crate::sim::{Journey, Trace};
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::rc::Rc;

/// The one thing that lights up in every view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Selection {
    Tile(Tile),
    /// An element of the input or the output, counted row-major.
    Input(SeenIndex),
    Output(SeenIndex),
    Cell(Cell),
    /// The key at a place in a batch row, once this many rounds have compared.
    Wire {
        rounds: usize,
        row: BatchRow,
        place: Place,
    },
}

/// A selection, followed through the program.
pub enum Focus {
    Nothing,
    Tile(Tile),
    /// With the tiles that it touches, and its elements of the input and the output.
    Value {
        cell: Cell,
        trace: Trace,
        tiles: Vec<bool>,
        elements: [Vec<usize>; 2],
    },
    Key(Journey),
    /// A value that cannot be followed, and why.
    Untraced(&'static str),
}

/// The selection that was last followed.
#[derive(Default)]
pub(super) struct FocusCache(RefCell<Option<(Selection, Rc<Focus>)>>);

impl Study {
    /// The tiles that a focus lights up at a step, in order.
    pub fn tiles_of(&self, focus: &Focus, step: StepNumber) -> Vec<Tile> {
        let program = &self.program;
        match focus {
            Focus::Tile(tile) => vec![*tile],
            Focus::Value { tiles, .. } => {
                program.target.each_tile().filter(|tile| tiles[tile.index()]).collect()
            }
            Focus::Key(Journey { row, element, places, .. }) => {
                // A round's keys are in place from its exchange, the step before it.
                let Some((round, (_, swap))) =
                    program.swaps().enumerate().take_while(|(_, (at, _))| *at <= step + 1).last()
                else {
                    return vec![
                        program.inputs[0]
                            .cell(SeenIndex(
                                row.0 * (program.inputs[0].elements() / program.batch())
                                    + element.0,
                            ))
                            .tile,
                    ];
                };
                places
                    .get(round)
                    .map(|(before, _)| {
                        swap.round.arrangement.tile_of(before.0 * program.batch() + row.0)
                    })
                    .into_iter()
                    .collect()
            }
            Focus::Nothing | Focus::Untraced(_) => Vec::new(),
        }
    }

    /// What choosing a cell selects. In a network that is the key which its round leaves there.
    pub fn selection_at(&self, cell: Cell) -> Option<Selection> {
        let program = &self.program;
        if !program.is_ranking() {
            return Some(Selection::Cell(cell));
        }
        let Some((round, (_, swap))) = program
            .swaps()
            .enumerate()
            .find(|(_, (_, swap))| swap.lanes().any(|var| var == cell.var))
        else {
            let is_late = *program.variable(cell.var).live.end() == self.last_step();
            let (port, select): (_, fn(_) -> _) = if is_late {
                (&program.outputs[0], Selection::Output)
            } else {
                (&program.inputs[0], Selection::Input)
            };
            let placed_alike = program.variable(port.var).shard(cell.tile)
                == program.variable(cell.var).shard(cell.tile);
            return port
                .element_in(Cell { var: port.var, ..cell })
                .filter(|_| placed_alike)
                .map(select);
        };
        let StoredIndex(position) =
            swap.round.arrangement.mapping().element_at(cell.tile, cell.offset)?;
        Some(Selection::Wire {
            rounds: round + 1,
            row: BatchRow(position % program.batch()),
            place: Place(position / program.batch()),
        })
    }

    /// A selection that names nothing in this program, as after an edit, selects nothing.
    pub fn focus(&self, selection: Option<Selection>) -> Rc<Focus> {
        let Some(selection) = selection else { return Rc::new(Focus::Nothing) };
        let mut known = self.focus.0.borrow_mut();
        known.take_if(|(other, _)| *other != selection);
        known
            .get_or_insert_with(|| {
                (selection, Rc::new(self.follow(selection).unwrap_or(Focus::Nothing)))
            })
            .1
            .clone()
    }

    fn follow(&self, selection: Selection) -> Option<Focus> {
        let program = &self.program;
        let (input, output) = (&program.inputs[0], &program.outputs[0]);
        let exists = |cell: &Cell| {
            let variable = program
                .variables
                .get(cell.var.0)
                .filter(|_| cell.tile.index() < program.target.tiles);
            variable.is_some_and(|variable| cell.offset.0 < variable.shard(cell.tile).len())
        };
        let cell = match (selection, &program.goal) {
            (Selection::Tile(tile), _) => {
                return (tile.index() < program.target.tiles).then_some(Focus::Tile(tile));
            }
            (_, Goal::Ranking(_)) => return self.follow_key(selection),
            (Selection::Input(index), _) => (index.0 < input.elements()).then(|| input.cell(index)),
            (Selection::Output(index), _) => {
                (index.0 < output.elements()).then(|| output.cell(index))
            }
            (Selection::Cell(cell), _) => Some(cell).filter(exists),
            (Selection::Wire { .. }, _) => None,
        }?;
        if !self.is_traceable() {
            return Some(Focus::Untraced(
                "This tensor is too large for its values to be traced one by one.",
            ));
        }
        let trace = Trace::of(program, cell);
        let elements = [input, output].map(|port| {
            trace
                .marks()
                .read(program, port)
                .iter()
                .enumerate()
                .filter_map(|(index, marked)| marked.then_some(index))
                .collect()
        });
        Some(Focus::Value {
            cell,
            elements,
            tiles: program.target.each_tile().map(|tile| trace.touches(program, tile)).collect(),
            trace,
        })
    }
}
