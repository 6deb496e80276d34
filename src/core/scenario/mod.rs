//! What the user edits: tensors and the calls that are made on them, the file format, validation
//! and limits, and the input values.

mod call;
mod chain;
mod checks;
mod describe;
mod dim;
mod edit;
pub mod examples;
mod expand;
mod file;
mod habits;
mod indent;
mod key_path;
pub mod limits;
mod listed;
mod mapping;
mod number;
mod operations;
mod part;
mod range_count;
mod range_limits;
mod read;
mod reshape;
mod results;
mod rework;
#[cfg(not(target_arch = "wasm32"))]
mod schema;
mod seeded;
mod seeded_for;
mod storage;
mod target;
mod tensor;
mod tensors;
mod validate;
mod values;
mod workload;

pub use call::{Call, Operation, OperationMut};
pub use chain::Chain;
pub use checks::is_within_limits;
pub use dim::Dim;
pub use edit::CallEdit;
pub use expand::Expansion;
pub use file::FORMAT_VERSION;
pub use key_path::Owner;
pub use listed::{Listed, check_range_count};
pub use mapping::{MappingKind, MappingSpec};
pub use number::{Number, parse_sizes};
pub use operations::{
    AccumTypes, Argument, Carry, ConvReduce, Layer, LayerKind, Map, Order, Reduce, ReduceOp, Reset,
    Rules, TopK,
};
pub use part::Part;
pub use read::{decode_text, json_problem};
pub use rework::Side;
#[cfg(not(target_arch = "wasm32"))]
pub use schema::schema;
pub use seeded_for::SeededFor;
pub use storage::StorageOrder;
pub use target::TargetSpec;
pub use tensor::{CopyTo, Sample, Tensor, ViewSpec};
use tensors::Tensors;
#[cfg(feature = "internals")]
pub use values::Rounding;
pub use values::{DataNotice, DataRole, Dataset, Files, Inputs, Numbers, Values};
pub use workload::{Position, Workload};

/// Tells serde which keys a file can leave out.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
