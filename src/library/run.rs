//! The values that a plan computes.

use crate::study::Study;

/// The results of running a plan on the simulated IPU.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Run {
    /// A reduction's output, or a top-k's keys.
    pub output: Tensor,
    /// The indices or values that a top-k carries with its keys.
    pub carried: Option<Tensor>,
    /// The greatest distance of `output` from the same operation done plainly in 64 bits.
    pub max_error: f64,
}

/// A result.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tensor {
    /// Its sizes, outermost first.
    pub shape: Vec<usize>,
    /// Its values, flat and row-major. Every type that an IPU has widens to `f64` exactly.
    pub values: Vec<f64>,
}

impl Run {
    /// Nothing if the study has not been simulated.
    pub(super) fn of(study: &Study) -> Option<Self> {
        let outputs = study.program.outputs.iter().zip(&study.simulation.as_ref()?.outputs);
        let mut tensors = outputs.map(|(port, values)| Tensor {
            shape: port.shape.clone(),
            values: values.iter().collect(),
        });
        Some(Self {
            output: tensors.next()?,
            carried: tensors.next(),
            max_error: study.error()?.absolute,
        })
    }
}
