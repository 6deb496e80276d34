use super::{Cell, Job, Port, Program, Transfer, Variable};
use crate::index::StepNumber;
use crate::ipu::Tile;
use crate::layout::{Run, VarId};
use std::rc::Rc;

/// Every tile's shard of every variable, with a `T` in each cell: a value, a symbol or a mark.
/// Clones share what neither has changed, so checkpoints are cheap.
#[derive(Clone, Debug)]
pub struct Memory<T> {
    variables: Vec<Option<Rc<Vec<T>>>>,
}

impl<T: Copy + Default> Memory<T> {
    pub fn new(program: &Program) -> Self {
        Self { variables: vec![None; program.variables.len()] }
    }

    /// All the shares of a variable end to end, if anything has been put in it.
    pub fn whole(&self, var: VarId) -> Option<&[T]> {
        self.variables[var.0].as_deref().map(Vec::as_slice)
    }

    /// The variables in which anything has been put.
    pub fn held(&self) -> Vec<VarId> {
        (0..self.variables.len()).map(VarId).filter(|&var| self.whole(var).is_some()).collect()
    }

    pub fn whole_mut(&mut self, program: &Program, var: VarId) -> &mut [T] {
        let cells = self.variables[var.0]
            .get_or_insert_with(|| Rc::new(vec![T::default(); program.variable(var).elements()]));
        Rc::make_mut(cells).as_mut_slice()
    }

    /// A tile's shard, which is empty if the variable is not in memory.
    pub fn shard(&self, program: &Program, var: VarId, tile: Tile) -> &[T] {
        self.whole(var).map_or(&[], |cells| &cells[program.variable(var).shard(tile)])
    }

    pub fn shard_mut(&mut self, program: &Program, var: VarId, tile: Tile) -> &mut [T] {
        &mut self.whole_mut(program, var)[program.variable(var).shard(tile)]
    }

    pub fn get(&self, program: &Program, cell: Cell) -> Option<T> {
        self.shard(program, cell.var, cell.tile).get(cell.offset.0).copied()
    }

    pub fn set(&mut self, program: &Program, cell: Cell, value: T) {
        self.shard_mut(program, cell.var, cell.tile)[cell.offset.0] = value;
    }

    /// Lends a variable's cells together with the rest of memory.
    pub fn with_whole<R>(
        &mut self,
        program: &Program,
        var: VarId,
        act: impl FnOnce(&mut [T], &mut Self) -> R,
    ) -> R {
        self.whole_mut(program, var);
        let mut taken = self.variables[var.0].take().unwrap_or_default();
        let result = act(Rc::make_mut(&mut taken).as_mut_slice(), self);
        self.variables[var.0] = Some(taken);
        result
    }

    /// Frees what neither this step nor a later one needs.
    pub fn free_before(&mut self, program: &Program, step: StepNumber) {
        for (cells, variable) in self.variables.iter_mut().zip(&program.variables) {
            if *variable.live.end() < step {
                *cells = None;
            }
        }
    }

    /// Deals a tensor's elements out to the tiles that hold them.
    pub fn load(&mut self, program: &Program, port: &Port, seen: &Rc<Vec<T>>) {
        let variable = program.variable(port.var);
        if lies_as_seen(variable, port) {
            self.variables[port.var.0] = Some(seen.clone());
            return;
        }
        let cells = self.whole_mut(program, port.var);
        for run in port.mapping.runs() {
            let mut at = variable.shard(run.tile).start + run.offset;
            for (first, step, count) in port.view.to_seen.progressions(run.range()) {
                cells[at..at + count]
                    .iter_mut()
                    .zip(seen[first..].iter().step_by(step))
                    .for_each(|(cell, &value)| *cell = value);
                at += count;
            }
        }
    }

    /// Collects a tensor's elements from the tiles.
    pub fn read(&self, program: &Program, port: &Port) -> Rc<Vec<T>> {
        if let Some(cells) = self.variables[port.var.0]
            .as_ref()
            .filter(|_| lies_as_seen(program.variable(port.var), port))
        {
            return cells.clone();
        }
        let mut seen = vec![T::default(); port.elements()];
        for run in port.mapping.runs() {
            let cells = self.shard(program, port.var, run.tile).iter().skip(run.offset);
            port.view
                .to_seen
                .runs(run.range())
                .flatten()
                .zip(cells)
                .for_each(|(index, &cell)| seen[index] = cell);
        }
        Rc::new(seen)
    }

    pub fn transfer(&mut self, program: &Program, transfer: &Transfer) {
        for &(from, to) in &transfer.lanes {
            let (sender, receiver) = (program.variable(from), program.variable(to));
            self.with_whole(program, to, |target, rest| {
                let Some(source) = rest.whole(from) else { return };
                transfer.moves.for_each(|moved| {
                    let mut from = sender.shard(moved.from).start + moved.from_offset;
                    let mut to = receiver.shard(moved.to).start + moved.to_offset;
                    for _ in 0..moved.rows {
                        copy(source, from, target, to, moved.len);
                        (from, to) = (from + moved.stride, to + moved.len);
                    }
                });
            });
        }
    }

    /// Folds a job's inputs, in order, into one accumulator for each of its outputs.
    #[inline(always)]
    pub fn fold<A: Copy>(
        &self,
        program: &Program,
        tile: Tile,
        job: &Job,
        totals: &mut [A],
        add: impl Fn(A, T) -> A,
    ) {
        let (mut output, mut taken) = (0, 0);
        for span in &job.inputs {
            let shard = self.shard(program, span.var, tile);
            for mut row in span.each_row().filter_map(|row| shard.get(row)) {
                while !row.is_empty() {
                    let now;
                    if job.inner == 1 {
                        (now, row) = row.split_at(row.len().min(totals.len() - output));
                        totals[output..]
                            .iter_mut()
                            .zip(now)
                            .for_each(|(total, &value)| *total = add(*total, value));
                        output += now.len();
                    } else {
                        (now, row) = row.split_at(row.len().min(job.inner - taken));
                        totals[output] =
                            now.iter().fold(totals[output], |total, &value| add(total, value));
                        taken = (taken + now.len()) % job.inner;
                        output += usize::from(taken == 0);
                    }
                    if output == totals.len() {
                        output = 0;
                    }
                }
            }
        }
    }

    /// Visits a job's output cells in order, each with its place.
    pub fn for_each_output(
        &mut self,
        program: &Program,
        tile: Tile,
        job: &Job,
        mut visit: impl FnMut(usize, &mut T),
    ) {
        let mut place = 0;
        for span in &job.outputs {
            for cell in &mut self.shard_mut(program, span.var, tile)[span.extent()] {
                visit(place, cell);
                place += 1;
            }
        }
    }
}

/// Whether a variable's shards, end to end, are just the tensor, so that the two can be one copy.
fn lies_as_seen(variable: &Variable, port: &Port) -> bool {
    let in_place = |run: Run| variable.shard(run.tile).start + run.offset == run.start;
    port.view.is_identity()
        && variable.elements() == port.elements()
        && port.mapping.runs().all(in_place)
}

/// Most messages are a few words, and in WebAssembly a block copy is a costly call out of the module.
#[inline(always)]
#[expect(clippy::manual_memcpy)]
fn copy<T: Copy>(source: &[T], from: usize, target: &mut [T], to: usize, len: usize) {
    if len > 1 && (len > 48 || cfg!(not(target_arch = "wasm32"))) {
        return target[to..to + len].copy_from_slice(&source[from..from + len]);
    }
    for at in 0..len {
        target[to + at] = source[from + at];
    }
}
