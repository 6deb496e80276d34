//! What the user edits: the file format, its validation and limits, and the input values.

pub mod examples;
mod habits;
mod indent;
pub mod limits;
mod listed;
mod mapping;
mod model;
mod number;
mod range_count;
mod read;
mod reshape;
mod rework;
#[cfg(not(target_arch = "wasm32"))]
mod schema;
mod seeded;
mod storage;
mod validate;
mod values;
mod workload;

pub use listed::{Listed, check_range_count};
pub use mapping::{MappingKind, MappingSpec};
pub use model::{
    Carry, ConvReduce, CopyTo, Dim, FORMAT_VERSION, Operation, Order, Reduce, ReduceOp, Sample,
    Scenario, TargetSpec, Tensor, TopK, ViewSpec,
};
pub use number::{Number, parse_sizes};
pub use read::{decode_text, json_problem};
pub use reshape::{Reset, is_within_limits};
pub use rework::Side;
#[cfg(not(target_arch = "wasm32"))]
pub use schema::schema;
pub use storage::StorageOrder;
pub use values::{Dataset, Files, Inputs, Notice, Numbers, Operand, Rounding, Values};
pub use workload::{Call, CallEdit, Entry, Held, Position, Settings, Workload};
