//! How far a run is from 64-bit arithmetic, stage by stage.

use super::Simulation;
use super::errors::Error;
use super::reference::as_stored;
use crate::core::program::{Cell, Kernel, Memory, Routine, Vertex, VertexKind};
use std::rc::Rc;

#[derive(Clone, Debug, Default)]
pub struct Accuracy {
    /// The error in what each stage's last compute step leaves.
    pub stages: Vec<Error>,
}

impl Accuracy {
    /// Runs a reduction's program again in 64 bits, beside the real run.
    pub fn of(simulation: &Simulation) -> Self {
        let routine = simulation.routine();
        let mut stages = vec![Error::default(); routine.stages.len()];
        let mut exact = Memory::<f64>::new(routine);
        for (port, values) in routine.inputs.iter().zip(&simulation.inputs) {
            exact.load(routine, port, &Rc::new(values.iter().collect()));
        }
        for (number, step) in routine.numbered_steps() {
            exact.free_before(routine, number);
            let real = simulation.snapshot(number);
            let mut error = Error::default();
            let mut compare = |cell, exact| error.note(real.value(cell).unwrap_or(f64::NAN), exact);
            for work in step.action.works() {
                for transfer in &work.transfers {
                    exact.transfer(routine, transfer);
                }
                for vertex in &work.vertices {
                    run_exactly(routine, &mut exact, vertex, &mut compare);
                }
            }
            exact.settle();
            if !step.action.is_exchange() {
                stages[step.stage.0] = error;
            }
        }
        Self { stages }
    }
}

/// `made` is shown each result.
fn run_exactly(
    routine: &Routine,
    memory: &mut Memory<f64>,
    vertex: &Vertex,
    made: &mut dyn FnMut(Cell, f64),
) {
    let Kernel { op, output, scale, update, .. } = vertex.kernel;
    for job in &vertex.jobs {
        let mut totals = vec![op.identity(); job.width()];
        match vertex.kind {
            VertexKind::Fill => totals.fill(output.decode(op.identity_in(output))),
            VertexKind::Cast | VertexKind::Map => {
                memory.fold(routine, vertex.tile, job, &mut totals, |_, x| op.of_one(x));
            }
            _ => {
                memory.fold(routine, vertex.tile, job, &mut totals, |total, x| op.exactly(total, x))
            }
        }
        memory.write_outputs(routine, vertex.tile, job, |places, cells| {
            for (total, cell) in totals[places].iter_mut().zip(cells) {
                if let Some(scale) = scale {
                    *total = op.scaling().exactly(*total, scale.into());
                }
                if update {
                    *total = op.on_partials().exactly(*cell, *total);
                }
                *total = as_stored(*total, output);
                *cell = *total;
            }
        });
        for (cell, total) in job.output_cells(vertex.tile).zip(totals) {
            made(cell, total);
        }
    }
}
