//! The values that a plan computes.

use crate::core::problem::Result;
use crate::core::scenario::Values;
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
    /// Simulates each of a study's chains in turn.
    pub(super) fn of(mut study: Study) -> Result<Self> {
        let mut lanes: Vec<Vec<Tensor>> = vec![Vec::new(); study.workload.operation_count()];
        let mut max_error = 0.0_f64;
        for chain in study.workload.simulated_in_turn() {
            study.turn_to(chain);
            study.simulate(None, &mut |_| {})?;
            for &operation in &study.chain().operations {
                lanes[operation.0] = study.outcomes(operation).iter().map(Tensor::of).collect();
                let errors = study.errors_of(operation).unwrap_or_default();
                max_error = max_error.max(errors.total.absolute);
            }
        }
        Ok(Self {
            output: lanes[0][0].clone(),
            carried: lanes[0].get(1).cloned(),
            outputs: lanes.into_iter().map(|mut lanes| lanes.swap_remove(0)).collect(),
            max_error,
        })
    }
}

impl Tensor {
    fn of(Outcome { shape, values, .. }: &Outcome) -> Self {
        Self { shape: shape.clone(), values: values.iter().flat_map(Values::iter).collect() }
    }
}
