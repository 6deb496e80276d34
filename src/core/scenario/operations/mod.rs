//! The kinds of operation. Each has a file with its settings and its [`Rules`].

mod conv;
mod layer;
mod map;
mod reduce;
mod reduce_op;
mod top_k;

pub use conv::ConvReduce;
pub use layer::{Layer, LayerKind};
pub use map::{Argument, Map};
pub use reduce::{AccumTypes, Reduce};
pub use reduce_op::ReduceOp;
pub use top_k::{Carry, Order, TopK};

use super::{MappingSpec, SeededFor, Tensor, Tensors, limits};
use crate::core::index::TensorIndex;
use crate::core::ipu::ElementType;
use crate::core::layout::{StorageView, shape};
use crate::core::problem::Result;

/// What a norm adds to its variance unless told otherwise, as in PyTorch.
const DEFAULT_EPS: f64 = 1e-5;

/// What the rest of the model asks of any operation. The `tensors` of each method are those of the
/// workload that holds the operation.
pub trait Rules {
    /// Its key in a file.
    fn key(&self) -> &'static str;

    /// The key within that which gives its inputs.
    fn input_key(&self) -> &'static str;

    /// The key path within it of the input at this position among [`Self::inputs`].
    fn input_path(&self, _position: usize) -> String {
        self.input_key().into()
    }

    /// The PopLibs function that carries it out.
    fn function(&self) -> &'static str;

    /// The tensors that it reads. There is at least one.
    fn inputs(&self) -> Vec<TensorIndex>;

    fn inputs_mut(&mut self) -> Vec<&mut TensorIndex>;

    /// The tensor that stands for each lane of its result, or `None` where that has no name. Only a
    /// top-k that carries something has a second lane.
    fn results(&self) -> Vec<Option<TensorIndex>>;

    fn results_mut(&mut self) -> Vec<&mut Option<TensorIndex>>;

    fn unname_results(&mut self) {
        for result in self.results_mut() {
            *result = None;
        }
    }

    /// The shape and type of its result, which is within the limits if its inputs are.
    fn result(&self, tensors: &dyn Tensors) -> Tensor;

    /// The shape and type of one lane of its result.
    fn lane(&self, tensors: &dyn Tensors, _lane: usize) -> Tensor {
        self.result(tensors)
    }

    /// The input whose memory its result takes, if it works in place.
    fn overwrites(&self) -> Option<TensorIndex> {
        None
    }

    /// Whether its result is laid out like an input of the same size.
    fn keeps_layout(&self) -> bool {
        false
    }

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
    fn validate(&self, tensors: &dyn Tensors) -> Result<()>;

    /// Resets the settings that no longer suit its first input, on a target with this many tiles.
    fn refit(&mut self, input: &Tensor, tiles: usize) -> Vec<Reset>;

    /// Removes any values that its settings list.
    fn drop_values(&mut self) {}

    /// What the seeded values of one of its inputs should suit.
    fn seeded_for(&self, tensors: &dyn Tensors, input: TensorIndex) -> SeededFor;

    /// How many times its input's elements and ranges count against the limits.
    fn passes(&self) -> usize {
        1
    }

    /// The most elements that all operations of its kind are simulated with, together.
    fn simulation_limit(&self) -> usize {
        limits::SIMULATED_REDUCTION_ELEMENTS
    }

    /// About how many pieces its planner reads an input in, if that is stored in this order.
    fn pieces_read(&self, shape: &[usize], view: &StorageView) -> usize {
        shape::elements(shape) / view.run_length()
    }

    /// The operation in full, as in `sum of a float [8, 4] tensor over dim 0`.
    fn describe(&self, tensors: &dyn Tensors) -> String;

    /// The operation among others, as in `mean of x over [1]`.
    fn label(&self, tensors: &dyn Tensors) -> String;
}

/// A setting that no longer suited the tensor, and went back to its default.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reset {
    Type,
    StorageOrder,
    Mapping,
    Copy,
    ReducedDimensions,
    DimensionOrder,
    OutputMapping,
    OldOutput,
    RankedDimension,
    K,
    CarriedValues,
}
