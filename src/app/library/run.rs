//! The values that a plan computes.

use crate::core::index::OperationIndex;
use crate::core::study::{Outcome, Study};

/// The results of running a plan on the simulated IPU.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Run {
    /// A reduction's output, or a top-k's keys. Of several operations, it is the first's.
    pub output: Tensor,
    /// The indices or values that a top-k carries with its keys.
    pub carried: Option<Tensor>,
    /// Each operation's `output`, in the order of the scenario.
    pub outputs: Vec<Tensor>,
    /// The greatest distance of any output from the same operation done plainly in 64 bits, on
    /// the values as they were given.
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
