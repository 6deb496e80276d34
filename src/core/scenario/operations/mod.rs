//! The kinds of operation. Each has a file with its settings and its [`Rules`].

mod conv;
mod reduce;
mod reduce_op;
mod top_k;

pub use conv::ConvReduce;
pub use reduce::{AccumTypes, Reduce};
pub use reduce_op::ReduceOp;
pub use top_k::{Carry, Order, TopK};

use super::{MappingSpec, SeededFor, Tensor, Workload, limits};
use crate::core::index::TensorIndex;
use crate::core::ipu::ElementType;
use crate::core::layout::{StorageView, shape};
use crate::core::problem::Result;

/// What the rest of the model asks of any operation. The `workload` of each method is the one that
/// holds the operation, and gives the shape and type of its inputs.
pub trait Rules {
    /// Its key in a file.
    fn key(&self) -> &'static str;

    /// The key within that which gives its inputs.
    fn input_key(&self) -> &'static str;

    /// The PopLibs function that carries it out.
    fn function(&self) -> &'static str;

    /// The tensors that it reads. There is at least one.
    fn inputs(&self) -> Vec<TensorIndex>;

    fn inputs_mut(&mut self) -> Vec<&mut TensorIndex>;

    /// The shape and type of its result.
    fn result(&self, workload: &Workload) -> Tensor;

    /// The mapping of its result, if the caller gives one.
    fn output_mapping(&self) -> Option<&MappingSpec> {
        None
    }

    /// Refuses an input that no settings would suit. The problem's place is a key of the tensor.
    fn check_input(&self, _input: &Tensor) -> Result<()> {
        Ok(())
    }

    /// Whether it can read this type, as its settings stand.
    fn accepts(&self, element: ElementType) -> bool;

    /// Checks its settings. The problem's place is one of its own keys.
    fn validate(&self, workload: &Workload) -> Result<()>;

    /// Resets the settings that no longer suit its first input, on a target with this many tiles.
    fn refit(&mut self, input: &Tensor, tiles: usize) -> Vec<Reset>;

    /// Removes any values that its settings list.
    fn drop_values(&mut self) {}

    /// What its inputs' seeded values should suit.
    fn seeded_for(&self) -> SeededFor;

    /// The most elements that all operations of its kind are simulated with, together.
    fn simulation_limit(&self) -> usize {
        limits::SIMULATED_REDUCTION_ELEMENTS
    }

    /// About how many pieces its planner reads an input in, if that is stored in this order.
    fn pieces_read(&self, shape: &[usize], view: &StorageView) -> usize {
        shape::elements(shape) / view.run_length()
    }

    /// The operation in full, as in `add of float [8, 4] over [0] into float`.
    fn describe(&self, workload: &Workload) -> String;

    /// The operation among others, as in `mean of x over [1]`.
    fn label(&self, workload: &Workload) -> String;
}

/// A setting that no longer suited the tensor, and went back to its default.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reset {
    Type,
    StorageOrder,
    Mapping,
    Copy,
    ReducedDimensions,
    OutputMapping,
    OldOutput,
    RankedDimension,
    K,
    CarriedValues,
}
