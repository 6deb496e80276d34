//! Memory in which reading a cell empties it, and only an empty cell can be written.

use super::Mistake;
use crate::index::ShardOffset;
use crate::ipu::Tile;
use crate::layout::{Span, VarId};
use crate::program::{Cell, Memory, Move, Program, Transfer};

pub struct Ledger<S> {
    pub memory: Memory<Option<S>>,
}

impl<S: Copy> Ledger<S> {
    pub fn new(program: &Program) -> Self {
        Self { memory: Memory::new(program) }
    }

    /// Takes the symbols out of a span of a tile's memory, in order.
    #[inline(always)]
    pub fn take_each(
        &mut self,
        program: &Program,
        tile: Tile,
        span: Span,
        mut visit: impl FnMut(Cell, S) -> Result<(), Mistake>,
    ) -> Result<(), Mistake> {
        let shard = self.memory.shard_mut(program, span.var, tile);
        for row in span.each_row() {
            for offset in row {
                let cell = Cell { var: span.var, tile, offset: ShardOffset(offset) };
                visit(cell, take(shard, cell)?)?;
            }
        }
        Ok(())
    }

    pub fn take(&mut self, program: &Program, cell: Cell) -> Result<S, Mistake> {
        take(self.memory.shard_mut(program, cell.var, cell.tile), cell)
    }

    pub fn put(&mut self, program: &Program, cell: Cell, symbol: S) -> Result<(), Mistake> {
        put(self.memory.shard_mut(program, cell.var, cell.tile), cell, symbol)
    }

    /// Returns how many cells it moved.
    pub fn transfer(&mut self, program: &Program, transfer: &Transfer) -> Result<usize, Mistake> {
        let mut cells = 0;
        let mut verdict = Ok(());
        for &(from, to) in &transfer.lanes {
            let sender = program.variable(from);
            let receiver = program.variable(to);
            self.memory.with_whole(program, to, |targets, rest| {
                let sources = rest.whole_mut(program, from);
                transfer.moves.for_each(|moved| {
                    let source = &mut sources[sender.shard(moved.from)];
                    let target = &mut targets[receiver.shard(moved.to)];
                    if verdict.is_ok() {
                        verdict = make_move(moved, (from, source), (to, target));
                    }
                    cells += moved.elements();
                });
            });
        }
        verdict.map(|()| cells)
    }
}

/// Each end is a variable, and the shard of it that the move's tile holds.
fn make_move<S>(
    moved: &Move,
    (from, source): (VarId, &mut [Option<S>]),
    (to, target): (VarId, &mut [Option<S>]),
) -> Result<(), Mistake> {
    let mut landing = Cell { var: to, tile: moved.to, offset: ShardOffset(moved.to_offset) };
    for row in moved.source(from).each_row() {
        for offset in row {
            let leaving = Cell { var: from, tile: moved.from, offset: ShardOffset(offset) };
            put(target, landing, take(source, leaving)?)?;
            landing.offset = landing.offset + 1;
        }
    }
    Ok(())
}

#[inline(always)]
fn take<S>(shard: &mut [Option<S>], cell: Cell) -> Result<S, Mistake> {
    match shard.get_mut(cell.offset.0).and_then(Option::take) {
        Some(symbol) => Ok(symbol),
        None => Err(Mistake::ReadsNothing(cell)),
    }
}

#[inline(always)]
fn put<S>(shard: &mut [Option<S>], cell: Cell, symbol: S) -> Result<(), Mistake> {
    let Some(empty @ None) = shard.get_mut(cell.offset.0) else {
        return Err(Mistake::Overwrites(cell));
    };
    *empty = Some(symbol);
    Ok(())
}
