//! How far a run is from 64-bit arithmetic, stage by stage, and where it first overflowed.

use super::Simulation;
use crate::index::StepNumber;
use crate::ipu::ElementType;
use crate::program::{Cell, Kernel, Memory, Program, Vertex};
use std::rc::Rc;

/// The worst departure of some values from their exact counterparts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Error {
    pub absolute: f64,
    /// The largest exact value. Errors are sized against it, since a sum that cancels has no size of its own.
    scale: f64,
}

impl Error {
    #[inline(always)]
    pub fn note(&mut self, value: f64, exact: f64) {
        if exact.is_finite() {
            self.scale = self.scale.max(exact.abs());
            self.absolute = self.absolute.max(if value.is_nan() {
                f64::INFINITY
            } else {
                (value - exact).abs()
            });
        }
    }

    pub fn relative(self) -> f64 {
        if self.absolute == 0.0 { 0.0 } else { self.absolute / self.scale }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Overflow {
    pub step: StepNumber,
    pub cell: Cell,
    pub element: ElementType,
    pub exact: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Accuracy {
    /// The error in what each stage leaves.
    pub stages: Vec<Error>,
    pub overflow: Option<Overflow>,
}

impl Accuracy {
    /// Runs a reduction's program again in 64 bits, beside the real run.
    pub fn of(simulation: &Simulation) -> Self {
        let program = simulation.program();
        let mut accuracy =
            Self { stages: vec![Error::default(); program.stages.len()], overflow: None };
        let mut exact = Memory::<f64>::new(program);
        for (port, values) in program.inputs.iter().zip(&simulation.inputs) {
            exact.load(program, port, &Rc::new(values.iter().collect()));
        }
        for (number, step) in program.numbered_steps() {
            exact.free_before(program, number);
            let real = (!step.action.is_exchange()).then(|| simulation.at(number));
            let mut error = Error::default();
            for work in step.action.works() {
                work.transfers.iter().for_each(|transfer| exact.transfer(program, transfer));
                for vertex in &work.vertices {
                    run_exactly(program, &mut exact, vertex, &mut |cell, exact| {
                        let word = real.as_ref().and_then(|real| real.get(program, cell));
                        let (element, value) = (
                            vertex.kernel.output,
                            vertex.kernel.output.decode(word.unwrap_or_default()),
                        );
                        error.note(value, exact);
                        if accuracy.overflow.is_none() && overflowed(element, value, exact) {
                            accuracy.overflow =
                                Some(Overflow { step: number, cell, element, exact });
                        }
                    });
                }
            }
            accuracy.stages[step.stage.0] = real.map_or(accuracy.stages[step.stage.0], |_| error);
        }
        accuracy
    }
}

/// `made` is shown each result.
fn run_exactly(
    program: &Program,
    memory: &mut Memory<f64>,
    vertex: &Vertex,
    made: &mut dyn FnMut(Cell, f64),
) {
    let Kernel { op, scale, update, .. } = vertex.kernel;
    for job in &vertex.jobs {
        let mut totals = vec![op.identity(); job.width()];
        memory.fold(program, vertex.tile, job, &mut totals, |total, x| op.exactly(total, x));
        let mut cells = job.output_cells(vertex.tile);
        memory.for_each_output(program, vertex.tile, job, |place, exact| {
            let total =
                scale.map_or(totals[place], |by| op.scaling().exactly(totals[place], by.into()));
            *exact = if update { op.on_partials().exactly(*exact, total) } else { total };
            cells.next().into_iter().for_each(|cell| made(cell, *exact));
        });
    }
}

fn overflowed(element: ElementType, value: f64, exact: f64) -> bool {
    match element {
        ElementType::Bool => false,
        ElementType::Half | ElementType::Float => exact.is_finite() && !value.is_finite(),
        _ => exact.is_finite() && element.hold(exact.trunc()).is_none(),
    }
}
