//! One tile's jobs in a stage, and what writes each of its cells.

use crate::core::index::{StageIndex, StepNumber};
use crate::core::ipu::Tile;
use crate::core::layout::{Span, VarId, cut_spans};
use crate::core::program::{self, Job, Routine, StepReason, TileWork, Vertex};
use std::ops::Range;
use std::rc::Rc;

/// All that one tile does in one stage.
#[derive(Default)]
pub(super) struct TileStage {
    pub computes: Vec<Compute>,
    /// In order of variable and offset.
    writes: Vec<Write>,
}

/// A tile's part in a compute set.
pub(super) struct Compute {
    pub step: StepNumber,
    pub work: Rc<TileWork>,
}

/// A job's place in a [`TileStage`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct JobId {
    pub compute: usize,
    pub vertex: usize,
    pub job: usize,
}

/// Cells that are written together.
pub(super) struct Write {
    var: VarId,
    pub offsets: Range<usize>,
    pub by: Writer,
}

pub(super) enum Writer {
    /// A move or a cast.
    Copy { tile: Tile, span: Span },
    /// These are the job's outputs from this place on.
    Job { id: JobId, first_place: usize },
}

impl TileStage {
    pub fn of(routine: &Routine, stage: StageIndex, tile: Tile) -> Self {
        let mut own = Self::default();
        for number in StepNumber::each(routine.steps_of(stage.alone())) {
            let Some(step) = routine.step(number) else { continue };
            let Some(work) = step.action.work_on(tile) else { continue };
            match step.reason {
                StepReason::Fetch(_) => own.note_writes(&work, false),
                StepReason::Cast => own.note_writes(&work, true),
                StepReason::Run(_) => {
                    own.note_writes(&work, false);
                    own.computes.push(Compute { step: number, work });
                }
                StepReason::Deliver
                | StepReason::Rearrange
                | StepReason::Compare
                | StepReason::CopyBetweenTiles
                | StepReason::CopyWithinTiles => {}
            }
        }
        own.writes.sort_by_key(|write| (write.var, write.offsets.start));
        own
    }

    /// A cast leaves each value in its column, so it counts as a copy.
    fn note_writes(&mut self, work: &TileWork, is_cast: bool) {
        let compute = self.computes.len();
        work.for_each_write(|program::Write { tile, cells, writer }| {
            let by = match writer {
                program::Writer::Move { tile, cells } => Writer::Copy { tile, span: cells },
                program::Writer::Job { vertex, job, first_place } if is_cast => {
                    let inputs = &work.vertices[vertex].jobs[job].inputs;
                    let places = first_place..first_place + cells.elements();
                    Writer::Copy { tile, span: cut_spans(inputs, places)[0] }
                }
                program::Writer::Job { vertex, job, first_place } => {
                    Writer::Job { id: JobId { compute, vertex, job }, first_place }
                }
            };
            self.writes.push(Write { var: cells.var, offsets: cells.extent(), by });
        });
    }

    /// Those that meet some offsets, in order.
    pub fn writes_of(&self, var: VarId, offsets: Range<usize>) -> impl Iterator<Item = &Write> {
        let is_before = |write: &Write| (write.var, write.offsets.end) <= (var, offsets.start);
        let rest = &self.writes[self.writes.partition_point(is_before)..];
        rest.iter().take_while(move |write| write.var == var && write.offsets.start < offsets.end)
    }

    /// In the order in which they run.
    pub fn jobs(&self) -> impl Iterator<Item = (JobId, &Job)> {
        self.computes.iter().enumerate().flat_map(|(place, compute)| jobs_of(&compute.work, place))
    }

    pub fn vertex(&self, id: JobId) -> &Vertex {
        &self.computes[id.compute].work.vertices[id.vertex]
    }

    pub fn job(&self, id: JobId) -> &Job {
        &self.vertex(id).jobs[id.job]
    }
}

fn jobs_of(work: &TileWork, compute: usize) -> impl Iterator<Item = (JobId, &Job)> {
    work.vertices.iter().enumerate().flat_map(move |(vertex, own)| {
        own.jobs.iter().enumerate().map(move |(job, own)| (JobId { compute, vertex, job }, own))
    })
}
