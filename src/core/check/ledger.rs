//! Memory in which reading a cell empties it, and only an empty cell can be written.

use super::Violation;
use crate::core::index::ShardOffset;
use crate::core::ipu::Tile;
use crate::core::layout::{Span, VarId};
use crate::core::program::{Cell, Memory, Move, Routine, Transfer};

pub struct Ledger<S> {
    pub memory: Memory<Option<S>>,
}

impl<S: Copy> Ledger<S> {
    pub fn new(routine: &Routine) -> Self {
        Self { memory: Memory::new(routine) }
    }

    /// Empties a span of a tile's memory, whose symbols have been read.
    pub fn use_up(&mut self, routine: &Routine, tile: Tile, span: Span) -> Result<(), Violation> {
        let shard = self.memory.shard_mut(routine, span.var, tile);
        for row in span.each_row() {
            let first = Cell { var: span.var, tile, offset: ShardOffset(row.start) };
            full_cells(shard, first, row.len())?.fill(None);
        }
        Ok(())
    }

    /// Looks at a symbol, and leaves it in place.
    pub fn peek(&self, routine: &Routine, cell: Cell) -> Result<S, Violation> {
        self.memory.get(routine, cell).flatten().ok_or(Violation::ReadsNothing(cell))
    }

    /// Fills a contiguous span of a tile's memory.
    pub fn put_all(
        &mut self,
        routine: &Routine,
        tile: Tile,
        span: Span,
        symbols: &[Option<S>],
    ) -> Result<(), Violation> {
        let shard = self.memory.shard_mut(routine, span.var, tile);
        let first = Cell { var: span.var, tile, offset: ShardOffset(span.offset) };
        empty_cells(shard, first, symbols.len())?.copy_from_slice(symbols);
        Ok(())
    }

    pub fn take(&mut self, routine: &Routine, cell: Cell) -> Result<S, Violation> {
        let shard = self.memory.shard_mut(routine, cell.var, cell.tile);
        shard.get_mut(cell.offset.0).and_then(Option::take).ok_or(Violation::ReadsNothing(cell))
    }

    pub fn put(&mut self, routine: &Routine, cell: Cell, symbol: S) -> Result<(), Violation> {
        let span = Span::new(cell.var, cell.offset.0..cell.offset.0 + 1);
        self.put_all(routine, cell.tile, span, &[Some(symbol)])
    }

    pub fn transfer(&mut self, routine: &Routine, transfer: &Transfer) -> Result<(), Violation> {
        let mut verdict = Ok(());
        for &(from, to) in &transfer.lanes {
            let sender = routine.variable(from);
            let receiver = routine.variable(to);
            self.memory.with_whole(routine, to, |targets, rest| {
                let sources = rest.whole_mut(routine, from);
                transfer.moves.for_each(|moved| {
                    let source = &mut sources[sender.shard(moved.from)];
                    let target = &mut targets[receiver.shard(moved.to)];
                    if verdict.is_ok() {
                        verdict = make_move(moved, (from, source), (to, target));
                    }
                });
            });
        }
        verdict
    }
}

/// Each end is a variable, and the shard of it that the move's tile holds.
fn make_move<S>(
    moved: &Move,
    (from, source): (VarId, &mut [Option<S>]),
    (to, target): (VarId, &mut [Option<S>]),
) -> Result<(), Violation> {
    let mut landing = Cell { var: to, tile: moved.to, offset: ShardOffset(moved.to_offset) };
    for row in moved.source(from).each_row() {
        let leaving = Cell { var: from, tile: moved.from, offset: ShardOffset(row.start) };
        let symbols = full_cells(source, leaving, moved.len)?;
        symbols.swap_with_slice(empty_cells(target, landing, moved.len)?);
        landing.offset = landing.offset + moved.len;
    }
    Ok(())
}

fn full_cells<S>(
    shard: &mut [Option<S>],
    first: Cell,
    len: usize,
) -> Result<&mut [Option<S>], Violation> {
    cells_where(Option::is_some, shard, first, len).map_err(Violation::ReadsNothing)
}

fn empty_cells<S>(
    shard: &mut [Option<S>],
    first: Cell,
    len: usize,
) -> Result<&mut [Option<S>], Violation> {
    cells_where(Option::is_none, shard, first, len).map_err(Violation::Overwrites)
}

/// `len` cells from `first`, or else the first of them that is missing or not as it should be.
fn cells_where<T>(
    is_right: impl Fn(&T) -> bool,
    shard: &mut [T],
    first: Cell,
    len: usize,
) -> Result<&mut [T], Cell> {
    let offsets = first.offset.0..first.offset.0 + len;
    // A loop that cannot stop early is one that the compiler turns into vectors.
    let are_right = |cells: &[T]| cells.iter().fold(true, |all, cell| all & is_right(cell));
    if shard.get(offsets.clone()).is_some_and(are_right) {
        return Ok(&mut shard[offsets]);
    }
    let right = shard.iter().skip(offsets.start).take_while(|cell| is_right(cell)).count();
    Err(Cell { offset: first.offset + right, ..first })
}
