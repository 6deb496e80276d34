//! One tile's jobs in a stage.

use crate::core::index::{StageIndex, StepNumber};
use crate::core::ipu::Tile;
use crate::core::program::{Job, Provenance, StepReason, TileWork, Vertex};
use std::rc::Rc;

/// The compute sets of one stage in which one tile has vertices.
pub(super) struct TileStage {
    pub computes: Vec<Compute>,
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

impl TileStage {
    pub fn of(provenance: &Provenance, stage: StageIndex, tile: Tile) -> Self {
        let steps = provenance.routine.steps.iter();
        let runs = steps.filter(|it| it.stage == stage && matches!(it.reason, StepReason::Run(_)));
        let compute = |step| Some(Compute { step, work: provenance.work_on(tile, step)? });
        Self { computes: runs.filter_map(|step| compute(step.number)).collect() }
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
