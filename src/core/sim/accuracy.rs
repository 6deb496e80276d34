//! How far a run is from 64-bit arithmetic, stage by stage.

use super::Simulation;
use super::reference::as_stored;
use crate::core::program::{Cell, Kernel, Memory, Routine, Vertex, VertexKind};
use std::rc::Rc;

/// The worst departure of some values from their exact counterparts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Error {
    /// Infinite if the two differ and either is not finite.
    pub absolute: f64,
    /// The value that is furthest out.
    pub value: f64,
    /// What it should have been.
    pub exact: f64,
    /// The largest finite exact value. Errors are sized against it, since a sum that cancels has
    /// no size of its own.
    scale: f64,
}

impl Error {
    #[inline(always)]
    pub fn note(&mut self, value: f64, exact: f64) {
        if exact.is_finite() {
            self.scale = self.scale.max(exact.abs());
        }
        if value == exact || (value.is_nan() && exact.is_nan()) {
            return;
        }
        let gap = (value - exact).abs();
        let absolute = if gap.is_nan() { f64::INFINITY } else { gap };
        if absolute > self.absolute {
            *self = Self { absolute, value, exact, ..*self };
        }
    }

    pub fn relative(self) -> f64 {
        if self.absolute == 0.0 { 0.0 } else { self.absolute / self.scale }
    }
}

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
