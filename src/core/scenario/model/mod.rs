//! The scenario file's objects, as they are read and written.

mod copy;
mod describe;
mod dim;
mod memory;
mod operations;
mod reduce_op;
mod tensor;

pub use copy::CopyTo;
pub use dim::Dim;
pub use operations::{Carry, ConvReduce, Order, Reduce, TopK};
pub use reduce_op::ReduceOp;
pub use tensor::{Sample, Tensor, ViewSpec};

use crate::core::ipu::{Bytes, Chip, Clock, Kernels, Target};
use crate::core::thresholds::PlannerOptions;
use serde::{Deserialize, Serialize};

pub const FORMAT_VERSION: u32 = 1;

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// One operation, alone on a target. Exactly one of `reduce`, `conv_reduce` and `top_k` is given.
/// A file may hold more, and is read as a [`Workload`](super::Workload).
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Scenario {
    #[serde(rename = "$schema", skip_serializing_if = "Option::is_none")]
    pub schema: Option<String>,
    /// The format version: 1.
    pub version: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    pub target: TargetSpec,
    #[serde(skip_serializing_if = "is_default")]
    pub planner: PlannerOptions,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reduce: Option<Reduce>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conv_reduce: Option<ConvReduce>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub top_k: Option<TopK>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "an object with chip and tiles")]
pub struct TargetSpec {
    #[serde(default)]
    pub chip: Chip,
    /// How many chips there are; by default, 1. Tiles are numbered IPU after IPU.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ipus: Option<usize>,
    /// Tiles in use on each IPU; by default, the whole chip.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tiles: Option<usize>,
    /// Whether ties and rounding follow the kernels that hardware runs, or the portable C++ ones.
    #[serde(default, skip_serializing_if = "is_default")]
    pub kernels: Kernels,
    /// What the rest of the program holds on each tile.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reserved_bytes: u32,
    /// The clock in GHz; by default, the chip's. It changes times, and never cycles or the plan.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock_ghz: Option<f64>,
}

#[derive(Clone, Copy, Debug)]
pub enum Operation<'a> {
    Reduce(&'a Reduce),
    Conv(&'a ConvReduce),
    TopK(&'a TopK),
}

const ONE_OPERATION: &str = "reading a scenario checks that it has an operation";

impl Scenario {
    pub fn target(&self) -> Target {
        let TargetSpec { chip, ipus, tiles, kernels, reserved_bytes, clock_ghz } = self.target;
        let reserved = Bytes(reserved_bytes.into());
        let clock = clock_ghz.map_or(chip.clock(), Clock::from_ghz);
        let ipus = ipus.unwrap_or(1);
        let tiles = tiles.unwrap_or(chip.tiles()).saturating_mul(ipus);
        Target { chip, ipus, tiles, kernels, reserved, clock }
    }

    /// Keeps this many tiles or a few more, on the fewest of the present IPUs that have them.
    pub fn shrink_target(&mut self, tiles: usize) {
        let ipus = tiles.div_ceil(self.target().tiles_per_ipu());
        if ipus < self.target().ipus {
            self.target.ipus = Some(ipus);
        }
        self.target.tiles = Some(tiles.div_ceil(ipus));
    }

    pub fn operation(&self) -> Operation<'_> {
        match self {
            Self { reduce: Some(reduce), .. } => Operation::Reduce(reduce),
            Self { conv_reduce: Some(conv), .. } => Operation::Conv(conv),
            Self { top_k, .. } => Operation::TopK(top_k.as_ref().expect(ONE_OPERATION)),
        }
    }

    pub fn tensor(&self) -> &Tensor {
        match self.operation() {
            Operation::Reduce(reduce) => &reduce.input,
            Operation::Conv(conv) => &conv.partials,
            Operation::TopK(top_k) => &top_k.keys,
        }
    }

    pub fn tensor_mut(&mut self) -> &mut Tensor {
        match self {
            Self { reduce: Some(reduce), .. } => &mut reduce.input,
            Self { conv_reduce: Some(conv), .. } => &mut conv.partials,
            Self { top_k, .. } => &mut top_k.as_mut().expect(ONE_OPERATION).keys,
        }
    }

    /// The key path of the operation's tensor.
    pub fn tensor_path(&self) -> &'static str {
        match self.operation() {
            Operation::Reduce(_) => "reduce.input",
            Operation::Conv(_) => "conv_reduce.partials",
            Operation::TopK(_) => "top_k.keys",
        }
    }
}
