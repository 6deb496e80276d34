//! The caller's tensors, into memory and out of it.

use super::{Memory, Storage};
use crate::core::layout::TileRun;
use crate::core::program::{Port, Routine, Variable};
use std::rc::Rc;

impl<T: Copy + Default> Memory<T> {
    /// Deals a tensor's elements out to the tiles that hold them.
    pub fn load(&mut self, routine: &Routine, port: &Port, seen: &Rc<Vec<T>>) {
        let variable = routine.variable(port.var);
        if lies_as_seen(variable, port) {
            self.variables[port.var.0] = Some(Storage::whole(seen.clone()));
            return;
        }
        let cells = self.whole_mut(routine, port.var);
        for run in port.mapping.runs() {
            let mut at = variable.shard(run.tile).start + run.offset;
            for (first, step, count) in port.view.to_seen.progressions(run.range()) {
                let values = seen[first..].iter().step_by(step);
                for (cell, &value) in cells[at..at + count].iter_mut().zip(values) {
                    *cell = value;
                }
                at += count;
            }
        }
    }

    /// Collects a tensor's elements from the tiles. One that is unwritten gives the default, so
    /// where that is a value, ask [`Self::require_whole`] first.
    pub fn read(&self, routine: &Routine, port: &Port) -> Rc<Vec<T>> {
        if let Some(storage) = &self.variables[port.var.0]
            && lies_as_seen(routine.variable(port.var), port)
        {
            return storage.cells.clone();
        }
        let mut seen = vec![T::default(); port.elements()];
        for run in port.mapping.runs() {
            let cells = self.shard(routine, port.var, run.tile).iter().skip(run.offset);
            for (index, &cell) in port.view.to_seen.runs(run.range()).flatten().zip(cells) {
                seen[index] = cell;
            }
        }
        Rc::new(seen)
    }
}

/// Whether a variable's shards, end to end, are just the tensor, so that the two can be one copy.
fn lies_as_seen(variable: &Variable, port: &Port) -> bool {
    let in_place = |run: TileRun| variable.shard(run.tile).start + run.offset == run.start;
    port.view.is_identity()
        && variable.elements() == port.elements()
        && port.mapping.runs().all(in_place)
}
