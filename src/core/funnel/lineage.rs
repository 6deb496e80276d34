//! Which column a cell belongs to, found by following it back to the input.
//!
//! Every input of a job's output is of the same column, so one line of descent is enough. Runs of
//! cells are followed together, and only the tiles on that line are looked at.

use super::ColumnNumbering;
use crate::core::index::{StageIndex, StepNumber};
use crate::core::ipu::Tile;
use crate::core::layout::{Mapping, Matrix, TileRun, VarId, cut_spans, ranges};
use crate::core::program::{
    Cell, CellRun, Job, PastWrite, Provenance, Routine, StepReason, WriteTime,
};
use std::cell::Cell as Counter;
use std::ops::Range;
use std::rc::Rc;

pub(super) struct Lineage {
    pub provenance: Provenance,
    matrix: Matrix,
    order: ColumnNumbering,
    /// Each tile's runs of the input in order of offset, unless its mapping is a rule.
    input_runs: Vec<Vec<TileRun>>,
    /// How many more runs may be followed. At 0, answers are incomplete.
    pub allowance: Counter<usize>,
}

impl Lineage {
    pub fn new(routine: &Rc<Routine>, matrix: &Matrix, order: ColumnNumbering) -> Self {
        Self {
            provenance: Provenance::new(routine),
            matrix: matrix.clone(),
            order,
            input_runs: listed_runs(&routine.operand().mapping),
            allowance: Counter::new(usize::MAX),
        }
    }

    pub fn routine(&self) -> &Routine {
        &self.provenance.routine
    }

    /// Lifts the allowance, and frees the index of writes unless it is as small as a close-up's.
    pub fn forget(&self) {
        const MOST_KEPT: usize = 256;
        self.allowance.set(usize::MAX);
        self.provenance.forget_beyond(MOST_KEPT);
    }

    /// Charges some runs to the allowance, and returns whether any allowance is left.
    pub fn spend(&self, runs: usize) -> bool {
        self.allowance.set(self.allowance.get().saturating_sub(runs));
        self.allowance.get() > 0
    }

    /// Whether a variable is the matrix that the first stage reads: the input, or its copy.
    fn is_input(&self, var: VarId) -> bool {
        var == self.routine().operand().var
    }

    /// The stage that writes a variable, unless it is the input.
    fn stage_writing(&self, var: VarId) -> Option<StageIndex> {
        let first_step = self.routine().step(*self.routine().variable(var).live.start())?;
        (!self.is_input(var)).then_some(first_step.stage)
    }

    /// The cell that a job or the caller wrote, of which this one is a copy or a cast.
    pub fn origin(&self, mut cell: Cell) -> Cell {
        while !self.is_input(cell.var)
            && let Some(write) = self.provenance.last_write(cell, StepNumber::NEVER)
            && self.is_copy(&write)
            && let Some(original) = write.sources().next()
        {
            cell = original;
        }
        cell
    }

    /// A cast of a whole variable leaves each value in its place, so it counts as a copy.
    fn is_copy(&self, write: &PastWrite) -> bool {
        let step = self.routine().step(write.time.step);
        write.job().is_none() || step.is_some_and(|step| step.reason == StepReason::Cast)
    }

    /// Where a job's first input was made. A fill has none.
    pub fn first_origin(&self, tile: Tile, job: &Job) -> Option<Cell> {
        Some(self.origin(job.first_sources(tile, 0..1).next()?.cell(0)))
    }

    /// Whether a job reads its stage's inputs, rather than other workers' results in the same stage.
    pub fn is_first_pass(&self, stage: StageIndex, tile: Tile, job: &Job) -> bool {
        self.first_origin(tile, job).is_none_or(|cell| self.stage_writing(cell.var) != Some(stage))
    }

    /// The columns of some of a job's outputs, sorted and merged.
    pub fn columns(&self, tile: Tile, job: &Job, places: Range<usize>) -> Vec<Range<usize>> {
        let mut columns = Vec::new();
        if job.inputs.is_empty() {
            // A fill has nothing to follow, but it writes the output itself.
            let mapping = &self.routine().outputs[0].mapping;
            for span in cut_spans(&job.outputs, places) {
                let filled = mapping.elements_at(tile, span.extent());
                columns.extend(filled.take_while(|_| self.spend(1)));
            }
        } else {
            self.follow(job.first_sources(tile, places), WriteTime::END, &mut columns);
        }
        ranges::merged(columns)
    }

    /// Adds the columns of some cells, as they were at a time, to `found`.
    fn follow(
        &self,
        runs: impl Iterator<Item = CellRun>,
        time: WriteTime,
        found: &mut Vec<Range<usize>>,
    ) {
        for run in runs.take_while(|_| self.spend(1)) {
            if self.is_input(run.var) {
                self.read_input(run.tile, run.offsets, found);
            } else {
                self.provenance.for_each_write(&run, time, |past| self.follow_write(&past, found));
            }
        }
    }

    fn follow_write(&self, past: &PastWrite, found: &mut Vec<Range<usize>>) {
        match past.job() {
            Some((vertex, job)) => {
                self.follow(job.first_sources(vertex.tile, past.write.places()), past.time, found);
            }
            None => self.follow(past.source_runs(), past.time, found),
        }
    }

    fn read_input(&self, tile: Tile, offsets: Range<usize>, found: &mut Vec<Range<usize>>) {
        let Some(runs) = self.input_runs.get(tile.index()) else {
            let stored = self.routine().operand().mapping.elements_at(tile, offsets);
            return stored
                .take_while(|_| self.spend(1))
                .for_each(|run| self.read_stored(run, found));
        };
        let first = runs.partition_point(|run| run.offset + run.len <= offsets.start);
        for run in runs[first..].iter().take_while(|run| run.offset < offsets.end) {
            let part = ranges::overlap(&(run.offset..run.offset + run.len), &offsets);
            let start = run.start + (part.start - run.offset);
            self.read_stored(start..start + part.len(), found);
        }
    }

    fn read_stored(&self, stored: Range<usize>, found: &mut Vec<Range<usize>>) {
        // A matrix with no regular periods is read an element at a time.
        if self.matrix.is_read_by_element() && !self.spend(stored.len()) {
            return;
        }
        for block in self.matrix.blocks(stored).take_while(|_| self.spend(1)) {
            if self.order.follows_memory {
                ranges::push(found, block.numbers);
            } else {
                let numbering = self.matrix.numbering();
                found.extend(numbering.runs(block.numbers).take_while(|_| self.spend(1)));
            }
        }
    }
}

fn listed_runs(mapping: &Mapping) -> Vec<Vec<TileRun>> {
    if mapping.is_even() {
        return Vec::new();
    }
    let mut by_tile = vec![Vec::new(); mapping.tiles()];
    for run in mapping.runs() {
        by_tile[run.tile.index()].push(run);
    }
    for runs in &mut by_tile {
        runs.sort_by_key(|run| run.offset);
    }
    by_tile
}
