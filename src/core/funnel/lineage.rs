//! Which column a cell belongs to, found by following it back to the input.
//!
//! Every input of a job's output is of the same column, so one line of descent is enough. Runs of
//! cells are followed together, and only the tiles on that line are looked at.

use super::ColumnNumbering;
use super::tile_stage::{TileStage, Write, Writer};
use crate::core::index::{ShardOffset, StageIndex};
use crate::core::ipu::Tile;
use crate::core::layout::{Mapping, Matrix, Span, TileRun, VarId, cut_spans, ranges};
use crate::core::program::{Cell, Job, Routine};
use std::cell::{Cell as Counter, RefCell};

use std::ops::Range;
use std::rc::Rc;

pub(super) struct Lineage {
    pub routine: Rc<Routine>,
    pub matrix: Matrix,
    order: ColumnNumbering,
    /// Each tile's runs of the input in order of offset, unless its mapping is a rule.
    input_runs: Vec<Vec<TileRun>>,
    /// Those that have been looked at, stage by stage and then tile by tile.
    known: RefCell<Vec<Option<Rc<TileStage>>>>,
    /// How many more runs may be followed. At 0, answers are incomplete.
    pub allowance: Counter<usize>,
}

impl Lineage {
    pub fn new(routine: &Rc<Routine>, matrix: &Matrix, order: ColumnNumbering) -> Self {
        Self {
            input_runs: listed_runs(&routine.operand().mapping),
            routine: routine.clone(),
            matrix: matrix.clone(),
            order,
            known: RefCell::new(vec![None; routine.stages.len() * routine.target.tiles]),
            allowance: Counter::new(usize::MAX),
        }
    }

    /// Drops the tiles that have been looked at, unless they are as few as one close-up needs.
    pub fn forget(&self) {
        const MOST_KEPT: usize = 128;
        self.allowance.set(usize::MAX);
        let mut known = self.known.borrow_mut();
        if known.iter().flatten().count() > MOST_KEPT {
            known.fill(None);
        }
    }

    /// Takes from the allowance, and says whether any is left.
    pub fn spend(&self, runs: usize) -> bool {
        self.allowance.set(self.allowance.get().saturating_sub(runs));
        self.allowance.get() > 0
    }

    pub fn tile_stage(&self, stage: StageIndex, tile: Tile) -> Rc<TileStage> {
        let make = || Rc::new(TileStage::of(&self.routine, stage, tile));
        let StageIndex(earlier) = stage;
        let place = earlier * self.routine.target.tiles + tile.index();
        self.known.borrow_mut()[place].get_or_insert_with(make).clone()
    }

    /// The stage that writes a variable, unless it is the caller's or the copy of that.
    fn stage_writing(&self, var: VarId) -> Option<StageIndex> {
        if var == self.routine.operand().var {
            return None;
        }
        Some(self.routine.step(*self.routine.variable(var).live.start())?.stage)
    }

    /// The cell that a job or the caller wrote, of which this one is a copy or a cast.
    pub fn origin(&self, mut cell: Cell) -> Cell {
        while let Some(stage) = self.stage_writing(cell.var) {
            let ShardOffset(offset) = cell.offset;
            let own = self.tile_stage(stage, cell.tile);
            let Some(Write { offsets, by: Writer::Copy { tile, span }, .. }) =
                own.writes_of(cell.var, offset..offset + 1).next()
            else {
                break;
            };
            cell = Cell {
                var: span.var,
                tile: *tile,
                offset: ShardOffset(span.at(offset - offsets.start)),
            };
        }
        cell
    }

    /// Where a job's first input was made. A fill has none.
    pub fn first_origin(&self, tile: Tile, job: &Job) -> Option<Cell> {
        let span = job.inputs.first()?;
        Some(self.origin(Cell { var: span.var, tile, offset: ShardOffset(span.offset) }))
    }

    /// Whether a job reads what its stage was handed, rather than what other workers have left.
    pub fn is_first_pass(&self, stage: StageIndex, tile: Tile, job: &Job) -> bool {
        self.first_origin(tile, job).is_none_or(|cell| self.stage_writing(cell.var) != Some(stage))
    }

    /// The columns of some of a job's outputs, sorted and merged.
    pub fn columns(&self, tile: Tile, job: &Job, places: Range<usize>) -> Vec<Range<usize>> {
        let mut columns = Vec::new();
        self.follow_job(tile, job, places, &mut columns);
        ranges::merged(columns)
    }

    fn follow_job(
        &self,
        tile: Tile,
        job: &Job,
        places: Range<usize>,
        found: &mut Vec<Range<usize>>,
    ) {
        if job.inputs.is_empty() {
            // A fill has nothing to follow, but it writes the output itself.
            let mapping = &self.routine.outputs[0].mapping;
            for span in cut_spans(&job.outputs, places) {
                found
                    .extend(mapping.elements_at(tile, span.extent()).take_while(|_| self.spend(1)));
            }
            return;
        }
        let first_inputs = places.start * job.inner..(places.end - 1) * job.inner + 1;
        self.follow_spans(tile, &job.inputs, first_inputs, found);
    }

    /// Follows the cells at some places in the sequence that the spans make.
    fn follow_spans(
        &self,
        tile: Tile,
        spans: &[Span],
        mut places: Range<usize>,
        found: &mut Vec<Range<usize>>,
    ) {
        for span in spans {
            let end = places.end.min(span.elements());
            while places.start < end && self.spend(1) {
                let len = (span.len - places.start % span.len).min(end - places.start);
                let offset = span.at(places.start);
                self.follow_cells(tile, span.var, offset..offset + len, found);
                places.start += len;
            }
            if places.is_empty() || places.start < span.elements() {
                return;
            }
            places = places.start - span.elements()..places.end - span.elements();
        }
    }

    fn follow_cells(
        &self,
        tile: Tile,
        var: VarId,
        offsets: Range<usize>,
        found: &mut Vec<Range<usize>>,
    ) {
        let Some(stage) = self.stage_writing(var) else {
            return self.read_input(tile, offsets, found);
        };
        let own = self.tile_stage(stage, tile);
        for write in own.writes_of(var, offsets.clone()) {
            let part = ranges::overlap(&write.offsets, &offsets);
            let part = part.start - write.offsets.start..part.end - write.offsets.start;
            match write.by {
                Writer::Copy { tile, span } => self.follow_spans(tile, &[span], part, found),
                Writer::Job { id, first_place } => {
                    let places = first_place + part.start..first_place + part.end;
                    self.follow_job(tile, own.job(id), places, found);
                }
            }
        }
    }

    fn read_input(&self, tile: Tile, offsets: Range<usize>, found: &mut Vec<Range<usize>>) {
        let Some(runs) = self.input_runs.get(tile.index()) else {
            let stored = self.routine.operand().mapping.elements_at(tile, offsets);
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
