//! One piece in full: what each worker folds, where that came from, and where the results go.

use super::tile_stage::{JobId, TileStage};
use super::workers::assign_workers;
use super::{Funnel, Piece};
use crate::core::index::{SeenIndex, ShardOffset, StageIndex, StepNumber};
use crate::core::ipu::Tile;
use crate::core::layout::{Span, VarId};
use crate::core::program::{Cell, Job, Kernel, Memory, Routine, StepReason, TileWork};
use std::collections::BTreeMap;
use std::rc::Rc;

/// A piece may have millions of cells, so they are worked out one at a time, as they are asked for.
pub struct CloseUp<'a> {
    pub piece: &'a Piece,
    /// The workers that have any of the first pass, in order.
    pub lanes: Vec<WorkerLane>,
    funnel: &'a Funnel,
    /// The place of its stage in the funnel.
    place: usize,
    own: Rc<TileStage>,
    /// For each compute set, the worker that runs each vertex.
    workers: Vec<Vec<Option<usize>>>,
}

/// What one worker reads of a piece.
pub struct WorkerLane {
    /// Nothing where all the workers run a vertex together.
    pub worker: Option<usize>,
    /// How many [`Strand`]s it has.
    pub strands: usize,
    jobs: Vec<JobId>,
}

/// The values that a worker folds into one accumulator.
#[derive(Clone, Copy)]
pub struct Strand {
    pub column: usize,
    pub output: SeenIndex,
    /// The accumulator's value.
    pub made: Written,
    /// The piece's result for this column. It is another cell if a later pass combines accumulators.
    pub result: Written,
    job: JobId,
    place: usize,
}

/// A cell that a vertex writes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Written {
    pub cell: Cell,
    pub step: StepNumber,
    pub worker: Option<usize>,
    pub kernel: Kernel,
    /// How many values go into it.
    pub operands: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand {
    /// What the vertex reads.
    pub cell: Cell,
    /// Where that was before the stage.
    pub origin: Cell,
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

impl<'a> CloseUp<'a> {
    /// Of a piece of the stage at a place in the funnel.
    pub fn of(funnel: &'a Funnel, place: usize, piece: &'a Piece) -> Self {
        let lineage = &funnel.lineage;
        lineage.forget();
        let stage = funnel.stages[place].stage;
        let own = lineage.tile_stage(stage, piece.tile);
        let workers: Vec<_> = own
            .computes
            .iter()
            .map(|compute| {
                assign_workers(&lineage.routine, compute.step, piece.tile, &compute.work)
            })
            .collect();
        let mut lanes = BTreeMap::new();
        for (id, job) in own.jobs() {
            let is_in_piece = piece.vertex.is_none_or(|vertex| vertex == id.vertex);
            if is_in_piece && lineage.is_first_pass(stage, piece.tile, job) {
                let worker = workers[id.compute][id.vertex];
                let lane = lanes.entry(worker).or_insert(WorkerLane {
                    worker,
                    strands: 0,
                    jobs: Vec::new(),
                });
                lane.strands += job.width();
                lane.jobs.push(id);
            }
        }
        Self { piece, lanes: lanes.into_values().collect(), funnel, place, own, workers }
    }

    fn routine(&self) -> &Routine {
        &self.funnel.lineage.routine
    }

    /// `index` is below the lane's count of strands.
    pub fn strand(&self, lane: &WorkerLane, index: usize) -> Option<Strand> {
        let mut place = index;
        for &id in &lane.jobs {
            let job = self.own.job(id);
            if place < job.width() {
                let columns = self.funnel.lineage.columns(self.piece.tile, job, place..place + 1);
                let column = columns.first()?.start;
                let made = self.written(id, place);
                let output = self.funnel.order.output(column);
                return Some(Strand {
                    column,
                    output,
                    made,
                    result: self.finished(made),
                    job: id,
                    place,
                });
            }
            place -= job.width();
        }
        None
    }

    /// The index of a lane's first strand of a column.
    pub fn strand_of(&self, lane: &WorkerLane, column: usize) -> Option<usize> {
        let mut before = 0;
        for &id in &lane.jobs {
            let job = self.own.job(id);
            let holds = |places| {
                let columns = self.funnel.lineage.columns(self.piece.tile, job, places);
                columns.iter().any(|run| run.contains(&column))
            };
            let mut places = 0..job.width();
            if holds(places.clone()) {
                while places.len() > 1 {
                    let middle = places.start.midpoint(places.end);
                    places = if holds(places.start..middle) {
                        places.start..middle
                    } else {
                        middle..places.end
                    };
                }
                return Some(before + places.start);
            }
            before += job.width();
        }
        None
    }

    /// `row` is below the count of operands that the strand is made from.
    pub fn operand(&self, strand: &Strand, row: usize) -> Operand {
        let job = self.own.job(strand.job);
        let turn = row / job.inner * job.width() + strand.place;
        let cell = cell_at(&job.inputs, self.piece.tile, turn * job.inner + row % job.inner);
        Operand { cell, origin: self.funnel.lineage.origin(cell) }
    }

    /// The first row of a strand that a trace has marked.
    pub fn marked_row(&self, strand: &Strand, marks: &Memory<bool>) -> Option<usize> {
        let inputs = self.own.job(strand.job).input_cells(self.piece.tile);
        let mut operands = inputs.filter(|&(place, _)| place == strand.place);
        operands.position(|(_, cell)| marks.get(self.routine(), cell) == Some(true))
    }

    /// The first row of a strand that comes from a tile.
    pub fn row_from(&self, strand: &Strand, tile: Tile) -> Option<usize> {
        // Between stages a tile holds one partial of a column, so there is seldom a row past this.
        let searched = strand.made.operands.min(self.routine().target.tiles);
        (0..searched).find(|&row| self.operand(strand, row).origin.tile == tile)
    }

    fn written(&self, id: JobId, place: usize) -> Written {
        let job = self.own.job(id);
        Written {
            cell: cell_at(&job.outputs, self.piece.tile, place),
            step: self.own.computes[id.compute].step,
            worker: self.workers[id.compute][id.vertex],
            kernel: self.own.vertex(id).kernel,
            operands: job.depth(),
        }
    }

    /// Follows an accumulator through the later passes of its stage.
    fn finished(&self, mut last: Written) -> Written {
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

    pub fn destination(&self, strand: &Strand) -> Destination {
        match self.funnel.stages.get(self.place + 1) {
            Some(next) => self.fetcher(next.stage, strand),
            None => self.home(strand),
        }
    }

    fn home(&self, strand: &Strand) -> Destination {
        let tile = self.routine().outputs[0].cell(strand.output).tile;
        // Results are delivered straight after the compute set that makes them.
        let step = strand.result.step + 1;
        if tile == self.piece.tile {
            Destination::Output
        } else {
            Destination::Delivered { tile, step }
        }
    }

    fn fetcher(&self, next: StageIndex, strand: &Strand) -> Destination {
        const MOST_SEARCHED: usize = 64;
        let routine = self.routine();
        let result = strand.result.cell;
        let next_pieces = &self.funnel.stages[self.place + 1].pieces;
        let may_fetch = |piece: &&Piece| {
            let may_want = piece.results.is_empty() || piece.has_column(strand.column);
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
