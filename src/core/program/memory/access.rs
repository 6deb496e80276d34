//! What a step does to memory: copies, and the reads and writes of a vertex's job.

use super::{Memory, MemoryFault, Shard, Storage, Written};
use crate::core::ipu::Tile;
use crate::core::layout::{VarId, spans_len};
use crate::core::program::{Job, Move, Routine, Transfer};
use std::ops::Range;
use std::rc::Rc;

impl<T: Copy + Default> Memory<T> {
    pub fn transfer(&mut self, routine: &Routine, transfer: &Transfer) {
        for &(from, to) in &transfer.lanes {
            let source = self.take(routine, from);
            let mut target = self.take(routine, to);
            let mut writer = target.writer();
            transfer.moves.for_each(|moved| {
                let sender = Shard::of(routine, from, moved.from);
                let receiver = Shard::of(routine, to, moved.to);
                if let Err(fault) = writer.receive(&receiver, &source, &sender, moved) {
                    self.note(fault);
                }
            });
            self.variables[from.0] = Some(source);
            self.variables[to.0] = Some(target);
        }
    }

    /// Folds a job's inputs, in order, into one total for each of its outputs.
    pub fn fold<A: Copy>(
        &mut self,
        routine: &Routine,
        tile: Tile,
        job: &Job,
        totals: &mut [A],
        add: impl Fn(A, T) -> A,
    ) {
        let mut turn = Turn::default();
        for span in &job.inputs {
            let shard = Shard::of(routine, span.var, tile);
            let Some(storage) = &self.variables[span.var.0] else {
                return self.note(MemoryFault::Unwritten(shard.cell(span.offset)));
            };
            for offsets in span.each_row() {
                match storage.read(&shard, offsets) {
                    Ok(row) => turn.deal(row, job.inner, totals, &add),
                    Err(fault) => return self.note(fault),
                }
            }
        }
    }

    /// A job's inputs in order, as far as the first that is missing.
    pub fn gather(&mut self, routine: &Routine, tile: Tile, job: &Job) -> Vec<T> {
        let mut values = Vec::with_capacity(spans_len(&job.inputs));
        for span in &job.inputs {
            let shard = Shard::of(routine, span.var, tile);
            let read = |offsets| match &self.variables[span.var.0] {
                Some(storage) => storage.read(&shard, offsets),
                None => Err(MemoryFault::Unwritten(shard.cell(span.offset))),
            };
            let outcome = match (span.stride, span.len) {
                (0, 1) => {
                    read(span.extent()).map(|one| values.resize(values.len() + span.rows, one[0]))
                }
                _ => span.each_row().try_for_each(|row| read(row).map(|row| values.extend(row))),
            };
            if let Err(fault) = outcome {
                self.note(fault);
                break;
            }
        }
        values
    }

    /// Notes a fault unless a job's output cells hold old values, as an update needs.
    pub fn require_outputs(&mut self, routine: &Routine, tile: Tile, job: &Job) {
        for span in &job.outputs {
            let shard = Shard::of(routine, span.var, tile);
            let fault = match &self.variables[span.var.0] {
                Some(storage) => storage.read(&shard, span.extent()).err(),
                None => Some(MemoryFault::Unwritten(shard.cell(span.offset))),
            };
            self.fault = self.fault.or(fault);
        }
    }

    /// Lends a job's output cells to be written, a span at a time, with their places among them all.
    pub fn write_outputs(
        &mut self,
        routine: &Routine,
        tile: Tile,
        job: &Job,
        mut write: impl FnMut(Range<usize>, &mut [T]),
    ) {
        let mut place = 0;
        for span in &job.outputs {
            let storage = self.variables[span.var.0]
                .get_or_insert_with(|| Storage::unwritten(routine.variable(span.var).elements()));
            let mut writer = storage.writer();
            let cells = match writer.write(&Shard::of(routine, span.var, tile), span.extent()) {
                Ok(cells) => cells,
                Err(fault) => return self.note(fault),
            };
            write(place..place + cells.len(), cells);
            place += cells.len();
        }
    }

    /// Takes a variable out of memory, so that it can be used beside another.
    fn take(&mut self, routine: &Routine, var: VarId) -> Storage<T> {
        let storage = self.variables[var.0].take();
        storage.unwrap_or_else(|| Storage::unwritten(routine.variable(var).elements()))
    }
}

/// Which output is taking inputs, and how many it has taken in this turn.
#[derive(Default)]
struct Turn {
    output: usize,
    taken: usize,
}

impl Turn {
    /// Gives `inner` values of a row to each total in turn, going on from where the last row ended.
    fn deal<T: Copy, A: Copy>(
        &mut self,
        mut row: &[T],
        inner: usize,
        totals: &mut [A],
        add: &impl Fn(A, T) -> A,
    ) {
        while !row.is_empty() {
            let now;
            if inner == 1 {
                (now, row) = row.split_at(row.len().min(totals.len() - self.output));
                for (total, &value) in totals[self.output..].iter_mut().zip(now) {
                    *total = add(*total, value);
                }
                self.output += now.len();
            } else {
                (now, row) = row.split_at(row.len().min(inner - self.taken));
                let total = &mut totals[self.output];
                *total = now.iter().fold(*total, |total, &value| add(total, value));
                self.taken += now.len();
                if self.taken == inner {
                    self.taken = 0;
                    self.output += 1;
                }
            }
            if self.output == totals.len() {
                self.output = 0;
            }
        }
    }
}

/// A variable that no checkpoint shares, ready to be written.
struct Writer<'a, T> {
    cells: &'a mut [T],
    written: Option<&'a mut Written>,
}

impl<T: Copy> Storage<T> {
    fn writer(&mut self) -> Writer<'_, T> {
        Writer {
            cells: Rc::make_mut(&mut self.cells).as_mut_slice(),
            written: self.written.as_mut().map(Rc::make_mut),
        }
    }
}

impl<T: Copy + Default> Writer<'_, T> {
    /// The cells count as written from now on.
    fn write(&mut self, shard: &Shard, offsets: Range<usize>) -> Result<&mut [T], MemoryFault> {
        let indices = shard.indices(offsets)?;
        if let Some(written) = &mut self.written {
            written.mark(indices.clone());
        }
        Ok(&mut self.cells[indices])
    }

    fn receive(
        &mut self,
        receiver: &Shard,
        source: &Storage<T>,
        sender: &Shard,
        moved: &Move,
    ) -> Result<(), MemoryFault> {
        let landing = self.write(receiver, moved.to_offset..moved.to_offset + moved.elements())?;
        let mut from = moved.from_offset;
        let mut to = 0;
        for _ in 0..moved.rows {
            landing[to..to + moved.len]
                .copy_from_slice(source.read(sender, from..from + moved.len)?);
            from += moved.stride;
            to += moved.len;
        }
        Ok(())
    }
}
