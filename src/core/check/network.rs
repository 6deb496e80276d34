//! The symbols of a top-k or a sort.
//!
//! A symbol is the position in the network that a cell stands for. Exchanges carry it along, a
//! discard renumbers it, and a comparison leaves it where it is. So if every worklist finds the
//! two positions that its round pairs, and the outputs hold the positions that survive, then the
//! tiles ran exactly the network that the rounds describe.

use super::ledger::Ledger;
use super::{Symbols, Violation};
use crate::core::index::{SeenIndex, StepNumber};
use crate::core::ipu::Tile;
use crate::core::layout::BatchRows;
use crate::core::program::{Discard, Ranking, Round, Routine, Stretch, Swap, Transfer, Vertex};
use std::num::NonZeroU32;
use std::ops::Range;
use std::rc::Rc;

/// It is held as one more than its number, so that an empty cell takes no extra room.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Position(NonZeroU32);

impl Position {
    /// A discarded key stays in memory, and may still be cast.
    const DISCARDED: Self = Self(NonZeroU32::MAX);

    fn new(number: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(number as u32))
    }

    fn number(self) -> usize {
        self.0.get() as usize - 1
    }

    /// The position of an element in a tensor with these rows.
    fn of(element: SeenIndex, rows: BatchRows) -> Self {
        Self::new(rows.place_of(element).0 * rows.count() + rows.row_of(element).0)
    }
}

pub struct Sorting {
    ranking: Ranking,
    ledger: Ledger<Position>,
}

impl Sorting {
    pub fn load(routine: &Routine, ranking: Ranking) -> Self {
        let mut ledger = Ledger::new(routine);
        for port in &routine.inputs {
            let position = |seen| Some(Position::of(SeenIndex(seen), ranking.input_rows));
            let symbols = (0..port.elements()).map(position).collect();
            ledger.memory.load(routine, port, &Rc::new(symbols));
        }
        Self { ranking, ledger }
    }
}

impl Symbols for Sorting {
    fn free_before(&mut self, routine: &Routine, step: StepNumber) {
        self.ledger.memory.free_before(routine, step);
    }

    fn transfer(&mut self, routine: &Routine, transfer: &Transfer) -> Result<(), Violation> {
        self.ledger.transfer(routine, transfer)
    }

    /// A network's only plain vertices are casts, which make one output of each input.
    fn vertex(&mut self, routine: &Routine, vertex: &Vertex) -> Result<(), Violation> {
        if vertex.inputs() != vertex.outputs() {
            return Err(Violation::ForeignVertex);
        }
        for job in &vertex.jobs {
            for ((_, from), to) in job.input_cells(vertex.tile).zip(job.output_cells(vertex.tile)) {
                if routine.variable(from.var).element != vertex.kernel.input {
                    return Err(Violation::WrongType(from));
                }
                let position = self.ledger.take(routine, from)?;
                self.ledger.put(routine, to, position)?;
            }
        }
        Ok(())
    }

    fn swap(&mut self, routine: &Routine, swap: &Swap) -> Result<(), Violation> {
        let round = &swap.round;
        if !round.arrangement.distance.is_multiple_of(self.ranking.batch) {
            return Err(Violation::MixesRows);
        }
        for var in swap.lanes() {
            let variable = routine.variable(var);
            let cells = self.ledger.memory.whole_mut(routine, var);
            for (tile, own) in round.arrangement.comparing_tiles() {
                check_worklists(round, tile, own, &cells[variable.shard(tile)])?;
            }
            if round.discard != Discard::Nothing {
                renumber(cells, round.discard, self.ranking.batch)?;
            }
        }
        Ok(())
    }

    fn outputs(&self, routine: &Routine) -> Result<(), Violation> {
        let rows = self.ranking.output_rows();
        for port in &routine.outputs {
            for (index, &found) in self.ledger.memory.read(routine, port).iter().enumerate() {
                let output = SeenIndex(index);
                if found != Some(Position::of(output, rows)) {
                    return Err(Violation::WrongPosition { output });
                }
            }
        }
        Ok(())
    }
}

/// A tile's worklists must make exactly its own comparisons, in order.
fn check_worklists(
    round: &Round,
    tile: Tile,
    own: Range<usize>,
    shard: &[Option<Position>],
) -> Result<(), Violation> {
    let mut due = Due::at(round, own.start);
    let mut verdict = Ok(());
    round.for_each_worklist(own.clone(), |list| {
        list.for_each_stretch(round.flip, |stretch| {
            if verdict.is_ok() {
                verdict = due.make(round, stretch, tile, shard);
            }
        });
    });
    verdict?;
    if due.comparison != own.end {
        return Err(Violation::WrongWorklist { tile, comparison: due.comparison.min(own.end) });
    }
    Ok(())
}

/// The comparison that is due next, by the round's own rule.
struct Due {
    comparison: usize,
    left_position: usize,
    ascending: bool,
    until_block_ends: usize,
    until_flip: usize,
}

impl Due {
    fn at(round: &Round, comparison: usize) -> Self {
        let distance = round.arrangement.distance;
        Self {
            comparison,
            left_position: round.arrangement.left_position(comparison),
            ascending: round.ascends(comparison),
            until_block_ends: distance - comparison % distance,
            until_flip: round.flip - comparison % round.flip,
        }
    }

    /// Holds a stretch against what is due, and moves on past it.
    fn make(
        &mut self,
        round: &Round,
        stretch: Stretch,
        tile: Tile,
        shard: &[Option<Position>],
    ) -> Result<(), Violation> {
        let distance = round.arrangement.distance;
        let longest = self.until_block_ends.min(self.until_flip);
        if stretch.ascending != self.ascending || stretch.len > longest {
            return Err(Violation::WrongWorklist { tile, comparison: self.comparison });
        }
        let holds = |offset, number| shard.get(offset) == Some(&Some(Position::new(number)));
        for offset in stretch.left..stretch.left + stretch.len {
            let finds_pair = holds(offset, self.left_position)
                && holds(offset + stretch.distance, self.left_position + distance);
            if !finds_pair {
                return Err(Violation::WrongPair { tile, comparison: self.comparison });
            }
            self.comparison += 1;
            self.left_position += 1;
        }
        self.until_block_ends -= stretch.len;
        if self.until_block_ends == 0 {
            self.until_block_ends = distance;
            self.left_position += distance;
        }
        self.until_flip -= stretch.len;
        if self.until_flip == 0 {
            self.until_flip = round.flip;
            self.ascending = !self.ascending;
        }
        Ok(())
    }
}

/// The survivors of a discard close up, each within its own batch row.
fn renumber(
    cells: &mut [Option<Position>],
    discard: Discard,
    batch: usize,
) -> Result<(), Violation> {
    for position in cells.iter_mut().flatten() {
        *position = match discard.survivor(position.number()) {
            Some(number) if number % batch == position.number() % batch => Position::new(number),
            Some(_) => return Err(Violation::MixesRows),
            None => Position::DISCARDED,
        };
    }
    Ok(())
}
