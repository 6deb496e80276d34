//! The values that a plan computes.

use crate::core::index::OperationIndex;
use crate::core::study::{Outcome, Study};

/// The results of running a plan on the simulated IPU.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Run {
    /// A reduction's output, or a top-k's keys. With several operations, it is the first result.
    pub output: Tensor,
    /// The indices or values that a top-k carries with its keys.
    pub carried: Option<Tensor>,
    /// The result of every operation, in the scenario's order.
    pub outputs: Vec<Tensor>,
    /// The largest difference between any output and the same operation in 64-bit arithmetic, on
    /// the input values before they were rounded to their type.
    pub max_error: f64,
}

/// The shape and values of one result.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tensor {
    /// The size of each dimension, outermost first.
    pub shape: Vec<usize>,
    /// The values, flat and row-major. Every element type converts to `f64` exactly.
    pub values: Vec<f64>,
}

impl Run {
    /// Returns `None` if the study has not been simulated.
    pub(super) fn of(study: &Study) -> Option<Self> {
        let lane = |operation, lane| Tensor::of(study.outcomes(operation).get(lane)?);
        Some(Self {
            output: lane(OperationIndex(0), 0)?,
            carried: lane(OperationIndex(0), 1),
            outputs: study
                .workload
                .operations()
                .map(|(it, _)| lane(it, 0))
                .collect::<Option<_>>()?,
            max_error: study.error()?.absolute,
        })
    }
}

impl Tensor {
    fn of(Outcome { shape, values, .. }: &Outcome) -> Option<Self> {
        Some(Self { shape: shape.clone(), values: values.as_ref()?.iter().collect() })
    }
}
