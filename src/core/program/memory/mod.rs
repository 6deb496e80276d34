//! Per-tile memory, for whatever runs a program: on values, on symbols or on marks.

mod access;
mod ports;
#[cfg(test)]
mod tests;
mod written;

use super::{Cell, Routine};
use crate::core::index::{ShardOffset, StepNumber};
use crate::core::ipu::Tile;
use crate::core::layout::VarId;
use std::ops::Range;
use std::rc::Rc;
use written::Written;

/// Every tile's shard of every variable, with a `T` in each cell that has been written.
/// Clones share what neither has changed, so checkpoints are cheap.
#[derive(Clone, Debug)]
pub struct Memory<T> {
    variables: Vec<Option<Storage<T>>>,
    fault: Option<MemoryFault>,
}

/// An access that a correct program never makes. The access is left out, and memory keeps the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemoryFault {
    /// The cell is read, but nothing has written it, or its variable has been freed.
    Unwritten(Cell),
    /// The cell is past the end of its tile's shard.
    OutOfBounds(Cell),
}

/// One variable's shards, end to end.
#[derive(Clone, Debug)]
struct Storage<T> {
    cells: Rc<Vec<T>>,
    /// `None` once every cell is known to be written, so that most reads need no check.
    written: Option<Rc<Written>>,
}

impl<T: Copy + Default> Memory<T> {
    pub fn new(routine: &Routine) -> Self {
        Self { variables: vec![None; routine.variables.len()], fault: None }
    }

    pub fn fault(&self) -> Option<MemoryFault> {
        self.fault
    }

    /// A cell's value, or `None` if it has not been written or its variable has been freed.
    pub fn get(&self, routine: &Routine, cell: Cell) -> Option<T> {
        let storage = self.variables[cell.var.0].as_ref()?;
        let shard = Shard::of(routine, cell.var, cell.tile);
        let cells = storage.read(&shard, cell.offset.0..cell.offset.0.checked_add(1)?);
        Some(cells.ok()?[0])
    }

    /// The variables in which anything has been put.
    #[cfg(feature = "internals")]
    pub fn held(&self) -> Vec<VarId> {
        (0..self.variables.len()).map(VarId).filter(|&var| self.whole(var).is_some()).collect()
    }

    /// Frees what neither this step nor a later one needs.
    pub fn free_before(&mut self, routine: &Routine, step: StepNumber) {
        for (storage, variable) in self.variables.iter_mut().zip(&routine.variables) {
            if *variable.live.end() < step {
                *storage = None;
            }
        }
    }

    /// Stops tracking the variables that are now wholly written, which makes reading them faster.
    pub fn settle(&mut self) {
        for storage in self.variables.iter_mut().flatten() {
            let all = 0..storage.cells.len();
            storage.written.take_if(|written| written.first_gap(all).is_none());
        }
    }

    /// Notes a fault unless every cell of the variable has been written. Returns whether each has.
    pub fn require_whole(&mut self, routine: &Routine, var: VarId) -> bool {
        let variable = routine.variable(var);
        let mut all = 0..variable.elements();
        let gap = match &self.variables[var.0] {
            Some(Storage { written: Some(written), .. }) => written.first_gap(all),
            Some(Storage { written: None, .. }) => None,
            None => all.next(),
        };
        if let Some(index) = gap {
            self.note(MemoryFault::Unwritten(variable.cell(var, index)));
        }
        gap.is_none()
    }

    fn note(&mut self, fault: MemoryFault) {
        self.fault.get_or_insert(fault);
    }
}

/// Access in bulk, which does not tell an unwritten cell from one that holds `T::default()`. It is
/// for marks and symbols, whose default means "nothing", and for variables known to be whole.
impl<T: Copy + Default> Memory<T> {
    /// All the shards of a variable end to end, if anything has been put in it.
    pub fn whole(&self, var: VarId) -> Option<&[T]> {
        self.variables[var.0].as_ref().map(|storage| storage.cells.as_slice())
    }

    /// From now on every cell of the variable counts as written.
    pub fn whole_mut(&mut self, routine: &Routine, var: VarId) -> &mut [T] {
        let storage = self.variables[var.0].get_or_insert_with(|| {
            Storage::whole(Rc::new(vec![T::default(); routine.variable(var).elements()]))
        });
        storage.written = None;
        Rc::make_mut(&mut storage.cells).as_mut_slice()
    }

    /// A tile's shard, which is empty if the variable is not in memory.
    pub fn shard(&self, routine: &Routine, var: VarId, tile: Tile) -> &[T] {
        self.whole(var).map_or(&[], |cells| &cells[routine.variable(var).shard(tile)])
    }

    pub fn shard_mut(&mut self, routine: &Routine, var: VarId, tile: Tile) -> &mut [T] {
        &mut self.whole_mut(routine, var)[routine.variable(var).shard(tile)]
    }

    pub fn set(&mut self, routine: &Routine, cell: Cell, value: T) {
        match self.shard_mut(routine, cell.var, cell.tile).get_mut(cell.offset.0) {
            Some(place) => *place = value,
            None => self.note(MemoryFault::OutOfBounds(cell)),
        }
    }

    /// Lends a variable's cells together with the rest of memory.
    pub fn with_whole<R>(
        &mut self,
        routine: &Routine,
        var: VarId,
        act: impl FnOnce(&mut [T], &mut Self) -> R,
    ) -> R {
        self.whole_mut(routine, var);
        let mut lent = self.variables[var.0].take().map(|own| own.cells).unwrap_or_default();
        let result = act(Rc::make_mut(&mut lent).as_mut_slice(), self);
        self.variables[var.0] = Some(Storage::whole(lent));
        result
    }
}

impl<T: Copy + Default> Storage<T> {
    fn whole(cells: Rc<Vec<T>>) -> Self {
        Self { cells, written: None }
    }

    fn unwritten(elements: usize) -> Self {
        Self {
            cells: Rc::new(vec![T::default(); elements]),
            written: Some(Rc::new(Written::none_of(elements))),
        }
    }

    fn read(&self, shard: &Shard, offsets: Range<usize>) -> Result<&[T], MemoryFault> {
        let indices = shard.indices(offsets)?;
        if let Some(written) = &self.written
            && let Some(index) = written.first_gap(indices.clone())
        {
            return Err(MemoryFault::Unwritten(shard.cell(index - shard.among_all.start)));
        }
        Ok(&self.cells[indices])
    }
}

/// Where one tile's shard lies among all those of its variable.
struct Shard {
    var: VarId,
    tile: Tile,
    among_all: Range<usize>,
}

impl Shard {
    fn of(routine: &Routine, var: VarId, tile: Tile) -> Self {
        Self { var, tile, among_all: routine.variable(var).shard(tile) }
    }

    /// Where some of its cells lie among all the shards.
    fn indices(&self, offsets: Range<usize>) -> Result<Range<usize>, MemoryFault> {
        let Range { start, end } = self.among_all;
        if offsets.end > end - start {
            return Err(MemoryFault::OutOfBounds(self.cell(offsets.end - 1)));
        }
        Ok(start + offsets.start..start + offsets.end)
    }

    fn cell(&self, offset: usize) -> Cell {
        Cell { var: self.var, tile: self.tile, offset: ShardOffset(offset) }
    }
}
