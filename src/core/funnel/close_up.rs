//! One piece in full: what each worker folds, and where that came from.

use super::tile_stage::{JobId, TileStage};
use super::workers::assign_workers;
use super::{Funnel, Piece};
use crate::core::index::{SeenIndex, ShardOffset, StageIndex, StepNumber};
use crate::core::ipu::Tile;
use crate::core::layout::{Span, VarId, ranges};
use crate::core::program::{Cell, Job, Kernel, Memory, Routine, StepReason, TileWork};
use itertools::Itertools;
use std::collections::BTreeSet;
use std::ops::Range;

/// A piece may have millions of cells, so they are worked out one at a time, as they are asked for.
pub struct CloseUp<'a> {
    pub piece: &'a Piece,
    /// The place of its stage in the funnel.
    pub place: usize,
    funnel: &'a Funnel,
    own: TileStage,
    /// For each compute set, the worker that runs each vertex.
    workers: Vec<Vec<Option<usize>>>,
    /// The jobs that read what the stage was handed, each with its columns.
    first_pass: Vec<(JobId, Vec<Range<usize>>)>,
}

/// All that a piece does for one output.
pub struct PieceColumn {
    pub column: usize,
    pub output: SeenIndex,
    /// There are several if workers share the rows, and a later pass then combines them.
    pub accumulators: Vec<Accumulator>,
    pub result: WrittenCell,
}

/// A running total into which one worker folds some of a column's rows.
pub struct Accumulator {
    /// The rows that it adds up, numbered across all of the column's accumulators.
    pub rows: Range<usize>,
    pub made: WrittenCell,
    job: JobId,
    /// Its place among the job's outputs.
    place: usize,
}

/// A cell that a vertex writes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WrittenCell {
    pub cell: Cell,
    pub step: StepNumber,
    /// `None` where all the workers run a vertex together.
    pub worker: Option<usize>,
    pub kernel: Kernel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ReadCell {
    /// The cell that the vertex reads.
    pub cell: Cell,
    /// The cell that held this value before the stage copied or cast it.
    pub origin: Cell,
    /// The step in which it is read.
    pub read_at: StepNumber,
}

/// Where a result goes once it is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Destination {
    /// It is an output, and lives where it is made.
    Output,
    /// It is an output, and is sent to the tile where that lives.
    Delivered { tile: Tile, step: StepNumber },
    /// The next stage reads it on the same tile.
    Kept,
    /// The next stage fetches it.
    Fetched { tile: Tile, step: StepNumber },
    /// The next stage is too intricate to search.
    Unknown,
}

impl PieceColumn {
    pub fn rows(&self) -> usize {
        self.accumulators.last().map_or(0, |last| last.rows.end)
    }

    /// `row` must be one of its rows.
    pub fn accumulator_of(&self, row: usize) -> &Accumulator {
        &self.accumulators[self.accumulators.partition_point(|it| it.rows.end <= row)]
    }
}

impl<'a> CloseUp<'a> {
    /// `piece` belongs to the stage at this place in the funnel.
    pub fn of(funnel: &'a Funnel, place: usize, piece: &'a Piece) -> Self {
        let lineage = &funnel.lineage;
        lineage.forget();
        let stage = funnel.stages[place].stage;
        let own = TileStage::of(&lineage.provenance, stage, piece.tile);
        let workers = own.computes.iter().map(|compute| {
            assign_workers(lineage.routine(), compute.step, piece.tile, &compute.work)
        });
        let workers = workers.collect();
        let mut first_pass = Vec::new();
        for (id, job) in own.jobs() {
            let is_in_piece = piece.vertex.is_none_or(|vertex| vertex == id.vertex);
            if is_in_piece && lineage.is_first_pass(stage, piece.tile, job) {
                first_pass.push((id, lineage.columns(piece.tile, job, 0..job.width())));
            }
        }
        Self { piece, place, funnel, own, workers, first_pass }
    }

    fn routine(&self) -> &Routine {
        self.funnel.lineage.routine()
    }

    /// The columns that it has any part of, in order.
    pub fn columns(&self) -> Vec<Range<usize>> {
        ranges::merged(self.first_pass.iter().flat_map(|(_, runs)| runs.clone()).collect())
    }

    /// How many workers read its rows, or `None` if they all run one vertex together.
    pub fn workers_used(&self) -> Option<usize> {
        let each = self.first_pass.iter().map(|(id, _)| self.workers[id.compute][id.vertex]);
        Some(each.collect::<Option<Vec<_>>>()?.into_iter().unique().count())
    }

    /// `None` if the piece has no part of this column.
    pub fn column(&self, column: usize) -> Option<PieceColumn> {
        let mut accumulators: Vec<Accumulator> = Vec::new();
        for (id, _) in self.first_pass.iter().filter(|(_, runs)| has(runs, column)) {
            let job = self.own.job(*id);
            for place in self.places_of(job, 0..job.width(), column) {
                let first = accumulators.last().map_or(0, |last| last.rows.end);
                let rows = first..first + job.depth();
                accumulators.push(Accumulator {
                    rows,
                    made: self.written(*id, place),
                    job: *id,
                    place,
                });
            }
        }
        let result = self.finished(accumulators.first()?.made);
        Some(PieceColumn { column, output: self.funnel.order.output(column), accumulators, result })
    }

    /// Finds which of a job's outputs at `places` belong to a column, by bisection.
    fn places_of(&self, job: &Job, places: Range<usize>, column: usize) -> Vec<usize> {
        if !has(&self.funnel.lineage.columns(self.piece.tile, job, places.clone()), column) {
            return Vec::new();
        }
        if places.len() == 1 {
            return vec![places.start];
        }
        let middle = places.start.midpoint(places.end);
        let halves = [places.start..middle, middle..places.end];
        halves.into_iter().flat_map(|half| self.places_of(job, half, column)).collect()
    }

    /// `row` must be one of the column's rows.
    pub fn operand(&self, own: &PieceColumn, row: usize) -> ReadCell {
        let accumulator = own.accumulator_of(row);
        let job = self.own.job(accumulator.job);
        let row = row - accumulator.rows.start;
        let turn = row / job.inner * job.width() + accumulator.place;
        let cell = cell_at(&job.inputs, self.piece.tile, turn * job.inner + row % job.inner);
        ReadCell { cell, origin: self.funnel.lineage.origin(cell), read_at: accumulator.made.step }
    }

    /// The first row of a column that a trace has marked.
    pub fn marked_row(&self, own: &PieceColumn, marks: &Memory<bool>) -> Option<usize> {
        let mut operands = own.accumulators.iter().flat_map(|accumulator| {
            self.own.job(accumulator.job).operands(self.piece.tile, accumulator.place)
        });
        operands.position(|cell| marks.get(self.routine(), cell) == Some(true))
    }

    /// The tiles that a column's rows come from.
    pub fn senders(&self, own: &PieceColumn) -> BTreeSet<Tile> {
        let rows = own.accumulators.iter().flat_map(|accumulator| {
            self.own.job(accumulator.job).operands(self.piece.tile, accumulator.place)
        });
        rows.map(|cell| self.funnel.lineage.origin(cell).tile).collect()
    }

    /// The first row of a column that comes from a tile.
    pub fn row_from(&self, own: &PieceColumn, tile: Tile) -> Option<usize> {
        // Between stages a tile holds one partial of a column, so there is seldom a row past this.
        let searched = own.rows().min(self.routine().target.tiles);
        (0..searched).find(|&row| self.operand(own, row).origin.tile == tile)
    }

    fn written(&self, id: JobId, place: usize) -> WrittenCell {
        let job = self.own.job(id);
        WrittenCell {
            cell: cell_at(&job.outputs, self.piece.tile, place),
            step: self.own.computes[id.compute].step,
            worker: self.workers[id.compute][id.vertex],
            kernel: self.own.vertex(id).kernel,
        }
    }

    /// Follows an accumulator through the later passes of its stage.
    fn finished(&self, mut last: WrittenCell) -> WrittenCell {
        for (index, compute) in self.own.computes.iter().enumerate() {
            if compute.step <= last.step {
                continue;
            }
            let read =
                copy_of(&compute.work, last.cell, |var| var == last.cell.var).unwrap_or(last.cell);
            for (id, job) in self.own.jobs().filter(|(id, _)| id.compute == index) {
                if let Some(place) = place_fed_by(job, read) {
                    last = self.written(id, place);
                    break;
                }
            }
        }
        last
    }

    pub fn destination(&self, own: &PieceColumn) -> Destination {
        match self.funnel.stages.get(self.place + 1) {
            Some(next) => self.fetcher(next.stage, own),
            None => self.home(own),
        }
    }

    fn home(&self, own: &PieceColumn) -> Destination {
        let tile = self.routine().outputs[0].cell(own.output).tile;
        // Results are delivered straight after the compute set that makes them.
        let step = own.result.step + 1;
        if tile == self.piece.tile {
            Destination::Output
        } else {
            Destination::Delivered { tile, step }
        }
    }

    fn fetcher(&self, next: StageIndex, own: &PieceColumn) -> Destination {
        const MOST_SEARCHED: usize = 64;
        let routine = self.routine();
        let result = own.result.cell;
        let next_pieces = &self.funnel.stages[self.place + 1].pieces;
        let may_fetch = |piece: &&Piece| {
            let may_want = piece.results.is_empty() || piece.has_column(own.column);
            may_want && piece.senders.binary_search(&result.tile).is_ok()
        };
        let mut candidates: Vec<_> =
            next_pieces.iter().filter(may_fetch).map(|piece| piece.tile).collect();
        candidates.dedup();
        if candidates.len() > MOST_SEARCHED {
            return Destination::Unknown;
        }
        for step in StepNumber::each(routine.steps_of(next.alone())) {
            let Some(fetch) =
                routine.step(step).filter(|step| matches!(step.reason, StepReason::Fetch(_)))
            else {
                continue;
            };
            for &tile in &candidates {
                // A cast keeps its offsets, and all else that is fetched is the old output.
                let is_partials = |var| var != routine.outputs[0].var;
                if fetch
                    .action
                    .work_on(tile)
                    .is_some_and(|work| copy_of(&work, result, is_partials).is_some())
                {
                    return Destination::Fetched { tile, step };
                }
            }
        }
        Destination::Kept
    }
}

fn has(runs: &[Range<usize>], column: usize) -> bool {
    runs.iter().any(|run| run.contains(&column))
}

/// The cell at a place in the sequence that some spans make.
fn cell_at(spans: &[Span], tile: Tile, mut place: usize) -> Cell {
    let mut rest = spans;
    while rest.len() > 1 && place >= rest[0].elements() {
        place -= rest[0].elements();
        rest = &rest[1..];
    }
    Cell { var: rest[0].var, tile, offset: ShardOffset(rest[0].at(place)) }
}

/// The place of the output that a cell goes into, if the job reads it.
fn place_fed_by(job: &Job, cell: Cell) -> Option<usize> {
    let mut before = 0;
    for span in &job.inputs {
        if let Some(place) = span.place_of(cell.offset.0).filter(|_| span.var == cell.var) {
            return Some((before + place) / job.inner % job.width());
        }
        before += span.elements();
    }
    None
}

/// Where some work copies what lies at a cell's tile and offset, in any variable that is wanted.
fn copy_of(work: &TileWork, cell: Cell, is_wanted: impl Fn(VarId) -> bool) -> Option<Cell> {
    let mut copy = None;
    for transfer in &work.transfers {
        for &(from, to) in transfer.lanes.iter().filter(|(from, _)| is_wanted(*from)) {
            transfer.moves.for_each(|moved| {
                if moved.from == cell.tile
                    && let Some(place) = moved.source(from).place_of(cell.offset.0)
                {
                    let offset = ShardOffset(moved.to_offset + place);
                    copy = Some(Cell { var: to, tile: moved.to, offset });
                }
            });
        }
    }
    copy
}
